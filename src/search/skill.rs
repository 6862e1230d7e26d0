//! Skill and style: the ways in which a search departs from its best play. All but contempt act at the root.

use super::adjudication::Adjudication;
use super::prior::{self, NAT};
use super::score;
use super::searcher::Searcher;
use crate::board::{Move, PieceKind, Position, split_mix};
use crate::eval::Evaluator;
use crate::rules::{Game, can_move};
use crate::simd::Isa;

/// Quantiles of Gumbel's distribution. With one added to each move's log odds, the greatest is a sample from the prior.
const LUCK: [i32; 16] = [-20, -14, -10, -7, -4, -1, 2, 4, 7, 10, 14, 18, 22, 28, 37, 55];
/// A move that is this far below the most natural one gets no bonus.
const UNNATURAL: i32 = 4 * NAT;

/// In the order of the option's choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Normal,
    /// Likes trades, its own half of the board, and a draw.
    Solid,
    /// Likes advances and checks, and shuns trades and draws.
    Risky,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Normal, Self::Solid, Self::Risky];

    /// How far below zero the side that searches scores a draw.
    pub fn contempt(self) -> i32 {
        [0, -15, 30][self as usize]
    }

    fn root_bias(self, position: &Position, mv: Move) -> i32 {
        let us = position.side_to_move();
        let trades = position.majors().has(mv.to()) && !position.see_ge(mv, 100);
        let advances = mv.to().seen_by(us).rank() > mv.from().seen_by(us).rank();
        let invades = mv.to().is_across_river(us);
        let boldness = 8 * i32::from(advances) + 8 * i32::from(invades || position.gives_check(mv));
        [0, -1, 1][self as usize] * if trades { -16 } else { boldness }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skill {
    pub style: Style,
    /// Each root move gets a random bonus of up to so many centipawns. So none is played that looks
    /// worse than the best by more than that.
    pub noise: u32,
    pub seed: u64,
    /// The bonuses go to natural moves, as often as masters play them.
    pub follows_prior: bool,
    /// Looks at what each move takes and where it lands, and at no reply but a plain recapture.
    pub ignores_replies: bool,
}

impl Skill {
    /// The centipawns that are added to each root move's score, for choosing alone.
    pub fn root_biases(&self, game: &Game, moves: &[Move]) -> Vec<i32> {
        let (position, noise) = (game.position(), self.noise as i32);
        let ticket = |mv| split_mix(self.seed ^ u64::from(Move::pack(Some(mv))));
        let bonuses = if self.follows_prior && noise > 0 {
            let log_odds = |&mv: &Move| match self.ignores_replies && !meets_plain_recapture(position, mv) {
                true => prior::hasty_log_odds(game, mv),
                false => prior::log_odds(game, mv),
            };
            let odds: Vec<_> = moves.iter().map(log_odds).collect();
            let least = odds.iter().max().map_or(0, |most| most - UNNATURAL);
            let appeal = |(&mv, &odds): (&Move, &i32)| {
                let is_bad_trade = meets_plain_recapture(position, mv) && !position.see_ge(mv, 0);
                (odds > least && !is_bad_trade).then(|| odds + LUCK[ticket(mv) as usize % LUCK.len()])
            };
            let appeals: Vec<_> = moves.iter().zip(&odds).map(appeal).collect();
            let most = appeals.iter().flatten().max().copied().unwrap_or(0);
            let bonus = |appeal: i32| noise * (UNNATURAL + appeal - most).max(0) / UNNATURAL;
            appeals.into_iter().map(|appeal| appeal.map_or(0, bonus)).collect()
        } else {
            Vec::from_iter(moves.iter().map(|&mv| (ticket(mv) % (u64::from(self.noise) + 1)) as i32))
        };
        let bias = |(&mv, bonus)| {
            let by_style = if self.style == Style::Normal { 0 } else { self.style.root_bias(position, mv) };
            // Even a beginner notices a piece that can be had for nothing.
            by_style + if noise > 0 && position.see_ge(mv, PieceKind::Horse.value()) { noise } else { bonus }
        };
        moves.iter().zip(bonuses).map(bias).collect()
    }
}

/// Whether a capture is answered by a guard that anyone sees. Horses and cannons are the guards that beginners overlook.
fn meets_plain_recapture(position: &Position, mv: Move) -> bool {
    position.piece_at(mv.to()).is_some_and(|victim| !position.see_ge(mv, victim.kind().value())) && {
        let after = position.after(mv);
        let guards = after.attackers(mv.to(), after.occupied()) & after.of_color(after.side_to_move());
        (guards & !(after.of_kind(PieceKind::Horse) | after.of_kind(PieceKind::Cannon))).is_some()
    }
}

/// No bias outweighs a forced end.
pub fn shifted(score: i32, root_bias: i32) -> i32 {
    if score::is_decisive(score) { score } else { score + root_bias }
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// A root move's score to a hasty player, who still sees an end of the game.
    #[cold]
    pub fn score_without_reply(&mut self, position: &Position, mv: Move) -> i32 {
        let mut child = position.clone();
        self.make_move(position, &mut child, mv, position.gives_check(mv), 0);
        let score = match self.enter::<true>(&child, 1, 0) {
            Adjudication::Over(score) => score,
            _ if !can_move(&child) => score::mated_at(1),
            _ if meets_plain_recapture(position, mv) => {
                self.raw_eval(&child) + position.occupant(mv.from()).kind().value()
            }
            _ => self.raw_eval(&child),
        };
        self.unmake_move();
        -score
    }
}
