//! Lazy SMP: every thread searches the same root, and they meet in the transposition table and in their `Team`.

use std::sync::atomic::Ordering::Relaxed;

use super::history::Histories;
use super::job::{Job, Reporter};
use super::prover::Proofs;
use super::searcher::Searcher;
use super::team::Team;
use super::{Line, Params, SearchResult, tablebase};
use crate::error::{Error, Result};
use crate::eval::Knowledge;
use crate::eval::nnue::{Net, Nnue};
use crate::simd::{Backend, Simd, WithSimd};
use crate::tablebase::Advice;

/// What one thread keeps from search to search.
pub struct Worker {
    pub params: Params,
    /// The evaluation, if there is no net.
    pub knowledge: Knowledge,
    backend: Backend,
    histories: Box<Histories>,
    /// The main thread's, from its first hunt for a mate.
    proofs: Option<Proofs>,
    nnue: Option<Nnue>,
}

impl Worker {
    /// With no net, it uses the classical evaluation.
    pub fn new(net: Option<Net>, backend: Backend) -> Result<Self> {
        let histories = bytemuck::try_zeroed_box().map_err(|()| Error::no_memory("a search thread"))?;
        Ok(Self {
            params: Params::default(),
            knowledge: Knowledge::Full,
            backend,
            histories,
            proofs: None,
            nnue: net.map(|net| Nnue::new(net, backend)).transpose()?,
        })
    }

    pub fn clear(&mut self) {
        self.histories.clear();
        self.proofs = None;
    }

    /// The thread that gets the reporter is the main one, and keeps the time.
    fn run(
        &mut self,
        job: &Job<'_>,
        team: Option<&Team>,
        advice: Option<&Advice>,
        reporter: Option<Reporter<'_>>,
    ) -> Vec<Line> {
        self.backend.dispatch(Run { worker: self, job, team, advice, reporter })
    }
}

struct Run<'a, 'r> {
    worker: &'a mut Worker,
    job: &'a Job<'a>,
    team: Option<&'a Team>,
    advice: Option<&'a Advice>,
    reporter: Option<Reporter<'r>>,
}

impl WithSimd for Run<'_, '_> {
    type Output = Vec<Line>;

    fn with<S: Simd>(self, simd: S) -> Vec<Line> {
        let (isa, Worker { params, knowledge, histories, proofs, nnue, .. }) =
            (simd.search_isa(), self.worker);
        match nnue {
            Some(nnue) => Searcher::new(isa, nnue, histories, *params, self.job, self.team).run(
                self.advice,
                proofs,
                self.reporter,
            ),
            None => Searcher::new(isa, knowledge, histories, *params, self.job, self.team).run(
                self.advice,
                proofs,
                self.reporter,
            ),
        }
    }
}

/// Runs `job` with the first worker on this thread and each of the others on its own.
pub fn search(workers: &mut [Worker], job: &Job<'_>, reporter: Reporter<'_>) -> SearchResult {
    let Some((main, helpers)) = workers.split_first_mut() else { return SearchResult::default() };
    job.signals.begin_search();
    let advice = tablebase::advice(job);
    let team = (!helpers.is_empty()).then(Team::new);
    let (advice, team) = (advice.as_ref(), team.as_ref());
    let lines = match job.tables.zip(advice.filter(|advice| advice.is_final)) {
        Some((tables, advice)) => tablebase::answer(tables, advice, job, reporter),
        None => job.signals.run_threads(
            helpers,
            |helper| drop(helper.run(job, team, advice, None)),
            || main.run(job, team, advice, Some(reporter)),
        ),
    };
    job.signals.wait_until_due(&job.limits.budget);
    let (nodes, table_hits) = (job.signals.nodes.load(Relaxed), job.signals.table_hits.load(Relaxed));
    SearchResult { lines, nodes, elapsed: job.started.elapsed(), table_hits, ..SearchResult::default() }
}
