//! A net's dimensions, and how its arrays lie in one run of floats.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use chuhe::internals::format::{self, KingBuckets};
use chuhe::internals::{OUTPUT_BUCKETS, slots, threats};

/// Threat features are few and each is common, so they can take long steps.
const THREAT_PACE: f32 = 4.0;
/// Keeps a weight of the first layer within a byte.
const BYTE_LIMIT: f32 = 127.0 / format::ACTIVATION_ONE as f32;
/// Keeps the head's weights within ±127, and the sums within 16 bits.
const WORD_LIMIT: f32 = 127.0 / format::HEAD_ONE as f32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    pub width: u16,
    pub king_buckets: KingBuckets,
    pub threat_units: u16,
}

/// The shape that a command is told to give its net. What is not named stays as it is.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "shape")]
pub struct Wanted {
    /// Widen the feature transformer to this many neurons for each side
    #[arg(long)]
    width: Option<u16>,
    /// Split the king buckets: give the bucket of a king on each of d0, e0, d1, e1, d2 and e2
    #[arg(long, num_args = 6)]
    king_buckets: Option<Vec<u8>>,
    /// Raise the number of neurons that the threat features feed to this
    #[arg(long)]
    threat_units: Option<u16>,
}

impl Wanted {
    pub fn or(&self, usual: Shape) -> Result<Shape> {
        let king_buckets = self.king_buckets.as_deref().map_or(Ok(usual.king_buckets), TryInto::try_into)?;
        let (width, threat_units) =
            (self.width.unwrap_or(usual.width), self.threat_units.unwrap_or(usual.threat_units));
        Shape { width, king_buckets, threat_units }.check()
    }
}

/// One array of the model: `copies` buckets of `len` weights each, which learn partly as one.
#[derive(Clone, Copy)]
pub struct Part {
    pub copies: usize,
    pub len: usize,
    /// The largest weight that the engine can hold, if it holds them in few bits. Only those decay.
    pub limit: Option<f32>,
    /// Its learning rate, as a multiple of the run's.
    pub pace: f32,
    /// Whether it holds output weights, which the file rounds most.
    pub is_coarse: bool,
}

impl Part {
    pub fn largest(self) -> f32 {
        self.limit.unwrap_or(f32::MAX)
    }

    /// Its weight decay, given the run's.
    pub fn decay(self, decay: f32) -> f32 {
        self.limit.map_or(0.0, |_| decay)
    }
}

/// The arrays of a model or of a gradient.
pub struct Arrays<T> {
    /// By input, then unit.
    pub weights: T,
    pub biases: T,
    /// By output bucket, then view, then unit.
    pub head: T,
    /// By threat feature, then its own side's view and the other's, then unit.
    pub threats: T,
    /// Laid out as the head is.
    pub gate: T,
    /// By input, then output bucket.
    pub psqt: T,
    /// The head's for each output bucket, and then the gate's.
    pub output_biases: T,
}

impl Shape {
    /// For a net that starts from random weights.
    pub const SMALL: Self = Self { width: 256, king_buckets: [1, 0, 2, 2, 2, 2], threat_units: 32 };

    pub fn check(self) -> Result<Self> {
        let (width, step, most) = (self.width(), format::WIDTH_STEP, format::MAX_WIDTH);
        ensure!(
            (1..=most).contains(&width) && width % step == 0,
            "the width must be a multiple of {step}, up to {most}"
        );
        ensure!(self.king_buckets.iter().all(|&bucket| bucket < 6), "king buckets are numbered 0 to 5");
        let counts = format::THREAT_UNIT_COUNTS;
        ensure!(counts.contains(&self.threat_units()), "the threat units must be one of {counts:?}");
        Ok(self)
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn threat_units(self) -> usize {
        self.threat_units.into()
    }

    /// In the order of [`Arrays`]. Each length is a whole number of cache lines.
    pub fn parts(self) -> [Part; 7] {
        let (width, kings) = (self.width(), format::input_count(self.king_buckets) / slots::COUNT);
        let part = |copies, len, limit| Part { copies, len, limit, pace: 1.0, is_coarse: false };
        let output = Part { is_coarse: true, ..part(OUTPUT_BUCKETS, 2 * width, Some(WORD_LIMIT)) };
        [
            part(kings, slots::COUNT * width, Some(BYTE_LIMIT)),
            part(1, width, Some(WORD_LIMIT)),
            output,
            Part { pace: THREAT_PACE, ..part(1, threats::COUNT * 2 * self.threat_units(), Some(WORD_LIMIT)) },
            output,
            part(kings, slots::COUNT * OUTPUT_BUCKETS, None),
            part(1, 2 * OUTPUT_BUCKETS, None),
        ]
    }

    pub fn weight_count(self) -> usize {
        self.parts().iter().map(|part| part.copies * part.len).sum()
    }

    pub fn split(self, mut all: &[f32]) -> Arrays<&[f32]> {
        self.arrays(|len| all.split_off(..len))
    }

    pub fn split_mut(self, mut all: &mut [f32]) -> Arrays<&mut [f32]> {
        self.arrays(|len| all.split_off_mut(..len))
    }

    fn arrays<T>(self, mut take: impl FnMut(usize) -> Option<T>) -> Arrays<T> {
        let [weights, biases, head, threats, gate, psqt, output_biases] =
            self.parts().map(|part| take(part.copies * part.len).expect("the values fit the shape"));
        Arrays { weights, biases, head, threats, gate, psqt, output_biases }
    }
}
