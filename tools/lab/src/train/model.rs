//! The net in floating point, and its way to and from the engine's file.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable, pod_collect_to_vec};
use chuhe::internals::own::{self, Header, KingBuckets, Sections};
use chuhe::internals::{OUTPUT_BUCKETS, cues, slots};
use fastrand::Rng;

const SUM_ONE: f32 = own::ACTIVATION_ONE as f32;
const HEAD_ONE: f32 = own::HEAD_ONE as f32;
/// The engine divides the two views' difference by 32, where the trainer halves it.
const PSQT_ONE: f32 = (16 * own::CENTIPAWNS_PER_LOGIT * own::UNITS_PER_CENTIPAWN) as f32;
/// Cues are few and each is common, so they can take long steps.
const CUE_PACE: f32 = 4.0;
/// Keeps the head's weights within ±127, and 33 first-layer weights within 16 bits.
pub const WEIGHT_LIMIT: f32 = 127.0 / HEAD_ONE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    pub width: u16,
    pub king_buckets: KingBuckets,
}

/// One array of the model: `copies` buckets of `len` weights each, which learn partly as one.
#[derive(Clone, Copy)]
pub struct Part {
    pub copies: usize,
    pub len: usize,
    /// Whether the engine holds it in 16 bits, so that it must be kept small.
    pub is_narrow: bool,
    /// Its learning rate, as a multiple of the run's.
    pub pace: f32,
}

/// The arrays of a model or of a gradient.
pub struct Arrays<T> {
    /// By input, then unit.
    pub weights: T,
    pub biases: T,
    /// By output bucket, then view, then unit.
    pub head: T,
    /// By cue, then its own side's view and the other's, then unit.
    pub cues: T,
    /// Laid out as the head is.
    pub gate: T,
    /// By input, then output bucket.
    pub psqt: T,
    pub head_biases: T,
    pub gate_biases: T,
}

impl Shape {
    pub fn check(self) -> Result<Self> {
        let (width, step, most) = (self.width(), own::WIDTH_STEP, own::MAX_WIDTH);
        ensure!(
            (1..=most).contains(&width) && width % step == 0,
            "the width must be a multiple of {step}, up to {most}"
        );
        ensure!(self.king_buckets.iter().all(|&bucket| bucket < 6), "king buckets are numbered 0 to 5");
        Ok(self)
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn inputs(self) -> usize {
        own::input_count(self.king_buckets)
    }

    /// In the order of [`Arrays`].
    pub fn parts(self) -> [Part; 8] {
        let (width, kings) = (self.width(), self.inputs() / slots::COUNT);
        let narrow = |copies, len| Part { copies, len, is_narrow: true, pace: 1.0 };
        let wide = |copies, len| Part { is_narrow: false, ..narrow(copies, len) };
        [
            narrow(kings, slots::COUNT * width),
            narrow(1, width),
            narrow(OUTPUT_BUCKETS, 2 * width),
            Part { pace: CUE_PACE, ..narrow(1, cues::COUNT * 2 * own::CUE_UNITS) },
            narrow(OUTPUT_BUCKETS, 2 * width),
            wide(kings, slots::COUNT * OUTPUT_BUCKETS),
            wide(OUTPUT_BUCKETS, 1),
            wide(OUTPUT_BUCKETS, 1),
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
        let [weights, biases, head, cues, gate, psqt, head_biases, gate_biases] =
            self.parts().map(|part| take(part.copies * part.len).expect("the values fit the shape"));
        Arrays { weights, biases, head, cues, gate, psqt, head_biases, gate_biases }
    }
}

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub values: Vec<f32>,
}

impl Model {
    /// Small random weights, the same in every bucket, and the pieces' usual worth as a head start.
    pub fn random(shape: Shape, rng: &mut Rng) -> Self {
        let mut values = vec![0.0; shape.weight_count()];
        let arrays = shape.split_mut(&mut values);
        let mut fill = |array: &mut [f32], len: usize, size: f32| {
            let bucket: Vec<f32> = (0..len).map(|_| (2.0 * rng.f32() - 1.0) * size).collect();
            array.chunks_mut(len).for_each(|copy| copy.copy_from_slice(&bucket));
        };
        fill(arrays.weights, slots::COUNT * shape.width(), 0.03);
        fill(arrays.head, 2 * shape.width(), 0.1);
        arrays.biases.fill(0.15);
        let worth = [(9, 0.0), (5, 0.6), (7, 0.6), (90, 2.0), (90, 4.5), (90, 2.1), (55, 0.5)];
        let by_slot =
            worth.into_iter().flat_map(|(squares, logits)| [vec![logits; squares], vec![-logits; squares]]);
        arrays
            .psqt
            .chunks_mut(OUTPUT_BUCKETS)
            .zip(by_slot.flatten().cycle())
            .for_each(|(row, logits)| row.fill(logits));
        Self { shape, values }
    }

