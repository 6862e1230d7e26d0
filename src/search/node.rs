//! A node of the principal variation search (PVS), from entering it to storing what it found.
//!
//! The steps are numbered in the order that they run: 1 to 4, 9 and 16 here, 5 to 8 in `pruning.rs`, and 10 to 15
//! in `move_loop.rs`, which leaves 11 to `extensions.rs`.

use super::adjudication::Adjudication;
use super::score::{self, Bound, DRAW, MATE};
use super::searcher::Searcher;
use super::tt::Entry;
use crate::board::{Move, Position};
use crate::eval::{Evaluator, MAX_PLY};
use crate::simd::Isa;

/// The window, depth and node type that a node is searched with.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: usize,
    /// Whether it is a cut node, which is expected to fail high.
    pub cut: bool,
    /// The move to leave out during a singular search.
    pub excluded: Option<Move>,
}

impl Query {
    /// A null-window search, which asks whether a node reaches `beta`.
    #[inline(always)]
    pub fn zero_window(beta: i32, depth: i32, ply: usize, cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, cut, excluded: None }
    }
}

/// A query, and what is known before any move is searched.
pub struct Node<'a> {
    pub position: &'a Position,
    pub query: Query,
    pub entry: Entry,
    /// Whether the node is, or once was, on a principal variation.
    pub tt_pv: bool,
    pub raw_eval: Option<i32>,
    /// The corrected static eval, unless in check.
    pub eval: Option<i32>,
    /// Whether the static eval is higher than at our last turn. For the move loop, so is one that reaches beta.
    pub improving: bool,
}

impl Node<'_> {
    /// How far the static eval was corrected, which tells how little it is to be trusted.
    #[inline(always)]
    pub fn doubt(&self) -> i32 {
        self.eval.zip(self.raw_eval).map_or(0, |(eval, raw)| (eval - raw).abs())
    }
}

/// A legal move that is about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// From 1 for the node's first move.
    pub number: i32,
    pub is_capture: bool,
    pub gives_check: bool,
    pub history: i32,
    /// The history, plus the move's appeal to the policy where the picker asked that.
    pub rating: i32,
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// The value of a position below the root. It means nothing once `stopped` is set.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, position: &Position, query: Query) -> i32 {
        if query.depth <= 0 {
            return self.qsearch::<PV>(position, query.alpha, query.beta, query.ply);
        }
        self.isa.run(
            #[inline(always)]
            || self.visit::<PV>(position, query),
        )
    }

    #[inline(always)]
    fn visit<const PV: bool>(&mut self, position: &Position, mut query: Query) -> i32 {
        debug_assert!(query.alpha < query.beta && (PV || query.alpha + 1 == query.beta));
        let ply = query.ply;
        // Step 1. Stops, repetitions, the move limit and tablebase probes.
        let trusts_tt = match self.enter::<PV>(position, ply, query.depth) {
            Adjudication::Over(score) => return score,
            Adjudication::Repeating | Adjudication::AmidChecks => false,
            Adjudication::Open => query.excluded.is_none() && !self.is_near_move_limit(position),
        };

        // Step 2. Mate distance pruning: nothing here can beat a mate that is already nearer the root.
        query.alpha = query.alpha.max(score::mated_at(ply));
        query.beta = query.beta.min(MATE - ply as i32 - 1);
        if query.alpha >= query.beta {
            return query.alpha;
        }

        // Step 3. Transposition table (TT) probe and cutoff.
        let mut entry = self.tt.probe(position.key(), ply).unwrap_or_default();
        if !trusts_tt {
            entry.bound = None;
        }
        // A refutation seldom fails with one more ply, so it may be that much shallower.
        let slack = self.params.tt_fail_high_slack * i32::from(entry.score >= query.beta);
        if !PV && entry.depth + slack >= query.depth && entry.settles(query.beta) {
            return entry.score;
        }

        // Step 4. Static eval, with correction history.
        let mut node = self.prepare::<PV>(position, query, entry);
        if query.excluded.is_none() {
            self.update_eval_history(&node);
            if !PV && let Some(score) = self.prune_node(&node) {
                return score;
            }
        }
        node.improving |= node.eval.is_some_and(|eval| eval >= query.beta);
        // Step 9. Internal iterative reduction (IIR): with no TT move, ordering is poor, and a shallower search
        // finds one for next time.
        if (PV || query.cut) && entry.mv.is_none() && query.depth >= self.params.iir_min_depth {
            node.query.depth -= 1;
        }

        let (best, best_move) = self.search_moves::<PV>(&node);
        let score = score::pulled(best, query.depth, query.beta, self.params.fail_high_pull);
        if !self.stopped && query.excluded.is_none() {
            self.record::<PV>(&node, score, best_move);
        }
        score
    }

    /// The checks that open every node, in the main search and in quiescence.
    #[inline(always)]
    pub fn enter<const PV: bool>(&mut self, position: &Position, ply: usize, depth: i32) -> Adjudication {
        if PV {
            self.pv_table[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if self.should_stop() {
            return Adjudication::Over(DRAW);
        }
        if ply >= MAX_PLY - 1 {
            return Adjudication::Over(self.raw_eval(position));
        }
        self.adjudicate(position, ply, depth)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn prepare<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        query: Query,
        entry: Entry,
    ) -> Node<'p> {
        let (ply, tt_pv) = (query.ply, PV || entry.tt_pv);
        let mut node = Node { position, query, entry, tt_pv, raw_eval: None, eval: None, improving: false };
        if !position.in_check() {
            let raw = match entry.eval {
                Some(raw) => raw,
                None => {
                    let raw = self.raw_eval(position);
                    self.tt.store(position.key(), ply, Entry { eval: Some(raw), depth: -1, tt_pv, ..entry });
                    raw
                }
            };
            let eval = self.corrected(position, raw, ply);
            let earlier = self.stack_before(ply, 2).eval.or(self.stack_before(ply, 4).eval);
            (node.raw_eval, node.eval) = (Some(raw), Some(eval));
            node.improving = earlier.is_some_and(|earlier| eval > earlier);
        }
        self.stack_at(ply).eval = node.eval;
        self.stack_at(ply + 1).killer = None;
        self.stack_at(ply + 2).cutoffs = 0;
        node
    }

    /// Step 16. Stores a node's result in the TT, and updates the correction history.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn record<const PV: bool>(&mut self, node: &Node<'_>, score: i32, best_move: Option<Move>) {
        let Node { position, query, tt_pv, .. } = *node;
        let bound = match best_move {
            _ if score >= query.beta => Bound::Lower,
            Some(_) if PV => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = Entry {
            mv: best_move,
            score,
            bound: Some(bound),
            eval: node.raw_eval,
            depth: query.depth,
            tt_pv,
        };
        self.tt.store(position.key(), query.ply, entry);
        if let Some(eval) = node.eval
            && !best_move.is_some_and(|mv| position.is_capture(mv))
            && !score::is_decisive(score)
            && bound.settles(score, eval)
        {
            self.histories.update_correction_history(
                position,
                self.latest_slots(query.ply),
                score - eval,
                query.depth,
            );
        }
    }
}
