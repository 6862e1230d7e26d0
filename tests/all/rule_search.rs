//! The search plays by the rules, and the options choose them.

use chuhe::RepetitionRule::{Asian, NoJudgement, Sky};
use chuhe::{Engine, Game, Limits, Move, Score};

use crate::rule_sets::*;
use crate::rules::game_under;
use crate::support::{Chat, MATE_IN_ONE, game};

/// Red is about to be mated, and has nothing but checks.
const ONLY_CHECKS: &str = "4k4/8R/9/9/9/9/9/1r7/r8/5K3 w";

fn engine_with(options: &str) -> Engine {
    let engine = Engine::new().unwrap();
    for (name, value) in options.split(',').filter_map(|option| option.split_once('=')) {
        engine.set_option(name, value).unwrap();
    }
    engine
}

fn best(engine: &Engine, game: &Game, limits: Limits) -> (Move, Score) {
    let line = engine.search(game, limits).unwrap().lines.remove(0);
    (line.moves[0], line.score)
}

/// The game one ply short of its cycle's third time, and the move that completes it.
fn one_short((fen, cycle): Case) -> (Game, Move) {
    let mut game = game(fen, &[cycle; 2].join(" "));
    let last = game.undo().unwrap();
    (game, last)
}

fn is_lost(score: Score) -> bool {
    matches!(score, Score::Mate(..0) | Score::Centipawns(..-5000))
}

#[test]
fn each_option_decides_whether_completing_a_cycle_wins() {
    let chinese = |depth| format!("Repetition Rule=ChineseRule,Mate Threat Depth={depth}");
    for (case, wins, does_not) in [
        (CHASE, "Repetition Rule=AsianRule", "Repetition Rule=AllowChase"),
        (CHECKS, "Repetition Rule=AllowChase", "Repetition Rule=NoJudgement"),
        (ELEPHANTS, "Repetition Rule=ComputerRule", ""),
        (TWO_VICTIMS, "Repetition Rule=ChineseRule", ""),
        (MATE_IN_ONE_HANGS, &chinese(1), &chinese(0)),
        (MATE_IN_THREE_HANGS, &chinese(3), &chinese(2)),
        (IDLE, "Draw Rule=DrawAsBlackWin", "Draw Rule=None"),
        (IDLE, "DrawAsBlackWin=true", "DrawAsBlackWin=true,DrawAsBlackWin=false"),
        (IDLE, "DrawRepAsBlackWin=true,DrawAsRedWin=false", ""),
    ] {
        let (game, last) = one_short(case);
        assert_eq!(best(&engine_with(wins), &game, Limits::new().depth(4)), (last, Score::Mate(1)), "{wins}");
        let limits = Limits::new().depth(4).only_moves([last]);
        assert_eq!(best(&engine_with(does_not), &game, limits).1, Score::Centipawns(0), "{does_not}");
    }
}

#[test]
fn a_draw_that_counts_as_a_loss_is_shunned() {
    let (game, last) = one_short(("4k4/9/9/9/9/4P4/9/9/4A4/1N1K5 w", "b0c2 e9f9 c2b0 f9e9"));
    let choice = |options| best(&engine_with(options), &game, Limits::new().depth(4)).0;
    assert_eq!(choice(""), last);
    for options in ["DrawAsRedWin=true", "DrawRepAsRedWin=true", "Draw Rule=DrawRepAsRedWin"] {
        assert_ne!(choice(options), last, "{options}");
    }
}

#[test]
fn the_move_limit_and_its_winner_change_the_score() {
    let fen = |plies| format!("2bakab2/9/9/9/9/9/9/9/4A4/RR2K4 w - - {plies} 90");
    let score =
        |options, plies| best(&engine_with(options), &game(&fen(plies), ""), Limits::new().depth(6)).1;
    let is_ahead = |score| matches!(score, Score::Centipawns(200..) | Score::Mate(2..));
    assert_eq!(score("", 118), Score::Centipawns(0));
    assert!(is_ahead(score("Sixty Move Rule=false", 118)) && is_ahead(score("", 38)));
    assert_eq!(score("Rule60MaxPly=40", 38), Score::Centipawns(0));
    assert_eq!(score("DrawAsRedWin=true", 118), Score::Mate(1));
    assert_eq!(score("DrawAsBlackWin=true", 118), Score::Mate(-1));
    assert_eq!(score("DrawRepAsBlackWin=true", 118), Score::Centipawns(0));
}

