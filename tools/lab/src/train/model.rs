//! The net in floating point, and its way to and from the engine's file.

use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable, pod_collect_to_vec};
use chuhe::internals::format::{self, Header, Sections};
use chuhe::internals::{OUTPUT_BUCKETS, slots};
use fastrand::Rng;

use super::kernels::Floats;
use super::shape::Shape;
use crate::files;

pub const MAX_NET_BYTES: u64 = 32 << 20;
const SUM_ONE: f32 = format::ACTIVATION_ONE as f32;
const HEAD_ONE: f32 = format::HEAD_ONE as f32;
/// The engine divides the two views' difference by 32, where the trainer halves it.
const PSQT_ONE: f32 = (16 * format::CENTIPAWNS_PER_LOGIT * format::UNITS_PER_CENTIPAWN) as f32;

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub values: Floats,
    /// How many it has learned from.
    pub positions: u64,
}

impl Model {
    pub fn zeros(shape: Shape) -> Self {
        Self { shape, values: Floats::zeros(shape.weight_count()), positions: 0 }
    }

    /// Small random weights, the same in every bucket, and the pieces' usual worth as a head start.
    pub fn random(shape: Shape, rng: &mut Rng) -> Self {
        let mut model = Self::zeros(shape);
        let arrays = shape.split_mut(&mut model.values);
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
        model
    }

    /// Moves each weight toward that of a model of the same shape. Their noise differs, so some of it cancels.
    pub fn blend(&mut self, other: &Self, share: f32) {
        let mut pairs = self.values.iter_mut().zip(other.values.iter());
        for part in self.shape.parts() {
            // An older net's weights may pass today's limits, and one such would double the file.
            let limit = part.largest();
            for (value, other) in pairs.by_ref().take(part.copies * part.len) {
                *value = (*value + share * (other - *value)).clamp(-limit, limit);
            }
        }
    }

    /// Rounds the output weights as the file does.
    pub fn round_outputs(&mut self) {
        let mut rest = &mut self.values[..];
        for part in self.shape.parts() {
            let array = rest.split_off_mut(..part.copies * part.len).expect("the values fit the shape");
            if part.is_coarse {
                array.iter_mut().for_each(|weight| *weight = (*weight * HEAD_ONE).round() / HEAD_ONE);
            }
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from_net(&files::read(path, MAX_NET_BYTES)?).with_context(|| path.display().to_string())
    }

    pub fn from_net(file: &[u8]) -> Result<Self> {
        let net = Sections::of(file)?;
        let Header { width, king_buckets, threat_units, weight_bytes, positions, .. } = net.header;
        let mut model =
            Self { positions, ..Self::zeros(Shape { width: width as u16, king_buckets, threat_units }) };
        let arrays = model.shape.split_mut(&mut model.values);
        if weight_bytes == 1 {
            read::<i8>(net.weights, SUM_ONE, arrays.weights);
        } else {
            read::<i16>(net.weights, SUM_ONE, arrays.weights);
        }
        read::<i16>(net.biases, SUM_ONE, arrays.biases);
        read::<i16>(net.head_weights, HEAD_ONE, arrays.head);
        read::<i16>(net.threat_weights, SUM_ONE, arrays.threats);
        read::<i16>(net.gate_weights, HEAD_ONE, arrays.gate);
        read::<i32>(net.psqt, PSQT_ONE, arrays.psqt);
        read::<i32>(&[net.head_biases, net.gate_biases].concat(), SUM_ONE * HEAD_ONE, arrays.output_biases);
        Ok(model)
    }

    /// The feature transformer's weights take a byte each if they all fit one, as they do after any training.
    pub fn to_net(&self) -> Vec<u8> {
        let (shape, arrays) = (self.shape, self.shape.split(&self.values));
        let fits_bytes = arrays.weights.iter().all(|weight| (weight * SUM_ONE).abs() < 127.5);
        let header = Header {
            magic: *format::MAGIC,
            version: format::VERSION,
            width: shape.width.into(),
            king_buckets: shape.king_buckets,
            threat_units: shape.threat_units,
            weight_bytes: if fits_bytes { 1 } else { 2 },
            positions: self.positions,
            ..Header::zeroed()
        };
        let mut file = bytemuck::bytes_of(&header).to_vec();
        for (values, one, bytes) in [
            (arrays.biases, SUM_ONE, 2),
            (arrays.weights, SUM_ONE, header.weight_bytes as usize),
            (arrays.head, HEAD_ONE, 2),
            (arrays.threats, SUM_ONE, 2),
            (arrays.gate, HEAD_ONE, 2),
            (arrays.psqt, PSQT_ONE, 4),
            (arrays.output_biases, SUM_ONE * HEAD_ONE, 4),
        ] {
            values
                .iter()
                .for_each(|value| file.extend(&((value * one).round() as i32).to_le_bytes()[..bytes]));
        }
        let checksum = crc32fast::hash(&file[format::CHECKED_FROM..]);
        file[std::mem::offset_of!(Header, checksum)..format::CHECKED_FROM]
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
