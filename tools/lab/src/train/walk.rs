//! A model's way forward and back through positions that lie close together.
//!
//! As in the engine, the feature transformer's sums follow the pieces that move. So does its gradient: an input gets the
//! running total as it leaves, less the total as it came.

use chuhe::internals::{
    Inputs, OUTPUT_BUCKETS, Simd, changed_squares, code_at, format, pieces, threats, view_id,
};
use chuhe::{Color, Position};

use super::kernels::{self, Floats, Term, gather, scatter};
use super::model::Model;
use super::shape::{Arrays, Shape};
use crate::data::Sample;

const COLORS: [Color; 2] = [Color::Red, Color::Black];

/// One colour's side of the first layer.
struct View {
    /// None while it holds no piece.
    id: Option<usize>,
    sums: Floats,
    psqt: [f32; OUTPUT_BUCKETS],
    /// The slopes of the sums and of the piece-square values, added up since the view was filled.
    slopes: Floats,
    psqt_slopes: [f32; OUTPUT_BUCKETS],
    /// The latest position's clipped sums.
    units: Floats,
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
pub struct Walk<'a, S> {
    simd: S,
    shape: Shape,
    model: Arrays<&'a [f32]>,
    gradient: Option<Arrays<&'a mut [f32]>>,
    inputs: &'a Inputs,
    views: [View; 2],
    /// The latest position, and each colour's threat features in it.
    position: Position,
    threats: [Vec<Term>; 2],
    /// The sums of the units that threat features add to, or their slopes: red's view, black's, and red's again. So each
    /// colour finds its own view ahead of the other.
    cued: Floats,
    terms: Vec<Term>,
}

impl<'a, S: Simd> Walk<'a, S> {
    pub fn new(simd: S, model: &'a Model, inputs: &'a Inputs, gradient: Option<&'a mut [f32]>) -> Self {
        let (shape, zeros) = (model.shape, || Floats::zeros(model.shape.width()));
        let (psqt, psqt_slopes) = Default::default();
        Self {
            simd,
            shape,
            model: shape.split(&model.values),
            gradient: gradient.map(|gradient| shape.split_mut(gradient)),
            inputs,
            views: COLORS.map(|_| View {
                id: None,
                sums: zeros(),
                psqt,
                slopes: zeros(),
                psqt_slopes,
                units: zeros(),
            }),
            position: Position::start(),
            threats: Default::default(),
            cued: Floats::zeros(3 * shape.threat_units()),
            terms: Vec::new(),
        }
    }

    pub fn forward(&mut self, sample: &Sample, mirror: bool) -> Output {
        self.simd.run(
            #[inline(always)]
            || self.evaluate(sample.position(mirror)),
        )
    }

    /// `slope` is that of the loss by the logit of the latest position.
    pub fn backward(&mut self, output: &Output, slope: f32) {
        self.simd.run(
            #[inline(always)]
            || self.propagate(output, slope),
        );
    }

    /// Completes the gradient. The next position may be any.
    pub fn settle(&mut self) {
        self.simd.run(
            #[inline(always)]
            || {
                for color in COLORS {
                    self.empty(color);
                }
            },
        );
    }

    #[inline(always)]
    fn evaluate(&mut self, position: Position) -> Output {
        let (simd, width, cued) = (self.simd, self.shape.width(), self.shape.threat_units());
        for color in COLORS {
            self.follow(&position, color);
        }
        self.add_threats(&position);
        let (mover, bucket) = (position.side_to_move() as usize, format::output_bucket(&position));
        let mut totals = [[kernels::splat(simd, 0.0); 2]; 2];
        for side in 0..2 {
            let (View { sums, units, .. }, first) =
                (&mut self.views[mover ^ side], (2 * bucket + side) * width);
            let (head, gate) = (&self.model.head[first..], &self.model.gate[first..]);
            kernels::activate(
                simd,
                &self.cued[(mover ^ side) * cued..][..cued],
                units,
                [head, gate],
                &mut totals,
            );
            kernels::activate(
                simd,
                &sums[cued..],
                &mut units[cued..],
                [&head[cued..], &gate[cued..]],
                &mut totals,
            );
        }
        let value = kernels::total::<S>(simd.add_f32(totals[0][0], totals[0][1]));
        let gate = kernels::total::<S>(simd.add_f32(totals[1][0], totals[1][1]));
        let psqt = 0.5 * (self.views[mover].psqt[bucket] - self.views[mover ^ 1].psqt[bucket]);
        let biases = self.model.output_biases;
        self.position = position;
        Output {
            mover,
            bucket,
            value: value + biases[bucket] + psqt,
            gate: 1.0 + gate + biases[OUTPUT_BUCKETS + bucket],
        }
    }

    /// Lists a position's threat features, and makes the sums of the units that they add to.
    #[inline(always)]
    fn add_threats(&mut self, position: &Position) {
        let cued = self.shape.threat_units();
        self.threats.iter_mut().for_each(Vec::clear);
        threats::find(position, |color, threat| self.threats[color as usize].push((threat, 1.0)));
        self.cued.fill(0.0);
        for color in 0..2 {
            gather(
                self.simd,
                &mut self.cued[color * cued..][..2 * cued],
                self.model.threats,
                &self.threats[color],
            );
            kernels::add(self.simd, &mut self.cued[color * cued..][..cued], &self.views[color].sums, 1.0);
        }
        let (red, rest) = self.cued.split_at_mut(cued);
        kernels::add(self.simd, red, &rest[cued..], 1.0);
    }

