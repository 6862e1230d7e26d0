//! The move loop: which moves to prune, and which to extend or reduce.

use arrayvec::ArrayVec;

use super::extensions::Extension;
use super::move_picker::MovePicker;
use super::node::{Candidate, Node, Query};
use super::score::{self, INFINITE};
use super::searcher::Searcher;
use super::team::Team;
use crate::board::Move;
use crate::eval::Evaluator;
use crate::eval::reach::Attacks;
use crate::simd::Isa;

/// The moves of a node that are still to be searched.
struct Queue<'a> {
    picker: &'a mut MovePicker,
    /// How many legal moves the picker has given.
    legal: i32,
    /// None if the node is too shallow to be worth telling other threads about.
    team: Option<&'a Team>,
    /// Moves that other threads were searching. They wait for the end, when their results may be in the TT.
    deferred: &'a mut ArrayVec<Candidate, 16>,
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// The node's score, and the move that raised alpha, if any.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(&mut self, node: &Node<'_>) -> (i32, Option<Move>) {
        let (Query { mut alpha, beta, ply, excluded, .. }, position) = (node.query, node.position);
        // The depth may fall for later moves, but the caller stores the result at its own.
        let node = &mut Node { ..*node };
        let team = self.team.filter(|_| node.query.depth >= self.params.defer_min_depth);
        let mut picker = self.picker(node);
        let mut queue = Queue { picker: &mut picker, legal: 0, team, deferred: &mut ArrayVec::new() };
        let (mut best, mut best_move) = (-INFINITE, None);
        let mut failures = ArrayVec::<Move, 32>::new();
        let may_prune = self.may_prune(position);
        // Nothing is skipped until a move is known not to lose, so a loss is always proven.
        while let Some(candidate) =
            self.next_candidate(node, &mut queue, alpha, may_prune && !score::is_loss(best))
        {
            let mv = candidate.mv;
            let extension = match self.extension::<PV>(node, candidate) {
                Extension::Plies(plies) => plies,
                Extension::MultiCut(score) => return (score, None),
            };
            let team = team.filter(|_| candidate.number > 1);
            team.inspect(|team| team.set_busy(position.key_after(mv), true));
            let score = self.search_move::<PV>(node, candidate, alpha, extension);
            team.inspect(|team| team.set_busy(position.key_after(mv), false));
            if self.stopped {
                return (best, None);
            }
            best = best.max(score);
            if may_prune && !score::is_loss(best) && !score::is_win(alpha) {
                self.prune_list(node, alpha, queue.picker);
            }
            if score <= alpha {
                let _ = failures.try_push(mv);
                continue;
            }
            (alpha, best_move) = (score, Some(mv));
            if PV {
                self.update_pv(ply, mv);
            }
            if score >= beta {
                self.stack_at(ply).cutoffs += 1;
                break;
            }
            // A second move that raises alpha is rare, so the rest are searched a ply less.
            if PV && node.query.depth >= self.params.raised_alpha_min_depth && !score::is_decisive(score) {
                node.query.depth -= 1;
            }
        }
        if queue.legal == 0 {
            // A side with no legal move loses, in check or not, so there is no stalemate score.
            return (if excluded.is_some() { alpha } else { score::mated_at(ply) }, None);
        }
        // Step 15. History updates.
        match best_move {
            Some(mv) => self.update_histories(node, mv, &failures),
            None if excluded.is_none() => self.update_fail_low_history(node),
            None => {}
        }
        (best, best_move)
    }

    /// The next legal move that is not pruned.
    #[inline(always)]
    fn next_candidate(
        &self,
        node: &Node<'_>,
        queue: &mut Queue<'_>,
        alpha: i32,
        may_prune: bool,
    ) -> Option<Candidate> {
        let (position, picker) = (node.position, &mut *queue.picker);
        while let Some(mv) = picker.next(self.isa, position, self.histories, &self.params) {
            // An entry takes about as long to come from memory as a leaf does to search, so it is asked for a move ahead.
            self.tt.prefetch(position.key_after(mv));
            if let Some(next) = picker.upcoming() {
                self.tt.prefetch(position.key_after(next));
            }
            if Some(mv) == node.query.excluded || !position.is_legal(mv) {
                continue;
            }
            queue.legal += 1;
            let candidate = self.candidate(node, mv, queue.legal, picker.rating());
            if may_prune && self.prunes_move(node, candidate, alpha, picker) {
                continue;
            }
            let is_busy =
                queue.team.is_some_and(|team| queue.legal > 1 && team.is_busy(position.key_after(mv)));
            if !is_busy || queue.deferred.try_push(candidate).is_err() {
                return Some(candidate);
            }
        }
        queue.deferred.pop_at(0)
    }

    #[inline(always)]
    fn picker(&mut self, node: &Node<'_>) -> MovePicker {
        let Query { depth, ply, .. } = node.query;
        self.stack_at(ply).against = Attacks::against_mover(node.position);
        let mut picker = MovePicker::all(node.entry.mv, self.stack_at(ply).killer, self.context(ply));
        if depth >= self.params.policy_min_depth {
            let floor =
                -self.params.unlikely_margin * depth - self.params.unlikely_tt_pv * i32::from(node.tt_pv);
            picker.use_policy(node.position, (depth <= self.params.unlikely_max_depth).then_some(floor));
        }
        picker
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn candidate(&self, node: &Node<'_>, mv: Move, number: i32, rating: Option<i32>) -> Candidate {
        let position = node.position;
        let is_capture = position.is_capture(mv);
        let history = if is_capture {
            self.histories.capture(position, mv)
        } else {
            self.histories.quiet(position, mv, &self.context(node.query.ply))
        };
        let (gives_check, rating) = (position.gives_check(mv), rating.unwrap_or(history));
        Candidate { mv, number, is_capture, gives_check, history, rating }
    }

    /// Step 10. The picker leaves out the quiet moves that the policy and the histories find unlikely. Where a middling
    /// one would be futile, it lists only checks, which spares the policy's work.
    #[inline(always)]
    fn prune_list(&self, node: &Node<'_>, alpha: i32, picker: &mut MovePicker) {
        picker.skip_unlikely();
        if self.is_futile(node, node.query.depth, alpha, 0) {
            picker.only_quiet_checks();
        }
    }

    /// Whether no quiet move of this rating, with `depth` left after it, could lift the static eval above alpha.
    #[inline(always)]
    fn is_futile(&self, node: &Node<'_>, depth: i32, alpha: i32, rating: i32) -> bool {
        let params = &self.params;
        let margin = params.futility_base
            + params.futility_margin * depth
            + params.futility_tt_pv * i32::from(node.tt_pv)
            + rating * params.futility_rating_8192ths / 8192
            - alpha.abs().min(600) * params.futility_score_256ths / 256;
        // No static eval comes near a mate, so it cannot say which move would be a shorter one.
        depth < params.futility_max_depth
            && !score::is_win(alpha)
            && node.eval.is_some_and(|eval| eval + margin <= alpha)
    }

    /// The rest of step 10: late move pruning (LMP), futility pruning, and pruning by static exchange evaluation (SEE).
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn prunes_move(
        &self,
        node: &Node<'_>,
        candidate: Candidate,
        alpha: i32,
        picker: &mut MovePicker,
    ) -> bool {
        let (depth, params) = (node.query.depth, &self.params);
        let lmp_count = params.lmp_base
            + params.lmp_tt_pv * i32::from(node.tt_pv)
            + params.lmp_square_16ths * depth * depth / 16;
        if depth <= params.lmp_max_depth && candidate.number >= lmp_count >> u32::from(!node.improving) {
            picker.skip_quiets();
        }
        let affordable_loss = if candidate.gives_check {
            params.see_check_margin * depth
        } else if candidate.is_capture {
            params.see_capture_margin * depth + candidate.history * params.see_history_1024ths / 1024
        } else {
            // A move that the policy likes is likelier to lift the static eval, so it gets a wider margin.
            let appeal = (candidate.rating - candidate.history) * params.futility_appeal_1024ths / 1024;
            let reduction = (self.base_reduction(depth, candidate) - appeal) / 1024;
            let reduced = (depth - 1 - reduction).max(0);
            if self.is_futile(node, reduced, alpha, candidate.rating) {
                return true;
            }
            params.see_quiet_base + params.see_quiet_margin * reduced * reduced
        };
        depth <= params.see_max_depth && !node.position.see_ge(candidate.mv, -affordable_loss)
    }

    /// Searches one move.
    #[inline(always)]
    pub fn search_move<const PV: bool>(
        &mut self,
        node: &Node<'_>,
        candidate: Candidate,
        alpha: i32,
        extension: i32,
    ) -> i32 {
        let Query { beta, depth, ply, cut, .. } = node.query;
        let mut child = node.position.clone();
        self.make_move(node.position, &mut child, candidate.mv, candidate.gives_check, ply);
        let is_late = candidate.number >= self.params.lmr_late_number;
        let played = &mut self.stack_at(ply).played;
        (played.is_late, played.rating) = (is_late, candidate.rating);
        let mut full = depth - 1 + extension;
        let probe = |depth, cut| Query::zero_window(-alpha, depth, ply + 1, cut);
        let mut score = INFINITE;
        // Step 12. Late move reductions (LMR), and a re-search if the move beats alpha. A promising move may gain a ply instead.
        if depth >= self.params.lmr_min_depth && candidate.number > 1 + i32::from(ply == 0) {
            let most = full + i32::from(self.may_extend(ply));
            let reduced = (full - self.reduction::<PV>(node, candidate)).min(most).max(1);
            score = -self.search::<false>(&child, probe(reduced, true));
            if score > alpha && reduced < full {
                full += i32::from(score > alpha + self.params.research_deeper_margin + 2 * full);
                score = -self.search::<false>(&child, probe(full, !cut));
                if !candidate.is_capture {
                    self.update_research_history(node, candidate.mv, full, score > alpha);
                }
            }
        } else if !PV || candidate.number > 1 {
            // Step 13. A null-window search at full depth.
            score = -self.search::<false>(&child, probe(full, !cut));
        }
        // Step 14. A full-window search, for the first move of a PV node and for any that beats alpha.
        if PV && score > alpha {
            let query =
                Query { alpha: -beta, beta: -alpha, depth: full, ply: ply + 1, cut: false, excluded: None };
            score = -self.search::<true>(&child, query);
        }
        self.unmake_move();
        score
    }
}
