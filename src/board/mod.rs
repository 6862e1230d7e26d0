//! Squares, pieces, positions and their moves, with their plain text forms: coordinates and FEN.
//!
//! Hot functions here are `#[inline(always)]`, so that they take on the instruction set of their caller
//! (see `simd::Isa`).

pub mod attacks;
mod bitboard;
mod checks;
mod coordinates;
mod fen;
mod handicap;
mod keys;
mod lines;
mod movegen;
mod moves;
mod piece;
mod position;
mod see;
#[allow(missing_docs)]
mod setup;
#[allow(missing_docs)]
pub mod slots;
mod square;

pub use bitboard::{Bitboard, wide};
pub use fen::letter;
pub use keys::{KeyPart, split_mix};
pub use lines::Sight;
pub use movegen::MAX_MOVES;
pub use moves::Move;
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use setup::Setup;
pub use square::Square;

/// Builds an array in a constant, where closures cannot run.
macro_rules! const_array {
    ($len:expr, $blank:expr, |$index:ident| $value:expr) => {{
        let mut array = [$blank; $len];
        let mut $index = 0;
        while $index < $len {
            array[$index] = $value;
            $index += 1;
        }
        array
    }};
}
pub(crate) use const_array;

/// Gives a type the same `Debug` as its `Display`.
macro_rules! debug_as_display {
    ($($type:ty),+) => {$(
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )+};
}
debug_as_display!(Square, Move, Position);
