//! The trainer, and the command that runs it over shards.

pub mod blend;
mod checkpoint;
mod grow;
mod kernels;
mod model;
mod optimizer;
mod pass;
pub mod shape;
pub mod smooth;
#[cfg(test)]
mod tests;
pub mod trainer;
mod walk;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;

pub use self::checkpoint::Checkpoint;
pub use self::model::{MAX_NET_BYTES, Model};
pub use self::optimizer::warm_up;
pub use self::pass::{Batch, Comparison, Run};
use self::shape::{Shape, Wanted};
use self::trainer::Trainer;
use crate::data::{self, Sample};
use crate::files;
use crate::progress::Progress;

/// Positions in a row from one game that are learned together. More is faster, and learns less.
pub const RUN: usize = 8;
const MAX_HELD_OUT: usize = 1_000_000;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// The net file to write
    pub out: PathBuf,
    /// The files of training data, oldest first
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// A net or a checkpoint to continue training from. Without it, training starts from random weights
    #[arg(long)]
    from: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args, Clone, Debug)]
#[group(id = "train")]
struct Settings {
    /// How many passes to make over the data. The learning rate falls linearly to zero over them
    #[arg(long, default_value_t = 1.5)]
    epochs: f32,
    /// The fraction of the --from net's weights to average back in at the end
    #[arg(long, default_value_t = 0.45, value_parser = crate::arguments::share)]
    keep: f32,
    /// How many consecutive positions of one game are trained on together. More is faster, but learns less
    #[arg(long, default_value_t = RUN as u8, value_parser = clap::value_parser!(u8).range(1..=64))]
    run: u8,
    #[command(flatten)]
    trainer: trainer::Settings,
    #[command(flatten)]
    shape: Wanted,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let mut samples = Vec::new();
    for path in &args.shards {
        samples.extend(read_smoothed(path, args.settings.trainer.smoothing)?);
    }
    train(samples, args.from.as_deref(), &args.out, &args.settings, threads)
}

pub fn read_smoothed(shard: &Path, lambda: f32) -> Result<Vec<Sample>> {
    let mut samples = data::read_shard(shard)?;
    smooth::smooth(&mut samples, lambda);
    Ok(samples)
}

pub fn ensure_trainable(positions: usize, epochs: f32) -> Result<()> {
    ensure!(positions >= 100, "{positions} positions are too few to train on");
    ensure!(epochs.is_finite() && epochs >= 0.0, "the epochs must be a number from 0 up");
    Ok(())
}

/// A position counts once, however many passes meet it.
pub fn positions_met(positions: usize, epochs: f32) -> u64 {
    (positions as f64 * f64::from(epochs.min(1.0))) as u64
}

/// How many of the latest positions are left out of training, to measure on.
pub fn held_out_count(positions: usize) -> usize {
    (positions / 30).min(MAX_HELD_OUT)
}

/// The model of a net or a checkpoint, or with none a random one, in the wanted shape.
pub fn starting_model(from: Option<&Path>, wanted: &Wanted) -> Result<Model> {
    let Some(path) = from else { return Ok(Model::random(wanted.or(Shape::SMALL)?, &mut Rng::with_seed(1))) };
    let model = if path.extension().is_some_and(|extension| extension == "checkpoint") {
        Checkpoint::load(path).map(|saved| saved.average.unwrap_or(saved.model))?
    } else {
        Model::read(path)?
    };
    model.grown(wanted.or(model.shape)?)
}

