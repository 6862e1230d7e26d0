//! Adam with shared factors.
//!
//! Each bucket of an array takes two steps: a full one on the gradient of all its buckets together, and a
//! smaller one on its own. A rare bucket so learns from the common ones, and decay keeps it near them.

use bytemuck::{Pod, Zeroable};
use chuhe::internals::{Backend, Simd, WithSimd};

use super::model::{Model, Part, Shape, WEIGHT_LIMIT};

const BETA_MEAN: f32 = 0.9;
const BETA_SQUARE: f32 = 0.999;
const EPSILON: f32 = 1e-4;
const OWN_STEP_SHARE: f32 = 0.3;
const PULL_TO_SHARED: f32 = 0.5;
/// Weights handled together, so that their sums stay in the first-level cache.
const STRETCH: usize = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Moments {
    mean: f32,
    square: f32,
}

impl Moments {
    /// Takes in a gradient, and returns the direction to step against.
    #[inline(always)]
    fn direction(&mut self, gradient: f32) -> f32 {
        // The tiny terms keep idle weights' moments from decaying into slow, denormal numbers.
        self.mean = BETA_MEAN * self.mean + (1.0 - BETA_MEAN) * gradient + 1e-20;
        self.square = BETA_SQUARE * self.square + (1.0 - BETA_SQUARE) * gradient * gradient + 1e-20;
        self.mean / (self.square.sqrt() + EPSILON)
    }
}

/// How many moments a model needs: for each array, one bucket's worth that is shared, then its own.
pub fn moment_count(shape: Shape) -> usize {
    shape.parts().iter().map(|part| (part.copies + 1) * part.len).sum()
}

/// One update. It also zeroes the gradients.
pub struct Step<'a> {
    pub model: &'a mut Model,
    pub moments: &'a mut [Moments],
    /// One for each thread.
    pub gradients: &'a mut [Vec<f32>],
    pub rate: f32,
    pub decay: f32,
}

impl Step<'_> {
    pub fn run(self) {
        Backend::best().dispatch(self);
    }

    /// Updates `len` weights of each bucket, starting `offset` into it.
    #[inline(always)]
    fn update(&mut self, part: Part, (first_value, first_moment): (usize, usize), offset: usize, len: usize) {
        let (mut shared, mut mean) = ([0.0; STRETCH], [0.0; STRETCH]);
        let (total, others) = self.gradients.split_first_mut().expect("there is a thread");
        let places = (0..part.copies).map(|copy| first_value + copy * part.len + offset);
        for at in places.clone() {
            for other in others.iter_mut() {
                for (total, other) in total[at..][..len].iter_mut().zip(&mut other[at..]) {
                    *total += std::mem::take(other);
                }
            }
            for (shared, gradient) in shared[..len].iter_mut().zip(&total[at..]) {
                *shared += gradient;
            }
            for (mean, value) in mean[..len].iter_mut().zip(&self.model.values[at..]) {
                *mean += value * (1.0 / part.copies as f32);
            }
        }
        for (shared, moments) in shared[..len].iter_mut().zip(&mut self.moments[first_moment + offset..]) {
            *shared = moments.direction(*shared);
        }
        let (rate, decay) = (self.rate * part.pace, if part.is_narrow { self.decay } else { 0.0 });
        let limit = if part.is_narrow { WEIGHT_LIMIT } else { f32::MAX };
        if part.copies == 1 {
            let at = first_value + offset;
            for (value, shared) in self.model.values[at..][..len].iter_mut().zip(&shared) {
                *value = (*value - rate * (shared + decay * *value)).clamp(-limit, limit);
            }
            return total[at..][..len].fill(0.0);
        }
        for at in places {
            let moments = &mut self.moments[first_moment + part.len + at - first_value..][..len];
            let (values, gradients) = (&mut self.model.values[at..][..len], &mut total[at..][..len]);
            for i in 0..len {
                let own = OWN_STEP_SHARE * moments[i].direction(std::mem::take(&mut gradients[i]));
                let pull = PULL_TO_SHARED * (values[i] - mean[i]) + decay * values[i];
                values[i] = (values[i] - rate * (shared[i] + own + pull)).clamp(-limit, limit);
            }
        }
    }
}

impl WithSimd for Step<'_> {
    type Output = ();

    fn with<S: Simd>(mut self, simd: S) {
        simd.run(
            #[inline(always)]
            || {
                let (mut first_value, mut first_moment) = (0, 0);
                for part in self.model.shape.parts() {
                    for offset in (0..part.len).step_by(STRETCH) {
                        self.update(
                            part,
                            (first_value, first_moment),
                            offset,
                            STRETCH.min(part.len - offset),
                        );
                    }
                    first_value += part.copies * part.len;
                    first_moment += (part.copies + 1) * part.len;
                }
            },
        );
    }
}
