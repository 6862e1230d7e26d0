//! The forward and backward pass, in tiles that the compiler turns into vector code.
//!
//! Samples come in runs from one game. As in the engine, the first layer's sums follow the pieces that move. So
//! does its gradient: an input gets the running total as it leaves, less the total as it came.

use chuhe::internals::{Backend, Inputs, OUTPUT_BUCKETS, Simd, WithSimd, cues, own, squares_of, view_id};
use chuhe::{Color, Position};

use super::model::{Arrays, Model};
use crate::data::{PIECE_CODES, Sample, expected_points};

const LANES: usize = own::CUE_UNITS;
type Tile = [f32; LANES];

/// The squared error stops teaching where a game is all but won, so a little cross-entropy is added.
pub const CROSS_ENTROPY_SHARE: f32 = 0.02;
const COLORS: [Color; 2] = [Color::Red, Color::Black];

/// Runs samples through a model, and returns the sum of their squared errors.
pub struct Pass<'a> {
    pub model: &'a Model,
    pub inputs: &'a Inputs,
    pub runs: &'a [&'a [Sample]],
    /// The share of the target that is the game's result. The rest is the search's score.
    pub result_share: f32,
    /// Added to, if given.
    pub gradient: Option<&'a mut [f32]>,
    /// Takes the points that the model expects from each sample, if given.
    pub values: Option<&'a mut Vec<f32>>,
}

impl Pass<'_> {
    pub fn run(self) -> f64 {
        Backend::best().dispatch(self)
    }
}

impl WithSimd for Pass<'_> {
    type Output = f64;

    fn with<S: Simd>(mut self, simd: S) -> f64 {
        let (mut walk, mut loss) = (Walk::new(self.model, self.inputs, self.gradient), 0.0);
        simd.run(
            #[inline(always)]
            || {
                for (index, run) in self.runs.iter().enumerate() {
                    let mut mover = Color::Red;
                    for (at, sample) in run.iter().enumerate() {
                        if at > 0 && !sample.has_mover_of(&run[at - 1]) {
                            mover = !mover;
                        }
                        // A king on the centre file fixes no wing, so both mirror images are worth learning.
                        let output = walk.forward(&sample.position(mover, index % 2 == 1));
                        let predicted = expected_points(output.logit() * own::CENTIPAWNS_PER_LOGIT as f32);
                        if let Some(values) = &mut self.values {
                            values.push(predicted);
                        }
                        let error = predicted - sample.target(self.result_share);
                        loss += f64::from(error * error);
                        walk.backward(&output, error * (predicted * (1.0 - predicted) + CROSS_ENTROPY_SHARE));
                    }
                    walk.end_run();
                }
            },
        );
        loss
    }
}

/// One colour's side of the first layer.
struct View {
    id: usize,
    pieces: [u128; PIECE_CODES],
    sums: Vec<Tile>,
    psqt: [f32; OUTPUT_BUCKETS],
    /// The slopes of the sums and of the piece-square values, added up over the run so far.
    slopes: Vec<Tile>,
    psqt_slopes: [f32; OUTPUT_BUCKETS],
    /// The latest position's clipped sums.
    units: Vec<Tile>,
}

pub struct Output {
    mover: usize,
    bucket: usize,
    value: f32,
    gate: f32,
}

impl Output {
    #[inline(always)]
    pub fn logit(&self) -> f32 {
        self.value * self.gate.clamp(0.0, 2.0)
    }
}