/// Writes the trained net to `out`. Until then, a checkpoint beside it lets the same call resume.
fn train(
    samples: Vec<Sample>,
    from: Option<&Path>,
    out: &Path,
    settings: &Settings,
    threads: usize,
) -> Result<()> {
    let start = starting_model(from, &settings.shape)?;
    let mut epochs = Epochs::new(start.clone(), samples, settings, threads)?;
    let checkpoint = out.with_added_extension("checkpoint");
    if checkpoint.exists() {
        ensure!(
            epochs.resume(Checkpoint::load(&checkpoint)?),
            "{} is from a run with other data or settings: give another output, or remove it",
            checkpoint.display()
        );
    }
    let (loss_before, mut progress, mut saved) =
        (epochs.held_out_loss(), Progress::start(epochs.steps, "steps"), Instant::now());
    let (first_step, batch) = (epochs.steps_done(), epochs.batch * usize::from(settings.run));
    let speed = |done: u64, seconds: f64| (done - first_step) as f64 * batch as f64 / seconds;
    while epochs.steps_done() < epochs.steps {
        let (loss, done) = (epochs.step() / batch as f64, epochs.steps_done());
        progress.report(
            done,
            format!("loss {loss:.5}, {:.0} positions a second", speed(done, progress.seconds())),
        );
        if saved.elapsed() > CHECKPOINT_INTERVAL {
            Checkpoint::save(&checkpoint, &epochs.trainer, None, epochs.run_id)?;
            saved = Instant::now();
        }
    }
    progress.finish();
    let (count, speed) = (epochs.samples.len(), speed(epochs.steps, progress.seconds()));
    let model = &mut epochs.trainer.model;
    if from.is_some() {
        model.blend(&start, settings.keep);
    }
    model.positions += positions_met(count, settings.epochs);
    files::write_atomically(out, &model.to_net())?;
    if checkpoint.exists() {
        std::fs::remove_file(checkpoint)?;
    }
    let loss = epochs.held_out_loss();
    eprintln!(
        "trained on {count} positions at {speed:.0} a second; held-out loss {loss_before:.7} -> {loss:.7}"
    );
    Ok(())
}

/// Shuffled passes over a fixed set of samples.
struct Epochs<'a> {
    trainer: Trainer,
    settings: &'a Settings,
    run_id: u64,
    samples: Vec<Sample>,
    /// The latest games, which are not learned from.
    held_out: Vec<Sample>,
    /// The runs' numbers, shuffled for `epoch`.
    order: Vec<u32>,
    epoch: Option<u64>,
    /// Runs in a batch, and batches in an epoch.
    batch: usize,
    batches: u64,
    steps: u64,
}

impl<'a> Epochs<'a> {
    fn new(model: Model, mut samples: Vec<Sample>, settings: &'a Settings, threads: usize) -> Result<Self> {
        ensure_trainable(samples.len(), settings.epochs)?;
        let mut run_id = DefaultHasher::new();
        let contents = [bytemuck::cast_slice(&samples), bytemuck::cast_slice(&model.values)];
        (contents.map(crc32fast::hash), format!("{settings:?}")).hash(&mut run_id);
        let held_out = samples.split_off(samples.len() - held_out_count(samples.len()));
        let runs = samples.len() / usize::from(settings.run);
        let batch = (settings.trainer.batch as usize / usize::from(settings.run)).min(runs);
        let batches = (runs / batch) as u64;
        Ok(Self {
            trainer: Trainer::new(model, None, &settings.trainer, threads)?,
            settings,
            run_id: run_id.finish(),
            samples,
            held_out,
            order: Vec::new(),
            epoch: None,
            batch,
            batches,
            steps: (batches as f32 * settings.epochs) as u64,
        })
    }

    /// Goes on from a checkpoint, and returns true, if that is from this run.
    fn resume(&mut self, saved: Checkpoint) -> bool {
        let is_own = saved.run_id == self.run_id;
        if is_own {
            eprintln!("resuming at step {}", saved.moments.steps);
            (self.trainer.model, self.trainer.moments) = (saved.model, saved.moments);
        }
        is_own
    }

    fn steps_done(&self) -> u64 {
        self.trainer.moments.steps
    }

    /// Learns from one batch, and returns the sum of its squared errors.
    fn step(&mut self) -> f64 {
        let (done, length) = (self.steps_done(), usize::from(self.settings.run));
        let epoch = done / self.batches;
        if self.epoch.replace(epoch) != Some(epoch) {
            self.order = (0..(self.samples.len() / length) as u32).collect();
            Rng::with_seed(epoch).shuffle(&mut self.order);
        }
        // Gathering them in one go hides the wait for memory.
        let numbers = &self.order[(done % self.batches) as usize * self.batch..][..self.batch];
        let samples = numbers
            .iter()
            .map(|&number| &self.samples[number as usize * length..][..length])
            .collect::<Vec<_>>()
            .concat();
        let batch: Vec<_> = (samples.chunks(length).zip(numbers))
            .map(|(samples, &number)| Run { samples, mirror: (u64::from(number) + epoch) % 2 == 1 })
            .collect();
        self.trainer.step(Batch { runs: &batch, ..Batch::default() }, 1.0 - done as f32 / self.steps as f32)
    }

    fn held_out_loss(&self) -> f64 {
        self.trainer.loss(&self.held_out)
    }
}
