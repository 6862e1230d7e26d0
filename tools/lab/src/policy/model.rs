//! The policy in floats, and its training by stochastic gradient descent.

use bytemuck::Zeroable;
use chuhe::internals::policy::{
    HIDDEN_MAX, HIDDEN_ONE, INPUTS, OWN_SLOTS, ROW_ONE, TRAIT_ONE, TRAITS, WIDTH, Weights,
};
use fastrand::Rng;

use super::choices::Features;
use crate::chunk::Format;

const FILE: Format = Format { name: "policy", magic: *b"CHUHEPOL", versions: 1..=1 };
/// The bytes of a chunk before its payload.
const ENVELOPE: usize = 24;
const ROW_LIMIT: f32 = 127.0 / ROW_ONE as f32;
const HIDDEN_LIMIT: f32 = HIDDEN_MAX as f32 / HIDDEN_ONE as f32;
/// The weight in the loss of the squared logarithm of the odds' sum. With that sum near 1, the search need not find it.
const SELF_NORMALISING: f32 = 0.05;
/// The share of the rate at which the inputs learn, since thirty of them move each unit at once.
const INPUT_PACE: f32 = 0.25;
const LANES: usize = 8;

type Row = [f32; WIDTH];

pub struct Model {
    inputs: Vec<Row>,
    origins: Vec<Row>,
    destinations: Vec<Row>,
    traits: Vec<f32>,
    odds: Vec<f32>,
}

impl Model {
    pub fn random(rng: &mut Rng) -> Self {
        let mut rows = |count, mean: f32, spread: f32| {
            (0..count).map(|_| std::array::from_fn(|_| mean + spread * (rng.f32() - 0.5))).collect()
        };
        Self {
            inputs: rows(INPUTS, 0.01, 0.1),
            origins: rows(OWN_SLOTS, 0.0, 0.1),
            destinations: rows(OWN_SLOTS, 0.0, 0.1),
            traits: vec![-1.0; TRAITS],
            odds: Vec::new(),
        }
    }

    /// Takes one step on the log loss of a softmax. Returns that loss, and whether the chosen move was the likeliest.
    #[inline(always)]
    pub fn learn(&mut self, features: &Features, rate: f32) -> (f32, bool) {
        let mut hidden = [0.0; WIDTH];
        for &input in &features.inputs {
            add(&mut hidden, &self.inputs[input], 1.0);
        }
        for unit in &mut hidden {
            *unit = unit.clamp(0.0, HIDDEN_LIMIT);
        }
        let by_piece = || features.moves.chunk_by(|a, b| a[0] == b[0]);
        self.odds.clear();
        for moves in by_piece() {
            let origin = dot(&hidden, &self.origins[moves[0][0]]);
            for &[_, to, traits] in moves {
                self.odds.push(
                    (origin + dot(&hidden, &self.destinations[to]) + self.traits[traits])
                        .clamp(-30.0, 30.0)
                        .exp(),
                );
            }
        }
        let (total, chosen) = (self.odds.iter().sum::<f32>(), self.odds[features.chosen]);
        let share = (1.0 + 2.0 * SELF_NORMALISING * total.ln()) / total;
        let (mut back, mut at) = ([0.0; WIDTH], 0);
        for moves in by_piece() {
            let mut origin = 0.0;
            for &[_, to, traits] in moves {
                let slope = self.odds[at] * share - f32::from(at == features.chosen);
                (at, origin) = (at + 1, origin + slope);
                self.traits[traits] -= rate * slope;
                add(&mut back, &self.destinations[to], slope);
                step(&mut self.destinations[to], &hidden, rate * slope);
            }
            add(&mut back, &self.origins[moves[0][0]], origin);
            step(&mut self.origins[moves[0][0]], &hidden, rate * origin);
        }
        for (slope, unit) in back.iter_mut().zip(hidden) {
            *slope = if unit > 0.0 && unit < HIDDEN_LIMIT { *slope } else { 0.0 };
        }
        for &input in &features.inputs {
            step(&mut self.inputs[input], &back, rate * INPUT_PACE);
        }
        ((total / chosen).ln(), self.odds.iter().all(|&odds| odds <= chosen))
    }

    pub fn to_file(&self) -> Vec<u8> {
        let mut weights = Weights::zeroed();
        let round = |to: &mut [i8], from: &[f32], one: i32| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = (from * one as f32).round() as i8);
        };
        round(weights.inputs.as_flattened_mut(), self.inputs.as_flattened(), ROW_ONE);
        round(weights.origins.as_flattened_mut(), self.origins.as_flattened(), ROW_ONE);
        round(weights.destinations.as_flattened_mut(), self.destinations.as_flattened(), ROW_ONE);
        round(&mut weights.traits, &self.traits, TRAIT_ONE);
        FILE.seal(&bytemuck::bytes_of(&weights)[ENVELOPE..])
    }
}

#[inline(always)]
fn add(sums: &mut Row, row: &Row, factor: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

/// Moves a row against `slopes`, and keeps it within what the file can hold.
#[inline(always)]
fn step(row: &mut Row, slopes: &Row, rate: f32) {
    for (weight, slope) in row.iter_mut().zip(slopes) {
        *weight = (*weight - rate * slope).clamp(-ROW_LIMIT, ROW_LIMIT);
    }
}

/// Floats are added in the order written, so this is written in lanes.
#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}
