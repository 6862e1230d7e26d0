//! Gives stored labels a longer view of their games.
//!
//! A label from self-play looks a few plies ahead. A net that learns only from those mostly learns its own opinions back.
//! This is a second pass of TD(λ), made as the samples are read, so that a shard can serve for any λ.

use crate::data::{Link, Sample, expected_points};
use crate::labels::label_of;

/// The most, in points, that one step adds to a label. A larger change is mostly the work of a blunder.
const MAX_SURPRISE: f32 = 0.06;
/// Smoothing takes no label nearer than this to a sure result.
const LEAST_DOUBT: f32 = 0.002;

/// The sample that comes next in the game, its label in points, and what smoothing has added to that.
struct Next {
    sample: Sample,
    points: f32,
    hindsight: f32,
}

/// `samples` are whole games, each in its order. `lambda` is the share of a label that is the next sample's.
pub fn smooth(samples: &mut [Sample], lambda: f32) {
    let mut later: Option<Next> = None;
    for sample in samples.iter_mut().rev().filter(|sample| lambda > 0.0 && sample.link() != Link::Aside) {
        let (points, mut hindsight) = (expected_points(sample.centipawns.into()), 0.0);
        if let Some(next) = later.filter(|next| next.sample.link() != Link::First) {
            let sign = if next.sample.mover() == sample.mover() { 1.0 } else { -1.0 };
            // What random moves cost says nothing of the position before them.
            let is_played = next.sample.link() == Link::Next;
            let surprise = if is_played { sign * (next.points - 0.5) - (points - 0.5) } else { 0.0 };
            hindsight = lambda * (surprise.clamp(-MAX_SURPRISE, MAX_SURPRISE) + sign * next.hindsight);
        }
        later = Some(Next { sample: *sample, points, hindsight });
        sample.centipawns =
            label_of((points + hindsight).clamp(points.min(LEAST_DOUBT), points.max(1.0 - LEAST_DOUBT)));
    }
}

#[cfg(test)]
mod tests {
    use chuhe::Position;

    use super::*;

    fn sample(moves: &str, centipawns: i16, link: Link) -> Sample {
        let play = |position: Position, mv: &str| position.play(mv.parse().unwrap()).unwrap();
        Sample::new(&moves.split(' ').fold(Position::start(), play), centipawns, None).linked(link)
    }

    #[test]
    fn labels_lean_toward_the_rest_of_their_own_game() {
        let mut samples = [
            sample("h2e2", 20, Link::First),
            sample("h2e2 h9g7", 0, Link::AfterDetour),
            sample("h2e2 h9g7 h0g2", 0, Link::Next),
            sample("h2e2 h9g7 h0g2 i9h9 e0e1", 300, Link::Aside),
            sample("h2e2 h9g7 h0g2 i9h9 i0h0", -40, Link::Next),
            sample("h2e2", 900, Link::First),
        ];
        let before = samples;
        smooth(&mut samples, 0.0);
        assert_eq!(samples, before);
        // Black's 0.45 points at the end are a surprise of 0.05, of which each step back keeps half.
        smooth(&mut samples, 0.5);
        assert_eq!(samples.map(|sample| sample.centipawns), [15, 10, -20, 300, -40, 900]);
    }
}
