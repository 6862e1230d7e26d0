//! The learning loop: play, train on from the best net, match, promote.
//!
//! The work folder holds `shards/`, `best.nnue` and the candidate. Each step leaves a whole file behind, so
//! a killed loop picks up at the step that it was in.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arena::Arena;
use crate::data::{self, Sample};
use crate::openings::Openings;
use crate::player::{Control, Eval, Spec};
use crate::stats::Sprt;
use crate::{duel, files, selfplay, train};

const GATE: Sprt = Sprt { elo0: 0.0, elo1: 15.0 };

#[derive(clap::Args)]
pub struct Args {
    /// The folder for games and nets
    #[arg(long, default_value = "work")]
    dir: PathBuf,
    /// Where to start while the folder has no best.nnue: a net's path, or classical
    #[arg(long, default_value = "nets/chuhe.nnue")]
    from: Eval,
    /// Generations to run; without it, the loop runs until it is killed
    #[arg(long)]
    generations: Option<u64>,
    /// Train on this many of the latest positions
    #[arg(long, default_value_t = 20_000_000)]
    window: usize,
    /// The most games in a candidate's match
    #[arg(long, default_value_t = 1000)]
    gate_games: u64,
    /// Nodes a move in that match
    #[arg(long, default_value_t = 1000)]
    gate_nodes: u32,
    /// Seeds the games; without it, each run plays different ones
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    play: selfplay::Settings,
    #[command(flatten)]
    train: train::Settings,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    anyhow::ensure!(
        args.from != Eval::BuiltIn,
        "--from takes a net's path, such as nets/chuhe.nnue, or classical"
    );
    lower_priority();
    let seed =
        args.seed.unwrap_or_else(|| std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0));
    (0..args.generations.unwrap_or(u64::MAX)).try_for_each(|_| generation(args, seed, threads))
}

fn generation(args: &Args, seed: u64, threads: usize) -> Result<()> {
    let [best, candidate, fresh] =
        ["best.nnue", "candidate.nnue", "fresh.shard"].map(|name| args.dir.join(name));
    let champion = if best.exists() { Eval::File(best.clone()) } else { args.from.clone() };
    let mut shards = shards(&args.dir.join("shards"))?;
    let number = shards.last().and_then(|path| path.file_stem()?.to_str()?.parse().ok()).unwrap_or(0_u64) + 1;
    let seed = seed.wrapping_add(number << 32);
    eprintln!("generation {number}");

    if !fresh.exists() {
        data::write_shard(&fresh, &selfplay::play(&champion, &args.play, seed, threads)?)?;
    }
    if !candidate.exists() {
        shards.push(fresh.clone());
        let from = if let Eval::File(path) = &champion { Some(path.as_path()) } else { None };
        train::train(latest(&shards, args.window)?, from, &candidate, &args.train, threads)?;
    }

    let control = Control::Nodes(args.gate_nodes.into());
    let players = [Spec::local(Eval::File(candidate.clone()), control), Spec::local(champion, control)];
    let arena = Arena::new(&players, &Openings::Random, seed, threads);
    let tally = duel::play(&arena, args.gate_games, Some(GATE))?.tally;
    let has_won = GATE.verdict(&tally).unwrap_or(tally.elo() > 0.0);
    println!("generation {number}: {tally}: {}", if has_won { "promoted" } else { "not promoted" });
    if has_won {
        files::write_atomically(&best, &files::read(&candidate, train::MAX_NET_BYTES)?)?;
    }
    std::fs::remove_file(candidate)?;
    Ok(std::fs::rename(fresh, args.dir.join(format!("shards/{number:06}.shard")))?)
}

/// The folder's shards, oldest first.
fn shards(folder: &Path) -> Result<Vec<PathBuf>> {
    std::fs::create_dir_all(folder)?;
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "shard"));
    paths.sort();
    Ok(paths)
}

fn latest(shards: &[PathBuf], window: usize) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in shards.iter().rev() {
        if samples.len() < window {
            samples.extend(data::read_shard(path)?.into_iter().rev());
        }
    }
    samples.truncate(window);
    samples.reverse();
    Ok(samples)
}

fn lower_priority() {
    #[cfg(unix)]
    if let Err(cause) = rustix::process::setpriority_process(None, 19) {
        eprintln!("learning at normal priority: {cause}");
    }
}
