//! The part of Chuhe's own net that follows the accumulator.

use std::borrow::Cow;

use bytemuck::{cast_slice, cast_slice_mut};

use super::threats;
use super::transformer::{OUTPUT_BUCKETS, Output, Psqt, psqt_lead};
use crate::board::Position;
use crate::simd::{Block, Simd};

/// What 1.0 is in the accumulator, where activations are clipped to it.
pub const ACTIVATION_ONE: i32 = 255;
/// What 1.0 is in the head's weights. They stay within ±127, so that weight × activation fits 16 bits.
pub const HEAD_ONE: i32 = 64;
/// The centipawns in an output of 1.0, which is one unit of the log-odds of winning.
pub const CENTIPAWNS_PER_LOGIT: i32 = 200;
pub const UNITS_PER_CENTIPAWN: i32 = 4;

/// What 1.0 is in an output.
const ONE: i64 = (ACTIVATION_ONE * HEAD_ONE) as i64;

#[inline(always)]
pub fn output_bucket(position: &Position) -> usize {
    (position.total_force() as usize / 2).min(OUTPUT_BUCKETS - 1)
}

/// One squared clipped ReLU (SCReLU) for each sum, straight into two outputs: a value, and a gate that multiplies it.
/// The gate lets the net say that an ending is drawn, whoever is ahead.
pub struct Head {
    /// By bucket, then the mover's view and the other's. So are the gate's.
    pub weights: Cow<'static, [Block]>,
    pub biases: Cow<'static, [i32]>,
    /// For each threat feature, what it adds to its own side's view and to the other's.
    pub threat_weights: Cow<'static, [Block]>,
    pub gate_weights: Cow<'static, [Block]>,
    pub gate_biases: Cow<'static, [i32]>,
}

impl Head {
    pub fn arrays(&self) -> Vec<&[u8]> {
        vec![
            cast_slice(&self.biases),
            cast_slice(&self.gate_biases),
            cast_slice(&self.weights),
            cast_slice(&self.gate_weights),
            cast_slice(&self.threat_weights),
        ]
    }

    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        position: &Position,
        views: [&[Block]; 2],
        psqt: [&Psqt; 2],
    ) -> Output {
        let bucket = output_bucket(position);
        let totals = match self.threat_weights.len() / (2 * threats::COUNT) {
            1 => self.totals(simd, bucket, views, self.with_threats::<S, 1>(simd, position, views)),
            _ => self.totals(simd, bucket, views, self.with_threats::<S, 2>(simd, position, views)),
        };
        let (logit, gate) =
            (output(totals[0], self.biases[bucket]), output(totals[1], self.gate_biases[bucket]));
        let gate = (ONE + gate).clamp(0, 2 * ONE);
        let positional = logit * i64::from(CENTIPAWNS_PER_LOGIT * UNITS_PER_CENTIPAWN) / ONE;
        Output {
            psqt: (i64::from(psqt_lead(psqt, bucket)) * gate / ONE) as i32,
            positional: (positional * gate / ONE) as i32,
        }
    }

    /// The lanes of the value and of the gate. `firsts` stand for each view's first blocks.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn totals<S: Simd, const N: usize>(
        &self,
        simd: S,
        bucket: usize,
        views: [&[Block]; 2],
        firsts: [[Block; N]; 2],
    ) -> [S::Vector; 2] {
        let (size, mut totals) = (views[0].len(), [simd.splat32(0); 2]);
        for side in 0..2 {
            let weights = &self.weights[(2 * bucket + side) * size..][..size];
            let gate_weights = &self.gate_weights[(2 * bucket + side) * size..][..size];
            let view = &views[side][..size];
            for block in 0..N {
                activate(simd, &firsts[side][block], [&weights[block], &gate_weights[block]], &mut totals);
            }
            for block in N..size {
                activate(simd, &view[block], [&weights[block], &gate_weights[block]], &mut totals);
            }
        }
        totals
    }

    /// The first blocks of the mover's view and of the other's, with the position's threat features added.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn with_threats<S: Simd, const N: usize>(
        &self,
        simd: S,
        position: &Position,
        views: [&[Block]; 2],
    ) -> [[Block; N]; 2] {
        let weights = &cast_slice::<_, [[Block; N]; 2]>(&self.threat_weights)[..threats::COUNT];
        let us = position.side_to_move() as usize;
        let mut sums = [views[us], views[1 - us]].map(|view| view.as_chunks::<N>().0[0]);
        threats::find(
            position,
            #[inline(always)]
            |color, threat| {
                for (view, row) in [color, !color].into_iter().zip(&weights[threat]) {
                    for (sum, &more) in
                        cast_slice_mut(&mut sums[view as usize]).iter_mut().zip(cast_slice(row))
                    {
                        *sum = simd.add16(*sum, more);
                    }
                }
            },
        );
        if us == 0 { sums } else { [sums[1], sums[0]] }
    }
}

#[inline(always)]
fn activate<S: Simd>(simd: S, sums: &Block, weights: [&Block; 2], totals: &mut [S::Vector; 2]) {
    for (index, &sum) in vectors::<S>(sums).iter().enumerate() {
        let active = simd.clamp16(sum, ACTIVATION_ONE as i16);
        for (total, weights) in totals.iter_mut().zip(weights) {
            *total = simd.dot16(*total, simd.mul16(active, vectors::<S>(weights)[index]), active);
        }
    }
}

#[inline(always)]
fn vectors<S: Simd>(block: &Block) -> &[S::Vector] {
    cast_slice(std::slice::from_ref(block))
}

#[inline(always)]
fn output(lanes: impl bytemuck::Pod, bias: i32) -> i64 {
    let total = cast_slice::<_, i32>(&[lanes]).iter().fold(0_i32, |total, &lane| total.wrapping_add(lane));
    i64::from(total / ACTIVATION_ONE) + i64::from(bias)
}
