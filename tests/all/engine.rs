use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use chuhe::{Engine, ErrorKind, Game, Limits, Position};

use crate::support::{MATE_IN_ONE, START, game};

#[test]
fn a_busy_engine_refuses_work_until_it_is_stopped() {
    let (engine, game) = (Engine::new().unwrap(), game(MATE_IN_ONE, ""));
    let search = engine.start_search(&game, Limits::new().depth(1).infinite(), |_| {}).unwrap();
    assert_eq!(engine.search(&game, Limits::new().depth(1)).unwrap_err().kind(), ErrorKind::Busy);
    assert_eq!(engine.set_option("Hash", "1").unwrap_err().kind(), ErrorKind::Busy);
    std::thread::scope(|scope| scope.spawn(|| engine.stop()).join().unwrap());
    assert_eq!(search.wait().unwrap().best_move().unwrap().to_string(), "a0a9");
    assert_eq!(engine.search(&game, Limits::new().depth(3)).unwrap().lines[0].depth, 3);
}

#[test]
fn a_ponder_hit_puts_the_search_on_the_clock() {
    let (engine, (sender, depths)) = (Engine::new().unwrap(), mpsc::channel());
    let limits = Limits::new().clock(Duration::ZERO, Duration::ZERO).ponder();
    let search = engine
        .start_search(&Game::default(), limits, move |progress| _ = sender.send(progress.line.depth))
        .unwrap();
    // On the clock, it would have had no time to get this deep.
    assert!(depths.iter().any(|depth| depth == 9));
    engine.ponder_hit();
    assert!(search.wait().unwrap().best_move().is_some());
}

#[test]
fn dropping_an_engine_ends_its_search_and_its_callbacks() {
    let (engine, token) = (Engine::new().unwrap(), Arc::new(()));
    let held = Arc::clone(&token);
    let search = engine.start_search(&Game::default(), Limits::new().infinite(), move |_| _ = &held).unwrap();
    drop(engine);
    assert_eq!(Arc::strong_count(&token), 1);
    assert!(search.wait().unwrap().best_move().is_some());
}

#[test]
fn a_callback_may_drop_its_own_engine() {
    let owner = Arc::new(Mutex::new(Some(Engine::new().unwrap())));
    let held = Arc::clone(&owner);
    let guard = owner.lock().unwrap();
    let search =
        guard
            .as_ref()
            .unwrap()
            .start_search(&Game::default(), Limits::new().infinite(), move |_| *held.lock().unwrap() = None);
    drop(guard);
    assert!(search.unwrap().wait().unwrap().best_move().is_some());
}

#[test]
fn a_panic_in_the_callback_is_an_error_and_the_engine_lives_on() {
    let engine = Engine::new().unwrap();
    engine.set_option("Threads", "2").unwrap();
    let search = engine.start_search(&Game::default(), Limits::new().infinite(), |_| panic!("on purpose"));
    let error = search.unwrap().wait().unwrap_err();
    assert!(error.kind() == ErrorKind::Internal && error.to_string().contains("on purpose"), "{error}");
    assert_eq!(engine.search(&Game::default(), Limits::new().depth(5)).unwrap().lines[0].depth, 5);
}

#[test]
fn a_refused_option_changes_nothing() {
    let (engine, fresh) = (Engine::new().unwrap(), Engine::new().unwrap());
    for (name, value, kind) in [
        ("Hash", "0", ErrorKind::InvalidOption),
        ("Hash", "33554432", ErrorKind::OutOfResources),
        ("MultiPV", "501", ErrorKind::InvalidOption),
        ("Use NNUE", "perhaps", ErrorKind::InvalidOption),
        ("EvalFile", "no such file", ErrorKind::Io),
        ("Debug Log File", "log", ErrorKind::InvalidOption),
        ("Contempt", "1", ErrorKind::InvalidOption),
    ] {
        assert_eq!(engine.set_option(name, value).unwrap_err().kind(), kind, "{name} {value}");
    }
    let [after, expected] =
        [engine, fresh].map(|engine| engine.search(&Game::default(), Limits::new().depth(8)).unwrap());
    assert_eq!((after.lines, after.nodes), (expected.lines, expected.nodes));
}

#[test]
fn a_new_game_forgets_earlier_searches() {
    let engine = Engine::new().unwrap();
    let nodes = || engine.search(&Game::default(), Limits::new().depth(8)).unwrap().nodes;
    let first = nodes();
    assert_ne!(nodes(), first);
    engine.new_game().unwrap();
    assert_eq!(nodes(), first);
}

#[test]
fn both_evaluations_treat_the_colours_alike_and_count_a_chariot() {
    let engine = Engine::new().unwrap();
    for use_nnue in ["true", "false"] {
        engine.set_option("use nnue", use_nnue).unwrap();
        let value = |fen: &str| engine.evaluate(&fen.parse::<Position>().unwrap()).unwrap();
        assert_eq!(
            value("2bk1a3/9/5n3/2p6/9/9/9/4B2C1/4A4/4K1R2 w"),
            value("4k1r2/4a4/4b2c1/9/9/9/2P6/5N3/9/2BK1A3 b")
        );
        assert!(value(START).abs() < 100 && value(&START.replacen('r', "1", 1)) > 400);
    }
}

#[test]
fn a_host_thread_needs_little_stack() {
    let search = || Engine::new().unwrap().search(&Game::default(), Limits::new().depth(8)).unwrap();
    let result = std::thread::Builder::new().stack_size(256 << 10).spawn(search).unwrap().join().unwrap();
    assert!(result.best_move().is_some());
}
