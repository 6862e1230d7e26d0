//! Adjudication: what the rules and the tablebases say about a node.

use std::sync::atomic::Ordering::Relaxed;

use super::score::{DRAW, LIKELY_RULE_WIN, RULE_WIN};
use super::searcher::Searcher;
use crate::board::{Color, Position};
use crate::eval::Evaluator;
use crate::rules::{Repeat, can_move};
use crate::simd::Isa;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adjudication {
    Over(i32),
    /// A cycle has closed once. Scores from other paths do not apply here.
    Repeating,
    /// A side has used up some of the checks that it may give in a row, so a mate found on another path may
    /// be out of its reach.
    AmidChecks,
    Open,
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// Asks the rules about the position at the end of the key history, in the referee's order.
    #[inline(always)]
    pub fn adjudicate(&mut self, position: &Position, ply: usize, depth: i32) -> Adjudication {
        let mut adjudication = Adjudication::Open;
        if self.judge.limits_runs() {
            if self.key_history.ends_in_overrun(position) && can_move(position) {
                return Adjudication::Over(RULE_WIN - ply as i32);
            }
            if self.key_history.is_amid_checks() {
                adjudication = Adjudication::AmidChecks;
            }
        }
        if let Some(repeat) = self.key_history.repeat() {
            if let Some(score) = self.score_of_repeat(position, repeat, ply, depth) {
                return Adjudication::Over(score);
            }
            if adjudication == Adjudication::Open {
                adjudication = Adjudication::Repeating;
            }
        }
        match self.judge.plain_end(position) {
            Some(outcome) => {
                Adjudication::Over(self.score_for(position, outcome.winner, RULE_WIN - ply as i32))
            }
            None if adjudication == Adjudication::Open => {
                self.table_score(position, ply).map_or(adjudication, Adjudication::Over)
            }
            None => adjudication,
        }
    }

    /// The side at fault may yet come back by a lawful way, which makes the whole cycle lawful. So one
    /// forbidden cycle proves nothing, and is searched on to the third time if the depth allows.
    #[inline(never)]
    fn score_of_repeat(
        &mut self,
        position: &Position,
        repeat: Repeat,
        ply: usize,
        depth: i32,
    ) -> Option<i32> {
        if !position.has_attackers() {
            return None;
        }
        if let Some(plies) = repeat.before_last {
            let winner = self.winner_of_cycle(position, plies);
            return Some(self.score_for(position, winner, RULE_WIN - ply as i32));
        }
        let plies = repeat.last;
        if plies >= ply {
            return None;
        }
        let Some(winner) = self.winner_of_cycle(position, plies) else { return Some(self.draw(position)) };
        // The move limit may end the game before the third time.
        (depth < plies as i32 && self.judge.plies_left(position) >= plies as i32)
            .then(|| self.score_for(position, Some(winner), LIKELY_RULE_WIN - ply as i32))
    }

    /// Looking for a deep mate threat can take long, so it too heeds a stop and the clock.
    fn winner_of_cycle(&mut self, position: &Position, plies: usize) -> Option<Color> {
        let signals = self.job.signals;
        let mut interrupt = || {
            self.pacer.rest();
            self.stopped |= signals.poll_stop()
                || signals.recall_helpers.load(Relaxed)
                || self.timer.as_mut().is_some_and(|timer| timer.is_out_of_time(signals, self.nodes));
            self.stopped
        };
        self.judge.cycle(position, &self.key_history, plies, &mut interrupt).winner
    }

    /// Whether the move limit is so near that scores found further from it mislead.
    #[inline(always)]
    pub fn is_near_move_limit(&self, position: &Position) -> bool {
        self.judge.plies_left(position) <= 16
    }

    /// On the last ply before the move limit any quiet move ends the game, which no static eval foresees.
    #[inline(always)]
    pub fn may_prune(&self, position: &Position) -> bool {
        self.judge.plies_left(position) > 1
    }

    #[inline(always)]
    fn score_for(&self, position: &Position, winner: Option<Color>, win: i32) -> i32 {
        winner
            .map_or(self.draw(position), |winner| if winner == position.side_to_move() { win } else { -win })
    }

    fn draw(&self, position: &Position) -> i32 {
        let ours = DRAW - self.job.settings.skill.style.contempt();
        if position.side_to_move() == self.job.game.position().side_to_move() { ours } else { -ours }
    }
}
