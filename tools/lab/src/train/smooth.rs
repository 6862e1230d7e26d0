//! Gives stored labels a longer view of their games.
//!
//! A label from self-play looks a few plies ahead. A net that learns only from those mostly learns its own opinions back.
//! This is a second pass of TD(λ), made as the samples are read, so that a shard can serve for any λ.

use crate::data::{Sample, expected_points};
use crate::labels::label_of;

/// Samples that differ on more squares are from different games.
const MAX_CHANGES: usize = 7;
/// The most, in points, that one step adds to a label. A larger change is mostly the work of a random move.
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
    for sample in samples.iter_mut().rev().filter(|_| lambda > 0.0) {
        let (points, mut hindsight) = (expected_points(sample.centipawns.into()), 0.0);
        if let Some(next) = &later {
            let (sign, next_points) = match link(sample, &next.sample) {
                Link::Aside => continue,
                Link::SameMover => (1.0, next.points),
                Link::OtherMover => (-1.0, 1.0 - next.points),
                Link::None => (0.0, points),
            };
            hindsight =
                lambda * ((next_points - points).clamp(-MAX_SURPRISE, MAX_SURPRISE) + sign * next.hindsight);
        }
        later = Some(Next { sample: *sample, points, hindsight });
        sample.centipawns =
            label_of((points + hindsight).clamp(points.min(LEAST_DOUBT), points.max(1.0 - LEAST_DOUBT)));
    }
}

enum Link {
    SameMover,
    OtherMover,
    /// The move that led to the first sample was taken back, so the second does not follow from it.
    Aside,
    None,
}

/// A shard marks neither games nor movers, so the boards must tell.
fn link(sample: &Sample, next: &Sample) -> Link {
    let (board, [same, turned]) = (sample.board(false), [false, true].map(|is_turned| next.board(is_turned)));
    let changes = |other: [Option<u8>; 90]| board.into_iter().zip(other).filter(|(was, is)| was != is);
    let (count, turned_count) = (changes(same).count(), changes(turned).count());
    let mover_moved = changes(same).any(|(was, is)| was.is_some_and(|code| code % 2 == 0) && is.is_none());
    match count.min(turned_count) {
        least if least > MAX_CHANGES => Link::None,
        _ if turned_count < count => Link::OtherMover,
        1..=4 if !mover_moved => Link::Aside,
        _ => Link::SameMover,
    }
}

#[cfg(test)]
mod tests {
    use chuhe::Position;

    use super::*;

    fn sample(moves: &str, centipawns: i16) -> Sample {
        let play = |position: Position, mv: &str| position.play(mv.parse().unwrap()).unwrap();
        Sample::new(&moves.split(' ').fold(Position::start(), play), centipawns, None)
    }

    #[test]
    fn labels_lean_toward_the_rest_of_their_own_game() {
        let other_game = Sample::new(&"3k5/9/9/9/9/9/9/9/9/R3K4 w".parse().unwrap(), 900, None);
        let mut samples = [
            sample("h2e2 h9g7", 0),
            sample("h2e2 h9g7 h0g2", 0),
            // Red's third move was taken back.
            sample("h2e2 h9g7 h0g2 i9h9 e0e1", 300),
            sample("h2e2 h9g7 h0g2 i9h9 i0h0", -40),
            other_game,
        ];
        let before = samples;
        smooth(&mut samples, 0.0);
        assert_eq!(samples, before);
        // Black's 0.45 points at the end are a surprise of 0.05, of which each step back keeps half.
        smooth(&mut samples, 0.5);
        assert_eq!(samples.map(|sample| sample.centipawns), [10, -20, 300, -40, 900]);
    }
}
