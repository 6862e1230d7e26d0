//! What `tools/lab` needs from inside the crate. Nothing here carries a promise.

pub mod variants;

use crate::board::Bitboard;
pub use crate::board::{Setup, slots};
pub use crate::engine::{State, options};
pub use crate::eval::Evaluator;
pub use crate::eval::nnue::{Inputs, NetPool, Nnue, OUTPUT_BUCKETS, cues, own};
pub use crate::search::chances;
pub use crate::search::{Job, Params, Settings, Signals, Table, Worker, search, thread};
pub use crate::simd::{Backend, Isa, Simd, WithSimd};
use crate::{Color, Limits, Piece, Position, Square};

/// Lets the iteration that passes `nodes` finish, and starts no other. No progress is reported.
pub fn soft_nodes(limits: Limits, nodes: u64) -> Limits {
    Limits { soft_nodes: Some(nodes), ..limits }
}

pub fn setup(position: &Position) -> Setup {
    position.setup()
}

/// A position to evaluate, from each piece's code (kind × 2 + colour) and square. It is taken on trust.
#[inline(always)]
pub fn unchecked_position(mover: Color, pieces: impl Iterator<Item = (usize, usize)>) -> Position {
    let mut position = Position::blank(mover);
    for (code, square) in pieces {
        position.put(Piece::at(code), Square::at(square));
    }
    position.settle();
    position
}

/// The squares of the pieces with a code, one bit each.
#[inline(always)]
pub fn squares_of(position: &Position, code: usize) -> u128 {
    let Bitboard(squares) = position.pieces(Piece::at(code).color(), Piece::at(code).kind());
    squares
}

/// The view that a side's king calls for.
#[inline(always)]
pub fn view_id(inputs: &Inputs, position: &Position, color: Color) -> usize {
    inputs.view_id(position.king(color))
}

/// The plies that count toward the move limit.
pub fn quiet_plies(position: &Position) -> u16 {
    position.quiet_plies()
}
