use chuhe_torus::Topology::{Cylinder, Flat, Torus};
use chuhe_torus::{ErrorKind, Position};
use fastrand::Rng;

use crate::{BOARDS, USUAL_START, position, random_game};

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    for (topology, fen, cause) in [
        (Flat, " ", "FEN is empty"),
        (Flat, "8/8/8 w", "FEN has 3 ranks, not 8"),
        (Flat, "8/k8/8/8/8/8/K7/8 w", "FEN rank 7 has 9 files, not 8"),
        (Flat, "8/k7/8/8/8/8/K6c/8 w", "FEN rank 2 has \"c\", which is no piece"),
        (Flat, "8/k7/8/8/8/8/K7/8 r", "side to move is \"r\""),
        (Flat, "8/k7/8/8/8/8/K7/8 w X", "castling is \"X\""),
        (Flat, "8/k7/8/8/8/8/K7/8 w K", "white cannot castle without its king on e1 and a rook on h1"),
        (Flat, "8/k7/8/8/8/8/K7/8 w - e9", "en passant is \"e9\""),
        (Flat, "8/k7/8/8/8/8/K7/8 w - e6", "no black pawn can just have passed"),
        (Flat, "8/k7/8/8/8/8/K7/8 w - - -1", "not a number in range"),
        (Flat, "8/k7/8/8/8/8/K7/8 w - - 0 1 x", "after its move number"),
        (Flat, "8/8/8/8/8/8/K7/8 w", "the black king is missing"),
        (Torus, "8/k7/8/8/8/8/K2K4/8 w", "too many white kings: 2"),
        (Flat, "8/k7/8/8/P7/PPPPPPPP/K7/8 w", "too many white pawns: 9"),
        (Flat, "8/k7/8/8/8/8/K7/P7 w", "a white pawn can never stand on the square a1"),
        (Torus, "4P3/k7/8/8/8/8/K7/8 w", "a white pawn can never stand on the square e8"),
        (Flat, "8/8/8/8/8/k7/K7/8 w", "the kings touch, on a2 and a3"),
        (Cylinder, "8/8/8/8/8/7k/K7/8 w", "the kings touch across the edge"),
        (Cylinder, "8/kn5R/8/8/8/8/K7/8 w", "the black king is in check from the white rook on h7"),
    ] {
        let error = Position::from_fen(topology, fen).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidPosition && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(Position::from_fen(Flat, &"8".repeat(513)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_fen_reads_alike_however_it_was_pasted() {
    let pasted = format!("\u{feff} {}\r\n", USUAL_START.replace(" w ", "\tW  "));
    assert_eq!(position(Flat, &pasted), Position::start(Flat));
    assert_eq!(position(Flat, USUAL_START.trim_end_matches(" - 0 1")), Position::start(Flat));
}

#[test]
fn fens_read_back_and_damaged_ones_are_refused_or_playable() {
    let (mut rng, mut accepted) = (Rng::with_seed(3), 0);
    for topology in BOARDS.repeat(10) {
        for original in random_game(Position::start(topology), 120, &mut rng) {
            let mut fen = original.to_string();
            assert_eq!(position(topology, &fen), original);
            let at = rng.usize(..fen.len());
            fen.replace_range(
                at..=at,
                rng.choice(["", "1", "8", "/", " ", "K", "P", "q", "-", "e3", "车"]).unwrap(),
            );
            if let Ok(damaged) = Position::from_fen(topology, &fen) {
                accepted += 1;
                for later in random_game(damaged, 4, &mut rng) {
                    assert_eq!(position(topology, &later.to_string()), later);
                }
            }
        }
    }
    assert!(accepted > 100, "{accepted}");
}
