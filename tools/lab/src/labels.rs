//! Which positions of a game are learned from, and with what labels.

use chuhe::internals::{format, rule60};
use chuhe::{Move, Position, Score};

use crate::arena::{Ending, Record};
use crate::data::{Link, Sample, expected_points};

/// TD(λ): the share of a label that is the next position's. A shallow search so learns from what the game went on
/// to show. The trainer can lengthen that view, but not shorten it.
pub const HINDSIGHT: f32 = 0.7;
/// The most, in points, that one move's change of score adds to a label. A larger one is mostly a blunder of the
/// shallow search, which says little about the positions before it.
const MAX_SURPRISE: f32 = 0.08;
/// Past this, the score says more about the move limit than about the pieces.
const MAX_QUIET_PLIES: u16 = 50;
const MAX_SCORE: i32 = 3000;

pub fn samples_of(record: &Record) -> Vec<Sample> {
    by_ply(record, HINDSIGHT).into_iter().map(|(_, sample)| sample).collect()
}

/// A game's quiet positions in order, each with its ply. `lambda` is that of TD(λ).
pub fn by_ply(record: &Record, lambda: f32) -> Vec<(usize, Sample)> {
    let mut game = record.game.clone();
    // For the side that moves next, working back from the result: its score in points, and what hindsight adds.
    let result = record.winner.map_or(0.5, |winner| f32::from(winner == game.position().side_to_move()));
    let has_result = record.ending != Ending::CutShort;
    let mut next = has_result.then_some(result);
    let (mut hindsight, mut samples) = (0.0, Vec::new());
    while let Some(mv) = game.undo() {
        let (position, ply) = (game.position(), game.moves().len());
        let searched = record.scores[ply].map(points_of).or(next.map(|next| 1.0 - next)).unwrap_or(0.5);
        let surprise = next.replace(searched).map_or(0.0, |next| 1.0 - next - searched);
        hindsight = lambda * (surprise.clamp(-MAX_SURPRISE, MAX_SURPRISE) - hindsight);
        if is_quiet(position, mv, record.scores[ply]) {
            let sample =
                Sample::new(position, label_of(searched + hindsight), record.winner).linked(Link::Next);
            samples.push((ply, if has_result { sample } else { sample.without_result() }));
        }
    }
    samples.reverse();
    if let Some((_, first)) = samples.first_mut() {
        *first = first.linked(Link::First);
    }
    samples
}

/// A position that no game went on from, labelled by its own search.
pub fn aside(position: &Position, best: Move, score: Option<Score>) -> Option<Sample> {
    let sample = Sample::new(position, label_of(points_of(score?)), None);
    is_quiet(position, best, score).then_some(sample.without_result().linked(Link::Aside))
}

/// Not in check, with no capture to make, and not yet decided.
fn is_quiet(position: &Position, best: Move, score: Option<Score>) -> bool {
    matches!(score, Some(Score::Centipawns(centipawns)) if centipawns.abs() <= MAX_SCORE)
        && !position.in_check()
        && position.piece_at(best.to()).is_none()
        && rule60(position) <= MAX_QUIET_PLIES
}

/// The centipawns that stand for so many points.
pub fn label_of(points: f32) -> i16 {
    let points = points.clamp(0.0, 1.0);
    let centipawns = (points / (1.0 - points)).ln() * format::CENTIPAWNS_PER_LOGIT as f32;
    (centipawns.round() as i32).clamp(-MAX_SCORE, MAX_SCORE) as i16
}

pub fn points_of(score: Score) -> f32 {
    match score {
        Score::Centipawns(centipawns) => expected_points(centipawns as f32),
        Score::Mate(moves) => f32::from(moves > 0),
        _ => 0.5,
    }
}

#[cfg(test)]
mod tests {
    use chuhe::Color;

    use super::*;
    use crate::data::NO_RESULT;

    #[test]
    fn labels_lean_toward_what_came_next_and_captures_are_left_out() {
        let mut game = chuhe::Game::default();
        ["h2e2", "h9g7", "e2e6", "a9a8"].iter().for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
        let scores = vec![Some(Score::Centipawns(0)); 4];
        let record = Record { game, scores, winner: Some(Color::Red), ending: Ending::Adjudicated };
        let labels: Vec<_> =
            by_ply(&record, 0.92).iter().map(|(ply, sample)| (*ply, sample.centipawns)).collect();
        // The win is a surprise that counts for 0.08, so the first label is 0.5 + 0.08 × 0.92⁴ = 0.557 points.
        assert_eq!(labels, [(0, 46), (1, -50), (3, -59)]);
        // A game with no result holds no surprise at its end.
        let unfinished = samples_of(&Record { winner: None, ending: Ending::CutShort, ..record });
        assert!(unfinished.iter().all(|sample| (sample.centipawns, sample.half_points) == (0, NO_RESULT)));
    }
}
