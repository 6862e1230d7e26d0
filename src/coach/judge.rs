//! Grades a move, and says why it is worse than the best.

use super::remark::text_of;
use super::sentences::Speaker;
use super::{Coach, Grade, Remark, about, expected, mate_for, merit};
use crate::board::{Move, Position};
use crate::book::Book;
use crate::error::Result;
use crate::rules::Game;
use crate::search::Line;

/// A move that looks bad is searched again, with this many times the effort.
const SECOND_LOOK_FACTOR: u64 = 2;

/// What the coach thinks of one move. Both lines are scored for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The move.
    pub mv: Move,
    /// How good it is.
    pub grade: Grade,
    /// The expected score that it loses against the best move, in thousandths.
    pub loss: u32,
    /// The best line.
    pub best: Line,
    /// The move, and then its refutation or the likely play.
    pub played: Line,
    /// The grade, and then the reasons.
    pub remarks: Vec<Remark>,
}

impl Judgement {
    /// The remarks, one a line.
    pub fn to_text(&self) -> String {
        text_of(&self.remarks)
    }

    /// Whether the best line is worth showing beside the move.
    pub(super) fn has_lesson(&self) -> bool {
        self.grade.is_bad() || self.missed_mate().is_some() || self.allowed_mate().is_some()
    }

    pub(super) fn missed_mate(&self) -> Option<u32> {
        mate_for(1, &self.best).filter(|_| mate_for(1, &self.played).is_none())
    }

    pub(super) fn allowed_mate(&self) -> Option<u32> {
        mate_for(-1, &self.played).filter(|_| mate_for(-1, &self.best).is_none())
    }
}

impl Coach {
    /// Grades a move of the game's position, and says why it is worse than the best. It is not played.
    ///
    /// # Errors
    /// If the move is illegal, or the coach is busy or is stopped.
    pub fn judge(&self, game: &Game, mv: Move) -> Result<Judgement> {
        let _turn = self.begin()?;
        self.weigh(&self.ruled(game), mv, self.single_effort())
    }

    /// As [`Coach::judge`], for a move in any notation. A text that is both WXF and Vietnamese is read in the coach's own.
    ///
    /// # Errors
    /// As [`Coach::judge`], or if the text names no legal move or more than one.
    pub fn judge_text(&self, game: &Game, text: &str) -> Result<Judgement> {
        let position = game.position();
        self.judge(
            game,
            position.parse_move_as(text, self.voice.notation()).or_else(|_| position.parse_move(text))?,
        )
    }

    pub(super) fn weigh(&self, game: &Game, mv: Move, nodes: u64) -> Result<Judgement> {
        let mut after = game.clone();
        after.play(mv)?;
        // Two searches share the first look.
        let mut judgement = self.compare(game, mv, nodes * 2 / 3)?;
        if judgement.has_lesson() {
            judgement = self.compare(game, mv, SECOND_LOOK_FACTOR * nodes)?;
        }
        if matches!(judgement.grade, Grade::Best | Grade::Good) && is_theory(game, mv)? {
            judgement.grade = Grade::Book;
        }
        let speaker = Speaker { voice: self.voice, position: game.position() };
        let mut remarks = vec![speaker.grade(judgement.grade, &judgement.best, &judgement.played)];
        remarks.extend(after.verdict().map(|verdict| speaker.game_over(&verdict)));
        remarks.extend(speaker.classic_mate(&[mv]));
        if judgement.has_lesson() {
            remarks.extend(self.reasons(
                game,
                &judgement,
                SECOND_LOOK_FACTOR * nodes,
                after.outcome().is_some(),
            )?);
        }
        Ok(Judgement { remarks, ..judgement })
    }

    fn compare(&self, game: &Game, mv: Move, nodes: u64) -> Result<Judgement> {
        let mut best = self.best_line(game, about(nodes))?;
        // The best move takes about half of a search's nodes, so this goes about as deep.
        let alone = about(nodes / 2).only_moves([mv]);
        let played = if best.moves[0] == mv { best.clone() } else { self.best_line(game, alone)? };
        if merit(&played) >= merit(&best) {
            best = played.clone();
        }
        let loss = expected(&best).saturating_sub(expected(&played));
        let grade = match best.moves[0] == mv {
            true if game.position().count_legal_moves() == 1 => Grade::Forced,
            true => Grade::Best,
            false => Grade::of(loss),
        };
        Ok(Judgement { mv, grade, loss, best, played, remarks: Vec::new() })
    }
}

/// One game does not make theory. Where the board is its own mirror, the book may know only the mirrored move.
fn is_theory(game: &Game, mv: Move) -> Result<bool> {
    let known = Book::built_in()?.moves(game.position())?;
    let is_symmetric =
        |at: &Position| at.occupied().all(|square| at.piece_at(square) == at.piece_at(square.mirrored()));
    let is_same = |other| other == mv || (other == mv.mirrored() && is_symmetric(game.position()));
    Ok(known.iter().any(|entry| is_same(entry.mv) && entry.weight > 0 && entry.games() > 1))
}
