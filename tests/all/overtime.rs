//! A host may play on where the rules have ended a game, or are about to.

use chuhe::{Engine, Game, Limits, Move, RepetitionRule, Rules, Score};

use crate::rules::game_under;
use crate::support::game;

/// Red threatens `a0a9`, and black has few moves that stop it.
const MATE_HANGS: &str = "4k4/1R7/9/9/4p4/7r1/9/9/9/R2K5 b";

fn allows_mate(game: &Game, mv: Move) -> bool {
    let next = game.position().play(mv).unwrap();
    next.legal_moves().into_iter().any(|reply| next.play(reply).unwrap().legal_moves().is_empty())
}

fn best(engine: &Engine, game: &Game) -> (Move, Score) {
    let line = engine.search(game, Limits::new().depth(8)).unwrap().lines.remove(0);
    (line.moves[0], line.score)
}

#[test]
fn no_count_of_plies_makes_it_allow_a_mate_in_one() {
    // One engine serves throughout, so scores from before the limit are there to mislead it.
    let engine = Engine::new().unwrap();
    for plies in (110..=122).chain([300]) {
        let game = game(&format!("{MATE_HANGS} - - {plies} 200"), "");
        assert!(game.position().legal_moves().into_iter().any(|mv| allows_mate(&game, mv)));
        let (mv, score) = best(&engine, &game);
        assert!(!allows_mate(&game, mv), "{mv} after {plies} plies");
        assert!(plies != 119 || score == Score::Centipawns(0), "the limit still holds: {score:?}");
        assert!(plies < 120 || score != Score::Centipawns(0));
    }
}

#[test]
fn past_the_move_limit_it_finds_a_mate() {
    let game = game("4k4/9/9/9/4p4/8p/9/9/1R7/R2K5 w - - 130 90", "");
    assert_eq!(best(&Engine::new().unwrap(), &game).1, Score::Mate(2));
    #[cfg(feature = "coach")]
    {
        let coach = chuhe::Coach::new(&Engine::new().unwrap()).unwrap();
        assert_eq!(coach.solve(&game, chuhe::coaching::Puzzle::new()).unwrap().mates[0].moves, 2);
        assert_eq!(coach.hints(&game, 1).unwrap().lines[0].score, Score::Mate(2));
    }
}

#[cfg(feature = "coach")]
#[test]
fn past_the_move_limit_allowing_a_mate_is_no_perfect_move() {
    let game = game(&format!("{MATE_HANGS} - - 120 90"), "");
    let judgement = chuhe::Coach::new(&Engine::new().unwrap()).unwrap().judge(&game, "h4i4".parse().unwrap());
    assert_eq!(judgement.unwrap().played.score, Score::Mate(-1));
}

#[test]
fn past_a_drawn_repetition_one_more_turn_is_no_refuge_from_mate() {
    let game = game(MATE_HANGS, &"h4i4 b8c8 i4h4 c8b8 ".repeat(3));
    assert!(game.outcome().is_some());
    assert!(!allows_mate(&game, best(&Engine::new().unwrap(), &game).0));
}

#[test]
fn past_its_own_perpetual_check_it_stops_checking() {
    let game = game("4k4/8R/9/9/9/4P4/9/1r7/1r7/3AKA3 w", &"i8i9 e9e8 i9i8 e8e9 ".repeat(2));
    assert_ne!(best(&Engine::new().unwrap(), &game).0.to_string(), "i8i9");
}

#[test]
fn past_a_limit_on_checks_the_opponents_next_check_is_no_win() {
    let sky = Rules::new().with_repetition_rule(RepetitionRule::Sky);
    let checks = "a3a9 e9e8 a9a8 e8e7 a8a7 e7e8 a7e7 e8d8 e7d7 d8e8 d7d8 e8e7 d8d7";
    let game = game_under(sky, "4k4/9/9/9/9/9/R8/9/4A4/4K4 w", checks);
    assert!(game.outcome().is_some());
    // The king steps into another check, which under SkyRule would win for black.
    let result = Engine::new().unwrap().search(&game, Limits::new().depth(6).only_moves("e7e8".parse()));
    assert!(matches!(result.unwrap().lines[0].score, Score::Mate(..0) | Score::Centipawns(..-500)));
}
