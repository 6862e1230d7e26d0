//! Aligned floats, and the trainer's loops over them. They name each vector operation, so their speed does not
//! rest on what a compiler makes of a loop.

use std::ops::{Deref, DerefMut};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use chuhe::internals::{Block, Simd};

/// Floats that start at a cache line, and fill a whole number of them.
#[derive(Clone)]
pub struct Floats(Vec<Block>);

impl Floats {
    pub fn zeros(count: usize) -> Self {
        Self(vec![Block::zeroed(); (count * size_of::<f32>()).div_ceil(size_of::<Block>())])
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.0)
    }
}

#[inline(always)]
pub fn vectors<S: Simd>(floats: &[f32]) -> &[S::Vector] {
    cast_slice(floats)
}

#[inline(always)]
pub fn vectors_mut<S: Simd>(floats: &mut [f32]) -> &mut [S::Vector] {
    cast_slice_mut(floats)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> S::Vector {
    simd.splat32(value.to_bits() as i32)
}

/// The sum of a vector's lanes, by halves.
#[inline(always)]
pub fn total<S: Simd>(mut vector: S::Vector) -> f32 {
    let lanes: &mut [f32] = cast_slice_mut(std::slice::from_mut(&mut vector));
    for half in [8, 4, 2, 1] {
        for lane in 0..if half < lanes.len() { half } else { 0 } {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

/// A row of a table, and what to multiply it by.
pub type Term = (usize, f32);

/// Adds rows of `table` to `sums`, which is as long as a row.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, sums: &mut [f32], table: &[f32], terms: &[Term]) {
    let (sums, table) = (vectors_mut::<S>(sums), vectors::<S>(table));
    if sums.len() % 8 == 0 {
        gather_tiles::<S, 8>(simd, sums, table, terms)
    } else {
        gather_tiles::<S, 4>(simd, sums, table, terms)
    }
}

/// Each tile of `N` sums stays in registers while the rows go by.
#[inline(always)]
fn gather_tiles<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [S::Vector],
    table: &[S::Vector],
    terms: &[Term],
) {
    let (sums, table) = (sums.as_chunks_mut::<N>().0, table.as_chunks::<N>().0);
    let length = sums.len();
    for (place, sums) in sums.iter_mut().enumerate() {
        let mut tile = *sums;
        for &(row, times) in terms {
            let (row, times) = (&table[row * length + place], splat(simd, times));
            for index in 0..N {
                tile[index] = simd.mul_add_f32(row[index], times, tile[index]);
            }
        }
        *sums = tile;
    }
}

/// Adds `slopes` to rows of `table`.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, slopes: &[f32], table: &mut [f32], terms: &[Term]) {
    let (slopes, table) =
        (vectors::<S>(slopes).as_chunks::<4>().0, vectors_mut::<S>(table).as_chunks_mut::<4>().0);
    for &(row, times) in terms {
        let times = splat(simd, times);
        for (tile, slopes) in table[row * slopes.len()..][..slopes.len()].iter_mut().zip(slopes) {
            for index in 0..4 {
                tile[index] = simd.mul_add_f32(slopes[index], times, tile[index]);
            }
        }
    }
}

/// Clips `sums` into `units`, and adds their squares by each of two rows of weights to `totals`.
#[inline(always)]
pub fn activate<S: Simd>(
    simd: S,
    sums: &[f32],
    units: &mut [f32],
    weights: [&[f32]; 2],
    totals: &mut [[S::Vector; 2]; 2],
) {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let (sums, units) = (pairs::<S>(sums), vectors_mut::<S>(units).as_chunks_mut::<2>().0);
    for ((sums, units), (to_value, to_gate)) in
        sums.iter().zip(units).zip(pairs::<S>(weights[0]).iter().zip(pairs::<S>(weights[1])))
    {
        // Two chains of sums hide each other's latency.
        for chain in 0..2 {
            units[chain] = simd.clamp_f32(sums[chain], zero, one);
            let square = simd.mul_f32(units[chain], units[chain]);
            totals[0][chain] = simd.mul_add_f32(square, to_value[chain], totals[0][chain]);
            totals[1][chain] = simd.mul_add_f32(square, to_gate[chain], totals[1][chain]);
        }
    }
}

#[inline(always)]
fn pairs<S: Simd>(floats: &[f32]) -> &[[S::Vector; 2]] {
    vectors::<S>(floats).as_chunks().0
}

/// The way back through [`activate`], from the slopes of its two totals. It adds to the gradients of the two rows
/// of weights, and to the `slopes` of the sums.
#[inline(always)]
pub fn back_from_units<S: Simd>(
    simd: S,
    by_totals: [f32; 2],
    units: &[f32],
    weights: [&[f32]; 2],
    gradients: [&mut [f32]; 2],
    slopes: &mut [f32],
) {
    let (by_value, by_gate, one) = (splat(simd, by_totals[0]), splat(simd, by_totals[1]), splat(simd, 1.0));
    let twice = [simd.add_f32(by_value, by_value), simd.add_f32(by_gate, by_gate)];
    let (units, [of_value, of_gate]) = (vectors::<S>(units), gradients);
    let (to_value, to_gate) =
        (&vectors::<S>(weights[0])[..units.len()], &vectors::<S>(weights[1])[..units.len()]);
    let (of_value, of_gate) =
        (&mut vectors_mut::<S>(of_value)[..units.len()], &mut vectors_mut::<S>(of_gate)[..units.len()]);
    let slopes = &mut vectors_mut::<S>(slopes)[..units.len()];
    for (index, &unit) in units.iter().enumerate() {
        let by_square = simd.mul_add_f32(twice[0], to_value[index], simd.mul_f32(twice[1], to_gate[index]));
        let square = simd.mul_f32(unit, unit);
        slopes[index] = simd.mul_add_f32(by_square, simd.below_f32(unit, one), slopes[index]);
        of_value[index] = simd.mul_add_f32(square, by_value, of_value[index]);
        of_gate[index] = simd.mul_add_f32(square, by_gate, of_gate[index]);
    }
}

/// `sums` += `times` × `more`.
#[inline(always)]
pub fn add<S: Simd>(simd: S, sums: &mut [f32], more: &[f32], times: f32) {
    let times = splat(simd, times);
    for (sum, &more) in vectors_mut::<S>(sums).iter_mut().zip(vectors::<S>(more)) {
        *sum = simd.mul_add_f32(more, times, *sum);
    }
}
