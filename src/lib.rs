//! A xiangqi engine that apps link in.

mod board;
mod engine;
mod error;
mod eval;
mod notation;
mod protocol;
mod rules;
mod search;
mod simd;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub use board::{Color, Move, Piece, PieceKind, Position, Square};
pub use engine::{Engine, Search};
pub use error::{Error, ErrorKind};
pub use eval::nnue::Net;
pub use protocol::{Host, Session};
pub use rules::{Game, Outcome, Reason};
pub use search::{Bound, Limits, Line, Progress, Score, SearchResult};
