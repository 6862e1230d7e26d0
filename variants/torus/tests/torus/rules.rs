//! The choices that the manual states.

use chuhe_torus::Topology::{Cylinder, Flat, Torus};
use chuhe_torus::{Position, Topology};

use crate::{BOARDS, USUAL_START, game, moves, position};

fn moves_from(topology: Topology, fen: &str, square: &str) -> String {
    let mut moves = moves(&position(topology, fen));
    moves.retain(|mv| mv.starts_with(square));
    moves.join(" ")
}

fn verdict(topology: Topology, fen: &str, moves: &str) -> String {
    game(topology, fen, moves).outcome().map_or("ongoing".into(), |outcome| outcome.to_string())
}

/// A FEN. Files and ranks count from 0, and go round.
fn placed(pieces: &[(char, usize, usize)], side: char) -> String {
    let mut rows = [['1'; 8]; 8];
    pieces.iter().for_each(|&(letter, file, rank)| rows[7 - rank % 8][file % 8] = letter);
    format!("{} {side}", rows.map(String::from_iter).join("/"))
}

#[test]
fn a_lone_piece_has_as_many_moves_on_every_square_of_the_torus() {
    for (letter, count) in [('R', 14), ('B', 13), ('Q', 27), ('N', 8)] {
        for (file, rank) in (0..64).map(|square| (square % 8, square / 8)) {
            let fen =
                placed(&[(letter, file, rank), ('K', file + 1, rank + 4), ('k', file + 4, rank + 1)], 'w');
            assert_eq!(position(Torus, &fen).legal_moves().len(), count + 8, "{fen}");
        }
    }
}

#[test]
fn checks_and_pins_come_from_both_ends_of_a_line() {
    // One rook checks from both sides, so no block helps.
    let both = "8/4k3/8/8/r3K3/8/2R5/8 w";
    assert_eq!(moves_from(Flat, both, "c2"), "c2c4");
    assert_eq!(moves_from(Cylinder, both, "c2"), "");
    // It pins two pieces at once, and a pinned rook may take it or stay on the line.
    let pinned = "8/4k3/8/8/r1N1K1R1/8/8/8 w";
    assert_eq!(moves_from(Cylinder, pinned, "c4"), "");
    assert_eq!(moves_from(Cylinder, pinned, "g4"), "g4a4 g4f4 g4h4");
}

#[test]
fn one_block_can_stop_two_checks_where_diagonals_cross_again() {
    assert_eq!(moves_from(Cylinder, "8/3b1b1k/R7/8/8/8/K7/8 w", "a6"), "a6e6");
}

#[test]
fn pawns_take_across_the_edge_and_promote_on_the_usual_rank() {
    let fen = "7r/P7/3k4/8/8/3K4/8/8 w";
    assert_eq!(moves_from(Torus, fen, "a7"), "a7a8b a7a8n a7a8q a7a8r a7h8b a7h8n a7h8q a7h8r");
    assert_eq!(moves_from(Torus, "8/8/3k4/8/8/3K4/8/P7 w", "a1"), "a1a2");
    let taken = game(Torus, "8/7p/3k4/P7/8/3K4/8/8 b", "h7h5 a5h6");
    assert_eq!(taken.position().to_string(), "8/8/3k3P/8/8/3K4/8/8 b - - 0 2");
}

#[test]
fn castling_is_the_usual_move_and_minds_attacks_from_across_the_edge() {
    for topology in BOARDS {
        let castled = game(topology, "8/8/2k5/8/8/8/8/R3K2R w KQ", "e1c1");
        assert_eq!(castled.position().to_string(), "8/8/2k5/8/8/8/8/2KR3R b - - 1 1");
    }
    let shielded = "8/8/2k5/8/8/8/8/rN2K2R w K";
    assert!(moves_from(Flat, shielded, "e1").contains("e1g1"));
    assert!(!moves_from(Cylinder, shielded, "e1").contains("e1g1"));
}

#[test]
fn a_rook_that_goes_round_the_board_repeats_the_position() {
    let (fen, lap) = ("8/4k3/7p/8/8/2K5/P7/R7 w", "a1d1 e7f7 d1g1 f7f6 g1a1 f6e7 ");
    assert_eq!(verdict(Cylinder, fen, lap), "ongoing");
    assert_eq!(verdict(Cylinder, fen, &lap.repeat(2)), "draw repetition");
}

#[test]
fn fifty_moves_draw_unless_the_last_one_mates() {
    let fen = "4k3/R7/8/8/8/8/8/1R4K1 w - - 99 80";
    assert_eq!(verdict(Cylinder, fen, "b1b2"), "draw fifty-moves");
    assert_eq!(verdict(Cylinder, fen, "b1b8"), "white checkmate");
}

#[test]
fn one_piece_cannot_mate_on_the_torus() {
    let mut checks = 0;
    for (letter, king, piece) in
        "QRBNP".chars().flat_map(|letter| (0..4096).map(move |n| (letter, n / 64, n % 64)))
    {
        let fen = placed(&[(letter, piece % 8, piece / 8), ('K', king % 8, king / 8), ('k', 3, 4)], 'b');
        if let Ok(position) = Position::from_fen(Torus, &fen) {
            checks += usize::from(position.in_check());
            assert!(!position.in_check() || !position.legal_moves().is_empty(), "{fen}");
        }
    }
    assert!(checks > 3000, "{checks}");
    assert_eq!(verdict(Torus, "8/4k3/8/8/8/2K5/8/Q7 w", ""), "draw insufficient-material");
    assert_eq!(verdict(Cylinder, "8/4k3/8/8/8/2K5/8/Q7 w", ""), "ongoing");
}

#[test]
fn the_usual_start_is_refused_on_the_torus_alone() {
    let error = Position::from_fen(Torus, USUAL_START).unwrap_err().to_string();
    assert_eq!(error, "FEN is impossible: the kings touch across the edge: e1 is next to e8 on the torus");
    for topology in [Cylinder, Flat] {
        assert_eq!(Position::start(topology).to_string(), USUAL_START);
    }
}

#[test]
fn an_illegal_move_is_explained_and_changes_nothing() {
    let mut game = game(Torus, "8/P7/1k6/8/r2NK2N/8/8/8 w", "");
    for (mv, cause) in [
        ("b2b3", "there is no piece on b2"),
        ("b6b5", "it moves a black king on white's turn"),
        ("d4d5", "the white knight on d4 cannot move to d5"),
        ("d4c2", "it leaves the white king in check"),
        ("a7a8", "becomes q, r, b or n"),
        ("e4e3q", "becomes q, r, b or n"),
        ("a7a8k", "is not a move like e2e4"),
        ("i1a1", "is not a move like e2e4"),
        ("车e2", "is not a move like e2e4"),
    ] {
        let error = mv.parse().and_then(|mv| game.play(mv)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!((game.undo(), game.position()), (None, game.start()));
}
