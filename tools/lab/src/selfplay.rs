//! Makes training positions from the engine's games against itself.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use chuhe::internals::own;

use crate::arena::Arena;
use crate::data::{self, Sample};
use crate::openings::Openings;
use crate::player::{Control, Eval, Spec};
use crate::progress::Ticker;

#[derive(clap::Args)]
pub struct Args {
    /// The shard to write
    out: PathBuf,
    /// built-in, classical, or the path of a net in Chuhe's format
    #[arg(long, default_value = "built-in")]
    net: Eval,
    #[command(flatten)]
    settings: Settings,
    /// Shards with different seeds hold different games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
#[group(id = "selfplay")]
pub struct Settings {
    /// Positions to keep
    #[arg(long, default_value_t = 2_000_000)]
    pub positions: usize,
    /// Nodes a move; the iteration that passes them is finished
    #[arg(long, default_value_t = 400)]
    pub nodes: u32,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    data::write_shard(&args.out, &play(&args.net, &args.settings, args.seed, threads)?)
}

pub fn play(eval: &Eval, settings: &Settings, seed: u64, threads: usize) -> Result<Vec<Sample>> {
    ensure_own(eval)?;
    let players = [Spec::local(eval.clone(), Control::SoftNodes(settings.nodes.into()))];
    let arena = Arena::new(&players, &Openings::Varied, seed, threads);
    let (mut samples, mut games, mut draws, mut ticker) = (Vec::new(), 0, 0, Ticker::start());
    arena.run(u64::MAX, |_, records| {
        for record in records {
            samples.extend(data::samples_of(record));
            games += 1;
            draws += u64::from(record.winner.is_none());
        }
        let kept = samples.len();
        ticker.tick(|seconds| {
            format!("{kept} of {} positions, {:.0} a second", settings.positions, kept as f64 / seconds)
        });
        if kept < settings.positions { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let (kept, drawn) = (samples.len(), 100 * draws / games);
    eprintln!("played {kept} positions from {games} games ({drawn}% drawn) in {:.0} s", ticker.seconds());
    Ok(samples)
}

/// Our nets learn from our own play alone, so a foreign net may not label positions.
pub fn ensure_own(eval: &Eval) -> Result<()> {
    let Eval::File(path) = eval else { return Ok(()) };
    let is_own = crate::files::read(path, crate::train::MAX_NET_BYTES)?.starts_with(own::MAGIC);
    ensure!(
        is_own,
        "{} is not in Chuhe's format, and only our own nets may make training data",
        path.display()
    );
    Ok(())
}
