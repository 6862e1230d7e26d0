//! Forward pruning: ways to cut a null-window node off without searching its moves, in the order that they run.

use super::move_picker::MovePicker;
use super::node::{Node, Query};
use super::score::{self, Bound};
use super::searcher::{Played, Searcher};
use super::tt::Entry;
use crate::board::wide;
use crate::eval::Evaluator;
use crate::eval::reach::Attacks;
use crate::simd::Isa;

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node<'_>) -> Option<i32> {
        let eval = node.eval?;
        if score::is_decisive(node.query.beta) || !self.may_prune(node.position) || self.is_routed(node) {
            return None;
        }
        // A stored score is a better guess than the static eval, where its bound points the right way.
        let is_better = node.entry.settles(eval) && !score::is_decisive(node.entry.score);
        let guess = if is_better { node.entry.score } else { eval };
        if let Some(score) = self.reverse_futility(node, guess) {
            return Some(score);
        }
        if let Some(score) = self.razor(node, guess) {
            return Some(score);
        }
        if let Some(score) = self.null_move(node, guess) {
            return Some(score);
        }
        self.probcut(node, eval)
    }

    /// Whether the root's opponent is so far behind that only the way to mate it is in question. The quickest way often
    /// leaves material untaken, so a static eval above beta says little.
    #[inline(always)]
    fn is_routed(&self, node: &Node<'_>) -> bool {
        let Query { beta, depth, ply, .. } = node.query;
        beta < -self.params.rout_lead && ply % 2 == 1 && depth >= self.params.rout_min_depth
    }

    /// Step 5. Reverse futility pruning (RFP): the static eval is so far above beta that the few plies left
    /// will not bring it down.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node<'_>, guess: i32) -> Option<i32> {
        let (Query { beta, depth, ply, cut, .. }, params) = (node.query, &self.params);
        if depth > params.rfp_max_depth || node.tt_pv || guess < beta {
            return None;
        }
        // A guess that comes from a search has already seen some of the plies left.
        let searched = if Some(guess) == node.eval { 0 } else { node.entry.depth.min(depth).max(0) };
        // The net's errors grow with the score.
        let doubt =
            node.doubt() * params.rfp_doubt_16ths / 16 + beta.abs().min(600) * params.rfp_score_256ths / 256;
        let margin = params.rfp_base
            + doubt
            + (params.rfp_margin + params.rfp_square * depth) * depth
            + params.rfp_cut_node * i32::from(cut)
            + params.rfp_rating_8192ths * self.stack_before(ply, 1).played.rating / 8192
            - params.rfp_tt_depth * searched
            - params.rfp_improving * i32::from(node.improving);
        let spare = guess - margin.max(0) - beta;
        if spare < 0 {
            return None;
        }
        // The static eval of a side that must first save a piece needs a wider margin.
        let (position, own) = (node.position, node.position.of_color(node.position.side_to_move()));
        let is_safe = spare >= params.rfp_threat
            || !(Attacks::against_mover(position).on_dearer(position) & wide(own)).is_some();
        is_safe.then_some(params.pulled(guess, beta))
    }

    /// Step 6. Razoring: the static eval is so far below alpha that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node<'_>, guess: i32) -> Option<i32> {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        if depth > self.params.razor_max_depth || guess + self.params.razor_margin * depth > alpha {
            return None;
        }
        let score = self.qsearch::<false>(node.position, alpha, beta, ply);
        (score <= alpha).then_some(score)
    }

    /// Step 7. Null move pruning (NMP): the score is still above beta after a pass. A side with no chariot, cannon
    /// or horse is too often in zugzwang, and so is the defender in a mate problem.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<'_>, guess: i32) -> Option<i32> {
        let (Query { beta, depth, ply, .. }, position, params) = (node.query, node.position, &self.params);
        if depth < params.nmp_min_depth
            || guess < beta
            || node.eval? < beta + params.nmp_margin - params.nmp_margin_per_depth * depth
            || ply < self.nmp_from_ply
            || self.job.limits.budget.mate.is_some()
            || self.stack_before(ply, 1).played.to.is_none()
            || (position.majors() & position.of_color(position.side_to_move())).is_empty()
        {
            return None;
        }
        let for_margin = ((guess - beta) * params.nmp_reduction_per_margin).min(3 * 1024);
        let reduced =
            depth - (params.nmp_reduction + params.nmp_reduction_per_depth * depth + for_margin) / 1024;
        let mut passed = position.clone();
        passed.pass();
        self.tt.prefetch(passed.key());
        self.stack_at(ply).played = Played::NONE;
        self.key_history.push(&passed, None);
        let score = -self.search::<false>(&passed, Query::zero_window(1 - beta, reduced, ply + 1, false));
        self.key_history.pop();
        if score < beta {
            return None;
        }
        if depth >= self.params.nmp_verify_min_depth && self.nmp_from_ply == 0 {
            self.nmp_from_ply = ply + 1 + reduced.max(0) as usize * 3 / 4;
            let verified = self.search::<false>(position, Query::zero_window(beta, reduced, ply, false));
            self.nmp_from_ply = 0;
            if verified < beta {
                return None;
            }
        }
        // A win that needs a pass is not proven.
        Some(if score::is_win(score) { beta } else { score })
    }

    /// Step 8. ProbCut: a capture that beats beta by a margin at reduced depth would beat it at full depth.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<'_>, eval: i32) -> Option<i32> {
        let (Query { beta, depth, ply, cut, .. }, position) = (node.query, node.position);
        let raised = beta + self.params.probcut_margin;
        if depth < self.params.probcut_min_depth || (node.entry.bound.is_some() && node.entry.score < raised)
        {
            return None;
        }
        let reduced = depth - self.params.probcut_reduction;
        let mut picker = MovePicker::all(node.entry.mv, None, self.context(ply));
        picker.only_captures(position);
        while let Some(mv) = picker.next(self.isa, position, self.histories, &self.params) {
            if !position.see_ge(mv, raised - eval) || !position.is_legal(mv) {
                continue;
            }
            self.tt.prefetch(position.key_after(mv));
            let mut child = position.clone();
            self.make_move(position, &mut child, mv, position.gives_check(mv), ply);
            let mut score = -self.qsearch::<false>(&child, -raised, 1 - raised, ply + 1);
            if score >= raised && reduced > 0 {
                score = -self.search::<false>(&child, Query::zero_window(1 - raised, reduced, ply + 1, !cut));
            }
            self.unmake_move();
            if score >= raised && !self.stopped {
                let (bound, eval, tt_pv) = (Some(Bound::Lower), node.raw_eval, node.tt_pv);
                let entry = Entry { mv: Some(mv), score, bound, eval, depth: reduced.max(0) + 1, tt_pv };
                self.tt.store(position.key(), ply, entry);
                return Some(if score::is_win(score) { score } else { score - self.params.probcut_margin });
            }
        }
        None
    }
}
