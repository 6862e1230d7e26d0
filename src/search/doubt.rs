//! How much of its share of the clock a move deserves, by how unsettled its search looks.
//!
//! The numbers were fitted to recorded searches, for the fewest points lost in a game on one clock.

use super::Params;
use crate::board::Move;

/// The weight of the latest iteration in the running mean of the score's changes.
const LATEST_SHARE: f64 = 0.4;
/// A larger change, such as to a mate, says no more than this one.
const MAX_SWING: i32 = 100;

#[derive(Default)]
pub struct Doubt {
    /// The last iteration's score, its move and the reply to that.
    score: Option<i32>,
    mv: Option<Move>,
    reply: Option<Move>,
    /// In centipawns an iteration.
    swing: f64,
}

impl Doubt {
    /// Takes in an iteration's best line, its score, and the share of all nodes that went into its move.
    /// Returns the factor for the soft limit.
    pub fn stretch(&mut self, params: &Params, line: &[Move], score: i32, best_move_share: f64) -> f64 {
        let (mv, reply) = (line.first().copied(), line.get(1).copied());
        let change = self.score.map_or(0, |last| (score - last).abs().min(MAX_SWING));
        let swing = self.swing + LATEST_SHARE * (f64::from(change) - self.swing);
        let last = std::mem::replace(self, Self { score: Some(score), mv, reply, swing });

        let real = |hundredths: i32| f64::from(hundredths) / 100.0;
        let factor_if = |holds: bool, hundredths: i32| if holds { real(hundredths) } else { 1.0 };
        let stretch = real(params.time_stretch_100ths)
            * (1.03 - best_move_share).powf(real(params.time_share_power_100ths))
            * (5.0 + swing).powf(real(params.time_swing_power_100ths))
            * factor_if(mv != last.mv, params.time_new_move_100ths)
            * factor_if(reply != last.reply, params.time_new_reply_100ths);
        stretch.clamp(0.1, 5.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stretch after one more iteration of a search that had long held `h2e2 h9g7` at a score of 0.
    fn stretch(line: [&str; 2], score: i32, best_move_share: f64) -> f64 {
        let (mut doubt, params) = (Doubt::default(), Params::default());
        let moves = |line: [&str; 2]| line.map(|mv| mv.parse().unwrap());
        for _ in 0..5 {
            doubt.stretch(&params, &moves(["h2e2", "h9g7"]), 0, 0.7);
        }
        doubt.stretch(&params, &moves(line), score, best_move_share)
    }

    #[test]
    fn each_sign_of_doubt_earns_time() {
        let same = ["h2e2", "h9g7"];
        let settled = stretch(same, 0, 0.7);
        assert!(stretch(same, 0, 0.9) < settled && settled < stretch(same, 0, 0.4));
        assert!(stretch(same, -40, 0.7) > settled);
        let new_reply = stretch(["h2e2", "b9c7"], 0, 0.7);
        assert!(settled < new_reply && new_reply < stretch(["c3c4", "h9g7"], 0, 0.7));
    }

    #[test]
    fn a_mate_counts_as_no_more_than_a_large_swing() {
        let same = ["h2e2", "h9g7"];
        assert_eq!(stretch(same, 30_000, 0.7), stretch(same, MAX_SWING, 0.7));
    }
}
