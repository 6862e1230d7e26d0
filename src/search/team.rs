//! What the threads of one search tell each other, so that they repeat less of each other's work.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU32};

const SLOTS: usize = 2048;

pub struct Team {
    /// The positions that threads are searching now, as in ABDADA. A race or a collision only changes the order of moves.
    busy: [AtomicU32; SLOTS],
    /// The depth that the main thread is searching.
    main_depth: AtomicI32,
}

impl Team {
    pub fn new() -> Self {
        Self { busy: [const { AtomicU32::new(0) }; _], main_depth: AtomicI32::new(0) }
    }

    #[inline(always)]
    pub fn is_busy(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == tag(key)
    }

    #[inline(always)]
    pub fn set_busy(&self, key: u64, is_busy: bool) {
        self.slot(key).store(if is_busy { tag(key) } else { 0 }, Relaxed);
    }

    /// Whether a thread is to search this iteration. A helper stays ahead of the main thread, as far as `last_depth` allows.
    pub fn takes_iteration(&self, is_main: bool, depth: i32, last_depth: i32) -> bool {
        if is_main {
            self.main_depth.store(depth, Relaxed);
        }
        is_main || depth == 1 || depth == last_depth || depth > self.main_depth.load(Relaxed)
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU32 {
        &self.busy[key as usize % SLOTS]
    }
}

#[inline(always)]
fn tag(key: u64) -> u32 {
    (key >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_busy_only_while_it_is_marked() {
        let (team, key) = (Team::new(), 0x1234_5678_9abc_def0);
        team.set_busy(key, true);
        assert!(team.is_busy(key) && !team.is_busy(key ^ 1) && !team.is_busy(key ^ 1 << 40));
        team.set_busy(key, false);
        assert!(!team.is_busy(key));
    }

    #[test]
    fn a_helper_skips_the_depths_that_the_main_thread_has_reached() {
        let team = Team::new();
        let depths =
            |last| Vec::from_iter((1..=last).filter(|&depth| team.takes_iteration(false, depth, last)));
        assert!(team.takes_iteration(true, 5, 8));
        assert_eq!(depths(8), [1, 6, 7, 8]);
        assert_eq!(depths(5), [1, 5]);
    }
}
