//! `lab gpu train`: the trainer of `lab train`, with the samples and the steps on the GPU.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use chuhe::internals::format;

use super::program::{Message, Program};
use crate::data::Sample;
use crate::files;
use crate::games::Games;
use crate::parallel::side_by_side;
use crate::progress::Progress;
use crate::train::shape::{Shape, Wanted};
use crate::train::trainer::{self, Trainer};
use crate::train::{self, Comparison, Model, ROUNDED_SHARE, compare};

const LEAVES: usize = 1 + compare::RIVALS;
const SAMPLES_A_MESSAGE: usize = 1 << 19;
const STEPS_A_MESSAGE: usize = 4000;

#[derive(clap::Args)]
pub struct Args {
    /// The program that tools/gpu/README.md says how to build
    program: PathBuf,
    /// The net file to write
    pub out: PathBuf,
    /// The files of training data, oldest first. They must fit the GPU's memory
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// A net or a checkpoint to continue training from. Without it, training starts from random weights
    #[arg(long)]
    from: Option<PathBuf>,
    /// How many positions that net has learned from, apart from these shards. The default is the count in its file
    #[arg(long)]
    learned: Option<u64>,
    /// How many passes to make over the data. The learning rate falls linearly to zero over them
    #[arg(long, default_value_t = 3.0)]
    epochs: f32,
    /// A file of human games, whose moves are compared with their alternatives about once in each pass. It may be
    /// repeated
    #[arg(long = "games", value_name = "FILE")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    trainer: trainer::Settings,
    #[command(flatten)]
    shape: Wanted,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Part {
    copies: u32,
    len: u32,
    limit: f32,
    decay: f32,
    pace: f32,
    grid: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plan {
    shape: Shape,
    padding: u16,
    capacity: u32,
    comparisons: u32,
    batch: u32,
    compared: u32,
    result_share: f32,
    comparison_weight: f32,
    parts: [Part; 7],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Step {
    rate: f32,
    rounds: u32,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let room = room_for(&args.shards)?;
    train::ensure_trainable(room, args.epochs)?;
    let mut trainer =
        Trainer::new(train::starting_model(args.from.as_deref(), &args.shape)?, None, &args.trainer, 1)?;
    let program = Program::start(&args.program)?;
    let leaves = leaves_of(&Games::read(&args.games)?, &trainer.model, threads)?;
    let plan = plan(args, trainer.model.shape, room, leaves.len())?;
    program.tell(Message::Plan, &[plan])?;
    program.tell(Message::Values, &trainer.model.values[..])?;
    send(&program, &leaves)?;
    let (count, held_out) = send_shards(args, &program, train::held_out_count(room), threads)?;

    let steps = (f64::from(args.epochs) * count as f64 / f64::from(plan.batch)) as u64;
    let (loss_before, mut progress) = (trainer.loss(&held_out), Progress::start(steps, "steps"));
    let step = |done: u64| {
        let left = 1.0 - done as f32 / steps as f32;
        Step {
            rate: args.trainer.rate * left * train::warm_up(done + 1),
            rounds: (left < ROUNDED_SHARE).into(),
        }
    };
    for first in (0..steps).step_by(STEPS_A_MESSAGE) {
        let some: Vec<_> = (first..steps).take(STEPS_A_MESSAGE).map(step).collect();
        program.ask(Message::Steps, &some, &mut trainer.model.values[..])?;
        progress.advance_to(first + some.len() as u64);
    }
    progress.finish();
    let speed = (steps * u64::from(plan.batch)) as f64 / progress.seconds();
    let model = &mut trainer.model;
    model.positions = args.learned.unwrap_or(model.positions) + train::positions_met(count, args.epochs);
    files::write_atomically(&args.out, &model.to_net())?;
    eprintln!(
        "trained on {count} positions and {} comparisons at {speed:.0} a second; held-out loss {loss_before:.7} -> {:.7}",
        plan.comparisons,
        trainer.loss(&held_out)
    );
    Ok(())
}

/// The most positions that the shards can hold.
fn room_for(shards: &[PathBuf]) -> Result<usize> {
    let size = |path: &PathBuf| path.metadata().with_context(|| format!("cannot read {}", path.display()));
    shards.iter().map(|path| Ok(size(path)?.len() as usize / size_of::<Sample>())).sum()
}

fn plan(args: &Args, shape: Shape, room: usize, leaves: usize) -> Result<Plan> {
    let capacity = u32::try_from(room + leaves).context("the shards hold more than 4 billion positions")?;
    let (settings, comparisons) = (&args.trainer, leaves / LEAVES);
    let batch = room.min(settings.batch as usize);
    let parts = shape.parts().map(|part| Part {
        copies: part.copies as u32,
        len: part.len as u32,
        limit: part.largest(),
        decay: part.decay(settings.decay),
        pace: part.pace,
        grid: if part.is_coarse { format::HEAD_ONE as f32 } else { 0.0 },
    });
    Ok(Plan {
        shape,
        padding: 0,
        capacity,
        comparisons: comparisons as u32,
        batch: batch as u32,
        compared: (batch * comparisons).div_ceil(room) as u32,
        result_share: settings.result_share,
        comparison_weight: settings.comparison_weight,
        parts,
    })
}

/// The leaves of every comparison in the games, labelled and padded as `tools/gpu/study.h` says.
fn leaves_of(games: &Games, model: &Model, threads: usize) -> Result<Vec<Sample>> {
    let padded = |comparison: Comparison| {
        let mut leaves = [Sample::zeroed(); LEAVES];
        for (place, leaf) in leaves.iter_mut().zip(&comparison.leaves) {
            *place = *leaf;
            place.centipawns = comparison.sign(leaf);
        }
        leaves
    };
    Ok(compare::all_in(games, model, threads)?.into_iter().flat_map(padded).collect())
}

/// Returns how many positions it sent, and the latest, which it kept back.
fn send_shards(args: &Args, program: &Program, held: usize, threads: usize) -> Result<(usize, Vec<Sample>)> {
    let (mut count, mut latest) = (0, Vec::new());
    for paths in args.shards.chunks(threads) {
        for shard in side_by_side(paths, |path| train::read_smoothed(path, args.trainer.smoothing)) {
            latest.extend(shard?);
            let older = latest.len().saturating_sub(held);
            send(program, &latest[..older])?;
            latest.drain(..older);
            count += older;
        }
    }
    Ok((count, latest))
}

fn send(program: &Program, samples: &[Sample]) -> Result<()> {
    samples.chunks(SAMPLES_A_MESSAGE).try_for_each(|some| program.tell(Message::Samples, some))
}
