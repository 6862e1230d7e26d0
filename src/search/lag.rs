//! Measures the time that moves lose between the engine and the clock, for any game.
//!
//! A busy machine or a network can take more from each move than `Move Overhead` allows for. A long game then drains the
//! clock, until one stall loses it. So the mean lag raises each move's overhead, and the worst stall sets a cushion.

use std::time::Duration;

use super::budget::Budget;
use super::time::{Allowance, Stopwatch, Timer};

/// A clock that is more seconds than this from the expected one was topped up or set, or is another game's.
const MAX_LAG: f64 = 1.0;
/// The share of the running mean that the latest move has.
const LATEST_SHARE: f64 = 0.0625;
/// Lag comes in bursts, so this many times its mean is set aside.
const MARGIN: f64 = 3.0;
/// Stalls come in runs, so the cushion has room for this many of the worst.
const CUSHION_STALLS: f64 = 6.0;
/// In seconds. A clock that is sent in whole seconds seems to stall for most of one.
const MAX_CUSHION: f64 = 1.0;
/// The share of the cushion that is kept from one turn to the next.
const CUSHION_KEPT: f64 = 0.99;

/// In seconds.
#[derive(Default)]
pub struct Lag {
    /// It may be below zero, so that the errors of a rounded clock cancel.
    mean: f64,
    cushion: f64,
    /// How far the last search ran past its hard limit, as it does when its thread is held up.
    overrun: f64,
    /// What each side's clock showed at its last turn, and what it will show at its next if nothing is lost.
    clocks: [Option<(Duration, f64)>; 2],
}

impl Lag {
    /// Reads the clock of `side` (0 or 1) as its turn begins. `least` is the overhead that the host asked for.
    pub fn begin_turn(&mut self, side: usize, budget: &Budget, least: Duration) -> Allowance {
        if let Some(((last, expected), clock)) = self.clocks[side].take().zip(budget.clock) {
            let short = expected - clock.remaining.as_secs_f64();
            // Some hosts send the same clock for every move. The increment that it lacks was not lost.
            let lost = if clock.remaining == last { short.min(0.0) } else { short };
            if lost.abs() <= MAX_LAG {
                self.mean += LATEST_SHARE * (lost - self.mean);
                self.cushion *= CUSHION_KEPT;
                let stall = lost + self.overrun;
                if stall > least.as_secs_f64() {
                    self.cushion = (CUSHION_STALLS * stall).clamp(self.cushion, MAX_CUSHION);
                }
            }
        }
        Allowance {
            move_overhead: least.max(Duration::from_secs_f64(MARGIN * self.mean.max(0.0))),
            cushion: Duration::from_secs_f64(self.cushion),
        }
    }

    /// The next clocks do not follow from the last. The machine is the same, so what was measured stays.
    pub fn new_game(&mut self) {
        self.clocks = [None; 2];
    }

    pub fn end_turn(&mut self, side: usize, budget: &Budget, timer: &Timer<impl Stopwatch>) {
        let spent = timer.elapsed();
        self.overrun = timer.overrun().as_secs_f64();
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
    use std::cell::Cell;

    use super::*;
    use crate::search::budget::Clock;
    use crate::search::time::TimePolicy;
    use crate::search::time::tests::{POLICY, millis};

    const LEAST: Duration = POLICY.allowance.move_overhead;

    fn on_clock(remaining: Duration, increment: Duration, budget: Budget) -> Budget {
        Budget { clock: Some(Clock { remaining, increment }), ..budget }
    }

    /// Plays a turn in which `think` winds the stopwatch on, and returns its allowance and its length.
    fn turn(
        lag: &mut Lag,
        (side, budget): (usize, &Budget),
        think: impl FnOnce(&mut Timer<&Cell<Duration>>, &Cell<Duration>),
    ) -> (Allowance, Duration) {
        let (allowance, now) = (lag.begin_turn(side, budget, LEAST), Cell::default());
        let mut timer = Timer::new(budget, &TimePolicy { allowance, ..POLICY }, &now);
        think(&mut timer, &now);
        lag.end_turn(side, budget, &timer);
        (allowance, now.get())
    }

    /// The allowance at the last of some turns of 300 ms with an increment of 100 ms.
    fn allowance(budget: Budget, clocks: impl IntoIterator<Item = (usize, u64)>) -> Allowance {
        let mut lag = Lag::default();
        let turns = clocks.into_iter().map(|(side, remaining)| {
            let budget = on_clock(millis(remaining), millis(100), budget);
            turn(&mut lag, (side, &budget), |_, now| now.set(millis(300))).0
        });
        Vec::from_iter(turns).pop().unwrap()
    }

    fn overhead(budget: Budget, clocks: impl IntoIterator<Item = (usize, u64)>) -> u128 {
        allowance(budget, clocks).move_overhead.as_millis()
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
        let (budget, mut lag) = (on_clock(millis(2000), millis(1000), Budget::default()), Lag::default());
        for _ in 0..20 {
            let (allowance, _) = turn(&mut lag, (0, &budget), |_, now| now.set(millis(700)));
            assert_eq!((allowance.move_overhead, allowance.cushion), (LEAST, Duration::ZERO));
        }
    }

    #[test]
    fn only_a_stall_beyond_the_overhead_sets_a_cushion_which_then_fades() {
        let cushion = |stall, turns| {
            let clocks = falling_by(200).take(turns).map(|(side, time)| (side, time - 200 - stall));
            allowance(Budget::default(), [(0, 600_000)].into_iter().chain(clocks)).cushion.as_secs_f64()
        };
        assert_eq!(cushion(9, 1), 0.0);
        assert!((cushion(40, 1) - 0.24).abs() < 1e-6);
        assert!((0.1..0.15).contains(&cushion(40, 60)));
        assert_eq!(cushion(900, 1), MAX_CUSHION);
    }

    #[test]
    fn a_new_game_with_a_shorter_clock_is_no_stall() {
        for is_new_game in [false, true] {
            let (mut lag, budget) = (Lag::default(), |time| on_clock(millis(time), LEAST, Budget::default()));
            turn(&mut lag, (0, &budget(1500)), |_, _| {});
            if is_new_game {
                lag.new_game();
            }
            assert_eq!(lag.begin_turn(0, &budget(1000), LEAST).cushion.is_zero(), is_new_game);
        }
    }

    #[test]
    fn runs_of_stalls_never_lose_a_long_game() {
        for are_in_search in [false, true] {
            let (mut lag, mut remaining) = (Lag::default(), millis(1000));
            for played in 0..500 {
                let stall = millis(if played % 40 < 3 { 60 } else { 0 });
                let (inside, outside) = if are_in_search { (stall, millis(0)) } else { (millis(0), stall) };
                let budget = on_clock(remaining, LEAST, Budget::default());
                let (_, spent) = turn(&mut lag, (0, &budget), |timer, now| {
                    while !timer.has_thought_enough(4.0, false, u64::MAX) && timer.overrun().is_zero() {
                        now.set(now.get() + Duration::from_micros(100));
                    }
                    now.set(now.get() + inside);
                });
                assert!(spent + outside < remaining, "at move {played}");
                remaining = remaining - spent - outside + LEAST;
            }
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
