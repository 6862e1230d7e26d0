//! The state of a training run, saved so that a killed run goes on where it was.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};

use super::model::{Model, Shape};
use super::optimizer::{Moments, moment_count};
use crate::chunk::Format;
use crate::files;

const CHECKPOINT: Format = Format { name: "checkpoint", magic: *b"CHUHECKP", version: 2 };
const MAX_BYTES: u64 = 256 << 20;

pub struct State {
    pub model: Model,
    pub moments: Vec<Moments>,
    pub steps_done: u64,
    /// Stands for the run's data and settings, so that another run's checkpoint is not taken up.
    pub run_id: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    shape: Shape,
    steps_done: u64,
    run_id: u64,
}

impl State {
    pub fn new(model: Model, run_id: u64) -> Self {
        Self { moments: vec![Moments::zeroed(); moment_count(model.shape)], model, steps_done: 0, run_id }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let header = Header { shape: self.model.shape, steps_done: self.steps_done, run_id: self.run_id };
        let payload =
            [bytemuck::bytes_of(&header), cast_slice(&self.model.values), cast_slice(&self.moments)];
        files::write_atomically(path, &CHECKPOINT.seal(&payload.concat()))
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::decode(&files::read(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    fn decode(mut bytes: &[u8]) -> Result<Self> {
        let mut payload = CHECKPOINT.open(&mut bytes)?;
        let header = payload.split_off(..size_of::<Header>()).context("the checkpoint has no header")?;
        let Header { shape, steps_done, run_id } = bytemuck::pod_read_unaligned(header);
        let value_bytes = size_of::<f32>() * shape.check()?.weight_count();
        let expected = value_bytes + size_of::<Moments>() * moment_count(shape);
        ensure!(
            payload.len() == expected && bytes.is_empty(),
            "the checkpoint's size does not fit its shape"
        );
        let (values, moments) = payload.split_at(value_bytes);
        let model = Model { shape, values: pod_collect_to_vec(values) };
        Ok(Self { model, moments: pod_collect_to_vec(moments), steps_done, run_id })
    }
}
