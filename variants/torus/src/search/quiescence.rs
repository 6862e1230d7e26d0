//! Past the horizon: captures, answers to checks, and at first quiet checks, until the position is calm.

use chuhe::Bound;
use chuhe::internals::Isa;
use chuhe::internals::variants::Entry;
use chuhe::internals::variants::score::{self, DRAW};

use super::picker::{Picker, Quiets};
use super::searcher::Searcher;
use crate::board::{Position, WORTH};

impl<I: Isa> Searcher<'_, I> {
    /// Quiet checks are tried while `checks` is above zero.
    #[inline(always)]
    pub fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        [alpha, beta]: [i32; 2],
        ply: usize,
        checks: i32,
    ) -> i32 {
        self.isa.run(
            #[inline(always)]
            || self.settle::<PV>(position, [alpha, beta], ply, checks),
        )
    }

    #[inline(always)]
    fn settle<const PV: bool>(
        &mut self,
        position: &Position,
        [mut alpha, beta]: [i32; 2],
        ply: usize,
        checks: i32,
    ) -> i32 {
        if let Some(score) = self.enter::<PV>(position, ply) {
            return score;
        }
        let (mut entry, in_check) = (self.probe(position, ply), position.in_check());
        let depth = if checks > 0 || in_check { 0 } else { -1 };
        if !PV && entry.depth >= depth && entry.settles(beta) {
            return entry.score;
        }
        let (mut best, mut best_move, mut eval) = (score::mated_at(ply), None, None);
        if !in_check {
            best = self.evaluate(position, &entry);
            eval = Some(best);
            if best >= beta {
                if entry.bound.is_none() {
                    let bound = Some(Bound::Lower);
                    self.store(position, ply, Entry { score: best, bound, eval, depth, ..entry });
                }
                return best;
            }
            alpha = alpha.max(best);
            entry.mv = entry.mv.filter(|&mv| position.is_noisy(mv));
        }
        let mut picker = Picker::new(entry.mv, None, self.context(ply));
        if !in_check {
            picker.drop_losing();
            picker.narrow(position, if checks > 0 { Quiets::Checks } else { Quiets::None });
        }
        let hope = best + self.params.quiescence_futility_margin;
        while let Some(mv) = picker.next(self.isa, position, self.history) {
            if !in_check && mv.promoted() == 0 {
                let gain = WORTH[position.code(mv.to()) / 2];
                if gain > 0 && hope + gain <= alpha {
                    best = best.max(hope + gain);
                    continue;
                } else if gain == 0 && !position.nets(mv, 0) {
                    continue;
                }
            }
            self.prefetch(position, mv);
            if !position.keeps_king_safe(mv) {
                continue;
            }
            let mut child = position.clone();
            self.descend(position, &mut child, mv, ply);
            let score = -self.quiesce::<PV>(&child, [-beta, -alpha], ply + 1, checks - 1);
            if self.stopped {
                return DRAW;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                if PV {
                    self.extend_line(ply, mv);
                }
                if score >= beta {
                    break;
                }
            }
            // One way out of check shows that it is no mate.
            if in_check && !score::is_loss(best) {
                picker.narrow(position, Quiets::None);
            }
        }
        let bound = Some(if best >= beta { Bound::Lower } else { Bound::Upper });
        self.store(position, ply, Entry { mv: best_move, score: best, bound, eval, depth, ..entry });
        best
    }
}
