use chuhe::analysis::{Bound, SearchResult};
use chuhe::{Engine, Game, Limits, Move, Score};
use fastrand::Rng;

use crate::support::{MATE_IN_ONE, MATED, START, game, random_positions};

fn search(game: &Game, limits: Limits) -> SearchResult {
    Engine::new().unwrap().search(game, limits).unwrap()
}

fn best(game: &Game, limits: Limits) -> (String, Score) {
    let line = search(game, limits).lines.remove(0);
    (line.moves[0].to_string(), line.score)
}

fn mv(text: &str) -> Move {
    text.parse().unwrap()
}

#[test]
fn mates_are_found_and_counted_in_moves() {
    assert_eq!(best(&game(MATE_IN_ONE, ""), Limits::new().depth(4)), ("a0a9".into(), Score::Mate(1)));
    assert_eq!(best(&game(MATE_IN_ONE, "a0a1"), Limits::new().depth(8)).1, Score::Mate(-1));
    assert_eq!(best(&game("4k4/9/9/9/4p4/8p/9/9/1R7/R2K5 w", ""), Limits::new().mate(2)).1, Score::Mate(2));
}

#[test]
fn a_side_that_is_far_ahead_finds_its_shortest_mate() {
    for (fen, moves) in [
        ("5Rb2/3ka4/2N1b4/p2P5/4C1n1p/6B2/P5n1c/4B1N2/4Ar3/3A1K3 w", 2),
        ("9/3ka1NC1/8r/p3p4/6b1p/9/9/1R7/9/2BAKA3 w", 3),
    ] {
        assert_eq!(best(&game(fen, ""), Limits::new().nodes(30_000)).1, Score::Mate(moves), "{fen}");
    }
}

/// Red is far behind, and mates with eleven checks. The search alone finds nothing in half a million nodes.
const LONG_MATE: &str = "1P1a1a3/3r1k3/4b4/6Pn1/1cb5R/2B6/9/9/5C3/2B1KR1rc w";

#[test]
fn a_long_mate_by_a_lost_side_is_found_and_then_played_out_at_any_depth() {
    let (engine, mut game) = (Engine::new().unwrap(), game(LONG_MATE, ""));
    for left in (1..=11).rev() {
        let limits = if left == 11 { Limits::new().nodes(300_000) } else { Limits::new().depth(1) };
        let line = engine.search(&game, limits).unwrap().lines.remove(0);
        assert_eq!((line.score, line.moves.len() as i32), (Score::Mate(left), 2 * left - 1));
        line.moves.iter().take(2).for_each(|&mv| game.play(mv).unwrap());
    }
    assert!(game.position().legal_moves().is_empty());
}

#[test]
fn a_long_mate_heeds_the_banned_moves_and_the_move_limit() {
    let limits = Limits::new().nodes(300_000);
    assert_ne!(best(&game(LONG_MATE, ""), limits.clone().banned_moves([mv("i5f5")])).0, "i5f5");
    // Its first capture comes on the 17th ply.
    let late = game(&format!("{LONG_MATE} - - 110 90"), "");
    assert!(matches!(best(&late, limits).1, Score::Centipawns(_)));
}

#[test]
fn a_lost_side_finds_a_mate_that_needs_a_quiet_threat() {
    let game = game("1P1ak1b2/4a4/4b4/6p2/2N4N1/1C2C4/6P2/r2ppp3/9/c3KA3 w", "");
    assert_eq!(best(&game, Limits::new().nodes(100_000)), ("b4b8".into(), Score::Mate(5)));
}

#[test]
fn leaving_the_opponent_no_move_is_a_mate() {
    let limits = Limits::new().depth(4).only_moves([mv("a0a8")]);
    assert_eq!(best(&game("3k5/9/9/9/9/9/9/9/9/R3K4 w", ""), limits).1, Score::Mate(1));
}

#[test]
fn with_no_move_to_choose_there_is_no_best_move() {
    assert_eq!(search(&game(MATED, ""), Limits::new()).best_move(), None);
    assert_eq!(search(&game(START, ""), Limits::new().only_moves([mv("a0a5")])).best_move(), None);
}

#[test]
fn a_search_that_is_stopped_after_a_fail_high_still_has_a_line() {
    let lengths: Vec<_> = (random_positions(&mut Rng::with_seed(3), 400).into_iter().map(Game::new))
        .filter_map(|mut game| {
            let line = search(&game, Limits::new().nodes(5000)).lines.pop()?;
            line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
            (line.bound == Bound::Lower && game.outcome().is_none()).then_some(line.moves.len())
        })
        .collect();
    // A move that has only just become best may have no stored reply.
    let with_reply = lengths.iter().filter(|&&length| length >= 2).count();
    assert!(with_reply * 5 > lengths.len() * 4, "{lengths:?}");
}

