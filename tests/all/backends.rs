use std::io::Write;

use chuhe::{Engine, Game, Limits, Net};

use crate::support::{Chat, random_pikafish_net, word_after};

const BACK_ENDS: [&str; 8] =
    ["scalar", "sse4.1", "avx2", "avx-vnni", "avx512", "avx512-vnni", "neon", "neon-dotprod"];

/// The same on every CPU. Only a change to the search or the net may move it.
const BENCH_7_NODES: &str = "14223";

/// Those that this CPU runs. The others are named on standard error, past the test runner's capture.
fn runnable(test: &str) -> Vec<&'static str> {
    let engine = Engine::new().unwrap();
    let (runnable, skipped): (Vec<_>, Vec<_>) =
        BACK_ENDS.into_iter().partition(|name| engine.set_option("SIMD", name).is_ok());
    writeln!(std::io::stderr().lock(), "{test}: runs {runnable:?}; SKIPS {skipped:?}, which this CPU lacks")
        .unwrap();
    if let Ok(expected) = std::env::var("CHUHE_BEST_SIMD") {
        assert_eq!(runnable.last(), Some(&expected.as_str()));
    }
    runnable
}

#[test]
fn bench_visits_the_same_nodes_on_every_back_end() {
    let chat = Chat::new();
    for name in runnable("bench") {
        let lines = chat.said(&format!("setoption name SIMD value {name}\nbench 7"));
        assert!(lines[0].contains(&format!("the {name} back end")), "{lines:?}");
        let last = lines.last().unwrap();
        assert_eq!(*last, format!("{BENCH_7_NODES} nodes {} nps", word_after(last, "nodes")), "{name}");
    }
}

#[test]
fn a_foreign_net_and_the_classical_terms_search_alike_on_every_back_end() {
    let engine = Engine::new().unwrap();
    engine.set_net(Net::from_bytes(&random_pikafish_net(1)).unwrap()).unwrap();
    let search = |name| {
        engine.set_option("SIMD", name).unwrap();
        ["true", "false"].map(|use_nnue| {
            engine.set_option("Use NNUE", use_nnue).unwrap();
            engine.search(&Game::default(), Limits::new().nodes(5000)).unwrap().lines
        })
    };
    let expected = search("scalar");
    for name in runnable("foreign net") {
        assert_eq!(search(name), expected, "{name}");
    }
}

#[test]
fn a_back_end_of_another_architecture_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { "AVX2" } else { "NEON" };
    Chat::new().assert_refused(&format!("setoption name SIMD value {foreign}"), "cannot run");
}
