//! The mate solver, which answers `go mate` and the coach's puzzles.

mod puzzle;
mod solver;

#[cfg(feature = "coach")]
pub use puzzle::Mate;
pub use puzzle::Puzzle;
pub use solver::{Findings, Means, solve};
