//! One search, as all its threads see it.

use web_time::Instant;

use super::limits::Limits;
use super::params::Params;
use super::report::Progress;
use super::signals::Signals;
use super::skill::Skill;
use super::time::{Allowance, Pacer, TimePolicy, Timer};
use super::tt::SharedTt;
use crate::rules::{Game, Rules};
use crate::tablebase::Tables;

/// The options that a search reads.
#[derive(Clone, Copy)]
pub struct Settings {
    pub multi_pv: usize,
    pub allowance: Allowance,
    pub expects_pondering: bool,
    /// The share of the time that each thread sleeps, 0 to 3.
    pub idle_quarters: u32,
    /// For a game that has none of its own.
    pub rules: Rules,
    pub skill: Skill,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            allowance: Allowance::default(),
            expects_pondering: false,
            idle_quarters: 0,
            rules: Rules::new(),
            skill: Skill::default(),
        }
    }
}

pub struct Job<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub tt: SharedTt<'a>,
    pub tables: Option<&'a Tables>,
    pub signals: &'a Signals,
    pub settings: Settings,
    pub started: Instant,
}

impl Job<'_> {
    /// The rules in force: the game's own, or else those of the options.
    pub fn rules(&self) -> Rules {
        self.game.rules_or(self.settings.rules)
    }

    /// The main thread's timer.
    pub fn timer(&self, params: &Params) -> Timer {
        let policy = TimePolicy {
            allowance: self.settings.allowance,
            expects_pondering: self.settings.expects_pondering,
            horizon: params.time_horizon as u32,
            hard_multiple: params.time_hard_multiple as u32,
        };
        Timer::new(&self.limits.budget, &policy, self.started)
    }

    /// What rests one thread, as the option `idle` asks.
    pub fn pacer(&self) -> Pacer {
        Pacer::new(self.settings.idle_quarters, self.started)
    }
}

pub type Reporter<'a> = &'a mut dyn FnMut(&Progress);
