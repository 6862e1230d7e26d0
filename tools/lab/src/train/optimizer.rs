//! Adam with shared factors.
//!
//! Each bucket of an array takes two steps: a full one on the gradient of all its buckets together, and a
//! smaller one on its own. A rare bucket so learns from the common ones, and decay keeps it near them.

use chuhe::internals::{Backend, Block, Simd, WithSimd};

use super::kernels::{Floats, splat, vectors_mut};
use super::model::Model;
use super::shape::{Part, Shape};
use crate::parallel::side_by_side;

const BETA_MEAN: f32 = 0.9;
const BETA_SQUARE: f32 = 0.999;
const EPSILON_SQUARED: f32 = 1e-8;
const WARM_UP_STEPS: f32 = 150.0;
const OWN_STEP_SHARE: f32 = 0.3;
const PULL_TO_SHARED: f32 = 0.5;
/// Vectors handled together, so that their sums stay in the first-level cache.
const STRETCH: usize = 64;
/// The floats in a cache line. Every array has a whole number of them.
const LINE: usize = size_of::<Block>() / size_of::<f32>();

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

/// The share of the rate for a step, counted from 1. The squares start at zero, which would make the first ones too long.
pub fn warm_up(step: u64) -> f32 {
    (step as f32 / WARM_UP_STEPS).min(1.0) * (1.0 - BETA_SQUARE.powf(step as f32)).sqrt()
}

/// One update, by the sum of several gradients, on a thread for each. It also zeroes them.
pub struct Step<'a> {
    pub model: &'a mut Model,
    pub moments: &'a mut Moments,
    pub gradients: &'a mut [Floats],
    pub rate: f32,
    pub decay: f32,
}

impl Step<'_> {
    pub fn take(self, backend: Backend) {
        let Self { model, moments, gradients, decay, .. } = self;
        moments.steps += 1;
        let rate = self.rate * warm_up(moments.steps);
        let (threads, parts) = (gradients.len(), model.shape.parts());
        let mut shares: Vec<_> = (0..threads).map(|_| Share { stripes: Vec::new(), rate, decay }).collect();
        let mut rests = [&mut model.values[..], &mut moments.means[..], &mut moments.squares[..]];
        let mut gradients: Vec<_> = gradients.iter_mut().map(|gradient| &mut gradient[..]).collect();
        for part in parts {
            let mut stripes: Vec<_> = (0..threads).map(|_| Stripe::of(part)).collect();
            let mut deal = |rest: &mut _, copies, field: Field| deal(rest, copies, &mut stripes, field);
            deal(&mut rests[0], part.copies, |stripe| &mut stripe.values);
            deal(&mut rests[1], moment_count(part) / part.len, |stripe| &mut stripe.means);
            deal(&mut rests[2], moment_count(part) / part.len, |stripe| &mut stripe.squares);
            gradients.iter_mut().for_each(|rest| deal(rest, part.copies, |stripe| &mut stripe.gradients));
            shares.iter_mut().zip(stripes).for_each(|(share, stripe)| share.stripes.push(stripe));
        }
        side_by_side(shares, |share| backend.dispatch(share));
    }
}

type Rows<'a> = Vec<&'a mut [f32]>;
type Field = for<'a, 'b> fn(&'b mut Stripe<'a>) -> &'b mut Rows<'a>;

/// The same stretch of each of an array's buckets.
struct Stripe<'a> {
    part: Part,
    values: Rows<'a>,
    /// The first gradient's buckets, then the second's, and so on.
    gradients: Rows<'a>,
    means: Rows<'a>,
    squares: Rows<'a>,
}

/// Takes so many buckets off `rest`, and gives each stripe its stretch of them.
fn deal<'a>(rest: &mut &'a mut [f32], copies: usize, stripes: &mut [Stripe<'a>], field: Field) {
    let count = stripes.len();
    for _ in 0..copies {
        for (at, stripe) in stripes.iter_mut().enumerate() {
            let [first, end] = [at, at + 1].map(|at| stripe.part.len / LINE * at / count * LINE);
            field(stripe).push(rest.split_off_mut(..end - first).expect("the arrays fit the shape"));
        }
    }
}

/// One thread's work.
struct Share<'a> {
    stripes: Vec<Stripe<'a>>,
    rate: f32,
    decay: f32,
}

impl WithSimd for Share<'_> {
    type Output = ();

    fn with<S: Simd>(self, simd: S) {
        for stripe in self.stripes {
            let (rate, decay) = (self.rate * stripe.part.pace, stripe.part.decay(self.decay));
            simd.run(
                #[inline(always)]
                || stripe.update(simd, rate, decay),
            );
        }
    }
}

impl Stripe<'_> {
    fn of(part: Part) -> Self {
        Self { part, values: Vec::new(), gradients: Vec::new(), means: Vec::new(), squares: Vec::new() }
    }

    #[inline(always)]
    fn update<S: Simd>(self, simd: S, rate: f32, decay: f32) {
        let part = self.part;
        let [mut values, mut gradients, mut means, mut squares] =
            [self.values, self.gradients, self.means, self.squares]
                .map(|rows| rows.into_iter().map(vectors_mut::<S>).collect::<Vec<_>>());
        let (gradient, others) = gradients.split_at_mut(part.copies);
        let (len, has_buckets, zero) = (values[0].len(), part.copies > 1, splat(simd, 0.0));
        let (limit, pull) = (part.largest(), if has_buckets { rate * PULL_TO_SHARED } else { 0.0 });
        let (least, most, kept) =
            (splat(simd, -limit), splat(simd, limit), splat(simd, 1.0 - rate * decay - pull));
        let (by_sum, by_shared, by_own) =
            (splat(simd, pull / part.copies as f32), splat(simd, -rate), splat(simd, -rate * OWN_STEP_SHARE));
        for first in (0..len).step_by(STRETCH) {
            let count = STRETCH.min(len - first);
            for (at, other) in others.iter_mut().enumerate() {
                for (total, more) in
                    gradient[at % part.copies][first..].iter_mut().zip(&mut other[first..][..count])
                {
                    *total = simd.add_f32(*total, std::mem::replace(more, zero));
                }
            }
            let (mut shared, mut sums) = ([zero; STRETCH], [zero; STRETCH]);
            let (shared, sums) = (&mut shared[..count], &mut sums[..count]);
            for (values, gradient) in values.iter().zip(&*gradient) {
                let (values, gradient) = (&values[first..][..count], &gradient[first..][..count]);
                for i in 0..count {
                    (shared[i], sums[i]) =
                        (simd.add_f32(shared[i], gradient[i]), simd.add_f32(sums[i], values[i]));
                }
            }
            let (shared_means, shared_squares) =
                (&mut means[0][first..][..count], &mut squares[0][first..][..count]);
            for i in 0..count {
                let direction = direction(simd, shared[i], &mut shared_means[i], &mut shared_squares[i]);
                shared[i] = simd.mul_add_f32(direction, by_shared, simd.mul_f32(sums[i], by_sum));
            }
            for copy in 0..part.copies {
                let own = copy + usize::from(has_buckets);
                let (values, gradient) =
                    (&mut values[copy][first..][..count], &mut gradient[copy][first..][..count]);
                let (means, squares) =
                    (&mut means[own][first..][..count], &mut squares[own][first..][..count]);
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
