//! The weights for each board, as `cargo lab torus tune` writes them.

pub mod cylinder;
pub mod flat;
pub mod torus;
