//! The keys and moves that led to a position, and the repetitions among them.

use crate::board::{Move, Position};

const FILTER_SIZE: usize = 2048;

/// One position of a trail.
#[derive(Clone, Copy)]
pub struct Step {
    key: u64,
    /// How many earlier steps could hold the same position.
    reach: u32,
    /// The move that led here, unless nothing before it can come back.
    pub mv: Option<Move>,
    pub gave_check: bool,
}

/// How many plies ago the latest position stood.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub last: usize,
    /// The time before that, if it now stands for the third time.
    pub before_last: Option<usize>,
}

/// The path to a position, through a game and then down a search.
#[derive(Clone)]
pub struct Trail {
    steps: Vec<Step>,
    /// Steps counted by their keys' low bits. Repetitions are rare, and this rules most out at once.
    filter: Box<[u16; FILTER_SIZE]>,
}

impl Trail {
    pub fn new(start: &Position) -> Self {
        let mut trail = Self { steps: Vec::new(), filter: Box::new([0; FILTER_SIZE]) };
        trail.push(start, None);
        trail
    }

    /// Adds a position. `quiet_move` led to it, or is `None` after a capture or a pass.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, quiet_move: Option<Move>) {
        let reach = quiet_move.and(self.steps.last()).map_or(0, |step| step.reach + 1);
        let key = position.key();
        self.filter[key as usize % FILTER_SIZE] += 1;
        self.steps.push(Step { key, reach, mv: quiet_move, gave_check: position.in_check() });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.filter[step.key as usize % FILTER_SIZE] -= 1;
        }
    }

    #[inline(always)]
    pub fn repeat(&self) -> Option<Repeat> {
        let now = self.steps.last()?;
        if now.reach < 4 || self.filter[now.key as usize % FILTER_SIZE] < 2 {
            return None;
        }
        let latest = self.steps.len() - 1;
        let mut earlier =
            (4..now.reach as usize + 1).step_by(2).filter(|ago| self.steps[latest - ago].key == now.key);
        Some(Repeat { last: earlier.next()?, before_last: earlier.next() })
    }

    /// The steps of the last `plies` moves.
    pub(super) fn latest(&self, plies: usize) -> &[Step] {
        &self.steps[self.steps.len() - plies..]
    }
}
