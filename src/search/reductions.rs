//! Late move reductions (LMR): how much less deeply a move is searched.

use super::node::{Candidate, Node, Query};
use super::searcher::Searcher;
use crate::board::const_array;
use crate::eval::Evaluator;
use crate::simd::Isa;

/// 32 × the natural logarithm, in integers so that every platform searches alike.
static LOG: [i32; 128] = const_array!(128, 0, |n| {
    // The harmonic number, less Euler's constant and half its last term.
    let (mut sum, mut k) = (0, 1);
    while k <= n {
        sum += (1 << 20) / k as i32;
        k += 1;
    }
    if n < 2 { 0 } else { (sum - 605_254 - (1 << 19) / n as i32 + (1 << 14)) >> 15 }
});

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// In 1024ths of a ply.
    #[inline(always)]
    pub fn base_reduction(&self, depth: i32, candidate: Candidate) -> i32 {
        let logs = LOG[depth as usize % LOG.len()] * LOG[candidate.number as usize % LOG.len()];
        self.params.lmr_base
            + (logs * self.params.lmr_log_product - candidate.history * self.params.lmr_history_1024ths)
                / 1024
    }

    /// The LMR reduction, in plies. It may be below zero.
    #[inline(always)]
    pub fn reduction<const PV: bool>(&mut self, node: &Node<'_>, candidate: Candidate) -> i32 {
        let (Query { alpha, depth, ply, .. }, entry) = (node.query, &node.entry);
        let is_often_refuted = self.stack_at(ply + 1).cutoffs > 2;
        let shortfall = node.eval.map_or(0, |eval| (alpha - eval).clamp(-100, 200));
        let params = &self.params;
        let doubt = node.eval.map_or(0, |_| node.doubt().min(100) - params.lmr_usual_doubt);
        let tt_move_captures = node.entry.mv.is_some_and(|mv| node.position.is_capture(mv));
        let reduction = self.base_reduction(depth, candidate)
            + params.lmr_cut_node * i32::from(node.query.cut)
            + params.lmr_not_improving * i32::from(!node.improving)
            + params.lmr_tt_capture * i32::from(tt_move_captures & !candidate.is_capture)
            + params.lmr_many_cutoffs * i32::from(is_often_refuted)
            + params.lmr_no_tt_move * i32::from(node.query.cut & node.entry.mv.is_none())
            + params.lmr_per_ply * (ply.min(12) as i32 - 5)
            + params.lmr_per_centipawn * shortfall
            + params.lmr_after_late_move * i32::from(self.stack_before(ply, 1).played.is_late)
            - params.lmr_per_doubt * doubt
            - params.lmr_pv * i32::from(PV)
            - params.lmr_capture * i32::from(candidate.is_capture)
            - params.lmr_tt_deep * i32::from(entry.bound.is_some() & (entry.depth >= depth))
            - params.lmr_check * i32::from(candidate.gives_check)
            - params.lmr_tt_pv * i32::from(node.tt_pv);
        reduction / 1024
    }
}
