//! The tree search. Threads search the same root, and meet only in the transposition table (Lazy SMP).
//!
//! The steps of a node are numbered in the order that they run: 1 to 8 in `node`, and 9 to 16 in `move_loop`.

#[allow(missing_docs)]
mod audit;
mod history;
mod move_loop;
mod node;
#[allow(missing_docs)]
mod params;
mod perft;
mod picker;
mod quiescence;
mod root;
mod searcher;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use audit::Audit;
use chuhe::Score;
use chuhe::internals::common::{Backend, Budget, SharedTt, Signals, Simd, TimePolicy, Timer, WithSimd};
use history::History;
pub use params::Params;
pub use perft::perft;
use searcher::Searcher;

use crate::error::{Result, refusal};
use crate::eval::Evaluator;
use crate::eval::weights::Weights;
use crate::{Game, Move, Position, Topology};

/// What a search has found, after an iteration or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The expected moves. There are none if there was no move to choose.
    pub line: Vec<Move>,
    /// Their worth to the side to move. A pawn is about 100 centipawns.
    pub score: Score,
    /// The depth of the search, in plies.
    pub depth: u32,
    /// The deepest ply that it reached.
    pub selective_depth: u32,
    /// Moves played in the search, on all threads.
    pub nodes: u64,
    /// Time since the search was asked for.
    pub elapsed: Duration,
}

impl Report {
    /// The move to play, unless there was none to choose.
    pub fn best_move(&self) -> Option<Move> {
        self.line.first().copied()
    }
}

pub type Reporter<'a> = &'a mut dyn FnMut(&Report);

/// One search, as all its threads see it.
pub struct Job<'a> {
    pub game: &'a Game,
    pub budget: Budget,
    pub only_moves: Option<&'a [Move]>,
    pub tt: SharedTt<'a, Move>,
    pub signals: &'a Signals,
    pub time_policy: TimePolicy,
    pub started: Instant,
}

impl Job<'_> {
    pub fn timer(&self) -> Timer {
        Timer::new(&self.budget, &self.time_policy, self.started)
    }
}

/// What one thread keeps from search to search.
#[allow(missing_docs)]
pub struct Worker {
    pub params: Params,
    pub audit: Option<Audit>,
    history: Box<History>,
    evaluator: Box<Evaluator>,
    /// The board that it is set up for.
    topology: Option<Topology>,
    backend: Backend,
}

#[allow(missing_docs)]
impl Worker {
    pub fn new() -> Result<Self> {
        let no_memory = |()| refusal!(OutOfResources, "cannot allocate memory for a search thread");
        Ok(Self {
            params: Params::of(Topology::Flat),
            audit: None,
            history: bytemuck::try_zeroed_box().map_err(no_memory)?,
            evaluator: bytemuck::try_zeroed_box().map_err(no_memory)?,
            topology: None,
            backend: Backend::best(),
        })
    }

    /// Plays on this board with these numbers, until it is given a position on another.
    pub fn set_up(&mut self, topology: Topology, params: Params, weights: &Weights) {
        (self.topology, self.params) = (Some(topology), params);
        self.evaluator.load(weights);
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
    }

    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.turn_to(position.topology());
        self.evaluator.evaluate(position)
    }

    fn turn_to(&mut self, topology: Topology) {
        if self.topology != Some(topology) {
            self.set_up(topology, Params::of(topology), &Weights::of(topology));
        }
    }

    fn run(&mut self, job: &Job<'_>, timer: Option<Timer>, reporter: Reporter<'_>) -> Report {
        self.turn_to(job.game.position().topology());
        self.backend.dispatch(Run(self, job, timer, reporter))
    }
}

struct Run<'a, 'r>(&'a mut Worker, &'a Job<'a>, Option<Timer>, Reporter<'r>);

impl WithSimd for Run<'_, '_> {
    type Output = Report;

    fn with<S: Simd>(self, simd: S) -> Report {
        Searcher::new(simd.search_isa(), self.0, self.1, self.2).run(self.3)
    }
}

/// Runs `job` with `main` on this thread, which keeps the time, and each helper on a thread of its own.
pub fn search(main: &mut Worker, helpers: &mut [Worker], job: &Job<'_>, reporter: Reporter<'_>) -> Report {
    let (signals, timer) = (job.signals, job.timer());
    signals.begin_search();
    let help = |helper: &mut Worker| drop(helper.run(job, None, &mut |_| {}));
    let report = signals.run_threads(helpers, help, || main.run(job, Some(timer), reporter));
    signals.wait_until_due(&job.budget);
    Report { nodes: signals.nodes.load(Relaxed), elapsed: job.started.elapsed(), ..report }
}
