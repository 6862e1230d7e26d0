//! Grades a move, and says why it is worse than the best.

use std::fmt;

use super::gains::Gain;
use super::json::{Json, object};
use super::remark::text_of;
use super::sentences::Speaker;
use super::voice::Voice;
use super::{Coach, Remark, about, expected};
use crate::board::{Move, PieceKind};
use crate::error::Result;
use crate::rules::Game;
use crate::search::{Line, Score};

/// A move that looks bad is searched again, with this many times the nodes.
const SECOND_LOOK_FACTOR: u64 = 2;

/// How good a move is, by the expected score that it loses. It prints as its name, such as `blunder`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// The only legal move.
    Forced,
    /// No better move was found.
    Best,
    /// It loses under 5 points of 100.
    Good,
    /// It loses 5 or more.
    Inaccuracy,
    /// It loses 10 or more.
    Mistake,
    /// It loses 20 or more.
    Blunder,
}

impl Grade {
    /// That of a move other than the best, which loses `loss` thousandths.
    pub(super) fn of(loss: u32) -> Self {
        match loss {
            ..50 => Self::Good,
            50..100 => Self::Inaccuracy,
            100..200 => Self::Mistake,
            200.. => Self::Blunder,
        }
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::Mistake | Self::Blunder)
    }

    pub(super) fn is_bad(self) -> bool {
        self.is_mistake() || self == Self::Inaccuracy
    }

    pub(super) fn label(self, voice: Voice) -> &'static str {
        let english = ["forced", "best", "good", "inaccuracy", "mistake", "blunder"];
        voice.pick(english, ["必走", "最佳", "好棋", "缓着", "错着", "败着"])[self as usize]
    }

    /// What annotators put after such a move.
    pub(super) fn mark(self) -> &'static str {
        ["", "", "", "?!", "?", "??"][self as usize]
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label(Voice::default()))
    }
}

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

    /// As JSON, with the fields that the manual lists.
    pub fn to_json(&self) -> String {
        self.fields().document()
    }

    pub(super) fn fields(&self) -> Json {
        object! {
            move: self.mv, grade: self.grade, loss: self.loss,
            best: self.best, played: self.played, remarks: self.remarks,
        }
    }

    /// Whether the best line is worth showing beside the move.
    pub(super) fn has_lesson(&self) -> bool {
        self.grade.is_bad() || self.missed_mate().is_some() || self.allowed_mate().is_some()
    }

    fn missed_mate(&self) -> Option<u32> {
        mate_for(1, &self.best).filter(|_| mate_for(1, &self.played).is_none())
    }

    fn allowed_mate(&self) -> Option<u32> {
        mate_for(-1, &self.played).filter(|_| mate_for(-1, &self.best).is_none())
    }

    fn reasons(&self, speaker: Speaker<'_>) -> impl Iterator<Item = Remark> {
        let (us, best, played) = (speaker.position.side_to_move(), &self.best.moves, &self.played.moves);
        // Material is the reason only if the other line does not bring about as much.
        let extra = |moves, rival, winner| {
            let anyway = Gain::of(speaker.position, rival, winner).map_or(0, |gain| gain.value());
            Gain::of(speaker.position, moves, winner)
                .filter(|gain| gain.value() - anyway >= PieceKind::Pawn.value())
        };
        let punishment = match (self.allowed_mate(), extra(played, best, !us)) {
            _ if played.len() < 2 => None,
            (Some(length), _) => Some(speaker.allows_mate(played, length)),
            (None, Some(gain)) => Some(speaker.loses_material(played, &gain)),
            (None, None) => Some(speaker.refutation(played)),
        };
        let remedy = match (self.missed_mate(), extra(best, played, us)) {
            (Some(length), _) => speaker.misses_mate(best, length),
            (None, Some(gain)) => speaker.misses_material(best, &gain),
            (None, None) => speaker.better(best),
        };
        punishment.into_iter().chain([remedy])
    }
}

/// The moves to a forced win, with a `sign` of 1, or to a forced loss, with -1.
fn mate_for(sign: i32, line: &Line) -> Option<u32> {
    match line.score {
        Score::Mate(moves) if (moves > 0) == (sign > 0) => Some(moves.unsigned_abs()),
        _ => None,
    }
}

/// Orders lines whose expected scores are both all or nothing.
fn merit(line: &Line) -> i32 {
    match line.score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves @ 1..) => i32::MAX - moves,
        Score::Mate(moves) => i32::MIN - moves,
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

    pub(super) fn weigh(&self, game: &Game, mv: Move, nodes: u64) -> Result<Judgement> {
        let mut after = game.clone();
        after.play(mv)?;
        let mut judgement = self.compare(game, mv, nodes)?;
        if judgement.has_lesson() {
            judgement = self.compare(game, mv, SECOND_LOOK_FACTOR * nodes)?;
        }
        let speaker = Speaker { voice: self.voice, position: game.position() };
        let mut remarks = vec![speaker.grade(&judgement)];
        remarks.extend(after.verdict().map(|verdict| speaker.game_over(verdict)));
        if judgement.has_lesson() {
            remarks.extend(judgement.reasons(speaker));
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
