//! Each tactic and each classic mate, where it holds and where it nearly does. The gains and the mates are forced,
//! so any net finds them.

use std::collections::HashSet;

use chuhe::coaching::{Puzzle, Remark, Theme};
use chuhe::{Coach, Language, Topic};

use crate::coach::coach;
use crate::support::{MATE_IN_ONE, game};

/// A position, the start of its winning line, the squares that the remark names, and a position where it fails.
#[rustfmt::skip]
const TACTICS: [(Theme, &str, &str, &str, &str); 9] = [
    // The advisor takes the horse.
    (Theme::Fork, FORK, "e5d7", "d7 e9 b6", "3ak4/4a4/9/1r7/4N4/9/P7P/9/9/3K5 w"),
    // With a third piece on the file, there is no check.
    (Theme::DiscoveredCheck, "r1bak1b2/4a4/9/9/9/4R4/9/4C4/9/3K5 w", "e4a4", "e2 a9", "r1bak4/4a4/4b4/9/9/4R4/9/4C4/9/3K5 w"),
    // The horse's leg is blocked.
    (Theme::DiscoveredAttack, "1rbakab2/9/9/1Np6/9/9/9/1R7/4A4/3AK4 w", "b6c8", "b2 b9", "1rbakab2/3c5/9/1Np6/9/9/9/1R7/4A4/3AK4 w"),
    // The advisor shields the king, so the horse is free.
    (Theme::Pin, "2bakabn1/9/2P1n4/p7p/9/9/9/4R4/9/3K5 w", "c7d7", "e7 e2 e9", "2bak1bn1/4a4/2P1n4/p7p/9/9/9/4R4/9/3K5 w"),
    // The horse is not pinned, and defends the cannon.
    (Theme::Pin, "3aka3/9/4n4/2c6/9/9/9/9/2R6/4K4 w", "c1c6", "e7 e0 e9", "3aka3/9/4n4/2c6/9/9/9/9/2R6/5K3 w"),
    // A horse defends the chariot.
    (Theme::Skewer, "2ba1ab2/4k3r/9/9/R8/9/9/9/9/3K5 w", "a5a8", "e8 i8", "2ba1ab2/4k3r/6n2/9/R8/9/9/9/9/3K5 w"),
    // A chariot guards the horse's way out.
    (Theme::TrappedPiece, "3akab1n/9/9/p8/9/7R1/4P4/9/9/3K5 w", "h4h9", "i9", "3akab1n/9/r8/9/9/7R1/4P4/9/9/3K5 w"),
    // The cannon has a second defender.
    (Theme::RemovedDefender, "2bakab2/9/CP2n4/2c6/6n2/9/9/9/2R6/3K5 w", "a7e7", "e7 c6", "2bakab2/9/CP2n4/2c5r/6n2/9/9/9/2R6/3K5 w"),
    // Red's king does not guard the way out.
    (Theme::MatingAttack, "4ka3/4a4/9/9/5N3/6P1c/9/9/9/3K5 w", "f5h6", "e9", "4ka3/4a4/9/9/5N3/6P1c/9/9/9/4K4 w"),
];
pub const FORK: &str = "3aka3/9/9/1r7/4N4/9/P7P/9/9/3K5 w";

/// A position and its mating move, and then a position and a move that lack one thing.
#[rustfmt::skip]
const MATES: [(Theme, [&str; 2], [&str; 2]); 11] = [
    // The horse is a mere screen.
    (Theme::HorseCannon, ["4k4/9/4N4/9/9/C8/9/9/9/3K5 w", "a4e4"], ["4k4/9/9/9/4N4/C8/9/3R5/5R3/3K5 w", "a4e4"]),
    // The screen is a pawn.
    (Theme::DoubleCannon, ["3aka3/9/9/4C4/9/C8/9/9/9/3K5 w", "a4e4"], ["4k4/9/9/4P4/9/C7C/9/3R5/5R3/3K5 w", "a4e4"]),
    // The screen is an elephant, whose eyes are blocked.
    (Theme::Smothered, ["3ak4/4a4/9/9/9/1C7/9/9/9/3K5 w", "b4b9"], ["2b1k4/1P1P5/9/9/9/C8/9/9/9/3K5 w", "a4a9"]),
    // The second chariot only protects the first.
    (Theme::DoubleChariot, [MATE_IN_ONE, "a0a9"], ["4ka3/4n4/9/9/9/9/9/9/3R5/3R1K3 w", "d1d9"]),
    // The mate does not need the horse.
    (Theme::ElbowHorse, ["4ka3/4a4/9/1N7/9/9/9/9/3R5/5K3 w", "b6c8"], ["3kc4/2N6/9/9/9/R8/9/9/9/5K3 w", "a4d4"]),
    // The horse has never checked.
    (Theme::CornerHorse, ["4ka3/4n4/9/9/6N2/9/9/9/9/3K5 w", "g5f7"], ["3k5/9/5N3/9/9/R8/9/9/9/5K3 w", "a4d4"]),
    // The horse checks, and does not guard.
    (Theme::AnglerHorse, ["3aka3/9/2N6/9/9/9/9/9/3R5/5K3 w", "d1d9"], ["3kc4/R8/9/9/1N7/9/9/9/9/5K3 w", "b5c7"]),
    // No cannon pins the guards.
    (Theme::IronBolt, ["2bak4/4a4/4b4/9/4C4/9/9/9/5R3/5K3 w", "f1f9"], ["3ak4/4n4/9/9/9/9/9/9/5R3/5K3 w", "f1f9"]),
    // The cannon on the back rank plays no part.
    (Theme::HeavenAndEarth, ["C1bak4/4a4/4b4/9/4C4/9/9/9/3R5/5K3 w", "d1d9"], ["C1bak4/4a4/4b4/9/4C4/9/9/9/5R3/5K3 w", "f1f9"]),
    // Black's own cannon takes the square.
    (Theme::FacingKings, ["3k5/9/9/9/9/R8/9/9/9/4K4 w", "a4d4"], ["3kc4/9/9/9/9/R8/9/9/9/4K4 w", "a4d4"]),
    // It is check.
    (Theme::Stalemate, ["3k5/9/R8/9/9/9/9/9/9/4K4 w", "a7a8"], ["3k5/9/R8/9/9/9/9/9/9/4K4 w", "a7d7"]),
];

