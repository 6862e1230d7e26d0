//! Self-play on a GPU. The games and their labels are the lab's own, and the program in `tools/gpu` does the searches.

mod check;
mod duel;
mod play;
mod program;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play with the latest net of a run of `learn`, and hand it the positions as shards
    Play(play::Args),
    /// Check that the program's static evals equal the engine's and that its moves are legal, and time its searches
    Check(check::Args),
    /// Play the program's search against the one that self-play uses on a CPU
    Match(duel::Args),
}

impl Args {
    pub fn output(&self) -> Option<&PathBuf> {
        if let Command::Match(args) = &self.command { args.terms.log.as_ref() } else { None }
    }
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    match &args.command {
        Command::Play(args) => play::command(args),
        Command::Check(args) => check::command(args),
        Command::Match(args) => duel::command(args, threads),
    }
}
