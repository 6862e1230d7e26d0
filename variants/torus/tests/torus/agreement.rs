//! The move generator against published counts, shakmaty and the plain generator.

use chuhe_torus::Topology::{Cylinder, Flat, Torus};
use chuhe_torus::{Game, Move, Position, Reason, Square, Topology};
use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use crate::plain::Plain;
use crate::{USUAL_START, converse, moves, position};

/// The Chess Programming Wiki's six positions, each with a quick count and a deep one.
const PUBLISHED: [(&str, [(u32, u64); 2]); 6] = [
    (USUAL_START, [(4, 197_281), (6, 119_060_324)]),
    (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        [(4, 4_085_603), (5, 193_690_690)],
    ),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", [(5, 674_624), (7, 178_633_661)]),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", [(4, 422_333), (5, 15_833_292)]),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", [(4, 2_103_487), (5, 89_941_194)]),
    (
        "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
        [(4, 3_894_594), (5, 164_075_551)],
    ),
];

fn check_published(which: usize) {
    for (fen, counts) in PUBLISHED {
        let (depth, count) = counts[which];
        let lines =
            converse(&format!("setoption name Topology value flat\nposition fen {fen}\ngo perft {depth}"));
        assert_eq!(lines.last().unwrap(), &format!("Nodes searched: {count}"), "{fen}");
    }
}

#[test]
fn flat_perft_equals_the_published_counts() {
    check_published(0);
}

#[test]
#[ignore = "takes a while"]
fn deep_flat_perft_equals_the_published_counts() {
    check_published(1);
}

#[test]
fn random_flat_games_agree_with_shakmaty() {
    let mut rng = Rng::with_seed(1);
    for (fen, _) in PUBLISHED.iter().cycle().take(180) {
        let mut ours = Game::new(position(Flat, fen));
        let mut theirs: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        loop {
            let (text, legal) =
                (|mv: &shakmaty::Move| mv.to_uci(CastlingMode::Standard).to_string(), theirs.legal_moves());
            let mut expected: Vec<_> = legal.iter().map(text).collect();
            expected.sort();
            assert_eq!(
                ours.position().to_string(),
                Fen::from_position(&theirs, EnPassantMode::Legal).to_string()
            );
            assert_eq!(moves(ours.position()), expected, "{}", ours.position());
            let reason = ours.outcome().map(|outcome| outcome.reason);
            assert_eq!(reason == Some(Reason::Checkmate), theirs.is_checkmate());
            assert_eq!(reason == Some(Reason::Stalemate), theirs.is_stalemate());
            let is_dead = theirs.is_insufficient_material() && !legal.is_empty();
            assert_eq!(reason == Some(Reason::InsufficientMaterial), is_dead, "{}", ours.position());
            let Some(&mv) = rng.choice(&legal).filter(|_| reason.is_none()) else { break };
            ours.play(text(&mv).parse().unwrap()).unwrap();
            theirs.play_unchecked(mv);
        }
    }
}

/// Compares moves, checks and the next position over random games, which must meet each special move.
fn compare_with_plain(topology: Topology, positions: usize) {
    let starts = match topology {
        Torus => [
            "pppppppp/rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR/PPPPPPPP w",
            "8/pppp1ppp/3qkp2/3ppp2/8/3QPP2/PPP3PP/R3K2R w KQ",
            "r3k2r/ppp3pp/3qpp2/8/3PPP2/3QKP2/PPPP1PPP/8 b kq",
        ],
        _ => [PUBLISHED[1].0, PUBLISHED[3].0, "r3k2r/pp4pp/8/8/8/8/PP4PP/R3K2R w KQkq"],
    };
    let starts: Vec<_> =
        starts.map(|fen| position(topology, fen)).into_iter().chain([Position::start(topology)]).collect();
    let (mut rng, mut left, mut specials) = (Rng::with_seed(2), positions, [0; 4]);
    let read = |position: &Position| Plain::new(&position.to_string(), topology.wraps_ranks());
    while left > 0 {
        let mut ours = rng.choice(&starts).unwrap().clone();
        for _ in 0..left.min(rng.usize(20..250)) {
            let (fen, plain) = (ours.to_string(), read(&ours));
            let expected = plain.moves();
            left -= 1;
            assert!(moves(&ours).iter().eq(expected.iter().map(|mv| &mv.0)), "{ours:?}");
            assert_eq!(ours.in_check(), plain.is_in_check(fen.contains(" w ")), "{ours:?}");
            let [from, to] = [(); 2].map(|()| Square::new(rng.u8(..8), rng.u8(..8)).unwrap());
            let guess = Move::new(from, to);
            assert_eq!(
                ours.play(guess).is_ok(),
                expected.iter().any(|mv| mv.0 == guess.to_string()),
                "{ours:?} {guess}"
            );

            let Some((mv, next)) = rng.choice(expected) else { break };
            let mover = ours.piece_at(mv[..2].parse().unwrap()).unwrap().to_string();
            let castles = mover.ends_with("king") && ["e1g1", "e1c1", "e8g8", "e8c8"].contains(&&*mv);
            let takes_passed = mover.ends_with("pawn") && fen.split(' ').nth(3) == Some(&mv[2..4]);
            for (count, is_seen) in
                specials.iter_mut().zip([castles, takes_passed, mv.len() == 5, ours.in_check()])
            {
                *count += usize::from(is_seen);
            }
            ours = ours.play(mv.parse().unwrap()).unwrap();
            assert_eq!(read(&ours), next, "{fen} and {mv}");
        }
    }
    assert!(specials.iter().all(|&count| count > 0), "{specials:?}");
}

#[test]
fn the_plain_generator_agrees_on_the_torus() {
    compare_with_plain(Torus, 20_000);
}

#[test]
fn the_plain_generator_agrees_on_the_cylinder() {
    compare_with_plain(Cylinder, 20_000);
}

#[test]
#[ignore = "takes a while"]
fn the_plain_generator_agrees_over_a_million_positions_on_each_wrapped_board() {
    compare_with_plain(Torus, 1_000_000);
    compare_with_plain(Cylinder, 1_000_000);
}
