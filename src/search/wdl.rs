//! The WDL model, which turns a score into the chances of a win, a draw and a loss, and into the scales that rest on them.

use super::Score;
use crate::board::{PieceKind, Position};
use crate::eval::MAX_VALUE;

/// The amounts of material at which the model has a curve. Between them, it blends the two nearest.
pub const KNOTS: [u32; 6] = [2, 8, 14, 22, 32, 42];

/// From `cargo lab chances`.
const FITTED: [WdlModel; KNOTS.len()] = [
    WdlModel { even_odds: 531.0, spread: 93.0 },
    WdlModel { even_odds: 265.0, spread: 72.0 },
    WdlModel { even_odds: 235.0, spread: 79.0 },
    WdlModel { even_odds: 203.0, spread: 102.0 },
    WdlModel { even_odds: 159.0, spread: 115.0 },
    WdlModel { even_odds: 141.0, spread: 99.0 },
];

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

/// Both sides' means of attack, from 0 to 42: 4 for a chariot, 2 for a horse or cannon, and 1 for a pawn.
pub fn material(position: &Position) -> u32 {
    2 * position.total_force() + position.of_kind(PieceKind::Pawn).len()
}

/// How the chance of a win rises with the lead, for one amount of material.
#[derive(Clone, Copy, Debug)]
pub struct WdlModel {
    /// The lead, in centipawns, that wins half of its games.
    pub even_odds: f64,
    /// The centipawns that multiply the odds of a win by e.
    pub spread: f64,
}

#[allow(missing_docs)]
impl WdlModel {
    pub fn of(position: &Position) -> Self {
        Self::between(&FITTED, material(position))
    }

    pub fn between(curves: &[Self; KNOTS.len()], material: u32) -> Self {
        let above = KNOTS.partition_point(|&knot| knot < material).clamp(1, KNOTS.len() - 1);
        let (low, high) = (curves[above - 1], curves[above]);
        let share =
            f64::from(material.saturating_sub(KNOTS[above - 1])) / f64::from(KNOTS[above] - KNOTS[above - 1]);
        Self {
            even_odds: low.even_odds + share * (high.even_odds - low.even_odds),
            spread: low.spread + share * (high.spread - low.spread),
        }
    }

    /// The chance of a win, from 0 to 1. That of a loss is the chance of a win with the opposite lead.
    pub fn win(self, lead: f64) -> f64 {
        1.0 / (1.0 + ((self.even_odds - lead) / self.spread).exp())
    }

    pub fn chances(self, score: Score) -> Chances {
        let lead = match score {
            Score::Centipawns(centipawns) => centipawns.into(),
            Score::Mate(moves) if moves > 0 => f64::INFINITY,
            Score::Mate(_) => f64::NEG_INFINITY,
        };
        let [win, loss] = [lead, -lead].map(|lead| (1000.0 * self.win(lead)).round() as u32);
        Chances { win, draw: 1000_u32.saturating_sub(win + loss), loss }
    }

    /// The difference in rating that has the same expected score as `lead`.
    pub fn elo(self, lead: f64) -> f64 {
        // The points that are expected to be lost are worked out directly, since they may be very few.
        let not_won = 1.0 / (1.0 + ((lead.abs() - self.even_odds) / self.spread).exp());
        let lost = (not_won + self.win(-lead.abs())) / 2.0;
        (400.0 * ((1.0 - lost) / lost).log10()).copysign(lead)
    }
}

/// What the protocols' `cp` means, in the order of the option's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Scale {
    /// 200 is an expected score of 76%.
    Elo,
    /// 100 wins half of its games.
    EvenOdds,
    Raw,
}

#[allow(missing_docs)]
impl Scale {
    pub const ALL: [Self; 3] = [Self::Elo, Self::EvenOdds, Self::Raw];

    pub fn show(self, centipawns: i32, curve: WdlModel) -> i32 {
        let shown = match self {
            // Beyond every static eval lie the tables' wins and the likely wins by rule.
            _ if centipawns.abs() > MAX_VALUE => return centipawns,
            Self::Elo => curve.elo(centipawns.into()),
            Self::EvenOdds => 100.0 * f64::from(centipawns) / curve.even_odds,
            Self::Raw => centipawns.into(),
        };
        (shown.round() as i32).clamp(-MAX_VALUE, MAX_VALUE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_and_the_scales_agree_for_all_material() {
        for curve in (0..=42).map(|material| WdlModel::between(&FITTED, material)) {
            let mut last = -MAX_VALUE;
            for lead in -MAX_VALUE..=MAX_VALUE {
                let Chances { win, draw, loss } = curve.chances(Score::Centipawns(lead));
                let elo = Scale::Elo.show(lead, curve);
                assert!(win + draw + loss == 1000 && elo >= last && elo * lead >= 0, "{lead} on {curve:?}");
                assert!(!(199..=201).contains(&elo) || (756..=764).contains(&(win + draw / 2)));
                assert!(Scale::EvenOdds.show(lead, curve) != 100 || (490..=510).contains(&win));
                last = elo;
            }
        }
    }
}
