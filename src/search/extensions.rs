//! Extensions: how much more deeply a move is searched.

use super::node::{Candidate, Node, Query};
use super::score::{self, Bound};
use super::searcher::Searcher;
use crate::board::Move;
use crate::eval::Evaluator;
use crate::simd::Isa;

pub enum Extension {
    /// It may be below zero.
    Plies(i32),
    /// Another move beats beta too, so the node is settled.
    MultiCut(i32),
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// Step 11.
    #[inline(always)]
    pub fn extension<const PV: bool>(&mut self, node: &Node<'_>, candidate: Candidate) -> Extension {
        let Query { depth, ply, .. } = node.query;
        if !self.may_extend(ply) {
            Extension::Plies(0)
        } else if depth == 1 && candidate.number == 1 && node.position.in_check() {
            // The first answer to a check gets a ply more at the horizon, where the attacker could go on only with captures.
            Extension::Plies(1)
        } else if node.entry.mv == Some(candidate.mv) {
            self.singularity::<PV>(node, candidate.mv)
        } else {
            Extension::Plies(0)
        }
    }

    /// Singular extension and multi-cut: the TT move is searched deeper if no other comes near it.
    #[inline(always)]
    fn singularity<const PV: bool>(&mut self, node: &Node<'_>, mv: Move) -> Extension {
        let (Query { beta, depth, ply, cut, .. }, entry) = (node.query, &node.entry);
        if depth < self.params.singular_min_depth {
            // With no depth for a test, a move that once failed high from well below beta is taken for singular.
            let is_lone_hope =
                node.eval.is_some_and(|eval| eval + self.params.singular_shallow_margin < beta);
            return Extension::Plies((cut && entry.bound == Some(Bound::Lower) && is_lone_hope).into());
        }
        if !matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
            || entry.depth < depth - 3
            || score::is_decisive(entry.score)
        {
            return Extension::Plies(0);
        }
        let singular_beta = entry.score - depth * self.params.singular_margin_16ths / 16;
        let without =
            Query { excluded: Some(mv), ..Query::zero_window(singular_beta, (depth - 1) / 2, ply, cut) };
        let rest = self.search::<false>(node.position, without);
        if rest < singular_beta {
            Extension::Plies(1 + i32::from(!PV && rest < singular_beta - self.params.singular_double_margin))
        } else if self.key_history.has_just_checked() && node.position.gives_check(mv) {
            // Amid checks, any other check looks good at half the depth, since it puts the loss past the horizon.
            // A multi-cut would store that at full depth, and a perpetual check would hand it round for ever.
            Extension::Plies(0)
        } else if !PV && rest >= beta && !score::is_decisive(rest) {
            Extension::MultiCut(rest)
        } else if entry.score >= beta {
            Extension::Plies(-3)
        } else {
            Extension::Plies(if cut { -2 } else { 0 })
        }
    }

    /// Extensions could otherwise follow each other without end.
    #[inline(always)]
    pub fn may_extend(&self, ply: usize) -> bool {
        (ply as i32) < 2 * self.root_depth
    }
}
