//! The GPU's program, built to emulate its lanes on the CPU.
#![cfg(unix)]

mod common;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use chuhe::internals::format::Sections;
use chuhe::internals::{Backend, Evaluator, Nnue};
use chuhe::{Game, Net};
use common::{lab, positions_of};

const NET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../nets/chuhe.nnue");
const POLICY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../nets/chuhe.policy");

static PROGRAM: LazyLock<&str> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../gpu/main.cpp");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/chuhe-emulated");
    let flags = ["-std=c++17", "-O1", "-pthread", source, "-o", program];
    assert!(Command::new("c++").args(flags).status().unwrap().success());
    program
});

/// A folder with the program and the built-in net, under names with no spaces.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(*PROGRAM, folder.path().join("gpu")).unwrap();
    std::fs::copy(NET, folder.path().join("net")).unwrap();
    folder
}

fn message(kind: u32, payload: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(payload.len() as u32).to_le_bytes(), payload].concat()
}

/// What the program wrote, or its error.
fn exchange(input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(*PROGRAM);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It stops reading at the first error.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{}", output.status),
    }
}

/// The move and the score at the end of a game of quiet moves, all of whose positions are searched in turn.
fn search(fen: &str, moves: &str) -> (String, i16) {
    let (mut game, mut input) = (Game::new(fen.parse().unwrap()), message(0, &1_u32.to_le_bytes()));
    input.extend(
        [(1, POLICY), (2, NET)].map(|(kind, path)| message(kind, &std::fs::read(path).unwrap())).concat(),
    );
    let mut requests = Vec::new();
    for mv in moves.split_whitespace().map(Some).chain([None]) {
        let (ply, mut codes) = (game.moves().len() as u16, [14; 90]);
        chuhe::internals::pieces(game.position()).for_each(|(code, square)| codes[square] = code as u8);
        requests.extend([0_u32, 3000].map(u32::to_le_bytes).concat());
        requests.extend([ply, ply, game.position().side_to_move() as u16].map(u16::to_le_bytes).concat());
        requests.extend(codes);
        mv.into_iter().for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
    }
    // The emulation takes a batch in its order.
    input.extend(message(3, &requests));
    let [.., low, high, from, to] = exchange(&input).unwrap()[..] else { panic!("no answer") };
    let name = |square: u8| format!("{}{}", char::from(b'a' + square % 9), square / 9);
    (name(from) + &name(to), i16::from_le_bytes([low, high]))
}

#[test]
fn its_evals_equal_the_engine_s_and_its_moves_are_legal_in_nets_of_each_shape() {
    let folder = folder();
    let check =
        |net: &str| lab(folder.path(), &format!("gpu check ./gpu --positions 300 --nodes 150 --net {net}"));
    assert!(check("net").unwrap().contains("300 static evals equal"));
    for (width, fits) in [(384, true), (640, false)] {
        let until = positions_of(Path::new(NET)) + 2000;
        let shape = format!("--width {width} --threat-units 64 --rate 3 --batch 256");
        let learn =
            format!("learn --dir {width} --from net --match-games 0 --nodes 20 --until {until} {shape}");
        lab(folder.path(), &learn).unwrap();
        match check(&format!("{width}/best.nnue")) {
            Ok(_) => assert!(fits),
            Err(error) => assert!(!fits && error.contains("-DWIDTH=640"), "{error}"),
        }
    }
}

#[test]
fn it_finds_a_mate_and_knows_who_is_at_fault_in_a_repetition() {
    assert_eq!(search("4k4/R8/9/9/9/9/9/9/9/1R1K5 w", "").1, 31_999);
    let checks = "a0a9 e9e8 a9a8 e8e9 a8a9 e9e8 a9a8 e8e9 a8a9";
    let (mv, score) = search("4k4/9/9/9/9/9/9/9/9/R2K5 w", checks);
    assert_eq!((mv.as_str(), score), ("e9e8", 29_999));
    let chases = "a0b0 b7a7 b0a0 a7b7 a0b0 b7a7 b0a0";
    let (mv, score) = search("4k4/9/1c7/9/9/9/9/9/9/R2K5 w", chases);
    assert_eq!((mv.as_str(), score), ("a7b7", 29_999));
}

#[test]
fn its_games_reach_learn() {
    let (folder, first) = (folder(), positions_of(Path::new(NET)));
    let play = || lab(folder.path(), "gpu play ./gpu --batch 5 --nodes 40 --shard 400 --positions 1000");
    let learn = |until: u64| {
        lab(folder.path(), &format!("learn --from net --match-games 0 --nodes 20 --until {until}"))
    };
    assert!(play().unwrap_err().contains("which `learn` writes"));
    learn(first).unwrap();
    play().unwrap();
    let shards = |path: &str| {
        let files = std::fs::read_dir(folder.path().join(path))
            .unwrap()
            .map(|file| file.unwrap().metadata().unwrap());
        files.filter(|file| file.is_file()).map(|file| file.len() / 32).collect::<Vec<_>>()
    };
    let sizes = shards("work/shards");
    assert!(sizes.len() >= 2 && sizes.iter().sum::<u64>() >= 1000, "{sizes:?}");
    learn(first + 100).unwrap();
    assert!(!shards("work/shards/taken").is_empty());
}