    #[inline(always)]
    fn propagate(&mut self, output: &Output, slope: f32) {
        let (&Output { mover, bucket, value, gate }, Some(gradient)) = (output, &mut self.gradient) else {
            return;
        };
        let (simd, width, cued) = (self.simd, self.shape.width(), self.shape.threat_units());
        // A clipped gate learns only on its way back, or it would stay clipped for good.
        let is_free = if slope * value > 0.0 { gate > 0.0 } else { gate < 2.0 };
        let by_outputs = [slope * gate.clamp(0.0, 2.0), if is_free { slope * value } else { 0.0 }];
        gradient.output_biases[bucket] += by_outputs[0];
        gradient.output_biases[OUTPUT_BUCKETS + bucket] += by_outputs[1];
        self.cued.fill(0.0);
        for (side, sign) in [0.5, -0.5].into_iter().enumerate() {
            let (view, first) = (&mut self.views[mover ^ side], (2 * bucket + side) * width);
            view.psqt_slopes[bucket] += sign * by_outputs[0];
            let (threat_slopes, other_slopes) =
                (&mut self.cued[(mover ^ side) * cued..][..cued], &mut view.slopes[cued..]);
            for (at, slopes) in [(0, threat_slopes), (cued, other_slopes)] {
                let weights = [&self.model.head[first + at..], &self.model.gate[first + at..]];
                let gradients = [&mut gradient.head[first + at..], &mut gradient.gate[first + at..]];
                kernels::back_from_units(
                    simd,
                    by_outputs,
                    &view.units[at..][..slopes.len()],
                    weights,
                    gradients,
                    slopes,
                );
            }
        }
        self.cued.copy_within(..cued, 2 * cued);
        for color in 0..2 {
            let slopes = &self.cued[color * cued..][..2 * cued];
            kernels::add(simd, &mut self.views[color].slopes, &slopes[..cued], 1.0);
            scatter(simd, slopes, gradient.threats, &self.threats[color]);
        }
    }

    /// Brings a colour's sums from the latest position to another.
    #[inline(always)]
    fn follow(&mut self, position: &Position, color: Color) {
        let id = view_id(self.inputs, position, color);
        if self.views[color as usize].id == Some(id) {
            self.terms.clear();
            for square in changed_squares(&self.position, position) {
                for (position, sign) in [(&self.position, 1.0), (position, -1.0)] {
                    self.terms.extend(
                        code_at(position, square).map(|code| (input(self.inputs, id, code, square), sign)),
                    );
                }
            }
            self.credit(color);
            self.terms.iter_mut().for_each(|(_, sign)| *sign = -*sign);
        } else {
            self.empty(color);
            self.terms.clear();
            self.terms
                .extend(pieces(position).map(|(code, square)| (input(self.inputs, id, code, square), 1.0)));
            let view = &mut self.views[color as usize];
            view.sums.copy_from_slice(self.model.biases);
            view.slopes.fill(0.0);
            (view.id, view.psqt, view.psqt_slopes) = (Some(id), [0.0; _], [0.0; _]);
        }
        let view = &mut self.views[color as usize];
        gather(self.simd, &mut view.sums, self.model.weights, &self.terms);
        for &(input, sign) in &self.terms {
            add_psqt(&mut view.psqt, &self.model.psqt.as_chunks().0[input], sign);
        }
    }

    /// Takes every piece out of a view, and settles its slopes.
    #[inline(always)]
    fn empty(&mut self, color: Color) {
        let view = &mut self.views[color as usize];
        let (Some(id), Some(gradient)) = (view.id.take(), &mut self.gradient) else { return };
        kernels::add(self.simd, gradient.biases, &view.slopes, 1.0);
        self.terms.clear();
        self.terms
            .extend(pieces(&self.position).map(|(code, square)| (input(self.inputs, id, code, square), 1.0)));
        self.credit(color);
    }

    /// Gives a view's slopes so far to the inputs in `terms`.
    #[inline(always)]
    fn credit(&mut self, color: Color) {
        let (view, Some(gradient)) = (&self.views[color as usize], &mut self.gradient) else { return };
        scatter(self.simd, &view.slopes, gradient.weights, &self.terms);
        for &(input, sign) in &self.terms {
            add_psqt(&mut gradient.psqt.as_chunks_mut().0[input], &view.psqt_slopes, sign);
        }
    }
}

#[inline(always)]
fn input(inputs: &Inputs, view: usize, code: usize, square: usize) -> usize {
    inputs.views[view][code][square].into()
}

#[inline(always)]
fn add_psqt(sums: &mut [f32; OUTPUT_BUCKETS], more: &[f32; OUTPUT_BUCKETS], sign: f32) {
    *sums = std::array::from_fn(|bucket| sums[bucket] + sign * more[bucket]);
}
