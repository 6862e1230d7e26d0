//! One thread's search: its path, its counters, and its use of the transposition table.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use chuhe::internals::common::score::{DRAW, INFINITE};
use chuhe::internals::common::{Entry, Isa, MAX_PLY, SharedTt, Timer};

use super::history::{self, Context, History, NO_STEP};
use super::{Audit, Job, Params, Worker};
use crate::board::{Move, Position};
use crate::eval::Evaluator;
use crate::game::MOVE_LIMIT;

const NODES_BETWEEN_POLLS: u64 = 2048;
/// Stack entries before the root, for the positions of the game that could stand again.
const ROOT: usize = MOVE_LIMIT as usize;
const STACK_SIZE: usize = (ROOT + MAX_PLY + 2).next_power_of_two();
/// The static eval in check, which every other improves on.
pub const NO_EVAL: i32 = i32::MIN;

#[derive(Clone, Copy)]
pub struct StackEntry {
    key: u64,
    /// The step that led here.
    pub step: usize,
    pub eval: i32,
    pub killer: Option<Move>,
    /// A move to leave out, while testing whether it is singular.
    pub excluded: Option<Move>,
}

pub struct Searcher<'a, I> {
    pub isa: I,
    pub job: &'a Job<'a>,
    pub params: Params,
    pub history: &'a mut History,
    /// Only the main thread has one.
    pub timer: Option<Timer>,
    /// The principal variation (PV) from each ply.
    pub pv_table: Vec<ArrayVec<Move, MAX_PLY>>,
    pub root_depth: i32,
    pub selective_depth: usize,
    pub nodes: u64,
    pub stopped: bool,
    tt: SharedTt<'a, Move>,
    evaluator: &'a mut Evaluator,
    audit: Option<&'a mut Audit>,
    stack: [StackEntry; STACK_SIZE],
    shared_nodes: u64,
    next_poll: u64,
}

impl<'a, I: Isa> Searcher<'a, I> {
    pub fn new(isa: I, worker: &'a mut Worker, job: &'a Job<'a>, timer: Option<Timer>) -> Self {
        let mut stack =
            [StackEntry { key: 0, step: NO_STEP, eval: NO_EVAL, killer: None, excluded: None }; STACK_SIZE];
        for (entry, position) in stack[..=ROOT].iter_mut().rev().zip(job.game.recent()) {
            entry.key = position.key;
        }
        Self {
            isa,
            job,
            params: worker.params,
            history: &mut worker.history,
            timer,
            pv_table: vec![ArrayVec::new(); MAX_PLY + 1],
            root_depth: 0,
            selective_depth: 0,
            nodes: 0,
            stopped: false,
            tt: job.tt,
            evaluator: &mut worker.evaluator,
            audit: worker.audit.as_mut(),
            stack,
            shared_nodes: 0,
            // No limit cuts the first iteration short at once, so the move is never a blind one.
            next_poll: NODES_BETWEEN_POLLS,
        }
    }

    #[inline(always)]
    pub fn stack(&mut self, ply: usize) -> &mut StackEntry {
        &mut self.stack[(ROOT + ply) % STACK_SIZE]
    }

    #[inline(always)]
    pub fn stack_before(&self, ply: usize, back: usize) -> &StackEntry {
        &self.stack[(ROOT + ply - back) % STACK_SIZE]
    }

    #[inline(always)]
    pub fn context(&self, ply: usize) -> Context {
        [self.stack_before(ply, 0).step, self.stack_before(ply, 1).step]
    }

    /// Plays a legal move on `child`, a copy of `position`. Each move played is a node.
    #[inline(always)]
    pub fn make_move(&mut self, position: &Position, child: &mut Position, mv: Move, ply: usize) {
        child.advance(position, mv);
        self.nodes += 1;
        self.stack(ply + 1).step = history::step(position, mv);
    }

    /// The checks that open every node below the root. A score means that the node is over.
    #[inline(always)]
    pub fn enter<const PV: bool>(&mut self, position: &Position, ply: usize) -> Option<i32> {
        if PV {
            self.pv_table[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        self.stack(ply).key = position.key;
        let is_over = (self.nodes >= self.next_poll && self.poll())
            || ply >= MAX_PLY - 1
            || (position.rule50 >= 4 && self.is_drawn(position, ply));
        is_over.then_some(DRAW)
    }

    /// A first repeat counts if the search itself brought it about. One of the game's own must be the second.
    #[inline(always)]
    fn is_drawn(&self, position: &Position, ply: usize) -> bool {
        if position.rule50 >= MOVE_LIMIT {
            return !position.in_check() || !position.legal_moves().is_empty();
        }
        let mut has_repeated = false;
        for moves in 2..usize::from(position.rule50) / 2 + 1 {
            if self.stack_before(ply, 2 * moves).key == position.key {
                if 2 * moves < ply || has_repeated {
                    return true;
                }
                has_repeated = true;
            }
        }
        false
    }

    /// Adds this thread's nodes to the total, and says whether to stop.
    #[cold]
    pub fn poll(&mut self) -> bool {
        let (signals, total) = (self.job.signals, self.total_nodes());
        let left = self.job.budget.nodes.map_or(u64::MAX, |most| most.saturating_sub(total));
        self.stopped |= left == 0
            || signals.is_stopped()
            || signals.recall_helpers.load(Relaxed)
            || self.timer.as_mut().is_some_and(|timer| timer.is_out_of_time(signals, total));
        self.next_poll = if self.stopped { 0 } else { self.nodes + left.min(NODES_BETWEEN_POLLS) };
        self.stopped
    }

    pub fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        self.job.signals.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// Lazy evaluation: the least and the most that the static eval is likely to be.
    #[inline(always)]
    pub fn estimate(&self, position: &Position) -> [i32; 2] {
        match self.evaluator.estimate(position) {
            Some(estimate) if !position.in_check() => {
                [estimate - self.params.lazy_margin, estimate + self.params.lazy_margin]
            }
            _ => [-INFINITE, INFINITE],
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.isa.run(
            #[inline(always)]
            || self.evaluator.evaluate(position),
        )
    }

    #[inline(always)]
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (line, rest) = self.pv_table[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(mv);
        line[0].extend(rest[0].iter().copied());
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, mv: Move) {
        self.tt.prefetch(position.likely_key_after(mv));
    }

    #[inline(always)]
    pub fn probe(&mut self, position: &Position, ply: usize) -> Entry<Move> {
        let found = self.tt.probe(position.key, ply);
        if let Some(audit) = &mut self.audit {
            audit.probed(self.tt.tag(position.key), position, found.is_some());
        }
        found.unwrap_or_default()
    }

    #[inline(always)]
    pub fn store(&mut self, position: &Position, ply: usize, entry: Entry<Move>) {
        self.tt.store(position.key, ply, entry);
        if let Some(audit) = &mut self.audit {
            audit.stored(self.tt.tag(position.key), position);
        }
    }
}
