//! How games end: repetitions, the move limit, and the referee.

mod chase;
mod game;
mod outcome;
mod repetition;
mod trail;

pub use game::Game;
pub use outcome::{Outcome, Reason};
pub use trail::Trail;

use crate::board::{PieceKind, Position};

/// How repetitions are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepetitionRule {
    /// Perpetual check ranks above perpetual chase of one piece, and that above anything else.
    Asian,
}

/// The rules that a game is played under. The referee and the search both ask here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub repetition: RepetitionRule,
    /// Plies without a capture that draw the game.
    pub move_limit: u16,
}

impl Default for Rules {
    fn default() -> Self {
        Self { repetition: RepetitionRule::Asian, move_limit: 120 }
    }
}

impl Rules {
    /// The plies that may still go by without a capture.
    #[inline(always)]
    pub fn plies_left(&self, position: &Position) -> i32 {
        self.move_limit.saturating_sub(position.quiet_plies()).into()
    }

    /// A draw that needs no history. A mate on the last ply stands.
    #[inline(always)]
    pub fn plain_draw(&self, position: &Position) -> Option<Reason> {
        let reason = if (position.majors() | position.of_kind(PieceKind::Pawn)).is_empty() {
            Reason::NoAttackers
        } else if self.plies_left(position) == 0 {
            Reason::MoveLimit
        } else {
            return None;
        };
        can_move(position).then_some(reason)
    }
}

#[inline(never)]
pub fn can_move(position: &Position) -> bool {
    position.count_legal_moves() > 0
}