#[test]
fn both_evaluations_take_a_hanging_chariot() {
    for use_nnue in ["true", "false"] {
        let engine = Engine::new().unwrap();
        engine.set_option("Use NNUE", use_nnue).unwrap();
        let result = engine.search(&game(START, "a0a1 a9a8 a1d1 a8d8"), Limits::new().depth(6)).unwrap();
        assert_eq!(result.best_move(), Some(mv("d1d8")));
    }
}

const CHECKS: &str = "3k5/1R7/9/9/9/9/9/9/9/4K4 w";

#[test]
fn the_move_that_completes_a_forbidden_cycle_loses() {
    let game = game(CHECKS, "b8b9 d9d8 b9b8 d8d9 b8b9 d9d8");
    let limits = Limits::new().depth(6);
    assert_eq!(best(&game, limits.clone().only_moves([mv("b9b8")])).1, Score::Mate(-1));
    assert_ne!(best(&game, limits).0, "b9b8");
}

#[test]
fn a_verdict_on_one_path_does_not_reach_another_through_the_hash() {
    let (engine, limits) = (Engine::new().unwrap(), Limits::new().depth(8).only_moves([mv("b9b8")]));
    let score = |game| engine.search(&game, limits.clone()).unwrap().lines[0].score;
    // Black's reply will repeat the start for the third time, so red has lost. With no history it has won.
    assert_eq!(score(game(CHECKS, "b8b9 d9d8 b9b8 d8d9 b8b9 d9d8")), Score::Mate(-1));
    assert!(matches!(
        score(game("1R7/3k5/9/9/9/9/9/9/9/4K4 w", "")),
        Score::Mate(1..) | Score::Centipawns(300..)
    ));
}

#[test]
fn a_lost_side_takes_a_draw_by_repetition() {
    let game = game("4k4/9/9/9/9/4P4/9/9/9/RR2K4 w", "a0a1 e9f9 a1a0 f9e9 a0a1 e9f9 a1a0");
    assert_eq!(best(&game, Limits::new().depth(8)), ("f9e9".into(), Score::Centipawns(0)));
}

#[test]
fn the_move_limit_is_seen_coming() {
    let fen = "2bakab2/9/9/9/9/9/9/9/4A4/RR2K4 w - - 118 90";
    assert_eq!(best(&game(fen, ""), Limits::new().depth(8)).1, Score::Centipawns(0));
}

#[test]
fn multipv_ranks_different_moves_up_to_all_there_are() {
    let engine = Engine::new().unwrap();
    for (wanted, expected) in [("3", 3), ("500", 44)] {
        engine.set_option("MultiPV", wanted).unwrap();
        let lines = engine.search(&Game::default(), Limits::new().depth(4)).unwrap().lines;
        let firsts: std::collections::HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
        assert_eq!((firsts.len(), lines.last().unwrap().rank as usize), (expected, expected));
        assert!(lines.iter().all(|line| line.depth == 4));
        assert!(lines.is_sorted_by(
            |a, b| matches!((a.score, b.score), (Score::Centipawns(a), Score::Centipawns(b)) if a >= b)
        ));
    }
}

#[test]
fn a_node_limit_is_kept_and_repeats_exactly() {
    let [first, second] = [(); 2].map(|()| search(&Game::default(), Limits::new().nodes(30_000)));
    assert!((30_000..30_100).contains(&first.nodes), "{}", first.nodes);
    assert_eq!((first.lines, first.nodes), (second.lines, second.nodes));
}

#[test]
fn every_line_is_legal_on_many_threads_and_a_crowded_hash() {
    let engine = Engine::new().unwrap();
    engine.set_option("Threads", "4").unwrap();
    engine.set_option("Hash", "1").unwrap();
    for position in (0..3).flat_map(|seed| random_positions(&mut Rng::with_seed(seed), 200)).step_by(8) {
        let mut game = Game::new(position);
        let result = engine.search(&game, Limits::new().nodes(10_000)).unwrap();
        assert_eq!(result.best_move().is_some(), !game.position().legal_moves().is_empty());
        result.lines.iter().flat_map(|line| &line.moves).for_each(|&mv| game.play(mv).unwrap());
    }
}

#[test]
fn the_greatest_depth_is_reached_in_a_dead_draw() {
    let result = search(&game("3k5/9/9/9/9/9/9/9/9/4K4 w", ""), Limits::new());
    assert_eq!((result.lines[0].depth, result.lines[0].score), (120, Score::Centipawns(0)));
}

#[test]
fn the_limits_number_of_lines_overrides_the_option_for_one_search() {
    let engine = Engine::new().unwrap();
    engine.set_option("MultiPV", "2").unwrap();
    let count = |limits: Limits| engine.search(&Game::default(), limits.depth(2)).unwrap().lines.len();
    assert_eq!([5, 1, 0, u32::MAX].map(|lines| count(Limits::new().lines(lines))), [5, 1, 1, 44]);
    assert_eq!(count(Limits::new()), 2);
}
