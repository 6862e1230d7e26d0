//! The two losses: of a position's value against its label, and of a person's move against its rivals.

use chuhe::Color;
use chuhe::internals::{Inputs, Simd, WithSimd, format};

use super::model::Model;
use super::walk::Walk;
use crate::data::{Sample, expected_points};

/// The squared error stops teaching where a game is all but won, so a little cross-entropy is added.
pub const CROSS_ENTROPY_SHARE: f32 = 0.02;
/// A person plays a move e times as often as one that is this many centipawns worse.
const TEMPERATURE: f32 = 25.0;
const CENTIPAWNS: f32 = format::CENTIPAWNS_PER_LOGIT as f32;

/// Samples in a row, mostly from one game.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub samples: &'a [Sample],
    /// A king on the centre file fixes no wing, so both mirror images are worth learning.
    pub mirror: bool,
}

/// The quiet positions that a person's move and then its rivals lead to.
pub struct Comparison {
    pub chooser: Color,
    pub leaves: Vec<Sample>,
}

impl Comparison {
    /// What turns a leaf's value into the chooser's.
    pub fn sign(&self, leaf: &Sample) -> i16 {
        if leaf.mover() == self.chooser { 1 } else { -1 }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Batch<'a> {
    pub runs: &'a [Run<'a>],
    pub comparisons: &'a [Comparison],
}

/// Runs a batch through a model, and returns the sum of its samples' squared errors.
pub struct Pass<'a> {
    pub model: &'a Model,
    pub inputs: &'a Inputs,
    pub batch: Batch<'a>,
    /// The share of the target that is the game's result. The rest is the search's score.
    pub result_share: f32,
    pub comparison_weight: f32,
    /// Added to, if given.
    pub gradient: Option<&'a mut [f32]>,
}

impl WithSimd for Pass<'_> {
    type Output = f64;

    fn with<S: Simd>(self, simd: S) -> f64 {
        let mut walk = Walk::new(simd, self.model, self.inputs, self.gradient);
        for (at, comparison) in self.batch.comparisons.iter().enumerate() {
            compare(&mut walk, comparison, at % 2 == 1, self.comparison_weight);
        }
        self.batch.runs.iter().map(|run| f64::from(fit(&mut walk, run, self.result_share))).sum()
    }
}

fn fit<S: Simd>(walk: &mut Walk<'_, S>, run: &Run<'_>, result_share: f32) -> f32 {
    let mut loss = 0.0;
    for sample in run.samples {
        let output = walk.forward(sample, run.mirror);
        let predicted = expected_points(output.logit() * CENTIPAWNS);
        let error = predicted - sample.target(result_share);
        loss += error * error;
        walk.backward(&output, error * (predicted * (1.0 - predicted) + CROSS_ENTROPY_SHARE));
    }
    walk.settle();
    loss
}

/// The cross-entropy of a softmax over the leaves' values, with the first leaf as the answer.
fn compare<S: Simd>(walk: &mut Walk<'_, S>, comparison: &Comparison, mirror: bool, weight: f32) {
    let sign = |leaf: &Sample| f32::from(comparison.sign(leaf));
    let value = |leaf: &Sample| sign(leaf) * walk.forward(leaf, mirror).logit();
    let values: Vec<_> = comparison.leaves.iter().map(value).collect();
    let best = values.iter().copied().fold(f32::MIN, f32::max);
    let odds = |value: &f32| ((value - best) * CENTIPAWNS / TEMPERATURE).exp();
    let total: f32 = values.iter().map(odds).sum();
    for (at, leaf) in comparison.leaves.iter().enumerate().rev() {
        let output = walk.forward(leaf, mirror);
        walk.backward(&output, weight * sign(leaf) * (odds(&values[at]) / total - f32::from(at == 0)));
    }
    walk.settle();
}
