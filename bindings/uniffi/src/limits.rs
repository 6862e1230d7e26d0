use std::time::Duration;

use crate::error::{ChuheError, in_range};
use crate::game::parse_moves;

/// When a search ends: at the first limit that it reaches. With none, it runs until it is stopped.
#[derive(uniffi::Record)]
pub struct Limits {
    /// In plies, up to 120.
    #[uniffi(default = None)]
    depth: Option<i32>,
    /// On one thread, a search by nodes gives the same result on every machine.
    #[uniffi(default = None)]
    nodes: Option<i64>,
    /// Ends on finding a mate in at most this many moves.
    #[uniffi(default = None)]
    mate: Option<i32>,
    /// Thinks for this long.
    #[uniffi(default = None)]
    move_time_ms: Option<i64>,
    /// The clock of the side to move, which the engine budgets. Below zero counts as zero.
    #[uniffi(default = None)]
    time_left_ms: Option<i64>,
    /// What that clock gains with each move.
    #[uniffi(default = 0)]
    increment_ms: i64,
    /// That clock is topped up after this many moves.
    #[uniffi(default = 0)]
    moves_to_go: i32,
    /// Holds the result back until the search is stopped.
    #[uniffi(default = false)]
    infinite: bool,
    /// Thinks on the opponent's time: clocks and the result wait for the ponder hit or a stop.
    #[uniffi(default = false)]
    ponder: bool,
    /// The moves to choose among. Illegal ones are ignored.
    #[uniffi(default = None)]
    only_moves: Option<Vec<String>>,
    /// Moves that may not be chosen.
    #[uniffi(default = None)]
    banned_moves: Option<Vec<String>>,
}

impl TryFrom<Limits> for chuhe::Limits {
    type Error = ChuheError;

    fn try_from(given: Limits) -> Result<Self, ChuheError> {
        let millis = |name, count: i64| in_range(name, count).map(Duration::from_millis);
        let mut limits = Self::new().moves_to_go(in_range("moves to go", given.moves_to_go)?);
        if let Some(depth) = given.depth {
            limits = limits.depth(in_range("the depth", depth)?);
        }
        if let Some(nodes) = given.nodes {
            limits = limits.nodes(in_range("the nodes", nodes)?);
        }
        if let Some(moves) = given.mate {
            limits = limits.mate(in_range("a mate's moves", moves)?);
        }
        if let Some(time) = given.move_time_ms {
            limits = limits.move_time(millis("the move time", time)?);
        }
        if let Some(time) = given.time_left_ms {
            limits =
                limits.clock(millis("the clock", time.max(0))?, millis("the increment", given.increment_ms)?);
        }
        if given.infinite {
            limits = limits.infinite();
        }
        if given.ponder {
            limits = limits.ponder();
        }
        if let Some(moves) = given.only_moves {
            limits = limits.only_moves(parse_moves(&moves)?);
        }
        if let Some(moves) = given.banned_moves {
            limits = limits.banned_moves(parse_moves(&moves)?);
        }
        Ok(limits)
    }
}
