//! The net in floating point, and its way to and from the engine's file.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};
use chuhe::internals::own::{self, Header, KingBuckets, Sections};
use chuhe::internals::{OUTPUT_BUCKETS, slots};
use fastrand::Rng;

const SUM_ONE: f32 = own::ACTIVATION_ONE as f32;
const HEAD_ONE: f32 = own::HEAD_ONE as f32;
/// The engine divides the two views' difference by 32, where the trainer halves it.
const PSQT_ONE: f32 = (16 * own::CENTIPAWNS_PER_LOGIT * own::UNITS_PER_CENTIPAWN) as f32;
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
}

/// The arrays of a model or of a gradient.
pub struct Arrays<T> {
    /// By input, then unit.
    pub weights: T,
    pub biases: T,
    /// By output bucket, then view, then unit.
    pub head: T,
    /// By output bucket, then input.
    pub psqt: T,
    pub head_biases: T,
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
    pub fn parts(self) -> [Part; 5] {
        let (width, kings) = (self.width(), self.inputs() / slots::COUNT);
        [
            Part { copies: kings, len: slots::COUNT * width, is_narrow: true },
            Part { copies: 1, len: width, is_narrow: true },
            Part { copies: OUTPUT_BUCKETS, len: 2 * width, is_narrow: true },
            Part { copies: OUTPUT_BUCKETS * kings, len: slots::COUNT, is_narrow: false },
            Part { copies: OUTPUT_BUCKETS, len: 1, is_narrow: false },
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
        let [weights, biases, head, psqt, head_biases] =
            self.parts().map(|part| take(part.copies * part.len).expect("the values fit the shape"));
        Arrays { weights, biases, head, psqt, head_biases }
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
        arrays.psqt.iter_mut().zip(by_slot.flatten().cycle()).for_each(|(value, logits)| *value = logits);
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
        let narrow = |bytes, one: f32| {
            pod_collect_to_vec::<u8, i16>(bytes).into_iter().map(move |x| f32::from(x) / one)
        };
        let psqt: Vec<[i32; OUTPUT_BUCKETS]> = pod_collect_to_vec(net.psqt);
        let head_biases: Vec<i32> = pod_collect_to_vec(net.head_biases);
        let values = narrow(net.weights, SUM_ONE)
            .chain(narrow(net.biases, SUM_ONE))
            .chain(narrow(net.head_weights, HEAD_ONE))
            .chain(
                (0..OUTPUT_BUCKETS)
                    .flat_map(|bucket| psqt.iter().map(move |row| row[bucket] as f32 / PSQT_ONE)),
            )
            .chain(head_biases.into_iter().map(|bias| bias as f32 / (SUM_ONE * HEAD_ONE)));
        Ok(Self { shape, values: values.collect() })
    }

    pub fn to_net(&self) -> Vec<u8> {
        let (shape, arrays) = (self.shape, self.shape.split(&self.values));
        let narrow =
            |values: &[f32], one: f32| values.iter().map(|x| (x * one).round() as i16).collect::<Vec<_>>();
        let by_input =
            (0..shape.inputs()).flat_map(|input| arrays.psqt[input..].iter().step_by(shape.inputs()));
        let psqt: Vec<i32> = by_input.map(|x| (x * PSQT_ONE).round() as i32).collect();
        let head_biases: Vec<i32> =
            arrays.head_biases.iter().map(|x| (x * SUM_ONE * HEAD_ONE).round() as i32).collect();
        let header = Header {
            magic: *own::MAGIC,
            version: own::VERSION,
            width: shape.width.into(),
            king_buckets: shape.king_buckets,
            ..Header::zeroed()
        };
        let mut file = [
            bytemuck::bytes_of(&header),
            cast_slice(&narrow(arrays.biases, SUM_ONE)),
            cast_slice(&narrow(arrays.weights, SUM_ONE)),
            cast_slice(&narrow(arrays.head, HEAD_ONE)),
            cast_slice(&psqt),
            cast_slice(&head_biases),
        ]
        .concat();
        let checksum = crc32fast::hash(&file[own::CHECKED_FROM..]);
        file[std::mem::offset_of!(Header, checksum)..own::CHECKED_FROM]
            .copy_from_slice(&checksum.to_le_bytes());
        file
    }
}
