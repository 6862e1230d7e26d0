//! The engines that play in the lab.

mod configured;
mod external;
mod local;
mod process;
mod spec;

use std::time::Duration;

use anyhow::Result;
use chuhe::{Game, Move, Score};
pub use external::{External, PATIENCE, word_after};
pub use local::Local;
pub use process::Process;
pub use spec::{Control, Eval, Kind, Program, Spec, set_param};

use crate::refereed::Refereed;

pub struct Reply<M = Move> {
    pub mv: M,
    /// For the mover.
    pub score: Option<Score>,
}

pub trait Player<G: Refereed = Game> {
    fn new_game(&mut self) -> Result<()>;
    /// Only the lab's own search has parameters.
    fn set_params(&mut self, _params: G::Params) {}
    /// `clocks` are red's and black's. They mean something only under `Control::Clock`.
    fn think(&mut self, game: &G, clocks: [Duration; 2]) -> Result<Reply<G::Move>>;
}

/// A description of a player, from which each thread of an arena starts its own.
pub trait Entrant: Sync {
    type Game: Refereed;

    fn control(&self) -> Control;
    fn start(&self) -> Result<Box<dyn Player<Self::Game>>>;
}

impl Entrant for Spec {
    type Game = Game;

    fn control(&self) -> Control {
        self.control
    }

    fn start(&self) -> Result<Box<dyn Player>> {
        Ok(match &self.kind {
            Kind::Local { eval, params } => Box::new(Local::new(eval, **params, self.control)?),
            Kind::Configured(options) => Box::new(configured::Configured::new(options, self.control)?),
            Kind::External(program) => Box::new(External::start(program, self.control)?),
        })
    }
}
