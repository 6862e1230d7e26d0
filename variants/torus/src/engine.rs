//! The engine: options, transposition table and threads.

use std::fmt;
use std::time::{Duration, Instant};

use chuhe::internals::common::options::{self, Id, Value};
use chuhe::internals::common::{
    Allowance, Declaration, Lag, TimePolicy, TranspositionTable, guarded, thread,
};

use crate::error::{Result, quoted, refusal, refuse};
use crate::search::{Job, Report, Reporter, Worker, search};
use crate::{Game, Limits, Move, Position};

/// The options, which the xiangqi engine declares for both.
pub fn declarations() -> impl Iterator<Item = &'static Declaration> {
    let ids = [Id::Threads, Id::Hash, Id::ClearHash, Id::Ponder, Id::MoveOverhead];
    options::OPTIONS.iter().filter(move |option| ids.contains(&option.id))
}

/// An engine for every board: each game brings its own topology.
pub struct Engine {
    tt: TranspositionTable<Move>,
    main: Worker,
    helpers: Vec<Worker>,
    time_policy: TimePolicy,
    lag: Lag,
}

impl Engine {
    /// An engine with one thread and 16 MB of hash.
    ///
    /// # Errors
    /// If memory is short.
    pub fn new() -> Result<Self> {
        let move_overhead = Duration::from_millis(options::DEFAULT_MOVE_OVERHEAD_MS.into());
        Ok(Self {
            tt: TranspositionTable::new(options::DEFAULT_HASH_MB as usize)?,
            main: Worker::new()?,
            helpers: Vec::new(),
            time_policy: TimePolicy {
                allowance: Allowance { move_overhead, ..Allowance::default() },
                expects_pondering: false,
                horizon: 26,
                hard_multiple: 5,
            },
            lag: Lag::default(),
        })
    }

    /// Sets `Threads`, `Hash`, `Clear Hash`, `Ponder` or `Move Overhead`.
    ///
    /// # Errors
    /// If the option is unknown, its value is not allowed, or memory is short. The old value then stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let Some(option) = declarations().find(|option| options::same_name(option.name(), name)) else {
            refuse!(InvalidOption, "unknown option {}", quoted(name))
        };
        match (option.id, option.parse(value)?) {
            (Id::Threads, Value::Spin(count)) => {
                self.helpers = (1..count).map(|_| Worker::new()).collect::<Result<_>>()?;
            }
            (Id::Hash, Value::Spin(megabytes)) => self.tt = TranspositionTable::new(megabytes as usize)?,
            (Id::Ponder, Value::Check(on)) => self.time_policy.expects_pondering = on,
            (Id::MoveOverhead, Value::Spin(millis)) => {
                self.time_policy.allowance.move_overhead = Duration::from_millis(millis.into());
            }
            _ => self.new_game(),
        }
        Ok(())
    }

    /// Forgets what earlier searches learned.
    pub fn new_game(&mut self) {
        self.lag.new_game();
        self.tt.clear();
        self.helpers.iter_mut().chain([&mut self.main]).for_each(Worker::clear);
    }

    /// A position's static eval, in centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.main.evaluate(position)
    }

    /// Searches the game's current position, and blocks until a limit is reached.
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Result<Report> {
        self.search_with(game, limits, |_| {})
    }

    /// The same, with a report after each iteration. `on_progress` runs on the search's thread.
    ///
    /// # Errors
    /// If no thread can be started, or `on_progress` panics.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: Limits,
        mut on_progress: impl FnMut(&Report) + Send,
    ) -> Result<Report> {
        let started = Instant::now();
        // The caller's own stack may be too small.
        std::thread::scope(|scope| {
            let work = || guarded(|| Ok(self.search_here(game, &limits, started, &mut on_progress)));
            match thread("chuhe-torus").spawn_scoped(scope, work) {
                Ok(thread) => thread.join().map_err(|_| refusal!(Internal, "the search panicked"))?,
                Err(cause) => refuse!(OutOfResources, "cannot start a thread: {cause}"),
            }
        })
    }

    pub(crate) fn search_here(
        &mut self,
        game: &Game,
        limits: &Limits,
        started: Instant,
        reporter: Reporter<'_>,
    ) -> Report {
        let (played_on, side) = (game.played_on(), game.position().side_to_move() as usize);
        let allowance = self.lag.begin_turn(side, &limits.budget, self.time_policy.allowance.move_overhead);
        let job = Job {
            game: played_on.as_ref().unwrap_or(game),
            budget: limits.budget,
            only_moves: limits.only_moves.as_deref(),
            tt: self.tt.begin_search(),
            signals: &limits.stop.clone().unwrap_or_default().0,
            time_policy: TimePolicy { allowance, ..self.time_policy },
            started,
        };
        let report = search(&mut self.main, &mut self.helpers, &job, reporter);
        self.lag.end_turn(side, &limits.budget, &job.timer());
        report
    }

    #[cfg(any(test, feature = "internals"))]
    pub(crate) fn main_worker(&mut self) -> &mut Worker {
        &mut self.main
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("threads", &(1 + self.helpers.len())).finish_non_exhaustive()
    }
}
