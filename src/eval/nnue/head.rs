//! The part of Chuhe's own net that follows the accumulator.

use std::borrow::Cow;

use bytemuck::{cast_slice, cast_slice_mut};

use super::own::{ACTIVATION_ONE, CENTIPAWNS_PER_LOGIT, HEAD_ONE, UNITS_PER_CENTIPAWN, output_bucket};
use super::{Output, Psqt, cues, psqt_lead};
use crate::board::Position;
use crate::simd::{Block, Simd, prefetch};

/// What 1.0 is in an output.
const ONE: i64 = (ACTIVATION_ONE * HEAD_ONE) as i64;

/// One squared, clipped unit for each sum, straight into two outputs: a value, and a gate that multiplies it.
/// The gate lets the net say that an ending is drawn, whoever is ahead.
pub struct Head {
    /// By bucket, then the mover's view and the other's. So are the gate's.
    pub weights: Cow<'static, [Block]>,
    pub biases: Cow<'static, [i32]>,
    /// For each cue, what it adds to its own side's view and to the other's. A net may have none.
    pub cue_weights: Cow<'static, [[Block; 2]]>,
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
            cast_slice(&self.cue_weights),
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
        let (bucket, size) = (output_bucket(position), views[0].len());
        let firsts = self.with_cues(simd, position, [views[0][0], views[1][0]]);
        let mut totals = [simd.splat32(0); 2];
        for side in 0..2 {
            let weights = &self.weights[(2 * bucket + side) * size..][..size];
            let gate_weights = &self.gate_weights[(2 * bucket + side) * size..][..size];
            let view = &views[side][..size];
            for block in 1..size {
                activate(simd, &view[block], [&weights[block], &gate_weights[block]], &mut totals);
            }
            activate(simd, &firsts[side], [&weights[0], &gate_weights[0]], &mut totals);
        }
        let (logit, gate) =
            (output(totals[0], self.biases[bucket]), output(totals[1], self.gate_biases[bucket]));
        let gate = (ONE + gate).clamp(0, 2 * ONE);
        let positional = logit * i64::from(CENTIPAWNS_PER_LOGIT * UNITS_PER_CENTIPAWN) / ONE;
        Output {
            psqt: (i64::from(psqt_lead(psqt, bucket)) * gate / ONE) as i32,
            positional: (positional * gate / ONE) as i32,
        }
    }

    /// Adds the position's cues to the first block of the mover's view and of the other's.
    #[inline(always)]
    fn with_cues<S: Simd>(&self, simd: S, position: &Position, mut sums: [Block; 2]) -> [Block; 2] {
        if self.cue_weights.is_empty() {
            return sums;
        }
        let (weights, mut lists) = (&self.cue_weights[..cues::COUNT], [cues::List::EMPTY; 2]);
        cues::list(position, &mut lists, |cue| weights[cue].iter().for_each(prefetch));
        for color in [position.side_to_move(), !position.side_to_move()] {
            for cue in lists[color as usize].iter() {
                add(simd, &mut sums, &weights[cue]);
            }
            sums = [sums[1], sums[0]];
        }
        sums
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [Block; 2], more: &[Block; 2]) {
    for (sum, &more) in cast_slice_mut(sums).iter_mut().zip(cast_slice(more)) {
        *sum = simd.add16(*sum, more);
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
