//! One cycle of each kind on which pyffish gives another verdict. `tests/pyffish_cycles.py` names the kinds.

use crate::rules::{BLACK_CHASES, DRAW, RED_CHASES, assert_cycle};

macro_rules! kinds {
    ($($name:ident: $fen:literal, $cycle:literal, $verdict:expr;)+) => {$(
        #[test]
        fn $name() {
            assert_cycle($fen, $cycle, $verdict);
        }
    )+};
}

kinds! {
    check_is_no_chase_whatever_else_it_attacks:
        "4k4/9/4c4/9/6r2/9/9/9/4A4/4K1B2 w", "g0e2 g5e5 e2g0 e5g5", DRAW;
    guard_does_not_chase_a_protected_horse:
        "9/9/4k4/9/9/9/9/3np4/9/3K1A1C1 w", "f0e1 d2e0 e1f0 e0d2", DRAW;
    answer_to_a_check_chases_if_it_makes_a_capture_legal:
        "4k4/9/9/9/9/4c1p2/3c5/4B4/4A4/3K5 b", "e4d4 d0e0 d4e4 e0d0", RED_CHASES;
    pinned_hunter_chases_nothing:
        "3k5/9/9/9/9/9/9/2c2c3/3N1K3/3A5 b", "c2c1 d0e1 c1c2 e1d0", DRAW;
    standing_attack_becomes_a_chase_when_the_protection_goes:
        "4k4/4a4/4b1nRc/9/6R2/9/9/9/9/4K4 w", "h7h1 e8f9 h1h7 f9e8", RED_CHASES;
    retreat_along_the_line_of_attack_is_nothing_new:
        "9/4k4/8b/9/9/9/9/6R2/3K5/9 w", "g2g7 i7g9 g7g2 g9i7", DRAW;
    pinned_defender_protects_nothing:
        "4k4/3ca4/9/9/4P4/9/4p4/9/9/r2AK4 b", "e3d3 e5d5 d3e3 d5e5", BLACK_CHASES;
    pin_line_recapture_is_legal_and_protects:
        "4k4/4a4/9/9/9/9/4r4/3C5/4A4/4K4 b", "e3e2 d2d3 e2e3 d3d2", DRAW;
    false_pin_between_kings_that_another_piece_parts:
        "4k4/4a4/3a5/8c/9/3C1N3/9/4B4/9/4K4 w", "f4d5 i6d6 d5f4 d6i6", DRAW;
    new_pin_does_not_make_a_pawns_attack_a_chase:
        "4k4/9/9/9/9/p1N6/1n7/4B4/5K3/9 b", "b3d2 c4a5 d2b3 a5c4", DRAW;
    discoverer_that_is_a_pawn_chases_freely:
        "4k4/9/3aP4/9/6n2/9/4R4/9/9/4K4 b", "g5e6 e3d3 e6g5 d3e3", DRAW;
}
