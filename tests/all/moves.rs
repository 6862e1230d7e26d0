use chuhe::{ErrorKind, Move, Position, Square};
use fastrand::Rng;

use crate::support::{Chat, START, game, random_positions};

fn moves_from(fen: &str, square: &str) -> String {
    let moves = game(fen, "").position().legal_moves();
    let mut targets: Vec<_> = moves
        .iter()
        .filter(|mv| Move::from(**mv).to_string() == square)
        .map(|mv| mv.to().to_string())
        .collect();
    targets.sort();
    targets.join(" ")
}

#[test]
fn perft_gives_the_published_counts() {
    let chat = Chat::new();
    for (depth, count) in [1, 44, 1920, 79_666, 3_290_240].into_iter().enumerate() {
        assert_eq!(chat.answer(&format!("go perft {depth}"), "Nodes"), format!("Nodes searched: {count}"));
    }
}

#[test]
fn legs_eyes_screens_and_the_river_limit_moves() {
    assert_eq!(moves_from(START, "b0"), "a2 c2");
    assert_eq!(moves_from(START, "b2"), "a2 b1 b3 b4 b5 b6 b9 c2 d2 e2 f2 g2");
    assert_eq!(moves_from("3k5/9/9/9/9/2B6/3p5/9/9/4K4 w", "c4"), "a2");
    assert_eq!(moves_from("3k5/9/9/9/6P2/2P6/9/9/9/4K4 w", "c4"), "c5");
    assert_eq!(moves_from("3k5/9/9/9/6P2/2P6/9/9/9/4K4 w", "g5"), "f5 g6 h5");
}

#[test]
fn no_move_may_expose_the_king() {
    // Facing kings.
    assert_eq!(moves_from("3k5/9/9/9/9/9/9/9/9/4K4 w", "e0"), "e1 f0");
    assert_eq!(moves_from("4k4/9/9/9/9/9/4N4/9/9/4K4 w", "e3"), "");
    // One of a cannon's two screens, a new screen, and a horse's leg.
    assert_eq!(moves_from("3k5/9/9/4c4/4p4/9/9/4B4/9/4K4 w", "e2"), "");
    assert_eq!(moves_from("3k5/9/9/4c4/9/9/9/9/9/2B1K4 w", "c0"), "a2");
    assert_eq!(moves_from("3k5/9/9/9/9/9/9/5n3/5R3/4K4 w", "f1"), "f2");
    // A cannon's check is answered by taking its screen away.
    assert_eq!(moves_from("3k5/9/9/4c4/9/9/9/4B4/9/4K4 w", "e2"), "c0 c4 g0 g4");
}

#[test]
fn play_takes_exactly_the_listed_moves() {
    let squares: Vec<_> = (0..90).filter_map(|index| Square::new(index % 9, index / 9)).collect();
    for position in (0..4).flat_map(|seed| random_positions(&mut Rng::with_seed(seed), 150)) {
        let legal = position.legal_moves();
        let own = squares.iter().filter(|&&from| {
            position.piece_at(from).is_some_and(|piece| piece.color() == position.side_to_move())
        });
        for mv in own.flat_map(|&from| squares.iter().map(move |&to| Move::new(from, to))) {
            let played = position.play(mv);
            assert_eq!(played.is_ok(), legal.contains(&mv), "{mv} in {position}");
            if let Ok(next) = played {
                assert_eq!(
                    next.in_check(),
                    next.to_string().parse::<Position>().unwrap().in_check(),
                    "{mv} in {position}"
                );
            }
        }
    }
}

#[test]
fn an_illegal_move_says_why_and_changes_nothing() {
    let mut game = game("4k4/9/9/9/9/9/4N4/9/9/4K4 w", "");
    for (mv, cause) in [
        ("a0a1", "no piece on a0"),
        ("e9e8", "red's turn"),
        ("e3e4", "cannot move to e4"),
        ("e3d5", "facing"),
    ] {
        let error = game.play(mv.parse().unwrap()).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidMove && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(game.position(), game.start());
}

#[test]
fn moves_parse_in_either_case_and_nothing_else_does() {
    assert_eq!("H2E2".parse::<Move>().unwrap().to_string(), "h2e2");
    for text in ["", "h2", "h2e", "h2e22", "j0a0", "h10g8", "炮二", "0000"] {
        assert_eq!(text.parse::<Move>().unwrap_err().kind(), ErrorKind::InvalidMove, "{text}");
    }
}

#[test]
fn undo_retraces_a_game() {
    let mut game = game(START, "h2e2 h9g7 e2e6");
    assert_eq!(
        game.position().to_string(),
        "rnbakab1r/9/1c4nc1/p1p1C1p1p/9/9/P1P1P1P1P/1C7/9/RNBAKABNR b - - 0 2"
    );
    assert_eq!(std::iter::from_fn(|| game.undo()).count(), 3);
    assert_eq!(game.position(), &Position::start());
}
