use std::fmt;

use super::{Outcome, Reason, Rules, Trail, can_move};
use crate::board::{Move, Position};
use crate::error::{Result, refuse};

/// A start position and the moves played from it, with a referee.
///
/// Play may go on past a verdict, as long as the moves are legal: ending the game is the host's choice.
#[derive(Clone)]
pub struct Game {
    /// The position before each move.
    earlier: Vec<Position>,
    position: Position,
    moves: Vec<Move>,
    trail: Trail,
    rules: Rules,
}

/// The longest game, which bounds its memory at about 3 MB.
const MAX_PLIES: usize = 10_000;

impl Game {
    /// A game that starts from `start`, under AsianRule and the sixty-move limit.
    pub fn new(start: Position) -> Self {
        let trail = Trail::new(&start);
        Self { earlier: Vec::new(), position: start, moves: Vec::new(), trail, rules: Rules::default() }
    }

    /// The position that the game started from.
    pub fn start(&self) -> &Position {
        self.earlier.first().unwrap_or(&self.position)
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move.
    ///
    /// # Errors
    /// If the move is illegal, or the game already has 10,000 plies.
    pub fn play(&mut self, mv: Move) -> Result<()> {
        if self.moves.len() == MAX_PLIES {
            refuse!(TooLarge, "a game has a limit of {MAX_PLIES} plies");
        }
        let next = self.position.play(mv)?;
        self.trail.push(&next, (!self.position.is_capture(mv)).then_some(mv));
        self.earlier.push(std::mem::replace(&mut self.position, next));
        self.moves.push(mv);
        Ok(())
    }

    /// Takes the last move back and returns it, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        self.position = self.earlier.pop()?;
        self.trail.pop();
        self.moves.pop()
    }

    /// The verdict on the position now, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if !can_move(position) {
            let reason = if position.in_check() { Reason::Checkmate } else { Reason::Stalemate };
            return Some(Outcome { winner: Some(!position.side_to_move()), reason });
        }
        match self.trail.repeat().and_then(|repeat| repeat.before_last) {
            Some(plies) => Some(self.rules.judge_cycle(position, &self.trail, plies)),
            None => self.rules.plain_draw(position).map(|reason| Outcome { winner: None, reason }),
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn trail(&self) -> &Trail {
        &self.trail
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("start", self.start()).field("moves", &self.moves).finish()
    }
}
