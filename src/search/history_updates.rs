//! History updates: the bonuses and maluses that a node gives to moves.

use super::node::{Node, Query};
use super::searcher::{Played, Searcher, StackEntry};
use crate::board::Move;
use crate::eval::Evaluator;
use crate::simd::Isa;

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// Gives the best move a bonus, and those that were tried in vain a malus. A quiet one becomes the killer.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn update_histories(&mut self, node: &Node<'_>, best: Move, failures: &[Move]) {
        let (Query { depth, ply, .. }, position, params) = (node.query, node.position, &self.params);
        // A move that the static eval gave no hope of earns more.
        let depth = depth + i32::from(node.eval.is_some_and(|eval| eval <= node.query.alpha));
        let (bonus, context, is_quiet) = (self.bonus(depth), &self.context(ply), !position.is_capture(best));
        self.histories.update(params, position, best, context, bonus);
        let malus = (params.history_malus_base + params.history_malus_per_depth * depth)
            .min(params.history_malus_max);
        for (place, &mv) in (0..).zip(failures) {
            let is_capture = position.is_capture(mv);
            if is_quiet || is_capture {
                let share = if is_capture { params.capture_malus_16ths } else { params.quiet_malus_16ths };
                // A move that was tried late was already thought little of.
                let share = share * 165 / (7 + place);
                self.histories.update(params, position, mv, context, -malus * share / 256);
            }
        }
        if is_quiet {
            self.stack_at(ply).killer = Some(best);
        }
    }

    /// No move here was good enough, which speaks for the quiet move that led here.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn update_fail_low_history(&mut self, node: &Node<'_>) {
        let Query { depth, ply, .. } = node.query;
        if let Played { quiet: Some(mv), slot, .. } = self.stack_before(ply, 1).played {
            let (bonus, context) =
                (self.bonus(depth) * self.params.fail_low_bonus_16ths / 16, &self.context(ply - 1));
            self.histories.update_quiet(
                &self.params,
                (!node.position.side_to_move(), mv, slot),
                context,
                bonus,
            );
        }
    }

    /// A reduced quiet move looked good, and a search of `depth` has now said whether it is.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn update_research_history(&mut self, node: &Node<'_>, mv: Move, depth: i32, is_good: bool) {
        let (bonus, context) =
            (self.bonus(depth) * self.params.research_bonus_16ths / 16, &self.context(node.query.ply));
        self.histories.update(&self.params, node.position, mv, context, if is_good { bonus } else { -bonus });
    }

    /// Credits the quiet move that led here with its change to the static eval.
    #[inline(always)]
    pub fn update_eval_history(&mut self, node: &Node<'_>) {
        if let StackEntry { played, eval: Some(before), against, .. } = *self.stack_before(node.query.ply, 1)
            && let Some(mv) = played.quiet
            && let Some(after) = node.eval
        {
            let most = self.params.swing_bonus_max;
            let bonus = ((-after - before) * self.params.swing_bonus_per_centipawn).min(most).max(-most);
            self.histories.update_main(&self.params, !node.position.side_to_move(), mv, &against.any, bonus);
        }
    }

    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        let params = &self.params;
        (params.history_bonus_base + params.history_bonus_per_depth * depth).min(params.history_bonus_max)
    }
}
