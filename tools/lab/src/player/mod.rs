//! The engines that play in the lab.

mod external;
mod local;
mod process;
mod spec;

use std::time::Duration;

use anyhow::Result;
use chuhe::internals::Params;
use chuhe::{Game, Move, Score};
pub use external::{External, PATIENCE, word_after};
pub use process::Process;
pub use spec::{Control, Eval, Kind, Program, Spec, set_param};

pub struct Reply {
    pub mv: Move,
    /// For the mover.
    pub score: Option<Score>,
}

pub trait Player {
    fn new_game(&mut self) -> Result<()>;
    /// Only the lab's own search has parameters.
    fn set_params(&mut self, _params: Params) {}
    /// `clocks` are red's and black's. They mean something only under `Control::Clock`.
    fn think(&mut self, game: &Game, clocks: [Duration; 2]) -> Result<Reply>;
}

impl Spec {
    pub fn start(&self) -> Result<Box<dyn Player>> {
        Ok(match &self.kind {
            Kind::Local { eval, params } => Box::new(local::Local::new(eval, **params, self.control)?),
            Kind::External(program) => Box::new(External::start(program, self.control)?),
        })
    }
}
