//! The endings that an engine knows with no set-up.

use chuhe::endgame::Wdl;
use chuhe::{Color, Engine, Limits, Rules, Score, Tables};
use fastrand::Rng;

use crate::support::game;
use crate::table_support::{against_tables, random_position, random_win};
use crate::tables::small;

fn score(fen: &str) -> Score {
    Engine::new().unwrap().search(&game(fen, ""), Limits::new().depth(8)).unwrap().lines[0].score
}

#[test]
fn the_best_known_draws_score_as_draws() {
    for fen in [
        "2bak4/4a4/4b4/9/9/9/9/9/9/R2K5 w",
        "3ak4/4a4/4c4/9/9/9/9/9/9/R2K5 w",
        "2bak4/4a4/4b4/9/9/9/9/9/9/R2K5 b",
    ] {
        assert_eq!(score(fen), Score::Centipawns(0), "{fen}");
    }
}

#[test]
fn so_do_those_with_more_guards_on_either_side() {
    for fen in [
        "2bak4/4a4/4b4/9/9/9/9/4B4/4A4/R1BAK4 w",
        "3ak4/4a4/4c4/9/9/9/9/4B4/4A4/R1BAK4 w",
        "2bak1b2/4a4/4c4/9/9/9/9/9/4A4/R2K5 w",
    ] {
        assert!(matches!(score(fen), Score::Centipawns(-100..=100)), "{fen}: {:?}", score(fen));
    }
    assert!(matches!(
        score("2bak4/9/4b4/9/9/9/9/4B4/4A4/R1BAK4 w"),
        Score::Centipawns(600..) | Score::Mate(1..)
    ));
}

#[test]
fn either_sides_turn_agrees_with_a_table_that_is_built_now() {
    let (built_in, mut rng) = (Tables::built_in(), Rng::with_seed(1));
    let rules = Rules::new().with_sixty_move_rule(false);
    let mut seen = Vec::new();
    for ending in ["KRKN", "KNKR", "KNKA", "KBKN", "KPKA", "KCAKA"].repeat(300) {
        let side = if rng.bool() { Color::Red } else { Color::Black };
        let position = random_position(&mut rng, ending, side);
        let verdict = built_in.wdl(&position, rules);
        assert_eq!(verdict, small().tables.wdl(&position, rules), "{position}");
        seen.push(verdict);
    }
    assert!([Wdl::Win, Wdl::Draw, Wdl::Loss].iter().all(|&wdl| seen.contains(&Some(wdl))));
}

#[test]
fn it_converts_a_known_win_and_gives_no_piece_away_to_reach_one() {
    let (engine, mut rng) = (Engine::new().unwrap(), Rng::with_seed(2));
    // A verdict gives no distance, and a horse needs long manoeuvres, so it does not win every time.
    for (ending, games, least) in [("KRKAA", 1, 1), ("KRKBB", 1, 1), ("KPK", 1, 1), ("KNKA", 6, 3)] {
        let wins = (0..games).filter(|_| {
            let mut game = chuhe::Game::new(random_win(&mut rng, &small().tables, ending).0);
            let outcome = against_tables(&mut game, &engine, &Limits::new().nodes(20_000), &small().tables);
            outcome.winner == Some(Color::Red)
        });
        assert!(wins.count() >= least, "{ending}");
    }
    // Taking the advisor would give a chariot for a won ending of horse against advisor.
    let game = game("3ak4/4a4/9/9/9/9/9/4R4/9/1N1K5 w", "");
    assert_ne!(engine.search(&game, Limits::new().depth(4)).unwrap().best_move(), "e2e8".parse().ok());
}
