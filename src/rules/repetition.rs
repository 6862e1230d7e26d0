//! The judge of repetitions.

use std::cmp::Ordering;

use super::trail::Step;
use super::{Outcome, Reason, RepetitionRule, Rules, Trail, chase};
use crate::board::{Bitboard, Color, Move, PieceKind, Position};

/// What one side did through a cycle, mildest first. The side with the higher level loses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Lawful,
    Chase,
    ChaseOfHorsePinnedChariot,
    Check,
}

impl Rules {
    /// Judges the last `plies` moves of `trail`, which led from `position` back to it.
    #[inline(never)]
    pub fn judge_cycle(&self, position: &Position, trail: &Trail, plies: usize) -> Outcome {
        let (cycle, first) = (trail.latest(plies), position.side_to_move());
        let [first_level, second_level] = [first, !first].map(|side| match self.repetition {
            RepetitionRule::Asian => asian_level(position, cycle, side),
        });
        let reason = match first_level.max(second_level) {
            Level::Check => Reason::PerpetualCheck,
            _ => Reason::PerpetualChase,
        };
        match first_level.cmp(&second_level) {
            Ordering::Equal => Outcome { winner: None, reason: Reason::Repetition },
            Ordering::Less => Outcome { winner: Some(first), reason },
            Ordering::Greater => Outcome { winner: Some(!first), reason },
        }
    }
}

fn asian_level(start: &Position, cycle: &[Step], side: Color) -> Level {
    let own_moves = cycle.iter().skip(usize::from(side != start.side_to_move())).step_by(2);
    match own_moves.filter(|step| step.gave_check).count() {
        0 => chase_level(start, cycle, side),
        checks if checks * 2 == cycle.len() => Level::Check,
        // A move that checks is no chase, so a mix of the two is lawful.
        _ => Level::Lawful,
    }
}

fn chase_level(start: &Position, cycle: &[Step], side: Color) -> Level {
    let mut position = start.clone();
    let mut always_chased = position.of_color(!side);
    let mut always_pinned = position.pieces(!side, PieceKind::Chariot);
    for mv in cycle.iter().filter_map(|step| step.mv) {
        let before = position.clone();
        position.shift(mv);
        if before.of_color(side).has(mv.from()) {
            always_chased &= chase::victims(&before, mv, &position);
            always_pinned &= position.pinned_by_horses(!side);
            if always_chased.is_empty() {
                return Level::Lawful;
            }
        } else {
            follow(&mut always_chased, mv);
            follow(&mut always_pinned, mv);
        }
    }
    if (always_chased & always_pinned).is_empty() { Level::Chase } else { Level::ChaseOfHorsePinnedChariot }
}

fn follow(pieces: &mut Bitboard, mv: Move) {
    if pieces.has(mv.from()) {
        *pieces ^= Bitboard::of(mv.from()) | Bitboard::of(mv.to());
    }
}
