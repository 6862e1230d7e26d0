use std::ffi::c_char;
use std::time::Duration;

use engine::{Limits, Move};

use crate::boundary::{growable, optional_text, read_sized};
use crate::status::{Failure, Result, chuhe_status};

/// When a search ends: at the first limit that it reaches. Zero means no such limit. Set at least one, or
/// `infinite`.
#[repr(C)]
pub struct chuhe_limits {
    pub size: u32,
    /// In plies, up to 120.
    pub depth: u32,
    /// On one thread, a search by nodes gives the same result on every machine.
    pub nodes: u64,
    /// Ends on finding a mate in at most this many moves.
    pub mate: u32,
    /// Thinks for this long.
    pub move_time_ms: u32,
    /// The clock of the side to move, which the engine budgets. Give at least 1.
    pub time_left_ms: u32,
    /// What that clock gains with each move.
    pub increment_ms: u32,
    /// That clock is topped up after this many moves.
    pub moves_to_go: u32,
    /// Holds the result back until the search is stopped.
    pub infinite: bool,
    /// Thinks on the opponent's time: clocks and the result wait for `chuhe_engine_ponder_hit` or a stop.
    pub ponder: bool,
    /// Unless null, the moves to choose among, with spaces between. Illegal ones are ignored.
    pub only_moves: *const c_char,
    /// Unless null, moves that may not be chosen, with spaces between.
    pub banned_moves: *const c_char,
}
growable!(chuhe_limits, only_moves);

/// # Safety
/// As [`read_sized`], and its strings end in a NUL.
pub unsafe fn read_limits(limits: *const chuhe_limits) -> Result<Limits> {
    // SAFETY: as the caller promises.
    let given = unsafe { read_sized(limits, "limits") }?;
    let (mut limits, millis) =
        (Limits::new().moves_to_go(given.moves_to_go), |ms: u32| Duration::from_millis(ms.into()));
    if given.depth > 0 {
        limits = limits.depth(given.depth);
    }
    if given.nodes > 0 {
        limits = limits.nodes(given.nodes);
    }
    if given.mate > 0 {
        limits = limits.mate(given.mate);
    }
    if given.move_time_ms > 0 {
        limits = limits.move_time(millis(given.move_time_ms));
    }
    if given.time_left_ms > 0 || given.increment_ms > 0 {
        limits = limits.clock(millis(given.time_left_ms), millis(given.increment_ms));
    }
    if given.infinite {
        limits = limits.infinite();
    }
    if limits == Limits::new().moves_to_go(given.moves_to_go) {
        let message = "the search would never end: set a limit, or infinite";
        return Err(Failure::new(chuhe_status::CHUHE_INVALID_ARGUMENT, message));
    }
    if given.ponder {
        limits = limits.ponder();
    }
    // SAFETY: as the caller promises.
    if let Some(moves) = unsafe { optional_text(given.only_moves, "only_moves") }? {
        limits = limits.only_moves(move_list(moves)?);
    }
    // SAFETY: as the caller promises.
    if let Some(moves) = unsafe { optional_text(given.banned_moves, "banned_moves") }? {
        limits = limits.banned_moves(move_list(moves)?);
    }
    Ok(limits)
}

pub fn move_list(text: &str) -> Result<Vec<Move>> {
    text.split_whitespace().map(|word| Ok(word.parse()?)).collect()
}
