//! Turns a score into the chances of a win, a draw and a loss.

use super::Score;

/// The lead, in centipawns, that wins half of its games.
const EVEN_ODDS_LEAD: f64 = 195.0;
/// The centipawns that multiply the odds of a win by e.
const SPREAD: f64 = 105.0;

/// The chances of each result for the side to move, in thousandths. They add up to 1,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// Of a win.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of a loss.
    pub loss: u32,
}

impl Chances {
    pub(super) fn of(score: Score) -> Self {
        let lead = match score {
            Score::Centipawns(centipawns) => centipawns.into(),
            Score::Mate(moves) if moves > 0 => f64::INFINITY,
            Score::Mate(_) => f64::NEG_INFINITY,
        };
        let [win, loss] =
            [lead, -lead].map(|lead| (1000.0 / (1.0 + ((EVEN_ODDS_LEAD - lead) / SPREAD).exp())) as u32);
        Self { win, draw: 1000 - win - loss, loss }
    }
}
