//! The trainer.

mod checkpoint;
mod hindsight;
mod model;
mod optimizer;
mod pass;
#[cfg(test)]
mod tests;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use chuhe::internals::{Inputs, own};
use fastrand::Rng;

use self::checkpoint::State;
use self::model::{Model, Shape};
use self::optimizer::Step;
use self::pass::Pass;
use crate::data::{self, Sample};
use crate::files;
use crate::progress::Ticker;

pub const MAX_NET_BYTES: u64 = 32 << 20;
const BATCH: usize = 8192;
const WARM_UP_STEPS: f32 = 150.0;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// The net to write
    out: PathBuf,
    /// The shards to learn from, oldest first
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// A net to train on from; without it, training starts from random weights
    #[arg(long)]
    from: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args, Clone, Debug)]
#[group(id = "train")]
pub struct Settings {
    /// Passes over the data
    #[arg(long, default_value_t = 1.5)]
    epochs: f32,
    /// The learning rate at the start; it falls in a line to nothing
    #[arg(long, default_value_t = 0.0007)]
    rate: f32,
    /// Weight decay
    #[arg(long, default_value_t = 0.1)]
    decay: f32,
    /// The share of the net that was trained on from which is blended back in at the end
    #[arg(long, default_value_t = 0.45)]
    keep: f32,
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = 0.03)]
    result_share: f32,
    /// The λ to cut the labels' 0.92 down to, with the help of the net that is trained on from
    #[arg(long, default_value_t = 0.7)]
    hindsight: f32,
    /// Positions in a row from one game that are learned together; more is faster, and learns less
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=64))]
    run: u8,
    /// Units a side, for a net that starts from random weights
    #[arg(long, default_value_t = 256)]
    width: u16,
    /// For such a net, the buckets of a king on d0, e0, d1, e1, d2 and e2
    #[arg(long, num_args = 6, default_values_t = [1, 0, 2, 2, 2, 2])]
    king_buckets: Vec<u8>,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let shards: Result<Vec<_>> = args.shards.iter().map(|path| data::read_shard(path)).collect();
    train(shards?.concat(), args.from.as_deref(), &args.out, &args.settings, threads)
}

/// Writes the trained net to `out`. Until then, a checkpoint beside it lets the same call resume.
pub fn train(
    samples: Vec<Sample>,
    from: Option<&Path>,
    out: &Path,
    settings: &Settings,
    threads: usize,
) -> Result<()> {
    let model = match from {
        Some(path) => {
            Model::from_net(&files::read(path, MAX_NET_BYTES)?).with_context(|| path.display().to_string())?
        }
        None => {
            let shape = Shape { width: settings.width, king_buckets: settings.king_buckets[..].try_into()? };
            Model::random(shape.check()?, &mut Rng::with_seed(1))
        }
    };
    let start = from.map(|_| model.clone());
    let mut run = Run::new(model, samples, settings, threads)?;
    if let Some(start) = &start {
        hindsight::shorten(&mut run.samples, start, settings.hindsight, threads);
    }
    let checkpoint = out.with_added_extension("checkpoint");
    if checkpoint.exists() {
        run.resume(State::load(&checkpoint)?);
    }
    let (loss_before, mut ticker, mut saved) = (run.held_out_loss(), Ticker::start(), Instant::now());
    let first_step = run.state.steps_done;
    while run.state.steps_done < run.steps {
        let (loss, done) = (run.step(), run.state.steps_done);
        ticker.tick(|seconds| {
            let speed = (done - first_step) as f64 * (run.batch * usize::from(settings.run)) as f64 / seconds;
            format!("step {done} of {}, loss {loss:.5}, {speed:.0} positions a second", run.steps)
        });
        if saved.elapsed() > CHECKPOINT_INTERVAL {
            run.state.save(&checkpoint)?;
            saved = Instant::now();
        }
    }
    if let Some(start) = &start {
        run.state.model.blend(start, settings.keep);
    }
    files::write_atomically(out, &run.state.model.to_net())?;
    if checkpoint.exists() {
        std::fs::remove_file(checkpoint)?;
    }
    let (count, seconds, loss) = (run.samples.len(), ticker.seconds(), run.held_out_loss());
    eprintln!("trained on {count} positions in {seconds:.0} s; held-out loss {loss_before:.6} -> {loss:.6}");
    Ok(())
}

struct Run<'a> {
    state: State,
    settings: &'a Settings,
    inputs: Inputs,
    samples: Vec<Sample>,
    /// The latest games, which are not learned from.
    held_out: Vec<Sample>,
    /// Where each run of samples starts, shuffled for `epoch`.
    order: Vec<u32>,
    epoch: Option<u64>,
    /// Runs in a batch, and batches in an epoch.
    batch: usize,
    batches: u64,
    steps: u64,
    gradients: Vec<Vec<f32>>,
}

