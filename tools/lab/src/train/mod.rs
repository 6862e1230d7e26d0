//! The trainer, and the command that runs it over shards.

pub mod blend;
mod checkpoint;
pub mod compare;
mod epochs;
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

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;

pub use self::checkpoint::Checkpoint;
use self::epochs::{Epochs, Settings};
pub use self::epochs::{ROUNDED_SHARE, RUN, ensure_trainable, held_out_count};
pub use self::model::{MAX_NET_BYTES, Model};
pub use self::optimizer::warm_up;
pub use self::pass::{Batch, Comparison, Run};
use self::shape::{Shape, Wanted};
use crate::data::{self, Sample};
use crate::files;
use crate::games::Games;
use crate::progress::Progress;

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
    /// The fraction of that net's weights to average back in at the end
    #[arg(long, default_value_t = 0.45, value_parser = crate::arguments::share)]
    keep: f32,
    /// A file of human games, whose moves are compared with their alternatives once in each pass. It may be repeated
    #[arg(long = "games", value_name = "FILE")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    shape: Wanted,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let (start, mut samples) = (starting_model(args.from.as_deref(), &args.shape)?, Vec::new());
    for path in &args.shards {
        samples.extend(read_smoothed(path, args.settings.trainer.smoothing)?);
    }
    ensure_trainable(samples.len(), args.settings.epochs)?;
    let comparisons = compare::all_in(&Games::read(&args.games)?, &start, threads)?;
    let mut epochs = Epochs::new(start.clone(), samples, comparisons, &args.settings, threads)?;
    let (loss_before, checkpoint) = (epochs.held_out_loss(), args.out.with_added_extension("checkpoint"));
    let speed = run(&mut epochs, &checkpoint)?;

    let (count, model) = (epochs.positions(), &mut epochs.trainer.model);
    if args.from.is_some() {
        model.blend(&start, args.keep);
    }
    model.positions += positions_met(count, args.settings.epochs);
    let file = model.to_net();
    files::write_atomically(&args.out, &file)?;
    if checkpoint.exists() {
        std::fs::remove_file(checkpoint)?;
    }
    // The loss is that of the file, whose weights are rounded.
    *model = Model::from_net(&file)?;
    let loss = epochs.held_out_loss();
    eprintln!(
        "trained on {count} positions at {speed:.0} a second; held-out loss {loss_before:.7} -> {loss:.7}"
    );
    Ok(())
}

/// Takes the steps that the checkpoint leaves, if there is one, and returns the positions a second.
fn run(epochs: &mut Epochs<'_>, checkpoint: &Path) -> Result<f64> {
    if checkpoint.exists() {
        ensure!(
            epochs.resume(Checkpoint::load(checkpoint)?),
            "{} is from a run with other data or settings: give another output, or remove it",
            checkpoint.display()
        );
    }
    let (mut progress, mut saved) = (Progress::start(epochs.steps, "steps"), Instant::now());
    let (first_step, batch) = (epochs.steps_done(), epochs.positions_a_step() as f64);
    let speed = |done: u64, seconds: f64| (done - first_step) as f64 * batch / seconds;
    while epochs.steps_done() < epochs.steps {
        let (loss, done) = (epochs.step() / batch, epochs.steps_done());
        progress.report(
            done,
            format!("loss {loss:.5}, {:.0} positions a second", speed(done, progress.seconds())),
        );
        if saved.elapsed() > CHECKPOINT_INTERVAL {
            epochs.save(checkpoint)?;
            saved = Instant::now();
        }
    }
    progress.finish();
    Ok(speed(epochs.steps, progress.seconds()))
}

pub fn read_smoothed(shard: &Path, lambda: f32) -> Result<Vec<Sample>> {
    let mut samples = data::read_shard(shard)?;
    smooth::smooth(&mut samples, lambda);
    Ok(samples)
}

/// A position counts once, however many passes meet it.
pub fn positions_met(positions: usize, epochs: f32) -> u64 {
    (positions as f64 * f64::from(epochs.min(1.0))) as u64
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
