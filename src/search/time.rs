//! Time management, for any game: a soft and a hard limit for each move, and the naps of the option `idle`.

use std::time::Duration;

use web_time::Instant;

use super::budget::{Budget, Clock};
use super::signals::Signals;

/// A stall can use up a move's time before the search has seen anything. This many nodes take about a millisecond.
const LEAST_NODES: u64 = 1000;

/// The time since a search was asked for. Tests have one that they set by hand.
pub trait Stopwatch {
    fn elapsed(&self) -> Duration;
    fn sleep(&self, time: Duration);
}

impl Stopwatch for Instant {
    fn elapsed(&self) -> Duration {
        Instant::elapsed(self)
    }

    fn sleep(&self, time: Duration) {
        #[cfg(test)]
        tests::NAPS.set(tests::NAPS.get() + 1);
        crate::platform::sleep(time);
    }
}

/// What the timer leaves unspent.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    /// For each move.
    pub move_overhead: Duration,
    /// Once, at the bottom of the clock, for stalls.
    pub cushion: Duration,
}

/// How to spend a clock.
#[derive(Clone, Copy)]
pub struct TimePolicy {
    pub allowance: Allowance,
    pub expects_pondering: bool,
    /// The most moves that the clock is divided among.
    pub horizon: u32,
    /// The hard limit, in soft limits.
    pub hard_multiple: u32,
}

pub struct Timer<S = Instant> {
    stopwatch: S,
    /// When our clock began to run, which while pondering it has not.
    on_clock_since: Option<Duration>,
    /// No iteration starts after about this long. Time spent pondering counts.
    soft_limit: Option<Duration>,
    /// The search is cut off after this long on the clock.
    hard_limit: Option<Duration>,
    /// On a machine that stalls, how long a search may go on for its least nodes.
    grace: Duration,
    /// The soft limit passed while pondering, so the answer is due at the ponder hit.
    overdue: bool,
}

impl<S: Stopwatch> Timer<S> {
    pub fn new(budget: &Budget, policy: &TimePolicy, stopwatch: S) -> Self {
        let (soft_limit, hard_limit) =
            budget.clock.map(|clock| allot(clock, budget.moves_to_go, policy)).unzip();
        // On a slow machine even the least nodes drain a clock, so half of the cushion is never lent.
        let remaining = budget.clock.map_or(Duration::ZERO, |clock| clock.remaining);
        let cushion = policy.allowance.cushion;
        let grace = cushion.min(remaining.saturating_sub(cushion / 2) / 4);
        Self {
            stopwatch,
            grace: budget.move_time.map_or(grace, |time| time.min(grace)),
            on_clock_since: (!budget.ponder).then_some(Duration::ZERO),
            soft_limit,
            hard_limit: hard_limit.into_iter().chain(budget.move_time).min(),
            overdue: false,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// How far past the hard limit it is, for a search that did not ponder.
    pub fn overrun(&self) -> Duration {
        self.hard_limit.map_or(Duration::ZERO, |hard| self.elapsed().saturating_sub(hard))
    }

    /// Whether a search of so few nodes is to go on, even past the limits.
    fn is_too_soon(&self, nodes: u64) -> bool {
        nodes < LEAST_NODES && self.elapsed() < self.grace
    }

    /// The hard limit: whether to stop in the middle of an iteration.
    pub fn is_out_of_time(&mut self, signals: &Signals, nodes: u64) -> bool {
        if self.on_clock_since.is_none() && signals.is_ponder_hit() {
            self.on_clock_since = Some(self.stopwatch.elapsed());
        }
        let running = self.on_clock_since.zip(self.hard_limit);
        running.is_some_and(|(since, hard)| {
            self.overdue || self.stopwatch.elapsed().saturating_sub(since) >= hard
        }) && !self.is_too_soon(nodes)
    }

    /// The soft limit, times `stretch`: whether to answer now rather than start another iteration.
    pub fn has_thought_enough(&mut self, stretch: f64, only_move: bool, nodes: u64) -> bool {
        let Some(soft) = self.soft_limit else { return false };
        self.overdue = only_move || self.stopwatch.elapsed().as_secs_f64() >= soft.as_secs_f64() * stretch;
        self.overdue && self.on_clock_since.is_some() && (only_move || !self.is_too_soon(nodes))
    }
}

/// Rests a thread for a share of its time, in naps too short to lose a clock or delay a stop.
pub struct Pacer<S = Instant> {
    stopwatch: S,
    idle_quarters: u32,
    awake_since: Duration,
}

impl<S: Stopwatch> Pacer<S> {
    pub fn new(idle_quarters: u32, stopwatch: S) -> Self {
        Self { stopwatch, idle_quarters, awake_since: Duration::ZERO }
    }

    pub fn rest(&mut self) {
        const SHIFT: Duration = Duration::from_millis(1);
        if self.idle_quarters == 0 {
            return;
        }
        let worked = self.stopwatch.elapsed().saturating_sub(self.awake_since);
        if worked >= SHIFT {
            self.stopwatch.sleep(worked.min(2 * SHIFT) * self.idle_quarters / (4 - self.idle_quarters));
            self.awake_since = self.stopwatch.elapsed();
        }
    }
}

/// The soft and the hard limit for one move. The hard limit always leaves time on the clock.
fn allot(clock: Clock, moves_to_go: Option<u32>, policy: &TimePolicy) -> (Duration, Duration) {
    // Few games last this many more moves, so a later top-up is as good as none.
    const FARTHEST_TOP_UP: u32 = 200;
    // With no top-up in sight, the overhead of this many moves is kept in hand.
    const RESERVED_MOVES: u32 = 40;
    let (horizon, moves_to_go) = (policy.horizon, moves_to_go.filter(|&due| due <= FARTHEST_TOP_UP));
    let Allowance { move_overhead: overhead, cushion } = policy.allowance;
    let due = moves_to_go.unwrap_or(RESERVED_MOVES.max(horizon));
    let above_cushion = clock.remaining.saturating_sub(cushion).max(clock.remaining / 8);
    let (spare, lag) = (above_cushion.saturating_sub(overhead), overhead.saturating_sub(clock.increment));
    // What the moves before the next top-up will lose to the overhead, beyond their increments, is set aside.
    let reserve = lag.saturating_mul(due - 1);
    let (usable, least) = match moves_to_go {
        // With no top-up in sight, a clock shorter than the reserve is still worth spending slowly.
        None => (spare.saturating_sub(reserve).max(spare / 8), Duration::ZERO),
        // A move gets half of its share, however short the clock. Twice the reserve pays for that.
        Some(_) => (spare.saturating_sub(reserve.saturating_mul(2)), spare / (2 * due)),
    };
    let soft = (usable / due.min(horizon)).saturating_add(clock.increment.saturating_sub(overhead));
    let soft = if policy.expects_pondering { soft.saturating_add(soft / 4) } else { soft };
    let most = if due == 1 { usable / 5 * 4 } else { usable / 2 };
    let hard = soft.saturating_mul(policy.hard_multiple);
    (soft.min(most).max(least), hard.min(most).max(least))
}

#[cfg(test)]
pub(crate) mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        /// How often this thread has really slept.
        pub static NAPS: Cell<u32> = const { Cell::new(0) };
    }

