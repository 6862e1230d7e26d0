//! This build's whole engine, set up by its options, and called with no process or thread between.

use std::time::{Duration, Instant};

use anyhow::Result;
use chuhe::Game;
use chuhe::internals::{NetPool, Signals, State, options};

use super::local::{limits_for, reply_of};
use super::{Control, Player, Reply};

pub struct Configured {
    state: State,
    control: Control,
}

impl Configured {
    pub fn new(settings: &[(String, String)], control: Control) -> Result<Self> {
        let mut state = State::new(NetPool::default())?;
        for (name, value) in settings {
            let option = options::find(name)?;
            state.set(option, option.parse(value)?)?;
        }
        Ok(Self { state, control })
    }
}

impl Player for Configured {
    fn new_game(&mut self) -> Result<()> {
        self.state.new_game();
        Ok(())
    }

    fn think(&mut self, game: &Game, clocks: [Duration; 2]) -> Result<Reply> {
        let limits = limits_for(self.control, game, clocks);
        reply_of(&self.state.search((game, &limits), Instant::now(), &Signals::default(), &mut |_| {})?)
    }
}
