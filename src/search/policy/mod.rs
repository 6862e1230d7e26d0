//! The policy: a small net that gives each quiet move its chance of being the best, before any search.
//!
//! It has its own weights, so it serves with every evaluation. `cargo lab policy` trains it, and `nets/policy.md` has
//! its layout.

mod features;

use bytemuck::{Pod, Zeroable};

#[cfg(feature = "internals")]
pub use self::features::listed;
pub use self::features::{INPUTS, OWN_SLOTS, TRAITS};
use self::features::{Scene, may_check};
use crate::board::{Move, Position, Square};
use crate::eval::reach::Attacks;
use crate::simd::Isa;

/// The hidden units.
pub const WIDTH: usize = 64;
/// The weight of a row that stands for 1.
pub const ROW_ONE: i32 = 64;
/// The value of a hidden unit that stands for 1.
pub const HIDDEN_ONE: i32 = 16;
/// The weight of a trait that stands for 1.
pub const TRAIT_ONE: i32 = 16;
/// The highest value of a hidden unit.
pub const HIDDEN_MAX: i16 = 63;
/// The score that multiplies a move's chance by e.
const NAT: i32 = 256;

type Row = [i8; WIDTH];

/// The file, whose numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// The magic, the version, the checksum and the length, padded to a cache line.
    pub header: [u8; 64],
    pub inputs: [Row; INPUTS],
    pub origins: [Row; OWN_SLOTS],
    pub destinations: [Row; OWN_SLOTS],
    pub traits: [i8; TRAITS],
}

#[repr(align(64))]
struct Aligned([u8; size_of::<Weights>()]);

static FILE: Aligned = Aligned(*include_bytes!("../../../nets/chuhe.policy"));

#[inline(always)]
fn weights() -> &'static Weights {
    bytemuck::from_bytes(&FILE.0)
}

/// Shows `rate` each pseudo-legal quiet move of a position that is not in check, with about 256 × the logarithm of its
/// chance, and whether it may check. `last_slot` is that of the move that led here.
#[inline(always)]
pub fn rate_quiets<P>(
    isa: impl Isa,
    position: &Position,
    (against, last_slot): (&Attacks, usize),
    begin_piece: impl Fn(Square) -> P,
    mut rate: impl FnMut(&P, Move, i32, bool),
) {
    let (scene, weights) = (Scene::of(position, against), weights());
    let hidden = hidden(position, &scene, last_slot);
    position.targets(
        !position.occupied(),
        #[inline(always)]
        |from, targets| {
            let (piece, shared) = (scene.piece(position, from), begin_piece(from));
            let origin = dot(isa, &hidden, &weights.origins[piece.slot(from)]);
            for to in targets {
                let (by_rows, traits) =
                    (origin + dot(isa, &hidden, &weights.destinations[piece.slot(to)]), piece.to(to));
                let by_traits = i32::from(weights.traits[traits]) * (NAT / TRAIT_ONE);
                let log_chance = (by_rows >> (HIDDEN_ONE * ROW_ONE / NAT).ilog2()) + by_traits;
                rate(&shared, Move::new(from, to), log_chance, may_check(traits));
            }
        },
    );
}

#[inline(always)]
fn hidden(position: &Position, scene: &Scene, last_slot: usize) -> Row {
    const STEP: i16 = (ROW_ONE / HIDDEN_ONE) as i16;
    let (mut sums, inputs) = ([STEP / 2; WIDTH], &weights().inputs);
    scene.inputs(
        position,
        last_slot,
        #[inline(always)]
        |input| {
            for (sum, &weight) in sums.iter_mut().zip(&inputs[input]) {
                *sum += i16::from(weight);
            }
        },
    );
    let mut units = [0; WIDTH];
    for (unit, sum) in units.iter_mut().zip(sums) {
        *unit = (sum >> STEP.ilog2()).clamp(0, HIDDEN_MAX) as i8;
    }
    units
}

/// Its 16 bits hold 32 nats either way, and a sum that wraps only misjudges a move.
#[inline(always)]
fn dot(isa: impl Isa, hidden: &Row, row: &Row) -> i32 {
    isa.dot_bytes(hidden, row).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Color, slots};
    use crate::simd::Scalar;

    /// The quiet moves with their log chances and whether they may check, likeliest first.
    fn rated(position: &Position) -> Vec<(Move, i32, bool)> {
        let (mut moves, against) = (Vec::new(), Attacks::against_mover(position));
        rate_quiets(
            Scalar,
            position,
            (&against, slots::COUNT),
            |_| (),
            |(), mv, chance, checks| moves.push((mv, chance, checks)),
        );
        moves.sort_by_key(|&(_, chance, _)| -chance);
        moves
    }

    fn random_positions() -> impl Iterator<Item = Position> {
        let mut rng = fastrand::Rng::with_seed(1);
        let next = move |position: &Position| {
            let mv = rng.choice(position.legal_moves()).filter(|_| rng.u8(..120) > 0);
            Some(mv.map_or(Position::start(), |mv| position.after(mv)))
        };
        std::iter::successors(Some(Position::start()), next)
            .filter(|position| !position.in_check())
            .take(2000)
    }

    #[test]
    fn the_file_is_whole() {
        assert_eq!(FILE.0[..12], *b"CHUHEPOL\x01\0\0\0");
        assert_eq!(FILE.0[12..16], crc32fast::hash(&FILE.0[24..]).to_le_bytes());
    }

    #[test]
    fn a_chariot_under_attack_is_moved_to_safety() {
        let position = "rnbakabnr/9/1c5c1/p1p1p1p1p/2R6/9/P1P1P1P1P/1C5C1/9/1NBAKABNR w".parse().unwrap();
        let (best, ..) = rated(&position)[0];
        assert!(best.to_string().starts_with("c5") && position.see_ge(best, 0), "{best}");
    }

    #[test]
    fn the_chances_add_up_to_about_one() {
        let log_sum = |position| {
            let chance = |&(_, log_chance, _): &(_, i32, _)| (f64::from(log_chance) / f64::from(NAT)).exp();
            rated(&position).iter().map(chance).sum::<f64>().ln()
        };
        let near = random_positions().map(log_sum).filter(|log_sum| log_sum.abs() < 1.0).count();
        assert!(near > 1200, "{near}");
    }

    #[test]
    fn black_is_judged_as_red_is() {
        for position in random_positions() {
            let mut turned = Position::blank(!position.side_to_move());
            for square in position.occupied() {
                turned.put(position.occupant(square).seen_by(Color::Black), square.seen_by(Color::Black));
            }
            turned.settle();
            let chances = |position| Vec::from_iter(rated(position).into_iter().map(|(_, chance, _)| chance));
            assert_eq!(chances(&position), chances(&turned), "{position}");
        }
    }

    #[test]
    fn every_check_is_marked_and_few_other_moves_are() {
        let (mut checks, mut marked) = (0, 0);
        for position in random_positions() {
            for (mv, _, may_check) in rated(&position).into_iter().filter(|&(mv, ..)| position.is_legal(mv)) {
                assert!(may_check || !position.gives_check(mv), "{mv} in {position}");
                (checks, marked) =
                    (checks + u32::from(position.gives_check(mv)), marked + u32::from(may_check));
            }
        }
        assert!(checks > 1000 && marked < 2 * checks, "{checks} of {marked}");
    }
}
