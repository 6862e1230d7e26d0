//! Iterative deepening, aspiration windows and MultiPV.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::doubt::Doubt;
use super::job::Reporter;
use super::mate_hunt::{Hunt, Proved};
use super::move_picker::MovePicker;
use super::node::{Node, Query};
use super::prover::{Moves, Proofs};
use super::score::{self, Bound, DRAW, INFINITE, MATE, Score};
use super::searcher::Searcher;
use super::skill::shifted;
use super::tt::Entry;
use super::{Line, Progress, WdlModel, tablebase};
use crate::board::Move;
use crate::eval::reach::Attacks;
use crate::eval::{Evaluator, MAX_PLY};
use crate::simd::Isa;
use crate::tablebase::{Advice, Prospect, Rank};

/// No limit cuts the first iteration short before this many nodes, so that the move is never a blind one.
const GRACE_NODES: u64 = 4096;

struct RootMove {
    /// Starts with the move itself.
    line: Vec<Move>,
    /// The score, its bound and its depth are those of the last search in which the move was best.
    score: i32,
    /// What a level or a style adds to the score.
    root_bias: i32,
    bound: Bound,
    depth: i32,
    selective_depth: usize,
    nodes: u64,
    /// The endgame tables' word on the move. The search chooses only among moves of one rank.
    rank: Rank,
    prospect: Prospect,
    /// The score is a mate that the prover has found, and the search may be blind to.
    is_proved: bool,
}

impl RootMove {
    /// A forced end that the search has seen, or else the tables' verdict, or else the search's estimate.
    fn shown(&self) -> (Score, Bound) {
        let found = Score::from_search(shifted(self.score, -self.root_bias));
        match tablebase::shown(self.prospect, false) {
            Some(known) if !matches!(found, Score::Mate(_)) => (known, Bound::Exact),
            _ => (found, self.bound),
        }
    }
}