fn named(remarks: Vec<Remark>) -> Option<Remark> {
    remarks.into_iter().find(|remark| remark.theme.is_some())
}

fn hint(coach: &Coach, fen: &str) -> Option<Remark> {
    named(coach.hints(&game(fen, ""), 1).unwrap().remarks)
}

fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

fn judge(fen: &str, mv: &str) -> Vec<Remark> {
    coach().effort(2000).judge(&game(fen, ""), mv.parse().unwrap()).unwrap().remarks
}

#[test]
fn each_tactic_is_named_where_it_holds_and_not_where_it_nearly_does() {
    let coach = coach().effort(2000);
    for (theme, fen, moves, squares, near) in TACTICS {
        let remark = hint(&coach, fen).unwrap_or_else(|| panic!("no {theme} in {fen}"));
        assert_eq!(
            (remark.topic, remark.theme, &*spaced(&remark.moves[..1]), &*spaced(&remark.squares)),
            (Topic::Wins, Some(theme), moves, squares)
        );
        assert_ne!(hint(&coach, near).and_then(|remark| remark.theme), Some(theme), "{near}");
    }
}

#[test]
fn a_blunder_is_explained_by_what_it_allows_or_misses() {
    let theme = |fen, mv| judge(fen, mv).into_iter().find(|said| said.topic == Topic::Tactic)?.theme;
    assert_eq!(theme("3aka3/9/9/r8/4N4/9/P7P/9/9/3K5 b", "a6b6"), Some(Theme::Fork));
    assert_eq!(theme(FORK, "i3i4"), Some(Theme::Fork));
    // A chariot goes where a horse takes it, or where that horse's leg is blocked.
    assert_eq!(theme("r1bakab2/9/4n4/p8/9/9/P7P/4B4/3RA4/2BAK3R w", "d1d5"), Some(Theme::HangingPiece));
    assert_ne!(theme("r1bakab2/9/4n4/p3p4/9/9/P7P/4B4/3RA4/2BAK3R w", "d1d5"), Some(Theme::HangingPiece));
}

#[test]
fn each_mate_is_named_where_it_holds_and_not_where_it_nearly_does() {
    let name = |[fen, mv]: [&str; 2]| {
        let remarks = judge(fen, mv);
        assert!(remarks.iter().any(|remark| remark.topic == Topic::GameOver), "{mv} does not mate in {fen}");
        named(remarks).and_then(|remark| remark.theme)
    };
    for (theme, holds, near) in MATES {
        assert_eq!(name(holds), Some(theme));
        assert_ne!(name(near), Some(theme));
    }
}

#[test]
fn the_solver_names_a_sacrifice_for_the_central_advisor() {
    let solve = |fen| named(coach().solve(&game(fen, ""), Puzzle::new().checks_only(true)).unwrap().remarks);
    let remark = solve("3ak4/R3a4/4b4/9/4C4/9/9/9/1R7/5K3 w").unwrap();
    assert_eq!((remark.theme, &*spaced(&remark.moves)), (Some(Theme::ThroatCutting), "a8e8 d9e8 b1b9"));
    // Nothing can take the chariot.
    assert_eq!(solve("3nkn3/R3a4/4b4/9/4C4/9/9/9/9/5K3 w"), None);
}

#[test]
fn every_theme_has_its_test_and_its_place_in_the_manual() {
    let others = [Theme::HangingPiece, Theme::ThroatCutting, Theme::Combination];
    let tested: HashSet<_> =
        TACTICS.iter().map(|case| case.0).chain(MATES.map(|case| case.0)).chain(others).collect();
    for theme in Theme::ALL {
        assert!(
            tested.contains(theme) && include_str!("../../docs/coach.md").contains(&format!("`{theme}`")),
            "{theme}"
        );
    }
}

#[test]
fn a_tactic_is_told_in_each_language() {
    for (language, text) in [
        (Language::English, "H5+6 is a fork of the black king on e9 and the black chariot on b6."),
        (Language::Chinese, "马五进六捉双：同时攻击黑将和黑方２路车。"),
        (Language::TraditionalChinese, "馬五進六捉雙：同時攻擊黑將和黑方２路車。"),
        (Language::Vietnamese, "M5.6 bắt đôi Tướng Đen và Xe lộ 2 bên Đen."),
    ] {
        let said = hint(&coach().language(language), FORK).unwrap().text;
        assert!(said.ends_with(text), "{said}");
    }
}
