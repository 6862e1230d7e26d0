//! Scores inside the search. From the top down, a win is one of:
//!
//! | Band | Meaning | In the transposition table |
//! |---|---|---|
//! | mate | the loser will have no legal move | yes |
//! | rule win | a repetition, a run of attacks or the move limit will decide the game | no: it depends on the path |
//! | likely rule win | a cycle that would decide it has closed once, with no depth left to see it through | no |
//!
//! A loser takes the mildest, so a mate score never rests on a repetition.

use crate::eval::{MAX_PLY, MAX_VALUE};

/// A level game.
pub const DRAW: i32 = 0;
/// A mate now. Each ply to a later one takes 1 off.
pub const MATE: i32 = 32_000;
/// Above every score.
pub const INFINITE: i32 = MATE + 1;
/// The top of the band of wins by rule.
pub const RULE_WIN: i32 = 31_000;
/// The top of the band of likely wins by rule.
pub const LIKELY_RULE_WIN: i32 = 30_000;
/// A win by the endgame tables. It is no band of its own, but an estimate above every static eval.
pub const TABLE_WIN: i32 = MAX_VALUE + 500;
const BAND: i32 = MAX_PLY as i32 + 1;

/// Whether a score lies in any band of wins.
#[inline(always)]
pub fn is_win(score: i32) -> bool {
    score >= LIKELY_RULE_WIN - BAND
}

/// Whether it is a win for the opponent.
#[inline(always)]
pub fn is_loss(score: i32) -> bool {
    is_win(-score)
}

/// Whether it is a win for either side.
#[inline(always)]
pub fn is_decisive(score: i32) -> bool {
    is_win(score.abs())
}

/// Whether it is a mate by either side.
#[inline(always)]
pub fn is_mate(score: i32) -> bool {
    score.abs() >= MATE - BAND
}

/// The score of a side that has no legal move at `ply`.
#[inline(always)]
pub fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// A shallow fail high is a rough guess, so it counts as a weighted mean of itself and `beta`. Other scores stay.
#[inline(always)]
pub fn pulled(score: i32, weight: i32, beta: i32, beta_weight: i32) -> i32 {
    if score <= beta || is_decisive(score) || is_decisive(beta) {
        return score;
    }
    (score * weight + beta * beta_weight) / (weight + beta_weight)
}

/// How good a position is for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate. A horse or cannon is worth about 400.
    Centipawns(i32),
    /// A forced end in this many moves, by mate or by rule. Above zero it is a win; otherwise a loss.
    Mate(i32),
}

impl Score {
    /// The centipawns or the moves, and whether they are the moves of a [`Score::Mate`]. This suits a
    /// language whose enums hold no data.
    pub fn to_parts(self) -> (i32, bool) {
        match self {
            Self::Centipawns(centipawns) => (centipawns, false),
            Self::Mate(moves) => (moves, true),
        }
    }

    pub(crate) fn from_search(score: i32) -> Self {
        if score.abs() <= LIKELY_RULE_WIN {
            return Self::Centipawns(score.clamp(-MAX_VALUE - 1000, MAX_VALUE + 1000));
        }
        let plies = if is_mate(score) { MATE } else { RULE_WIN } - score.abs();
        Self::Mate(score.signum() * ((plies + 1) / 2))
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at least the score.
    Lower,
    /// The true value is at most the score.
    Upper,
    /// The search found the value itself.
    Exact,
}

impl Bound {
    /// Whether a `score` with this bound settles on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: i32, threshold: i32) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}