/// How each of a net's arrays differs from its parent's.
fn changes(net: &Path, parent: &Path) -> Vec<Vec<f64>> {
    let arrays = |path| {
        let file = std::fs::read(path).unwrap();
        let net = Sections::of(&file).unwrap();
        let of = |bytes: &[u8], size: usize| -> Vec<f64> {
            let number = |bytes: &[u8]| {
                bytes
                    .iter()
                    .rev()
                    .fold(-i64::from(bytes[size - 1] >> 7), |high, &byte| high << 8 | i64::from(byte))
            };
            bytes.chunks(size).map(|bytes| number(bytes) as f64).collect()
        };
        let words =
            [net.biases, net.head_weights, net.threat_weights, net.gate_weights].map(|bytes| of(bytes, 2));
        let others =
            [of(net.weights, 1), of(net.psqt, 4), of(&[net.head_biases, net.gate_biases].concat(), 4)];
        words.into_iter().chain(others)
    };
    arrays(net)
        .zip(arrays(parent))
        .map(|(new, old)| new.iter().zip(old).map(|(new, old)| new - old).collect())
        .collect()
}

#[test]
fn its_trainer_moves_each_array_as_the_cpu_s_does() {
    let folder = folder();
    let run = |command: &str| lab(folder.path(), &format!("{command} --force --threads 1")).unwrap();
    run("selfplay shard --nodes 20 --positions 300");
    run("train small shard --epochs 0 --width 128");
    for parent in ["net", "small"] {
        // The two trainers shuffle differently, so each step takes all the samples.
        let terms = format!("shard --from {parent} --epochs 24 --rate 0.3");
        run(&format!("train by-cpu {terms} --keep 0 --run 1"));
        run(&format!("gpu train ./gpu by-gpu {terms}"));
        let [cpu, gpu] =
            ["by-cpu", "by-gpu"].map(|net| changes(&folder.path().join(net), &folder.path().join(parent)));
        for (array, (cpu, gpu)) in cpu.iter().zip(&gpu).enumerate() {
            let size: f64 = cpu.iter().map(|change| change * change).sum();
            let gap: f64 = cpu.iter().zip(gpu).map(|(cpu, gpu)| (cpu - gpu).powi(2)).sum();
            assert!(gap < 0.3 * size, "array {array} of {parent}: {gap} of {size}");
        }
    }
}

#[test]
fn each_trainer_learns_to_prefer_a_person_s_move() {
    let folder = folder();
    let moves = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7 c3c4 g6g5 h0h6 h7i7 h6h9 g7h9 b0c2 h9g7 a0a1 a6a5";
    std::fs::write(folder.path().join("games"), format!("* | C00 | {moves}\n").repeat(20)).unwrap();
    lab(folder.path(), "selfplay shard --nodes 20 --positions 200 --threads 1").unwrap();
    let lead_after = |command: &str, weight: u8| {
        let terms =
            format!("--games games --comparison-weight {weight} --batch 64 --epochs 6 --rate 0.01 --force");
        lab(folder.path(), &format!("{command} out shard --from net {terms}")).unwrap();
        let mut nnue =
            Nnue::new(Net::from_file(folder.path().join("out")).unwrap(), Backend::best()).unwrap();
        let mut game = Game::default();
        moves.split(' ').take(15).for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
        let [played, rival] = ["a6a5", "c6c5"].map(|mv| {
            let position = game.position().play(mv.parse().unwrap()).unwrap();
            nnue.reset(&position);
            -nnue.evaluate(&position)
        });
        played - rival
    };
    for command in ["gpu train ./gpu", "train --keep 0"] {
        let [before, after] = [0, 1].map(|weight| lead_after(command, weight));
        assert!(after > before + 20, "{command}: {before} -> {after}");
    }
}

#[test]
fn it_refuses_a_message_of_a_wrong_kind_or_length() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let payload: Vec<_> = (0..104 * rng.usize(1..4)).map(|_| rng.u8(..)).collect();
        let mut input = message(rng.u32(1..10), &payload);
        input.truncate(input.len() - rng.usize(..2));
        assert!(exchange(&input).unwrap_err().starts_with("chuhe-gpu: "));
    }
    assert!(exchange(&[2, 0, 0, 0, 255, 255, 255, 255]).unwrap_err().contains("wrong length"));
}
