//! Shuffled passes over a fixed set of samples.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::checkpoint::Checkpoint;
use super::model::Model;
use super::pass::{Batch, Comparison, Run};
use super::trainer::{self, Trainer};
use crate::data::Sample;

/// Positions in a row from one game that are learned together. More is faster, and learns less.
pub const RUN: usize = 8;
/// The output weights are rounded for this last share of the steps, so that the others can make up for it.
pub const ROUNDED_SHARE: f32 = 0.15;
const MAX_HELD_OUT: usize = 1_000_000;

#[derive(clap::Args, Clone, Debug)]
#[group(id = "train")]
pub struct Settings {
    /// How many passes to make over the data. The learning rate falls linearly to zero over them
    #[arg(long, default_value_t = 1.5)]
    pub epochs: f32,
    /// How many consecutive positions of one game are trained on together. More is faster, but learns less
    #[arg(long, default_value_t = RUN as u8, value_parser = clap::value_parser!(u8).range(1..=64))]
    run: u8,
    #[command(flatten)]
    pub trainer: trainer::Settings,
}

pub fn ensure_trainable(positions: usize, epochs: f32) -> Result<()> {
    ensure!(positions >= 100, "{positions} positions are too few to train on");
    ensure!(epochs.is_finite() && epochs >= 0.0, "the epochs must be a number from 0 up");
    Ok(())
}

/// How many of the latest positions are left out of training, to measure on.
pub fn held_out_count(positions: usize) -> usize {
    (positions / 30).min(MAX_HELD_OUT)
}

pub struct Epochs<'a> {
    pub trainer: Trainer,
    pub steps: u64,
    settings: &'a Settings,
    run_id: u64,
    samples: Vec<Sample>,
    comparisons: Vec<Comparison>,
    /// The latest games, which are not learned from.
    held_out: Vec<Sample>,
    /// The runs' numbers, shuffled for `epoch`.
    order: Vec<u32>,
    epoch: Option<u64>,
    /// Runs in a batch, and batches in an epoch.
    batch: usize,
    batches: usize,
}

impl<'a> Epochs<'a> {
    pub fn new(
        model: Model,
        mut samples: Vec<Sample>,
        mut comparisons: Vec<Comparison>,
        settings: &'a Settings,
        threads: usize,
    ) -> Result<Self> {
        let mut run_id = DefaultHasher::new();
        let contents = [bytemuck::cast_slice(&samples), bytemuck::cast_slice(&model.values)];
        (contents.map(crc32fast::hash), comparisons.len(), format!("{settings:?}")).hash(&mut run_id);
        Rng::with_seed(1).shuffle(&mut comparisons);
        let held_out = samples.split_off(samples.len() - held_out_count(samples.len()));
        let runs = samples.len() / usize::from(settings.run);
        let batch = (settings.trainer.batch as usize / usize::from(settings.run)).min(runs);
        let batches = runs / batch;
        Ok(Self {
            trainer: Trainer::new(model, None, &settings.trainer, threads)?,
            steps: (batches as f32 * settings.epochs) as u64,
            settings,
            run_id: run_id.finish(),
            samples,
            comparisons,
            held_out,
            order: Vec::new(),
            epoch: None,
            batch,
            batches,
        })
    }

    pub fn save(&self, checkpoint: &Path) -> Result<()> {
        Checkpoint::save(checkpoint, &self.trainer, None, self.run_id)
    }

    /// Goes on from a checkpoint, and returns true, if that is from this run.
    pub fn resume(&mut self, saved: Checkpoint) -> bool {
        let is_own = saved.run_id == self.run_id;
        if is_own {
            eprintln!("resuming at step {}", saved.moments.steps);
            (self.trainer.model, self.trainer.moments) = (saved.model, saved.moments);
        }
        is_own
    }

    pub fn positions(&self) -> usize {
        self.samples.len()
    }

    pub fn positions_a_step(&self) -> usize {
        self.batch * usize::from(self.settings.run)
    }

    pub fn steps_done(&self) -> u64 {
        self.trainer.moments.steps
    }

    /// Learns from one batch, and returns the sum of its squared errors.
    pub fn step(&mut self) -> f64 {
        let (done, length) = (self.steps_done(), usize::from(self.settings.run));
        let (epoch, at) = (done / self.batches as u64, done as usize % self.batches);
        if self.epoch.replace(epoch) != Some(epoch) {
            self.order = (0..(self.samples.len() / length) as u32).collect();
            Rng::with_seed(epoch).shuffle(&mut self.order);
        }
        // Gathering them in one go hides the wait for memory.
        let numbers = &self.order[at * self.batch..][..self.batch];
        let samples = numbers
            .iter()
            .map(|&number| &self.samples[number as usize * length..][..length])
            .collect::<Vec<_>>()
            .concat();
        let runs: Vec<_> = (samples.chunks(length).zip(numbers))
            .map(|(samples, &number)| Run { samples, mirror: (u64::from(number) + epoch) % 2 == 1 })
            .collect();
        let batch = Batch { runs: &runs, comparisons: trainer::share(&self.comparisons, at, self.batches) };
        let left = 1.0 - done as f32 / self.steps as f32;
        let loss = self.trainer.step(batch, left);
        if left < ROUNDED_SHARE {
            self.trainer.model.round_outputs();
        }
        loss
    }

    pub fn held_out_loss(&self) -> f64 {
        self.trainer.loss(&self.held_out)
    }
}
