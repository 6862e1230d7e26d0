//! Adam with shared factors.
//!
//! Each bucket of an array takes two steps: a full one on the gradient of all its buckets together, and a
//! smaller one on its own. A rare bucket so learns from the common ones, and decay keeps it near them.

use chuhe::internals::{Simd, WithSimd};

use super::kernels::{Floats, splat, vectors_mut};
use super::model::Model;
use super::shape::{Part, Shape};

const BETA_MEAN: f32 = 0.9;
const BETA_SQUARE: f32 = 0.999;
const EPSILON_SQUARED: f32 = 1e-8;
const WARM_UP_STEPS: f32 = 150.0;
const OWN_STEP_SHARE: f32 = 0.3;
const PULL_TO_SHARED: f32 = 0.5;
/// Vectors handled together, so that their sums stay in the first-level cache.
const STRETCH: usize = 64;

/// The running means of the gradients and of their squares. Each array has one bucket's worth that its buckets
/// share, and then, if it has several, their own.
pub struct Moments {
    pub means: Floats,
    pub squares: Floats,
    pub steps: u64,
}

impl Moments {
    pub fn new(shape: Shape) -> Self {
        let count = shape.parts().into_iter().map(moment_count).sum();
        Self { means: Floats::zeros(count), squares: Floats::zeros(count), steps: 0 }
    }
}

pub fn moment_count(part: Part) -> usize {
    part.len * if part.copies > 1 { part.copies + 1 } else { 1 }
}

/// One update. It also zeroes the gradient.
pub struct Step<'a> {
    pub model: &'a mut Model,
    pub moments: &'a mut Moments,
    pub gradient: &'a mut Floats,
    pub rate: f32,
    pub decay: f32,
}

impl WithSimd for Step<'_> {
    type Output = ();

    fn with<S: Simd>(self, simd: S) {
        self.moments.steps += 1;
        // The squares start at zero, which would make the first steps too long.
        let steps = self.moments.steps as f32;
        let rate = self.rate * (steps / WARM_UP_STEPS).min(1.0) * (1.0 - BETA_SQUARE.powf(steps)).sqrt();
        let parts = self.model.shape.parts();
        let (mut weights, mut moments) = (
            [&mut self.model.values[..], &mut self.gradient[..]],
            [&mut self.moments.means[..], &mut self.moments.squares[..]],
        );
        for part in parts {
            let [values, gradient] = take::<S>(&mut weights, part.copies * part.len);
            let [means, squares] = take::<S>(&mut moments, moment_count(part));
            let decay = if part.limit.is_some() { self.decay } else { 0.0 };
            let array = Array { simd, part, values, gradient, means, squares };
            simd.run(
                #[inline(always)]
                || array.update(rate * part.pace, decay),
            );
        }
    }
}

fn take<'a, S: Simd>(both: &mut [&'a mut [f32]; 2], count: usize) -> [&'a mut [S::Vector]; 2] {
    both.each_mut().map(|all| vectors_mut::<S>(all.split_off_mut(..count).expect("the arrays fit the shape")))
}

struct Array<'a, S: Simd> {
    simd: S,
    part: Part,
    values: &'a mut [S::Vector],
    gradient: &'a mut [S::Vector],
    means: &'a mut [S::Vector],
    squares: &'a mut [S::Vector],
}

impl<S: Simd> Array<'_, S> {
    #[inline(always)]
    fn update(self, rate: f32, decay: f32) {
        let Self { simd, part, values, gradient, means, squares } = self;
        let (len, has_buckets, zero) = (values.len() / part.copies, part.copies > 1, splat(simd, 0.0));
        let (limit, pull) =
            (part.limit.unwrap_or(f32::MAX), if has_buckets { rate * PULL_TO_SHARED } else { 0.0 });
        let (least, most, kept) =
            (splat(simd, -limit), splat(simd, limit), splat(simd, 1.0 - rate * decay - pull));
        let (by_sum, by_shared, by_own) =
            (splat(simd, pull / part.copies as f32), splat(simd, -rate), splat(simd, -rate * OWN_STEP_SHARE));
        for first in (0..len).step_by(STRETCH) {
            let count = STRETCH.min(len - first);
            let (mut shared, mut sums) = ([zero; STRETCH], [zero; STRETCH]);
            let (shared, sums) = (&mut shared[..count], &mut sums[..count]);
            for at in (first..values.len()).step_by(len) {
                let (values, gradient) = (&values[at..][..count], &gradient[at..][..count]);
                for i in 0..count {
                    (shared[i], sums[i]) =
                        (simd.add_f32(shared[i], gradient[i]), simd.add_f32(sums[i], values[i]));
                }
            }
            let (shared_means, shared_squares) =
                (&mut means[first..][..count], &mut squares[first..][..count]);
            for i in 0..count {
                let direction = direction(simd, shared[i], &mut shared_means[i], &mut shared_squares[i]);
                shared[i] = simd.mul_add_f32(direction, by_shared, simd.mul_f32(sums[i], by_sum));
            }
            for at in (first..values.len()).step_by(len) {
                let own = if has_buckets { len + at } else { at };
                let (values, gradient) = (&mut values[at..][..count], &mut gradient[at..][..count]);
                let (means, squares) = (&mut means[own..][..count], &mut squares[own..][..count]);
                for i in 0..count {
                    let mut value = simd.mul_add_f32(values[i], kept, shared[i]);
                    if has_buckets {
                        value = simd.mul_add_f32(
                            direction(simd, gradient[i], &mut means[i], &mut squares[i]),
                            by_own,
                            value,
                        );
                    }
                    (values[i], gradient[i]) = (simd.clamp_f32(value, least, most), zero);
                }
            }
        }
    }
}

/// Takes in a gradient, and returns the direction to step against.
#[inline(always)]
fn direction<S: Simd>(
    simd: S,
    gradient: S::Vector,
    mean: &mut S::Vector,
    square: &mut S::Vector,
) -> S::Vector {
    // The tiny terms keep idle weights' moments from decaying into slow, denormal numbers.
    let tiny = splat(simd, 1e-20);
    let fresh = simd.mul_add_f32(gradient, splat(simd, 1.0 - BETA_MEAN), tiny);
    *mean = simd.mul_add_f32(*mean, splat(simd, BETA_MEAN), fresh);
    let fresh = simd.mul_add_f32(simd.mul_f32(gradient, splat(simd, 1.0 - BETA_SQUARE)), gradient, tiny);
    *square = simd.mul_add_f32(*square, splat(simd, BETA_SQUARE), fresh);
    simd.over_root_f32(*mean, simd.add_f32(*square, splat(simd, EPSILON_SQUARED)))
}