/// A stop can leave moves unsearched. They have no line, but the first must serve as the move to play.
fn lines(moves: &[RootMove], model: WdlModel) -> impl Iterator<Item = Line> {
    (1..).zip(moves).filter(|(rank, root)| *rank == 1 || root.depth > 0).map(move |(rank, root)| Line {
        rank,
        depth: root.depth as u32,
        selective_depth: root.selective_depth as u32,
        score: root.shown().0,
        bound: root.shown().1,
        chances: model.chances(root.shown().0),
        moves: root.line.clone(),
    })
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// Deepens until a limit is reached, and returns the best lines.
    pub fn run(
        mut self,
        advice: Option<&Advice>,
        proofs: &mut Option<Proofs>,
        mut reporter: Option<Reporter<'_>>,
    ) -> Vec<Line> {
        let mut moves = self.root_moves();
        if let Some(advice) = advice {
            self.take_advice(advice, &mut moves);
        }
        let wanted = self.job.settings.multi_pv.min(moves.len());
        if wanted == 0 {
            return Vec::new();
        }
        if reporter.is_some() {
            self.timer = Some(self.job.timer(&self.params));
            self.next_poll = GRACE_NODES;
        } else {
            // A helper's wider search finds what the main thread's would miss.
            self.params.lmr_base -= self.params.helper_less_reduction;
        }
        let (mut doubt, mut hunt) = (Doubt::default(), Hunt::new(proofs, self.job.game.position()));
        let last_depth = self.job.limits.budget.last_depth() as i32;
        for depth in 1..=last_depth {
            if self.team.is_some_and(|team| !team.takes_iteration(reporter.is_some(), depth, last_depth)) {
                continue;
            }
            self.root_depth = depth;
            self.deepen(&mut moves, wanted);
            for root in moves[..wanted].iter_mut().filter(|root| root.bound == Bound::Lower) {
                root.line = self.line_from_tt(root.line[0], root.depth as usize);
            }
            if reporter.is_some() {
                self.take_proved_mate(&mut hunt, &mut moves);
            }
            self.report(&moves[..wanted], &mut reporter);
            self.next_poll = 0;
            if self.should_stop() || self.is_finished(&moves, &mut doubt) {
                break;
            }
        }
        self.total_nodes();
        lines(&moves[..wanted], WdlModel::of(self.job.game.position())).collect()
    }

    fn root_moves(&mut self) -> Vec<RootMove> {
        let position = self.job.game.position();
        let tt_move = self.tt.probe(position.key(), 0).and_then(|entry| entry.mv);
        self.stack_at(0).against = Attacks::against_mover(position);
        let mut picker = MovePicker::all(tt_move, None, self.context(0));
        picker.use_policy(position, None);
        let moves: Vec<_> =
            std::iter::from_fn(|| picker.next(self.isa, position, self.histories, &self.params))
                .filter(|&mv| position.is_legal(mv) && self.job.limits.allows(mv))
                .collect();
        (moves.iter().zip(self.job.settings.skill.root_biases(self.job.game, &moves)))
            .map(|(&mv, root_bias)| RootMove {
                line: vec![mv],
                score: DRAW,
                root_bias,
                bound: Bound::Exact,
                depth: 0,
                selective_depth: 0,
                nodes: 0,
                rank: Rank::default(),
                prospect: Prospect::Unknown,
                is_proved: false,
            })
            .collect()
    }

    fn take_advice(&mut self, advice: &Advice, moves: &mut [RootMove]) {
        for root in moves.iter_mut() {
            if let Some(advised) = advice.moves.iter().find(|advised| advised.mv == root.line[0]) {
                (root.rank, root.prospect) = (advised.rank, advised.prospect);
            }
        }
        moves.sort_by_key(|root| Reverse(root.rank));
        // Among equal moves, verdicts would only hide which of them sets the opponent the most problems.
        self.tables = self.tables.filter(|_| advice.needs_verdicts);
    }

    /// One iteration: finds the best move, then the best of the rest, and so on.
    fn deepen(&mut self, moves: &mut [RootMove], wanted: usize) {
        // The moves that took the most work to refute are the likeliest to become best.
        moves[wanted..].sort_by_key(|root| Reverse((root.rank, root.nodes)));
        for index in 0..wanted {
            self.selective_depth = 0;
            let end = moves.partition_point(|root| root.rank >= moves[index].rank);
            self.aspiration_search(&mut moves[index..end]);
            if self.stopped {
                return;
            }
            moves[..=index].sort_by_key(|root| Reverse((root.rank, root.score)));
        }
        let (position, best) = (self.job.game.position(), &moves[0]);
        let eval = self.tt.probe(position.key(), 0).and_then(|entry| entry.eval);
        // With moves left out or liked, the best one's score says nothing about the position's value.
        let is_whole = self.job.limits.allows_every_move()
            && moves.iter().all(|root| root.rank == best.rank && root.root_bias == 0);
        let bound = is_whole.then_some(Bound::Exact);
        let entry =
            Entry { mv: Some(best.line[0]), score: best.score, bound, eval, depth: best.depth, tt_pv: true };
        self.tt.store(position.key(), 0, entry);
    }

    /// A fail high finds no line, so the reply to ponder on and the moves after it are those of earlier searches.
    fn line_from_tt(&self, first: Move, plies: usize) -> Vec<Move> {
        let (mut position, mut keys) =
            (self.job.game.position().clone(), self.job.game.key_history().clone());
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(mv) = next {
            let quiet_move = (!position.is_capture(mv)).then_some(mv);
            position = position.after(mv);
            keys.push(&position, quiet_move);
            line.push(mv);
            if line.len() > plies || keys.repeat().is_some() || self.judge.plain_end(&position).is_some() {
                break;
            }
            let stored = self.tt.probe(position.key(), 0).and_then(|entry| entry.mv);
            next = stored.filter(|&mv| position.is_pseudo_legal(mv) && position.is_legal(mv));
        }
        line
    }

    /// Brings a move to the front if the hunt proves that it mates sooner than the search knows.
    fn take_proved_mate(&mut self, hunt: &mut Hunt<'_>, moves: &mut [RootMove]) {
        let equals = moves.iter().take_while(|root| root.rank == moves[0].rank);
        let firsts: Moves = equals.map(|root| root.line[0]).collect();
        let Some(Proved { plies, line }) = self.hunt_mate(hunt, &firsts, moves[0].score) else { return };
        let Some(index) = firsts.iter().position(|&mv| mv == line[0]) else { return };
        let root = &mut moves[index];
        (root.score, root.bound, root.is_proved) = (MATE - plies as i32, Bound::Exact, true);
        (root.line, root.depth, root.selective_depth) = (line, self.root_depth, plies);
        moves[..=index].rotate_right(1);
    }

    /// Searches in a narrow window around the last score, and widens it until the score falls inside.
    fn aspiration_search(&mut self, moves: &mut [RootMove]) {
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        let (last, mut depth) = (moves[0].score, self.root_depth);
        // In a rout the score leaps, and a narrow window would spend the search on one small gain after another.
        let rout = (last.abs() - self.params.rout_lead).max(0);
        let mut margin = self.params.aspiration_window + last.abs() / 32 + rout;
        if depth >= self.params.aspiration_min_depth && !score::is_decisive(last) {
            (alpha, beta) = (last - margin, last + margin);
        }
        let is_own_mate = |score| score > 0 && score::is_mate(score);
        if moves[0].is_proved {
            // The proof stands at any depth, unless the search finds a shorter mate.
            moves[0].depth = depth;
            self.search_root(moves, Query { alpha: last, beta, depth, ply: 0, cut: false, excluded: None });
            return;
        } else if is_own_mate(last) {
            // Only a mate at least as short is of interest now.
            alpha = last - 1;
        } else if self.finds_wanted_mate(moves) {
            return;
        }
        loop {
            let query = Query { alpha, beta, depth, ply: 0, cut: false, excluded: None };
            let score = self.search_root(moves, query);
            if self.stopped || (alpha < score && (score < beta || is_own_mate(score))) {
                return;
            }

            if score::is_decisive(score) {
                (alpha, beta, depth) = (-INFINITE, INFINITE, self.root_depth);
            } else if score <= alpha {
                (alpha, beta, depth) = ((score - margin).max(-INFINITE), (alpha + beta) / 2, self.root_depth);
            } else {
                (beta, depth) = ((score + margin).min(INFINITE), (depth - 1).max(self.root_depth - 3).max(1));
            }
            margin += margin / 2;
        }
    }

    /// Asks only for the mate that the limits name. No static eval prunes then, so sacrifices stay in sight.
    fn finds_wanted_mate(&mut self, moves: &mut [RootMove]) -> bool {
        let Some(wanted) = self.job.limits.budget.mate.filter(|_| self.root_depth > 1) else { return false };
        let alpha = MATE - 2 * wanted.min(MAX_PLY as u32 / 2 - 1) as i32;
        let query =
            Query { alpha, beta: INFINITE, depth: self.root_depth, ply: 0, cut: false, excluded: None };
        self.search_root(moves, query) > alpha
    }

    /// Searches `moves`, and brings each that beats the best so far to the front.
    fn search_root(&mut self, moves: &mut [RootMove], query: Query) -> i32 {
        let position = self.job.game.position();
        let entry = self.tt.probe(position.key(), 0).unwrap_or_default();
        let node = self.prepare::<true>(position, query, entry);
        let (mut alpha, mut best) = (query.alpha, -INFINITE);
        for index in 0..moves.len() {
            let (root, nodes_before) = (&mut moves[index], self.nodes);
            let score = if self.job.settings.skill.ignores_replies {
                self.score_without_reply(position, root.line[0])
            } else {
                let candidate = self.candidate(&node, root.line[0], index as i32 + 1, None);
                let node =
                    Node { query: Query { beta: shifted(query.beta, -root.root_bias), ..query }, ..node };
                self.search_move::<true>(&node, candidate, shifted(alpha, -root.root_bias), 0)
            };
            let score = shifted(score, root.root_bias);
            root.nodes += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                alpha = score;
                root.is_proved &= score >= root.score;
                root.line.truncate(1);
                root.line.extend(&self.pv_table[1]);
                root.bound = if score >= query.beta { Bound::Lower } else { Bound::Exact };
                (root.score, root.depth, root.selective_depth) =
                    (score, self.root_depth, self.selective_depth);
                moves[..=index].rotate_right(1);
                if score >= query.beta {
                    break;
                }
            }
        }
        best
    }

    fn report(&mut self, moves: &[RootMove], reporter: &mut Option<Reporter<'_>>) {
        // Self-play listens to nothing, and its searches are so short that reports would show.
        let Some(reporter) = reporter.as_mut().filter(|_| self.job.limits.budget.soft_nodes.is_none()) else {
            return;
        };
        let (nodes, elapsed, hash_permille) =
            (self.total_nodes(), self.job.started.elapsed(), self.tt.permille_full());
        let table_hits = self.job.signals.table_hits.load(Relaxed);
        for line in lines(moves, WdlModel::of(self.job.game.position())) {
            reporter(&Progress { line, nodes, elapsed, hash_permille, table_hits });
        }
    }

    fn is_finished(&mut self, moves: &[RootMove], doubt: &mut Doubt) -> bool {
        let (limits, Some(timer)) = (self.job.limits, &mut self.timer) else { return false };
        let mate = match Score::from_search(moves[0].score) {
            Score::Mate(moves) => Some(moves),
            Score::Centipawns(_) => None,
        };
        // Far past a mate's own length, a shorter one is not worth the clock.
        let is_only_move = moves.get(1).is_none_or(|second| second.rank < moves[0].rank);
        let is_forced = (is_only_move && self.root_depth >= 4)
            || mate.is_some_and(|mate| self.root_depth > 4 * mate.abs() + 10);
        let best_move_share = moves[0].nodes as f64 / self.nodes.max(1) as f64;
        let stretch = doubt.stretch(&self.params, &moves[0].line, moves[0].score, best_move_share);
        mate.zip(limits.budget.mate).is_some_and(|(found, wanted)| found > 0 && found as u32 <= wanted)
            || limits.budget.soft_nodes.is_some_and(|soft| self.nodes >= soft)
            || timer.has_thought_enough(stretch, is_forced, self.nodes)
    }
}
