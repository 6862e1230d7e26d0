//! Squares, pieces, positions and their moves. A set of squares is a `u64`, with `a1` as bit 0 and `h1` as bit 7.

mod exchange;
mod fen;
pub mod geometry;
mod keys;
mod movegen;
mod moves;
pub mod piece;
mod position;
mod setup;
mod square;
mod topology;

pub use exchange::WORTH;
pub use movegen::MAX_MOVES;
pub use moves::Move;
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use square::{Square, Squares};
pub use topology::Topology;
