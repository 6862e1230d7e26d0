//! What `tools/lab` needs from inside the crate. Nothing here carries a promise.

pub mod common;

pub use crate::board::{Setup, slots};
pub use crate::engine::{State, options};
pub use crate::eval::nnue::{Inputs, NetPool, Nnue, OUTPUT_BUCKETS, format, threats};
pub use crate::eval::{Evaluator, material_lead};
#[cfg(feature = "encodings")]
pub use crate::notation::encoding::decode;
pub use crate::platform::thread;
use crate::search::Bound;
pub use crate::search::one_ply::OnePly;
pub use crate::search::{Job, Params, Settings, Signals, TranspositionTable, Worker, search};
pub use crate::search::{policy, prior, wdl};
pub use crate::simd::{Backend, Block, Isa, Simd, WithSimd};
pub use crate::tablebase::built_in;
use crate::{Color, Limits, Move, Piece, PieceKind, Position, Square};

/// Lets the iteration that passes `nodes` finish, and starts no other. No progress is reported.
pub fn soft_nodes(limits: Limits, nodes: u64) -> Limits {
    limits.soft_nodes(nodes)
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

/// The squares that hold different pieces in two positions.
#[inline(always)]
pub fn changed_squares(before: &Position, after: &Position) -> impl Iterator<Item = usize> + use<> {
    let mut changed = before.of_color(Color::Red) ^ after.of_color(Color::Red);
    for kind in PieceKind::ALL {
        changed |= before.of_kind(kind) ^ after.of_kind(kind);
    }
    changed.map(Square::index)
}

/// Each piece's code and square.
#[inline(always)]
pub fn pieces(position: &Position) -> impl Iterator<Item = (usize, usize)> {
    position.occupied().map(|square| (position.occupant(square).index(), square.index()))
}

#[inline(always)]
pub fn code_at(position: &Position, square: usize) -> Option<usize> {
    position.piece_at(Square::at(square)).map(Piece::index)
}

/// The view that a side's king calls for.
#[inline(always)]
pub fn view_id(inputs: &Inputs, position: &Position, color: Color) -> usize {
    inputs.view_id(position.king(color))
}

/// What a search has left in the table about the position after a move: its best move, and the depth.
pub fn stored_move(
    table: &mut TranspositionTable,
    position: &Position,
    mv: Move,
) -> Option<(Option<Move>, i32)> {
    let entry = table.share().probe(position.key_after(mv), 0)?;
    Some((entry.mv.filter(|_| entry.bound != Some(Bound::Upper)), entry.depth))
}

pub fn key(position: &Position) -> u64 {
    position.key()
}

/// The majors of both sides, with each chariot counted twice.
pub fn force(position: &Position) -> u32 {
    position.total_force()
}

/// The plies that count toward the move limit.
pub fn rule60(position: &Position) -> u16 {
    position.rule60()
}

/// Whether a move gains at least `threshold` by static exchange.
pub fn see_ge(position: &Position, mv: Move, threshold: i32) -> bool {
    position.see_ge(mv, threshold)
}
