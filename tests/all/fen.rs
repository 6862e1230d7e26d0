use chuhe::{Color, ErrorKind, Piece, PieceKind, Position};
use fastrand::Rng;

use crate::support::{START, mangled, random_positions};

#[test]
fn the_start_position_prints_in_full() {
    assert_eq!(Position::start().to_string(), START);
    let cannon = Position::start().piece_at("h7".parse().unwrap());
    assert_eq!(cannon, Some(Piece::new(Color::Black, PieceKind::Cannon)));
}

#[test]
fn every_form_reads_alike() {
    let board = "2bk1a3/9/5n3/9/9/9/9/4B4/4A4/4K1N2";
    for (form, rest) in [
        (board.to_owned(), "w - - 0 1"),
        (format!("{board} r"), "w - - 0 1"),
        (format!("{board} b - -"), "b - - 0 1"),
        (format!("{board} b 7 0"), "b - - 7 1"),
        (format!("{board} w - - 7"), "w - - 7 1"),
        (format!("\u{feff}  {board}\tB - - 12 34\r\n"), "b - - 12 34"),
        ("2ek1g3/9/5h3/9/9/9/9/4E4/4G4/4K1H2 w".to_owned(), "w - - 0 1"),
    ] {
        assert_eq!(form.parse::<Position>().unwrap().to_string(), format!("{board} {rest}"));
    }
}

#[test]
fn each_fault_is_named() {
    for (fen, cause) in [
        ("", "empty"),
        ("3k5/9/9/9/9/9/9/9/4K4 w", "9 ranks, not 10"),
        ("3k5/9/9p/9/9/9/9/9/9/4K4 w", "rank 7 has 10 files, not 9"),
        ("3k5/9/9/9/9/9/9/9/9/4K3 w", "rank 0 has 8 files"),
        ("3k5/9/9/9/9/9/9/9/9/4K3Q w", "\"Q\", which is no piece"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "black king is missing"),
        ("3k5/9/9/9/9/9/9/9/4K4/4K4 w", "too many red kings"),
        ("3k5/9/9/9/9/9/9/9/9/RRR1K4 w", "too many red chariots"),
        ("3k5/9/9/9/9/9/9/9/9/2K6 w", "red king can never reach the square c0"),
        ("3ka4/9/9/9/9/9/9/9/9/4K4 w", "black advisor can never reach the square e9"),
        ("3k5/9/9/9/2B6/9/9/9/9/4K4 w", "red elephant can never reach the square c5"),
        ("3k5/9/9/9/9/9/9/9/9/B3K4 w", "red elephant can never reach the square a0"),
        ("3k5/9/9/9/9/1P7/9/9/9/4K4 w", "red pawn can never reach the square b4"),
        ("3k5/9/p8/9/9/9/9/9/9/4K4 w", "black pawn can never reach the square a7"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "kings face each other"),
        ("3k5/9/9/9/9/9/9/9/9/3RK4 w", "black king is in check from the red chariot on d0"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 x", "side to move"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - -1 1", "plies without a capture"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 1 2", "after its move number"),
    ] {
        let error = fen.parse::<Position>().unwrap_err();
        assert!(error.to_string().contains(cause), "{fen}: {error}");
        assert_eq!(error.kind(), ErrorKind::InvalidPosition);
    }
    assert_eq!("9".repeat(513).parse::<Position>().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn mangled_fens_are_refused_or_read_as_playable_positions() {
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for position in (0..20).flat_map(|seed| random_positions(&mut Rng::with_seed(seed), 200)) {
        let fen = position.to_string();
        assert_eq!(fen.parse::<Position>().unwrap().to_string(), fen);
        let bytes = mangled(&mut rng, fen.as_bytes(), b"kabnrcpKABNRCP0123456789/ -w\xe8");
        if let Ok(read) = String::from_utf8_lossy(&bytes).parse::<Position>() {
            accepted += 1;
            assert_eq!(read.to_string().parse::<Position>().unwrap(), read);
            assert!(read.legal_moves().into_iter().all(|mv| read.play(mv).is_ok()));
        }
    }
    assert!(accepted > 100);
}