    /// Moves each weight toward that of a model of the same shape. Their noise differs, so some of it cancels.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (value, other) in self.values.iter_mut().zip(&other.values) {
            *value += share * (other - *value);
        }
    }

    pub fn from_net(file: &[u8]) -> Result<Self> {
        let net = Sections::of(file)?;
        let shape = Shape { width: net.header.width as u16, king_buckets: net.header.king_buckets };
        let mut values = vec![0.0; shape.weight_count()];
        let arrays = shape.split_mut(&mut values);
        read::<i16>(net.biases, SUM_ONE, arrays.biases);
        read::<i16>(net.weights, SUM_ONE, arrays.weights);
        read::<i16>(net.head_weights, HEAD_ONE, arrays.head);
        read::<i16>(net.cue_weights, SUM_ONE, arrays.cues);
        read::<i16>(net.gate_weights, HEAD_ONE, arrays.gate);
        read::<i32>(net.psqt, PSQT_ONE, arrays.psqt);
        read::<i32>(net.head_biases, SUM_ONE * HEAD_ONE, arrays.head_biases);
        read::<i32>(net.gate_biases, SUM_ONE * HEAD_ONE, arrays.gate_biases);
        Ok(Self { shape, values })
    }

    pub fn to_net(&self) -> Vec<u8> {
        let (shape, arrays) = (self.shape, self.shape.split(&self.values));
        let narrow = |values: &[f32], one: f32| -> Vec<u8> {
            values.iter().flat_map(|x| ((x * one).round() as i16).to_le_bytes()).collect()
        };
        let wide = |values: &[f32], one: f32| -> Vec<u8> {
            values.iter().flat_map(|x| ((x * one).round() as i32).to_le_bytes()).collect()
        };
        let header = Header {
            magic: *own::MAGIC,
            version: own::VERSION,
            width: shape.width.into(),
            king_buckets: shape.king_buckets,
            ..Header::zeroed()
        };
        let mut file = [
            bytemuck::bytes_of(&header).to_vec(),
            narrow(arrays.biases, SUM_ONE),
            narrow(arrays.weights, SUM_ONE),
            narrow(arrays.head, HEAD_ONE),
            narrow(arrays.cues, SUM_ONE),
            narrow(arrays.gate, HEAD_ONE),
            wide(arrays.psqt, PSQT_ONE),
            wide(arrays.head_biases, SUM_ONE * HEAD_ONE),
            wide(arrays.gate_biases, SUM_ONE * HEAD_ONE),
        ]
        .concat();
        let checksum = crc32fast::hash(&file[own::CHECKED_FROM..]);
        file[std::mem::offset_of!(Header, checksum)..own::CHECKED_FROM]
            .copy_from_slice(&checksum.to_le_bytes());
        file
    }
}

/// An array that the file lacks is left as it is.
fn read<T: Pod + Into<f64>>(bytes: &[u8], one: f32, values: &mut [f32]) {
    for (value, whole) in values.iter_mut().zip(pod_collect_to_vec::<u8, T>(bytes)) {
        *value = whole.into() as f32 / one;
    }
}
