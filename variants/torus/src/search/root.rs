//! Iterative deepening and aspiration windows.

use std::cmp::Reverse;

use chuhe::Score;
use chuhe::internals::common::score::{self, DRAW, INFINITE};
use chuhe::internals::common::{Isa, shown_score};

use super::node::Node;
use super::picker::Picker;
use super::searcher::Searcher;
use super::{Report, Reporter};
use crate::board::Move;

const ASPIRATION_MIN_DEPTH: i32 = 4;

/// What the root knows so far.
struct Root {
    /// Each move, best first, and the nodes spent on it.
    moves: Vec<(Move, u64)>,
    line: Vec<Move>,
    score: i32,
    depth: i32,
}

/// The factor for the soft limit. It falls as the best move takes more of the nodes and stays best, and rises as the score drops.
fn stretch(best_move_share: f64, stable_iterations: u32, score_drop: i32) -> f64 {
    let focus = 2.0 - 1.5 * best_move_share;
    let stability = 1.0 + 0.06 * (5.0 - f64::from(stable_iterations.min(8)));
    let worry = (1.0 + f64::from(score_drop) / 100.0).clamp(0.85, 1.5);
    focus * stability * worry
}

impl<I: Isa> Searcher<'_, I> {
    /// Deepens until a limit is reached.
    pub fn run(mut self, reporter: Reporter<'_>) -> Report {
        let moves = self.root_moves();
        let line = Vec::from_iter(moves.first().map(|first| first.0));
        let position = self.job.game.position();
        let is_mated = position.in_check() && position.legal_moves().is_empty();
        let mut root =
            Root { moves, line, score: if is_mated { score::mated_at(0) } else { DRAW }, depth: 0 };
        let mut stable_iterations = 0;
        while !root.moves.is_empty() && self.root_depth < self.job.budget.last_depth() as i32 {
            let (last_move, last_score) = (root.line[0], root.score);
            (self.root_depth, self.selective_depth) = (self.root_depth + 1, 0);
            root.moves[1..].sort_by_key(|&(_, nodes)| Reverse(nodes));
            self.aspiration_search(&mut root);
            // Self-play listens to nothing, and its searches are so short that reports would show.
            if self.job.budget.soft_nodes.is_none() {
                reporter(&self.report(&root));
            }
            stable_iterations = if root.line[0] == last_move { stable_iterations + 1 } else { 0 };
            let best_move_share = root.moves[0].1 as f64 / self.nodes.max(1) as f64;
            let stretch = stretch(best_move_share, stable_iterations, last_score - root.score);
            if self.poll() || self.has_answer(&root, stretch) {
                break;
            }
        }
        self.report(&root)
    }

    fn root_moves(&mut self) -> Vec<(Move, u64)> {
        let (position, only) = (self.job.game.position(), self.job.only_moves);
        let mut picker = Picker::new(self.probe(position, 0).mv, None, self.context(0));
        std::iter::from_fn(|| picker.next(self.isa, position, self.history))
            .filter(|mv| position.keeps_king_safe(*mv) && only.is_none_or(|only| only.contains(mv)))
            .map(|mv| (mv, 0))
            .collect()
    }

    /// Searches in a narrow window around the last score, and widens it until the score falls inside.
    fn aspiration_search(&mut self, root: &mut Root) {
        let mut margin = self.params.aspiration_window + root.score.abs() / 32;
        let (mut window, mut score) = ([root.score - margin, root.score + margin], root.score);
        loop {
            if self.root_depth < ASPIRATION_MIN_DEPTH || score::is_decisive(score) {
                window = [-INFINITE, INFINITE];
            }
            score = self.search_root(root, window);
            margin += margin / 2;
            window = match window {
                _ if self.stopped => return,
                [alpha, beta] if score <= alpha => [(score - margin).max(-INFINITE), (alpha + beta) / 2],
                [alpha, beta] if score >= beta => [alpha, (score + margin).min(INFINITE)],
                _ => return,
            };
        }
    }

    /// Brings each move that beats the best so far to the front.
    fn search_root(&mut self, root: &mut Root, [mut alpha, beta]: [i32; 2]) -> i32 {
        let (position, depth, mut best) = (self.job.game.position(), self.root_depth, -INFINITE);
        let entry = self.probe(position, 0);
        let mut node = Node { position, beta, depth, ply: 0, cut: false, entry, improving: false };
        self.set_static_eval(&mut node);
        for place in 0..root.moves.len() {
            let (mv, nodes_before) = (root.moves[place].0, self.nodes);
            let score =
                self.search_move::<true>(&node, self.candidate(&node, mv, place as i32 + 1), alpha, 0);
            root.moves[place].1 += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                self.update_pv(0, mv);
                (alpha, root.score, root.depth, root.line) = (score, score, depth, self.pv_table[0].to_vec());
                root.moves[..=place].rotate_right(1);
            }
            if score >= beta {
                break;
            }
        }
        best
    }

    fn report(&mut self, root: &Root) -> Report {
        Report {
            line: root.line.clone(),
            score: shown_score(root.score),
            depth: root.depth as u32,
            selective_depth: self.selective_depth as u32,
            nodes: self.total_nodes(),
            elapsed: self.job.started.elapsed(),
        }
    }

    fn has_answer(&mut self, root: &Root, stretch: f64) -> bool {
        let Some(timer) = &mut self.timer else { return false };
        let mut is_forced = root.moves.len() == 1;
        if let Score::Mate(moves) = shown_score(root.score) {
            if moves > 0 && self.job.budget.mate.is_some_and(|most| moves as u32 <= most) {
                return true;
            }
            // Far past a mate's own length, a shorter one is not worth the clock.
            is_forced |= root.depth > 4 * moves.abs() + 10;
        }
        self.job.budget.soft_nodes.is_some_and(|soft| self.nodes >= soft)
            || timer.has_thought_enough(stretch, is_forced && root.depth >= ASPIRATION_MIN_DEPTH, self.nodes)
    }
}

#[cfg(test)]
mod tests {
    use super::stretch;

    #[test]
    fn each_sign_of_doubt_earns_time_within_bounds() {
        let settled = stretch(0.7, 5, 0);
        assert!((settled - 0.95).abs() < 1e-9);
        assert!(
            stretch(0.4, 5, 0) > settled && stretch(0.7, 0, 0) > settled && stretch(0.7, 5, 20) > settled
        );
        assert_eq!(stretch(0.7, 99, 30_000), stretch(0.7, 8, 50));
    }
}
