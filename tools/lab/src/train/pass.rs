//! The forward and backward pass, in tiles that the compiler turns into vector code.

use chuhe::Square;
use chuhe::internals::{Backend, Inputs, Simd, WithSimd, own};

use super::model::{Arrays, Model};
use crate::data::{Sample, expected_points};

type Tile = [f32; 64];

/// The squared error stops teaching where a game is all but won, so a little cross-entropy is added.
const CROSS_ENTROPY_SHARE: f32 = 0.02;
/// `Position::force` for each piece code.
const FORCE: [u32; 16] = [0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 0, 0, 0, 0];

/// Runs samples through a model, and returns the sum of their squared errors.
pub struct Pass<'a> {
    pub model: &'a Model,
    pub inputs: &'a Inputs,
    pub samples: &'a [Sample],
    /// The share of the target that is the game's result. The rest is the search's score.
    pub result_share: f32,
    /// Added to, if given.
    pub gradient: Option<&'a mut [f32]>,
}

/// A sample as the first layer sees it.
pub struct Active {
    /// For the mover's view and the other's.
    inputs: [[usize; 32]; 2],
    count: usize,
    bucket: usize,
}

impl Pass<'_> {
    pub fn run(self) -> f64 {
        Backend::best().dispatch(self)
    }
}

impl WithSimd for Pass<'_> {
    type Output = f64;

    fn with<S: Simd>(self, simd: S) -> f64 {
        let shape = self.model.shape;
        let model = shape.split(&self.model.values);
        let mut gradient = self.gradient.map(|gradient| shape.split_mut(gradient));
        let mut units = vec![[0.0; 64]; 2 * shape.width() / 64];
        simd.run(
            #[inline(always)]
            || {
                let mut loss = 0.0;
                for (index, sample) in self.samples.iter().enumerate() {
                    // A king on the centre file fixes no wing, so both mirror images are worth learning.
                    let active = Active::of(sample, self.inputs, index % 2 == 1);
                    let predicted = expected_points(
                        forward(&model, &active, &mut units) * own::CENTIPAWNS_PER_LOGIT as f32,
                    );
                    let by_score = expected_points(sample.centipawns.into());
                    let target =
                        by_score + self.result_share * (f32::from(sample.half_points) / 2.0 - by_score);
                    let error = predicted - target;
                    loss += f64::from(error * error);
                    if let Some(gradient) = &mut gradient {
                        let slope = error * (predicted * (1.0 - predicted) + CROSS_ENTROPY_SHARE);
                        backward(&model, &active, &units, slope, gradient);
                    }
                }
                loss
            },
        )
    }
}

impl Active {
    #[inline(always)]
    pub fn of(sample: &Sample, inputs: &Inputs, mirror: bool) -> Self {
        let (mut pieces, mut kings, mut count, mut force) = ([(0, 0); 32], [0; 14], 0, 0);
        for (code, square) in sample.pieces() {
            let square = if mirror { square + 8 - 2 * (square % 9) } else { square };
            (pieces[count], kings[code]) = ((code, square), square as u8);
            force += FORCE[code];
            count += 1;
        }
        let mut active = Self { inputs: [[0; 32]; 2], count, bucket: own::output_bucket(force) };
        for (active, king) in active.inputs.iter_mut().zip(kings) {
            let view = &inputs.views[Square::new(king % 9, king / 9).map_or(0, |king| inputs.view_id(king))];
            for (input, &(code, square)) in active.iter_mut().zip(&pieces[..count]) {
                *input = view[code][square].into();
            }
        }
        active
    }
}

/// Returns the logit, and leaves both views' clipped sums in `units`.
#[inline(always)]
pub fn forward(model: &Arrays<&[f32]>, active: &Active, units: &mut [Tile]) -> f32 {
    let (weights, biases, head) = (tiles(model.weights), tiles(model.biases), tiles(model.head));
    let (size, input_count) = (biases.len(), weights.len() / biases.len());
    let (mut logit, mut lanes) = (model.head_biases[active.bucket], [0.0; 16]);
    for (side, sign) in [0.5, -0.5].into_iter().enumerate() {
        let inputs = &active.inputs[side][..active.count];
        for tile in 0..size {
            let mut sums = biases[tile];
            for input in inputs {
                add(&mut sums, &weights[input * size + tile]);
            }
            for sum in &mut sums {
                *sum = sum.clamp(0.0, 1.0);
            }
            let outgoing = &head[(2 * active.bucket + side) * size + tile];
            for (sums, outgoing) in sums.as_chunks::<16>().0.iter().zip(outgoing.as_chunks::<16>().0) {
                for lane in 0..16 {
                    lanes[lane] += sums[lane] * sums[lane] * outgoing[lane];
                }
            }
            units[side * size + tile] = sums;
        }
        for input in inputs {
            logit += sign * model.psqt[active.bucket * input_count + input];
        }
    }
    logit + lanes.iter().sum::<f32>()
}

#[inline(always)]
fn backward(
    model: &Arrays<&[f32]>,
    active: &Active,
    units: &[Tile],
    slope: f32,
    gradient: &mut Arrays<&mut [f32]>,
) {
    let (size, input_count) = (units.len() / 2, model.weights.len() / model.biases.len());
    gradient.head_biases[active.bucket] += slope;
    for (side, sign) in [0.5, -0.5].into_iter().enumerate() {
        let inputs = &active.inputs[side][..active.count];
        for tile in 0..size {
            let place = (2 * active.bucket + side) * size + tile;
            let (units, outgoing) = (units[side * size + tile], tiles(model.head)[place]);
            let (mut to_head, mut to_sums) = ([0.0; 64], [0.0; 64]);
            for lane in 0..64 {
                to_head[lane] = slope * units[lane] * units[lane];
                to_sums[lane] =
                    2.0 * slope * outgoing[lane] * if units[lane] < 1.0 { units[lane] } else { 0.0 };
            }
            add(&mut tiles_mut(gradient.head)[place], &to_head);
            add(&mut tiles_mut(gradient.biases)[tile], &to_sums);
            let weights = tiles_mut(gradient.weights);
            for input in inputs {
                add(&mut weights[input * size + tile], &to_sums);
            }
        }
        for input in inputs {
            gradient.psqt[active.bucket * input_count + input] += sign * slope;
        }
    }
}

#[inline(always)]
fn tiles(values: &[f32]) -> &[Tile] {
    values.as_chunks().0
}

#[inline(always)]
fn tiles_mut(values: &mut [f32]) -> &mut [Tile] {
    values.as_chunks_mut().0
}

#[inline(always)]
fn add(sums: &mut Tile, more: &Tile) {
    for lane in 0..64 {
        sums[lane] += more[lane];
    }
}