#[test]
fn a_sacrifice_cannot_put_off_the_move_limit_if_it_may_be_declined() {
    // A chariot on a7 would still leave red ahead once it was taken, but any quiet reply draws.
    let game = game("2bakab2/9/9/9/9/9/9/9/4A4/RR2K4 w - - 118 90", "");
    for depth in 2..=8 {
        assert_eq!(
            best(&engine_with(""), &game, Limits::new().depth(depth)).1,
            Score::Centipawns(0),
            "{depth}"
        );
    }
}

#[test]
fn a_side_with_nothing_but_checks_is_steered_into_a_forbidden_cycle() {
    let score = |options| best(&engine_with(options), &game(ONLY_CHECKS, ""), Limits::new().depth(18)).1;
    assert_eq!(score("Repetition Rule=NoJudgement"), Score::Centipawns(0));
    for options in ["", "Repetition Rule=SkyRule", "Repetition Rule=NoJudgement,DrawRepAsBlackWin=true"] {
        assert!(is_lost(score(options)), "{options}");
    }
}

#[test]
fn one_attack_too_many_loses_under_sky_rule() {
    for (fen, moves) in [SEVEN_CHECKS, SEVEN_CHASES, THIRTEEN_IN_TURN] {
        let mut game = game(fen, moves);
        let last = game.undo().unwrap();
        let (sky, limits) = (engine_with("Repetition Rule=SkyRule"), Limits::new().depth(6));
        assert_eq!(best(&sky, &game, limits.clone().only_moves([last])).1, Score::Mate(-1));
        assert!(!is_lost(best(&engine_with(""), &game, limits.clone().only_moves([last])).1));
        assert!(!is_lost(best(&sky, &game, limits).1));
    }
}

#[test]
fn a_games_own_rules_go_before_the_options() {
    let (engine, limits) = (engine_with("Repetition Rule=NoJudgement"), Limits::new().depth(4));
    let (mut game, _) = one_short(CHECKS);
    assert_eq!(best(&engine, &game, limits.clone()).1, Score::Centipawns(0));
    game.set_rules(under(Asian));
    assert_eq!(best(&engine, &game, limits).1, Score::Mate(1));
}

#[test]
fn what_was_learned_is_cleared_when_the_rules_change_and_only_then() {
    let nodes = |engine: &Engine, game: &Game| engine.search(game, Limits::new().depth(7)).unwrap().nodes;
    let (engine, mut game) = (engine_with(""), Game::default());
    let cold = nodes(&engine, &game);
    engine.set_option("Repetition Rule", "AsianRule").unwrap();
    assert_ne!(nodes(&engine, &game), cold);
    for options in
        ["Repetition Rule=SkyRule", "Mate Threat Depth=2", "Sixty Move Rule=false", "Rule60MaxPly=99"]
    {
        let (engine, (name, value)) = (engine_with(""), options.split_once('=').unwrap());
        nodes(&engine, &game);
        engine.set_option(name, value).unwrap();
        assert_eq!(nodes(&engine, &game), nodes(&engine_with(options), &game), "{options}");
    }
    game.set_rules(under(NoJudgement));
    assert_eq!(nodes(&engine, &game), nodes(&engine_with(""), &game));
}

#[test]
fn banned_moves_are_not_chosen() {
    let (engine, game) = (engine_with(""), game(MATE_IN_ONE, ""));
    let (mate, limits) = ("a0a9".parse().unwrap(), Limits::new().depth(4));
    assert_ne!(best(&engine, &game, limits.clone().banned_moves([mate])).0, mate);
    assert_eq!(best(&engine, &game, limits.clone()), (mate, Score::Mate(1)));
    let nothing_left = limits.only_moves([mate]).banned_moves([mate]);
    assert_eq!(engine.search(&game, nothing_left).unwrap().best_move(), None);
}

