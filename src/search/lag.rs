//! Measures the time that moves lose between the engine and the clock, for any game.
//!
//! A busy machine or a network can take more from each move than `Move Overhead` allows for. A long game then drains the
//! clock, until one delay loses it.

use std::time::Duration;

use super::budget::Budget;

/// A clock that is more seconds than this from the expected one was topped up or set, or is another game's.
const MAX_LAG: f64 = 1.0;
/// The share of the running mean that the latest move has.
const LATEST_SHARE: f64 = 0.0625;
/// Lag comes in bursts, so this many times its mean is set aside.
const MARGIN: f64 = 3.0;

/// In seconds.
#[derive(Default)]
pub struct Lag {
    /// It may be below zero, so that the errors of a rounded clock cancel.
    mean: f64,
    /// What each side's clock showed at its last turn, and what it will show at its next if nothing is lost.
    clocks: [Option<(Duration, f64)>; 2],
}

impl Lag {
    /// Reads the clock of `side` (0 or 1) as its turn begins, and returns the overhead to allow for.
    pub fn begin_turn(&mut self, side: usize, budget: &Budget, least: Duration) -> Duration {
        if let Some(((last, expected), clock)) = self.clocks[side].take().zip(budget.clock) {
            let short = expected - clock.remaining.as_secs_f64();
            // Some hosts send the same clock for every move. The increment that it lacks was not lost.
            let lost = if clock.remaining == last { short.min(0.0) } else { short };
            if lost.abs() <= MAX_LAG {
                self.mean += LATEST_SHARE * (lost - self.mean);
            }
        }
        least.max(Duration::from_secs_f64(MARGIN * self.mean.max(0.0)))
    }

    pub fn end_turn(&mut self, side: usize, budget: &Budget, spent: Duration) {
        // Part of a ponder is off the clock, and the size of a top-up is not known.
        let clock = budget.clock.filter(|_| !budget.ponder && budget.moves_to_go != Some(1));
        self.clocks[side] = clock.map(|clock| {
            let gained = clock.increment.as_secs_f64() - spent.as_secs_f64();
            (clock.remaining, clock.remaining.as_secs_f64() + gained)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::budget::Clock;

    const LEAST: Duration = Duration::from_millis(10);

    /// The overhead in milliseconds, at the last of some turns of 300 ms with an increment of 100 ms.
    fn overhead(budget: Budget, clocks: impl IntoIterator<Item = (usize, u64)>) -> u128 {
        let mut lag = Lag::default();
        let turn = |(side, remaining)| {
            let clock = Clock { remaining: Duration::from_millis(remaining), increment: 10 * LEAST };
            let budget = Budget { clock: Some(clock), ..budget };
            let overhead = lag.begin_turn(side, &budget, LEAST);
            lag.end_turn(side, &budget, 30 * LEAST);
            overhead.as_millis()
        };
        clocks.into_iter().map(turn).fold(0, |_, latest| latest)
    }

    fn falling_by(step: u64) -> impl Iterator<Item = (usize, u64)> {
        (0..60).map(move |turn| (0, 600_000 - step * turn))
    }

    #[test]
    fn the_overhead_rises_to_three_times_the_lag_and_falls_when_it_ends() {
        assert_eq!(overhead(Budget::default(), falling_by(203)), 10);
        assert_eq!(overhead(Budget::default(), falling_by(250)), 146);
        assert_eq!(overhead(Budget::default(), falling_by(250).chain(falling_by(200))), 10);
    }

    #[test]
    fn what_only_looks_like_lag_is_not_set_aside() {
        assert_eq!(overhead(Budget::default(), falling_by(5000)), 10);
        assert_eq!(overhead(Budget::default(), falling_by(0)), 10);
        assert_eq!(overhead(Budget::default(), [(0, 9000), (1, 8000)]), 10);
        assert_eq!(overhead(Budget { ponder: true, ..Budget::default() }, falling_by(250)), 10);
        assert_eq!(overhead(Budget { moves_to_go: Some(1), ..Budget::default() }, falling_by(250)), 10);
    }

    #[test]
    fn an_increment_that_a_standing_clock_never_gains_is_not_lag() {
        let clock = Clock { remaining: 200 * LEAST, increment: 100 * LEAST };
        let (budget, mut lag) = (Budget { clock: Some(clock), ..Budget::default() }, Lag::default());
        for _ in 0..20 {
            assert_eq!(lag.begin_turn(0, &budget, LEAST), LEAST);
            lag.end_turn(0, &budget, 70 * LEAST);
        }
    }

    #[test]
    fn a_clock_in_whole_seconds_costs_little() {
        for turns in 1..60 {
            let rounded = falling_by(200).take(turns).map(|(side, time)| (side, time / 1000 * 1000));
            assert!(overhead(Budget::default(), rounded) <= 200, "{turns}");
        }
    }
}
