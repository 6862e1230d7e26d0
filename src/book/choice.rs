//! Which of a book's moves may be played, and which one is.

use super::BookMove;
use super::key::{Key, split_mix};
use crate::board::{Move, Position};
use crate::rules::{Game, Reason};

/// How to choose among a book's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BookChoice {
    /// The heaviest move, and of those the best scored.
    Best,
    /// At random, in proportion to the weights.
    Weighted {
        /// One seed always gives the same move in the same position, so take a new one for each game.
        seed: u64,
    },
}

impl BookChoice {
    /// The moves are ranked, and all have weight.
    pub(super) fn among(self, moves: &[BookMove], position: &Position) -> Option<BookMove> {
        let Self::Weighted { seed } = self else { return moves.first().copied() };
        let total = moves.iter().map(|entry| u64::from(entry.weight)).sum();
        let mut ticket = split_mix(split_mix(seed) ^ Key::of(position).value).checked_rem(total)?;
        moves
            .iter()
            .copied()
            .find(|entry| ticket.checked_sub(entry.weight.into()).map(|left| ticket = left).is_none())
    }
}

/// Judges moves that come from outside the game, and so know nothing of its history.
pub struct Filter<'a> {
    game: &'a Game,
    banned: &'a [Move],
    /// The keys of the game's earlier positions. Only a move back to one needs the referee.
    earlier: Vec<u64>,
}

impl<'a> Filter<'a> {
    pub fn new(game: &'a Game, banned: &'a [Move]) -> Self {
        let (mut position, mut earlier) = (game.start().clone(), Vec::with_capacity(game.moves().len() + 1));
        for &mv in game.moves() {
            earlier.push(position.key());
            position = position.after(mv);
        }
        Self { game, banned, earlier }
    }

    pub fn allows(&self, mv: Move) -> bool {
        self.game.position().is_legal(mv) && !self.banned.contains(&mv) && !self.loses_by_repetition(mv)
    }

    /// The verdict on a perpetual check may fall only when the other side has stepped back once more.
    fn loses_by_repetition(&self, mv: Move) -> bool {
        let next = self.game.position().after(mv);
        let mut replies = next.legal_moves();
        replies.retain(|&reply| self.earlier.contains(&next.key_after(reply)));
        if replies.is_empty() && !self.earlier.contains(&next.key()) {
            return false;
        }
        let is_lost = |game: &Game| {
            game.outcome().map(|outcome| {
                outcome.winner == Some(next.side_to_move())
                    && !matches!(outcome.reason, Reason::Checkmate | Reason::Stalemate)
            })
        };
        let mut game = self.game.clone();
        if game.play(mv).is_err() {
            return false;
        }
        is_lost(&game).unwrap_or_else(|| {
            replies
                .into_iter()
                .any(|reply| game.play(reply).is_ok() && (is_lost(&game), game.undo()).0 == Some(true))
        })
    }
}
