//! `lab gpu match`: what the program's simpler search costs in strength.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use chuhe::{Game, Net};

use super::program::{self, Program, Request};
use crate::duel;
use crate::openings::Openings;
use crate::player::{Control, Entrant, Player, Reply};
use crate::selfplay::thinker::Thinker;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: program::Settings,
    /// The soft node limit of each move
    #[arg(long, default_value_t = 700, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    nodes: u32,
    /// A file of opening positions, one FEN a line. Without it, the openings are random
    #[arg(long)]
    openings: Option<PathBuf>,
    #[command(flatten)]
    pub terms: duel::Terms,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let openings = args.openings.as_deref().map_or(Ok(Openings::Random), Openings::from_file)?;
    duel::report(&[true, false].map(|is_program| Side { args, is_program }), &openings, &args.terms, threads)
}

struct Side<'a> {
    args: &'a Args,
    is_program: bool,
}

impl Entrant for Side<'_> {
    type Game = Game;

    fn control(&self) -> Control {
        Control::SoftNodes(self.args.nodes.into())
    }

    fn start(&self) -> Result<Box<dyn Player>> {
        let Args { settings, nodes, .. } = self.args;
        if !self.is_program {
            return Ok(Box::new(Thinker::new(Some(Net::from_file(&settings.net)?), *nodes)?));
        }
        let program = Program::with_seats(&settings.program, 1)?;
        program.load_net(&settings.net)?;
        Ok(Box::new(Seat { program, nodes: *nodes }))
    }
}

struct Seat {
    program: Program,
    nodes: u32,
}

/// As in self-play, neither side forgets anything between games.
impl Player for Seat {
    fn new_game(&mut self) -> Result<()> {
        Ok(())
    }

    fn think(&mut self, game: &Game, _: [Duration; 2]) -> Result<Reply> {
        // The seat must see the opponent's position too, or it would miss repetitions.
        let mut earlier = game.clone();
        if earlier.undo().is_some() {
            self.program.search(&[Request::new(0, &earlier, 0)])?;
        }
        self.program.search(&[Request::new(0, game, self.nodes)])?[0].reply()
    }
}

impl Player for Thinker {
    fn new_game(&mut self) -> Result<()> {
        Ok(())
    }

    fn think(&mut self, game: &Game, _: [Duration; 2]) -> Result<Reply> {
        self.think(&mut game.clone())
    }
}
