//! Quiescence search: plays out captures and check evasions, so that only quiet positions are evaluated.

use super::adjudication::Adjudication;
use super::history::Context;
use super::move_picker::MovePicker;
use super::score::{self, Bound};
use super::searcher::Searcher;
use super::tt::Entry;
use crate::board::Position;
use crate::eval::Evaluator;
use crate::eval::reach::Attacks;
use crate::simd::Isa;

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    #[inline(always)]
    pub fn qsearch<const PV: bool>(&mut self, position: &Position, alpha: i32, beta: i32, ply: usize) -> i32 {
        self.isa.run(
            #[inline(always)]
            || self.visit_leaf::<PV>(position, alpha, beta, ply),
        )
    }

    #[inline(always)]
    fn visit_leaf<const PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: i32,
        beta: i32,
        ply: usize,
    ) -> i32 {
        let adjudication = self.enter::<PV>(position, ply, 0);
        if let Adjudication::Over(score) = adjudication {
            return score;
        }
        let entry = self.tt.probe(position.key(), ply).unwrap_or_default();
        if !PV
            && entry.settles(beta)
            && adjudication != Adjudication::AmidChecks
            && !self.is_near_move_limit(position)
        {
            return entry.score;
        }
        let mut found = Entry { eval: entry.eval, tt_pv: entry.tt_pv, ..Entry::default() };
        self.stack_at(ply).eval = None;
        let (mut best, mut futility) = (score::mated_at(ply), None);
        if !position.in_check() {
            let raw = match entry.eval {
                Some(raw) => raw,
                None => self.raw_eval(position),
            };
            let eval = self.corrected(position, raw, ply);
            found.eval = Some(raw);
            futility = Some(eval + self.params.delta_margin);
            // Stand pat: the side to move need not capture.
            best = if entry.settles(eval) && !score::is_decisive(entry.score) { entry.score } else { eval };
            if best >= beta {
                if entry.eval.is_none() {
                    self.tt.store(position.key(), ply, Entry { depth: -1, ..found });
                }
                return self.params.pulled(best, beta);
            }
            alpha = alpha.max(best);
        }

        let context = Context { against: Attacks::none(), ..self.context(ply) };
        let mut picker = MovePicker::all(entry.mv, None, context);
        if !position.in_check() {
            picker.only_captures(position);
        }
        let mut tried = 0;
        while let Some(mv) = picker.next(self.isa, position, self.histories, &self.params) {
            self.tt.prefetch(position.key_after(mv));
            if !position.is_legal(mv) {
                continue;
            }

            let gives_check = position.gives_check(mv);
            if !score::is_loss(best) {
                let Some(victim) = position.piece_at(mv.to()) else { continue };
                let is_forcing = gives_check || self.stack_before(ply, 1).played.to == Some(mv.to());
                if tried >= self.params.quiescence_max_captures && !is_forcing {
                    continue;
                }
                // Delta pruning, and then SEE pruning.
                let gain = victim.kind().value() * self.params.delta_victim_16ths / 16;
                if let Some(futility) = futility.map(|futility| futility + gain)
                    && futility <= alpha
                    && !is_forcing
                {
                    best = best.max(futility);
                    continue;
                }
                if !position.see_ge(mv, -self.params.quiescence_see_margin) {
                    continue;
                }
            }
            tried += 1;
            let mut child = position.clone();
            self.make_move(position, &mut child, mv, gives_check, ply);
            let score = -self.qsearch::<PV>(&child, -beta, -alpha, ply + 1);
            self.unmake_move();
            if self.stopped {
                return best;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, found.mv) = (score, Some(mv));
                if PV {
                    self.update_pv(ply, mv);
                }
                if score >= beta {
                    break;
                }
            }
            if !score::is_loss(best) {
                picker.skip_quiets();
            }
        }
        best = self.params.pulled(best, beta);
        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        self.tt.store(position.key(), ply, Entry { score: best, bound: Some(bound), ..found });
        best
    }
}