#[test]
fn a_search_at_the_greatest_mate_threat_depth_stops_with_a_legal_move() {
    let fen = "9/4k4/r7r/2N3N2/1C5C1/1c5c1/2n3n2/R7R/3K5/9 w";
    let (engine, game) = (engine_with("Threads=2"), game_under(chinese(10), fen, ""));
    let (sender, depths) = std::sync::mpsc::channel();
    let report = move |progress: &chuhe::analysis::Progress| _ = sender.send(progress.line.depth);
    let search = engine.start_search(&game, Limits::new().infinite(), report).unwrap();
    assert!(depths.iter().any(|depth| depth >= 6));
    engine.stop();
    assert!(game.position().play(search.wait().unwrap().best_move().unwrap()).is_ok());
}

#[test]
fn the_options_govern_judge_whether_set_before_or_after_the_position() {
    let position = format!("position fen {} moves {1} {1}", CHASE.0, CHASE.1);
    let chat = Chat::new();
    let script = format!("{position}\njudge\nsetoption name repetition rule value allowchase\njudge");
    assert_eq!(chat.said(&script), ["judge black perpetual-chase", "judge draw repetition"]);
    let script = format!("setoption name DrawRepAsRedWin value true\nucinewgame\n{position}\njudge");
    assert_eq!(chat.said(&script), ["judge red repetition"]);
    let script = format!(
        "{position}\nsetoption repetitionrule NoJudgement\nsetoption Draw Rule DrawAsBlackWin\njudge"
    );
    assert_eq!(Chat::ucci().said(&script), ["judge black repetition"]);
}

#[test]
fn a_refused_rule_lists_what_is_allowed_and_the_old_one_stays() {
    let chat = Chat::new();
    chat.said("setoption name Repetition Rule value ChineseRule\nsetoption name Mate Threat Depth value 3");
    for (name, value, allowed) in [
        (
            "Repetition Rule",
            "Japanese",
            "AsianRule, ChineseRule, SkyRule, ComputerRule, AllowChase, NoJudgement",
        ),
        ("Mate Threat Depth", "11", "0 to 10"),
        ("Mate Threat Depth", "-1", "0 to 10"),
        ("Rule60MaxPly", "0", "1 to 120"),
        ("Rule60MaxPly", "121", "1 to 120"),
        ("Sixty Move Rule", "sixty", "true or false"),
        ("Draw Rule", "Red", "None, DrawAsRedWin, DrawAsBlackWin, DrawRepAsRedWin, DrawRepAsBlackWin"),
    ] {
        chat.assert_refused(&format!("setoption name {name} value {value}"), allowed);
    }
    let (fen, cycle) = MATE_IN_THREE_HANGS;
    assert_eq!(
        chat.said(&format!("position fen {fen} moves {cycle} {cycle}\njudge")),
        ["judge black perpetual-threat"]
    );
}

#[test]
fn changing_a_rule_empties_what_probe_reads() {
    let chat = Chat::ucci();
    chat.ask("go depth 4", "bestmove");
    assert_ne!(chat.said("probe startpos"), ["pophash"]);
    assert_eq!(chat.said(&format!("setoption repetitionrule {Sky}\nprobe startpos")), ["pophash"]);
}

#[test]
fn a_position_that_only_perpetual_check_holds_is_lost() {
    let game = game("3k1n3/4P4/9/9/8R/8R/3r3CC/5p3/4p4/5K3 w", "");
    // After this move, black must find d9d8 and sit out red's checks.
    let limits = Limits::new().nodes(1_500_000).only_moves("e8e9".parse());
    let (_, score) = best(&engine_with(""), &game, limits);
    assert!(matches!(score, Score::Mate(..0) | Score::Centipawns(..-500)), "{score:?}");
}

#[test]
fn go_mate_finds_a_win_by_rule() {
    let fen = "2rak4/4aP1P1/9/c3P4/6N2/9/5C3/9/3r5/4K4 w";
    let said = Chat::new().ask(&format!("position fen {fen}\ngo mate 9"), "bestmove").concat();
    assert!(said.contains("score mate 9") && said.contains("bestmove f8f9"), "{said}");
}
