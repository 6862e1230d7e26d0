//! Shortens the labels' view of the future.
//!
//! A label's gap from the net's value adds up the surprises that followed, each fading by λ a ply. The later ones
//! are mostly the luck of one game, and a net that learns them ranks moves worse. Taking the next label's gap out
//! leaves a position's own surprise, so they can be added up again with a faster fade.

use chuhe::internals::own;

use super::model::Model;
use super::pass::Pass;
use crate::data::{self, Sample};

/// Gives the labels a λ of `hindsight`, leaning on `model` for what they no longer see.
pub fn shorten(samples: &mut [Sample], model: &Model, hindsight: f32, threads: usize) {
    let inputs = own::inputs(model.shape.king_buckets);
    let shorten_share = |share: &mut [Sample]| {
        let mut values = Vec::new();
        // Short runs keep the sums' rounding errors from adding up.
        let runs: Vec<_> = share.chunks(4096).collect();
        let kept = Some(&mut values);
        Pass { model, inputs: &inputs, runs: &runs, result_share: 0.0, gradient: None, values: kept }.run();
        relabel(share, &values, hindsight);
    };
    std::thread::scope(|scope| {
        for share in samples.chunks_mut(samples.len().div_ceil(threads)) {
            scope.spawn(|| shorten_share(share));
        }
    });
}

fn relabel(samples: &mut [Sample], values: &[f32], hindsight: f32) {
    // The next sample's gaps, before and after.
    let (mut long_gap, mut short_gap) = (0.0, 0.0);
    for (at, &value) in values.iter().enumerate().rev() {
        let label = samples[at].target(0.0);
        let plies = samples.get(at + 1).and_then(|next| samples[at].plies_to(next));
        // Each ply also turns the point of view.
        let carried = |gap: f32, fade: f32| plies.map_or(0.0, |plies| gap * (-fade).powi(plies));
        short_gap = label - value - carried(long_gap, data::HINDSIGHT) + carried(short_gap, hindsight);
        long_gap = label - value;
        // Near a sure result, a small error in points would be a vast one in centipawns.
        let (least, most) = (0.3 * label.min(value), 1.0 - 0.3 * (1.0 - label.max(value)));
        samples[at].centipawns = data::label_of((value + short_gap).clamp(least, most));
    }
}

#[cfg(test)]
mod tests {
    use chuhe::{Color, Game, Position, Score};

    use super::*;
    use crate::arena::{Ending, Record};

    #[test]
    fn labels_become_those_of_the_shorter_view_and_games_stay_apart() {
        let mut game = Game::new("3k5/9/2n6/9/p8/9/9/4C4/9/R3K4 w".parse::<Position>().unwrap());
        // The capture leaves a gap in the samples.
        "e2f2 c7e6 a0a5 e6g5 a5b5".split(' ').for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
        let scores = vec![Some(Score::Centipawns(0)); 5];
        let record = Record { game, scores, winner: Some(Color::Red), ending: Ending::Adjudicated };
        let mut samples = data::samples_of(&record);
        samples.push(Sample::new(&Position::start(), 500, None));
        relabel(&mut samples, &[0.5; 5], 0.5);
        // The last move's surprise counts for 0.08 × 0.92 of a point, or 59 centipawns, and halves with each ply back.
        assert_eq!(samples.len(), 5);
        for (sample, exact) in samples.iter().zip([3.7, -7.4, -29.5, 59.3, 500.0]) {
            assert!((f32::from(sample.centipawns) - exact).abs() < 1.0, "{} for {exact}", sample.centipawns);
        }
    }
}
