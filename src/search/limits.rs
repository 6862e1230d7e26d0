//! What a search is asked to do.

use std::time::Duration;

use crate::board::Move;

const MAX_DEPTH: u32 = 120;

/// The time that the side to move has left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
}

/// When a search ends, and which moves it may choose. It ends at the first limit that it reaches.
///
/// With no limit, it runs until it is stopped or reaches the greatest depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) mate: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) only_moves: Option<Vec<Move>>,
    pub(crate) banned_moves: Vec<Move>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
}

impl Limits {
    /// No limit at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches this many plies deep: at least 1, and at most 120.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Visits about this many positions. On one thread, the result is the same on every machine.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends on finding a mate in at most this many moves. With no other limit, it gives up at a depth of
    /// six times that, plus 6.
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Thinks for this long.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Lets the engine budget the time that the side to move has left, and gains with each move.
    pub fn clock(self, remaining: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { remaining, increment }), ..self }
    }

    /// Says that the clock is topped up after this many moves.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves).filter(|&moves| moves > 0), ..self }
    }

    /// Chooses among these moves alone. Those that are illegal are ignored.
    pub fn only_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { only_moves: Some(moves.into_iter().collect()), ..self }
    }

    /// Chooses none of these moves, even if that leaves no move to choose. They are banned for this turn alone.
    pub fn banned_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { banned_moves: moves.into_iter().collect(), ..self }
    }

    /// Holds the result back until the search is stopped, even when there is nothing left to find.
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }

    /// Thinks on the opponent's time: clocks wait, and so does the result, until the ponder hit or a stop.
    pub fn ponder(self) -> Self {
        Self { ponder: true, ..self }
    }

    /// Whether the search ends without being stopped, once it is not pondering.
    pub(crate) fn has_limit(&self) -> bool {
        !self.infinite && (self.depth.is_some() || self.mate.is_some() || self.has_budget())
    }

    pub(crate) fn allows(&self, mv: Move) -> bool {
        self.only_moves.as_ref().is_none_or(|only| only.contains(&mv)) && !self.banned_moves.contains(&mv)
    }

    pub(crate) fn allows_every_move(&self) -> bool {
        self.only_moves.is_none() && self.banned_moves.is_empty()
    }

    pub(crate) fn last_depth(&self) -> u32 {
        // Reductions can hide a mate until the depth is several times its length.
        let for_mate = self
            .mate
            .filter(|_| !self.infinite && !self.has_budget())
            .map(|moves| 6 * moves.min(MAX_DEPTH) + 6);
        self.depth.or(for_mate).unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
    }

    fn has_budget(&self) -> bool {
        self.nodes.is_some() || self.move_time.is_some() || self.clock.is_some()
    }
}