/// A model on its way through a run of positions.
pub struct Walk<'a> {
    model: Arrays<&'a [f32]>,
    gradient: Option<Arrays<&'a mut [f32]>>,
    inputs: &'a Inputs,
    views: [View; 2],
    /// Those of the latest position.
    cues: [cues::List; 2],
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a Model, inputs: &'a Inputs, gradient: Option<&'a mut [f32]>) -> Self {
        let (shape, model) = (model.shape, model.shape.split(&model.values));
        let zeros = vec![[0.0; LANES]; shape.width() / LANES];
        let views = COLORS.map(|_| View {
            id: 0,
            pieces: [0; PIECE_CODES],
            sums: tiles(model.biases).to_vec(),
            psqt: [0.0; OUTPUT_BUCKETS],
            slopes: zeros.clone(),
            psqt_slopes: [0.0; OUTPUT_BUCKETS],
            units: zeros.clone(),
        });
        Self {
            model,
            gradient: gradient.map(|gradient| shape.split_mut(gradient)),
            inputs,
            views,
            cues: [cues::List::EMPTY; 2],
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, position: &Position) -> Output {
        cues::list(position, &mut self.cues, |_| {});
        let mut added = [[0.0; LANES]; 2];
        for color in COLORS {
            self.follow(position, color);
            let mut sums = [[0.0; LANES]; 2];
            for cue in self.cues[color as usize].iter() {
                add(&mut sums, &tiles(self.model.cues)[2 * cue..][..2], 1.0);
            }
            add(&mut added[color as usize..][..1], &sums[..1], 1.0);
            add(&mut added[!color as usize..][..1], &sums[1..], 1.0);
        }
        let (mover, bucket) = (position.side_to_move() as usize, own::output_bucket(position));
        let (mut value, mut gate) = ([0.0; LANES], [0.0; LANES]);
        for side in 0..2 {
            let View { sums, units, .. } = &mut self.views[mover ^ side];
            let (first, mut added) = ((2 * bucket + side) * sums.len(), added[mover ^ side]);
            let heads = tiles(self.model.head)[first..].iter().zip(&tiles(self.model.gate)[first..]);
            for ((sums, units), (to_value, to_gate)) in sums.iter().zip(units).zip(heads) {
                let mut active = std::mem::replace(&mut added, [0.0; LANES]);
                for lane in 0..LANES {
                    active[lane] = (active[lane] + sums[lane]).clamp(0.0, 1.0);
                    value[lane] += active[lane] * active[lane] * to_value[lane];
                    gate[lane] += active[lane] * active[lane] * to_gate[lane];
                }
                *units = active;
            }
        }
        let psqt = 0.5 * (self.views[mover].psqt[bucket] - self.views[mover ^ 1].psqt[bucket]);
        let value = total(value) + self.model.head_biases[bucket] + psqt;
        Output { mover, bucket, value, gate: 1.0 + total(gate) + self.model.gate_biases[bucket] }
    }

    /// `slope` is that of the loss by the logit of the latest position.
    #[inline(always)]
    fn backward(&mut self, output: &Output, slope: f32) {
        let (&Output { mover, bucket, value, gate }, Some(gradient)) = (output, &mut self.gradient) else {
            return;
        };
        let by_value = slope * gate.clamp(0.0, 2.0);
        // A clipped gate learns only on its way back, or it would stay clipped for good.
        let is_free = if slope * value > 0.0 { gate > 0.0 } else { gate < 2.0 };
        let by_gate = if is_free { slope * value } else { 0.0 };
        gradient.head_biases[bucket] += by_value;
        gradient.gate_biases[bucket] += by_gate;
        let mut first_slopes = [[0.0; LANES]; 2];
        for (side, sign) in [0.5, -0.5].into_iter().enumerate() {
            let view = &mut self.views[mover ^ side];
            view.psqt_slopes[bucket] += sign * by_value;
            for (tile, (&units, slopes)) in view.units.iter().zip(&mut view.slopes).enumerate() {
                let place = (2 * bucket + side) * view.sums.len() + tile;
                let (to_value, to_gate) = (&tiles(self.model.head)[place], &tiles(self.model.gate)[place]);
                let (mut squares, mut by_sums) = ([0.0; LANES], [0.0; LANES]);
                for lane in 0..LANES {
                    squares[lane] = units[lane] * units[lane];
                    by_sums[lane] = (2.0 * by_value * to_value[lane] + 2.0 * by_gate * to_gate[lane])
                        * if units[lane] < 1.0 { units[lane] } else { 0.0 };
                }
                add_tile(&mut tiles_mut(gradient.head)[place], &squares, by_value);
                add_tile(&mut tiles_mut(gradient.gate)[place], &squares, by_gate);
                add_tile(slopes, &by_sums, 1.0);
                if tile == 0 {
                    first_slopes[mover ^ side] = by_sums;
                }
            }
        }
        for cues in &self.cues {
            for cue in cues.iter() {
                add(&mut tiles_mut(gradient.cues)[2 * cue..][..2], &first_slopes, 1.0);
            }
            first_slopes.swap(0, 1);
        }
    }

    /// Brings a colour's sums to a position.
    #[inline(always)]
    fn follow(&mut self, position: &Position, color: Color) {
        let id = view_id(self.inputs, position, color);
        if id != self.views[color as usize].id {
            self.empty(color);
        }
        let view = &mut self.views[color as usize];
        // While a view is empty it has no slopes.
        let mut gradient = self.gradient.as_mut().filter(|_| view.pieces != [0; PIECE_CODES]);
        view.id = id;
        for code in 0..PIECE_CODES {
            let now = squares_of(position, code);
            for square in bits(now ^ std::mem::replace(&mut view.pieces[code], now)) {
                let input = usize::from(self.inputs.views[id][code][square]);
                let sign = if now >> square & 1 == 1 { 1.0 } else { -1.0 };
                let row = &tiles(self.model.weights)[input * view.sums.len()..];
                add(&mut view.sums, row, sign);
                add_tile(&mut view.psqt, &self.model.psqt.as_chunks().0[input], sign);
                if let Some(gradient) = &mut gradient {
                    view.credit(gradient, input, -sign);
                }
            }
        }
    }

    /// Takes every piece out of a view, and settles its slopes.
    #[inline(always)]
    fn empty(&mut self, color: Color) {
        let view = &mut self.views[color as usize];
        if let Some(gradient) = &mut self.gradient {
            for (&squares, inputs) in view.pieces.iter().zip(&self.inputs.views[view.id]) {
                for square in bits(squares) {
                    view.credit(gradient, inputs[square].into(), 1.0);
                }
            }
            add(tiles_mut(gradient.biases), &view.slopes, 1.0);
        }
        view.sums.copy_from_slice(tiles(self.model.biases));
        view.slopes.fill([0.0; LANES]);
        (view.pieces, view.psqt, view.psqt_slopes) = Default::default();
    }

    #[inline(always)]
    fn end_run(&mut self) {
        for color in COLORS {
            self.empty(color);
        }
    }
}

impl View {
    #[inline(always)]
    fn credit(&self, gradient: &mut Arrays<&mut [f32]>, input: usize, sign: f32) {
        add(&mut tiles_mut(gradient.weights)[input * self.slopes.len()..], &self.slopes, sign);
        add_tile(&mut gradient.psqt.as_chunks_mut().0[input], &self.psqt_slopes, sign);
    }
}

#[inline(always)]
fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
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
fn add(sums: &mut [Tile], more: &[Tile], times: f32) {
    for (sums, more) in sums.iter_mut().zip(more) {
        add_tile(sums, more, times);
    }
}

#[inline(always)]
fn add_tile<const N: usize>(sums: &mut [f32; N], more: &[f32; N], times: f32) {
    let mut new = *sums;
    for lane in 0..N {
        new[lane] += times * more[lane];
    }
    *sums = new;
}

/// By halves, which takes a few vector steps.
#[inline(always)]
fn total(mut lanes: Tile) -> f32 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}
