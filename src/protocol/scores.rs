//! How each protocol words a score.

use crate::board::Position;
use crate::engine::options::{ScoreId, Value};
use crate::search::{Bound, Chances, Curve, Line, Scale, Score};

/// A mate now, in UCCI's scores.
const UCCI_MATE: i32 = 10_000;

pub struct Scores {
    scale: Scale,
    shows_chances: bool,
    /// That of the position being searched.
    curve: Curve,
}

impl Scores {
    pub fn new() -> Self {
        Self { scale: Scale::Elo, shows_chances: false, curve: Curve::of(&Position::start()) }
    }

    pub fn set(&mut self, id: ScoreId, value: Value<'_>) {
        match (id, value) {
            (ScoreId::ShowChances, Value::Check(on)) => self.shows_chances = on,
            (ScoreId::Scale, Value::Combo(scale, _)) => self.scale = Scale::ALL[scale],
            (ScoreId::EloSwitch, Value::Check(true)) => self.scale = Scale::Elo,
            // Hosts send both options, and the switch must not undo a choice of another scale.
            (ScoreId::EloSwitch, _) if self.scale == Scale::Elo => self.scale = Scale::EvenOdds,
            _ => {}
        }
    }

    pub fn begin(&mut self, position: &Position) {
        self.curve = Curve::of(position);
    }

    /// What follows `score` in UCI.
    pub fn uci(&self, line: &Line) -> String {
        let score = match line.score {
            Score::Centipawns(centipawns) => format!("cp {}", self.scale.show(centipawns, self.curve)),
            Score::Mate(moves) => format!("mate {moves}"),
        };
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        let Chances { win, draw, loss } = line.chances;
        let chances = if self.shows_chances { format!(" wdl {win} {draw} {loss}") } else { String::new() };
        format!("{score}{bound}{chances}")
    }
}

/// UCCI counts a horse or cannon as about 100, and a mate by its plies.
pub fn ucci_score(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns / 4,
        Score::Mate(moves) if moves > 0 => UCCI_MATE - (2 * moves - 1),
        Score::Mate(moves) => -UCCI_MATE - 2 * moves,
    }
}
