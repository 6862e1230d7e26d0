//! `lab gpu check`: whether the program agrees with the engine, and how fast it is.

use std::time::Instant;

use anyhow::{Result, ensure};
use chuhe::Game;
use chuhe::internals::{Backend, Evaluator, Nnue};

use super::program::{self, Program, Request};
use crate::openings::{Openings, rng_for};
use crate::selfplay::starts::detour;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: program::Settings,
    /// How many positions to try at once
    #[arg(long, default_value_t = 30_000, value_parser = clap::value_parser!(u32).range(1..=200_000))]
    positions: u32,
    /// The soft node limit of each search
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    nodes: u32,
}

pub fn command(args: &Args) -> Result<()> {
    let games: Vec<_> = (0..).filter_map(quiet_game).take(args.positions as usize).collect();
    let program = Program::with_seats(&args.settings.program, games.len())?;
    let mut nnue = Nnue::new(program.load_net(&args.settings.net)?, Backend::best())?;
    let requests = |nodes| -> Vec<_> {
        games.iter().enumerate().map(|(seat, game)| Request::new(seat, game, nodes)).collect()
    };

    for (position, answer) in games.iter().map(Game::position).zip(program.search(&requests(0))?) {
        nnue.reset(position);
        let (ours, theirs) = (nnue.evaluate(position), i32::from(answer.score));
        ensure!(ours == theirs, "the program's static eval is {theirs}, not {ours}, in {position}");
    }
    println!("{} static evals equal the engine's", games.len());

    let (requests, started) = (requests(args.nodes), Instant::now());
    let (answers, seconds) = (program.search(&requests)?, started.elapsed().as_secs_f64());
    for (position, answer) in games.iter().map(Game::position).zip(&answers) {
        let mv = answer.reply()?.mv;
        ensure!(position.play(mv).is_ok(), "the program's move {mv} is illegal in {position}");
    }
    let nodes: u64 = answers.iter().map(|answer| u64::from(answer.nodes)).sum();
    println!("{nodes} nodes, with the checksum {:08x}", crc32fast::hash(bytemuck::cast_slice(&answers)));
    println!("{:.2} million nodes a second", nodes as f64 / seconds / 1e6);
    Ok(())
}

/// A game at a position that has a move to make and a static eval.
fn quiet_game(number: u64) -> Option<Game> {
    let mut rng = rng_for(1, number);
    let game = Game::new(detour(Openings::Varied.pick(1, number), rng.u8(..40), &mut rng));
    (game.outcome().is_none() && !game.position().in_check()).then_some(game)
}
