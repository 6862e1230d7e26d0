//! What `tools/lab` needs from inside the crate. Nothing here carries a promise.

pub mod variants;

pub use crate::board::{Setup, slots};
pub use crate::engine::{State, options};
pub use crate::eval::Evaluator;
pub use crate::eval::nnue::{Inputs, NetPool, Nnue, OUTPUT_BUCKETS, own};

pub use crate::search::chances;
pub use crate::search::{Job, Params, Settings, Signals, Table, Worker, search, thread};
pub use crate::simd::{Backend, Isa, Simd, WithSimd};
use crate::{Limits, Position};

/// Lets the iteration that passes `nodes` finish, and starts no other. No progress is reported.
pub fn soft_nodes(limits: Limits, nodes: u64) -> Limits {
    Limits { soft_nodes: Some(nodes), ..limits }
}

pub fn setup(position: &Position) -> Setup {
    position.setup()
}

/// The plies that count toward the move limit.
pub fn quiet_plies(position: &Position) -> u16 {
    position.quiet_plies()
}
