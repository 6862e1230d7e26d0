//! Self-play and training on a GPU. The games and their labels are the lab's own, and the program in `tools/gpu` does
//! the searches and the trainer's steps.

mod check;
mod duel;
mod play;
mod program;
mod train;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play with the latest net in a working folder, and put the positions there as shards
    Play(play::Args),
    /// Train a net on shards, and on people's moves
    Train(train::Args),
    /// Check that the program's static evals equal the engine's and that its moves are legal, and time its searches
    Check(check::Args),
    /// Play the program's search against the one that self-play uses on a CPU
    Match(duel::Args),
}

impl Args {
    pub fn output(&self) -> Option<&PathBuf> {
        match &self.command {
            Command::Train(args) => Some(&args.out),
            Command::Match(args) => args.terms.log.as_ref(),
            _ => None,
        }
    }
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    match &args.command {
        Command::Play(args) => play::command(args, threads),
        Command::Train(args) => train::command(args, threads),
        Command::Check(args) => check::command(args),
        Command::Match(args) => duel::command(args, threads),
    }
}