    pub const POLICY: TimePolicy = TimePolicy {
        allowance: Allowance { move_overhead: millis(10), cushion: Duration::ZERO },
        expects_pondering: false,
        horizon: 40,
        hard_multiple: 5,
    };

    pub const fn millis(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    impl Stopwatch for &Cell<Duration> {
        fn elapsed(&self) -> Duration {
            self.get()
        }

        fn sleep(&self, time: Duration) {
            self.set(self.get() + time);
        }
    }

    /// Gives a soft limit of 1 s and a hard limit of 5 s.
    fn on_clock() -> Budget {
        Budget {
            clock: Some(Clock { remaining: millis(40_010), increment: millis(10) }),
            ..Budget::default()
        }
    }

    /// Winds the stopwatch on to the first millisecond at which `holds`, for up to a minute.
    fn first_time(now: &Cell<Duration>, mut holds: impl FnMut() -> bool) -> Option<u64> {
        (now.get().as_millis() as u64..60_000).find(|&time| {
            now.set(millis(time));
            holds()
        })
    }

    #[test]
    fn the_hard_limit_is_the_nearer_of_the_clocks_and_the_move_time() {
        let cut_off = |budget| {
            let now = Cell::default();
            let mut timer = Timer::new(&budget, &POLICY, &now);
            first_time(&now, || timer.is_out_of_time(&Signals::default(), 0))
        };
        assert_eq!(cut_off(on_clock()), Some(5000));
        assert_eq!(cut_off(Budget { move_time: Some(millis(300)), ..on_clock() }), Some(300));
        assert_eq!(cut_off(Budget { move_time: Some(millis(9000)), ..on_clock() }), Some(5000));
        assert_eq!(cut_off(Budget::default()), None);
    }

    #[test]
    fn the_soft_limit_is_stretched_and_an_only_move_gets_none() {
        let answer = |budget, stretch, only_move| {
            let now = Cell::default();
            let mut timer = Timer::new(&budget, &POLICY, &now);
            first_time(&now, || timer.has_thought_enough(stretch, only_move, 0))
        };
        assert_eq!(answer(on_clock(), 0.5, false), Some(500));
        assert_eq!(answer(on_clock(), 1.25, false), Some(1250));
        assert_eq!(answer(on_clock(), 1.25, true), Some(0));
        // A move time is spent in full, even on an only move.
        assert_eq!(answer(Budget { move_time: Some(millis(300)), ..Budget::default() }, 1.0, true), None);
    }

    #[test]
    fn the_hard_limit_counts_from_the_ponder_hit() {
        let (now, signals) = (Cell::new(millis(20_000)), Signals::default());
        let mut timer = Timer::new(&Budget { ponder: true, ..on_clock() }, &POLICY, &now);
        assert!(!timer.is_out_of_time(&signals, 0));
        signals.hit_ponder();
        assert_eq!(first_time(&now, || timer.is_out_of_time(&signals, 0)), Some(25_000));
    }

    #[test]
    fn a_soft_limit_that_passed_while_pondering_ends_the_search_at_the_hit() {
        let (now, signals) = (Cell::new(millis(2000)), Signals::default());
        let mut timer = Timer::new(&Budget { ponder: true, ..on_clock() }, &POLICY, &now);
        assert!(!timer.has_thought_enough(1.0, false, 0) && !timer.is_out_of_time(&signals, 0));
        signals.hit_ponder();
        assert!(timer.is_out_of_time(&signals, 0));
    }

    #[test]
    fn idle_sleeps_for_its_share_of_the_time_in_short_naps() {
        for quarters in 0..4 {
            let (now, step) = (Cell::default(), Duration::from_micros(100));
            let mut pacer = Pacer::new(quarters, &now);
            let mut nap_after = |work| {
                let before = now.get() + work;
                now.set(before);
                pacer.rest();
                now.get() - before
            };
            let slept: Duration = (0..3000).map(|_| nap_after(step)).sum();
            assert!((4.0 * slept.div_duration_f64(now.get()) - f64::from(quarters)).abs() < 0.001);
            // A thread that the system held up does not sleep in proportion.
            assert!(nap_after(millis(1000)) <= millis(6));
        }
    }

    #[test]
    fn a_stalled_search_may_borrow_from_the_cushion_for_its_first_nodes() {
        let grace = |cushion, move_time, nodes| {
            let allowance = Allowance { cushion: millis(cushion), ..POLICY.allowance };
            let (now, policy) = (Cell::default(), TimePolicy { allowance, ..POLICY });
            let clock = Some(Clock { remaining: millis(400), increment: millis(10) });
            let mut timer = Timer::new(&Budget { clock, move_time, ..Budget::default() }, &policy, &now);
            first_time(&now, || timer.has_thought_enough(0.0, false, nodes))
        };
        assert_eq!(grace(70, None, 20), Some(70));
        assert_eq!((grace(400, None, 20), grace(800, None, 20)), (Some(50), Some(0)));
        assert_eq!(grace(70, Some(millis(5)), 20), Some(5));
        assert_eq!((grace(0, None, 20), grace(70, None, LEAST_NODES)), (Some(0), Some(0)));
    }

    #[test]
    fn borrowing_outlasts_the_hard_limit_but_not_an_only_move() {
        let (now, allowance) = (Cell::default(), Allowance { cushion: millis(400), ..POLICY.allowance });
        let clock = Some(Clock { remaining: millis(400), increment: millis(10) });
        let mut timer =
            Timer::new(&Budget { clock, ..Budget::default() }, &TimePolicy { allowance, ..POLICY }, &now);
        assert_eq!(first_time(&now, || timer.is_out_of_time(&Signals::default(), LEAST_NODES)), Some(5));
        assert_eq!(first_time(&now, || timer.is_out_of_time(&Signals::default(), 20)), Some(50));
        now.set(Duration::ZERO);
        assert!(timer.has_thought_enough(1.0, true, 20));
    }

    #[test]
    fn the_overhead_never_takes_the_whole_clock() {
        let soft = |remaining, moves_to_go| {
            let clock = Clock { remaining: millis(remaining), increment: Duration::ZERO };
            allot(clock, moves_to_go, &POLICY).0
        };
        assert_eq!(soft(60_000, Some(9999)), soft(60_000, None));
        assert_eq!(soft(1000, Some(100)), Duration::from_micros(4950));
        for remaining in [20, 100, 999, 1000, 1001, 2001, 60_000] {
            for moves in (1..300).chain([9999, u32::MAX]) {
                let share = millis(remaining - 10) / moves.max(200);
                assert!(soft(remaining, Some(moves)) >= share / 2, "{remaining} ms for {moves} moves");
            }
        }
    }

    #[test]
    fn spending_every_hard_limit_in_full_never_loses_the_clock() {
        let overhead = POLICY.allowance.move_overhead;
        let policy = TimePolicy { expects_pondering: true, ..POLICY };
        for (base, increment, period) in
            [(2000, 20, None), (50, 10, None), (100, 5000, None), (1000, 0, Some(40)), (2100, 0, Some(100))]
        {
            let mut clock = Clock { remaining: millis(base), increment: millis(increment) };
            for played in 0..500 {
                let moves_to_go = period.map(|period| period - played % period);
                let (soft, hard) = allot(clock, moves_to_go, &policy);
                assert!(soft <= hard && hard + overhead <= clock.remaining, "{clock:?} at move {played}");
                clock.remaining = clock.remaining - hard - overhead + clock.increment;
                if moves_to_go == Some(1) {
                    clock.remaining += millis(base);
                }
            }
        }
    }
}