impl<'a> Run<'a> {
    fn new(model: Model, mut samples: Vec<Sample>, settings: &'a Settings, threads: usize) -> Result<Self> {
        ensure!(samples.len() >= 100, "{} positions are too few to train on", samples.len());
        let sizes_fit =
            [settings.epochs, settings.rate, settings.decay].iter().all(|x| x.is_finite() && *x >= 0.0);
        ensure!(sizes_fit, "the epochs, the rate and the decay must be numbers from 0 up");
        ensure!((0.0..=1.0).contains(&settings.result_share), "the result's share must be from 0 to 1");
        ensure!((0.0..=1.0).contains(&settings.keep), "the share to keep must be from 0 to 1");
        let longest = data::HINDSIGHT;
        ensure!((0.0..=longest).contains(&settings.hindsight), "the hindsight must be from 0 to {longest}");
        let mut run_id = DefaultHasher::new();
        let contents = [bytemuck::cast_slice(&samples), bytemuck::cast_slice(&model.values)];
        (contents.map(crc32fast::hash), format!("{settings:?}")).hash(&mut run_id);
        let held_out = samples.split_off(samples.len() - (samples.len() / 30).min(60_000));
        let runs = samples.len() / usize::from(settings.run);
        let batch = (BATCH / usize::from(settings.run)).min(runs);
        let batches = (runs / batch) as u64;
        Ok(Self {
            inputs: own::inputs(model.shape.king_buckets),
            gradients: vec![vec![0.0; model.values.len()]; threads],
            steps: (batches as f32 * settings.epochs) as u64,
            state: State::new(model, run_id.finish()),
            settings,
            samples,
            held_out,
            order: Vec::new(),
            epoch: None,
            batch,
            batches,
        })
    }

    fn resume(&mut self, saved: State) {
        if saved.run_id == self.state.run_id {
            eprintln!("resuming at step {}", saved.steps_done);
            self.state = saved;
        } else {
            eprintln!("starting afresh: the checkpoint is from other data or settings");
        }
    }

    /// Learns from one batch, and returns its mean loss.
    fn step(&mut self) -> f64 {
        let (done, length) = (self.state.steps_done, usize::from(self.settings.run));
        let epoch = done / self.batches;
        if self.epoch.replace(epoch) != Some(epoch) {
            let mut rng = Rng::with_seed(self.state.run_id ^ epoch);
            let (shift, last) = (rng.usize(..length), self.samples.len() - length);
            self.order = (0..=last).step_by(length).map(|start| (start + shift).min(last) as u32).collect();
            rng.shuffle(&mut self.order);
        }
        // Gathering them in one go hides the wait for memory.
        let starts = &self.order[(done % self.batches) as usize * self.batch..][..self.batch];
        let samples: Vec<Sample> =
            starts.iter().flat_map(|&start| &self.samples[start as usize..][..length]).copied().collect();
        let batch: Vec<&[Sample]> = samples.chunks(length).collect();
        let (model, inputs, result_share) = (&self.state.model, &self.inputs, self.settings.result_share);
        let shares = batch.chunks(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
        let mut passes = shares.map(|(runs, gradient)| Pass {
            model,
            inputs,
            runs,
            result_share,
            gradient: Some(gradient),
            values: None,
        });
        let loss: f64 = std::thread::scope(|scope| {
            let own = passes.next();
            let others: Vec<_> = passes.map(|pass| scope.spawn(|| pass.run())).collect();
            own.map_or(0.0, Pass::run)
                + others.into_iter().map(|other| other.join().expect("a pass ran")).sum::<f64>()
        });
        // The warm-up also stands in for Adam's correction of its first steps.
        let schedule = ((done + 1) as f32 / WARM_UP_STEPS).min(1.0) * (1.0 - done as f32 / self.steps as f32);
        let State { model, moments, .. } = &mut self.state;
        let (rate, decay) = (self.settings.rate * schedule, self.settings.decay);
        Step { model, moments, gradients: &mut self.gradients, rate, decay }.run();
        self.state.steps_done += 1;
        loss / (self.batch * length) as f64
    }

    fn held_out_loss(&self) -> f64 {
        let (model, inputs, result_share) = (&self.state.model, &self.inputs, self.settings.result_share);
        Pass { model, inputs, runs: &[&self.held_out], result_share, gradient: None, values: None }.run()
            / self.held_out.len() as f64
    }
}
