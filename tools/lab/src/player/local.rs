//! This build's search, called directly: no process, no threads, and parameters that can be set.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chuhe::analysis::SearchResult;
use chuhe::internals::{
    Backend, Job, Params, Settings, Signals, TranspositionTable, Worker, search, soft_nodes, stored_move,
};
use chuhe::{Game, Limits, Move, Net, Position, Tables};

use super::{Control, Eval, Player, Reply};

pub struct Local {
    worker: [Worker; 1],
    table: TranspositionTable,
    tables: Tables,
    control: Control,
}

impl Local {
    pub fn new(eval: &Eval, params: Params, control: Control) -> Result<Self> {
        Self::with_net(eval.net()?, params, control)
    }

    /// With no net, it uses the classical evaluation.
    pub fn with_net(net: Option<Net>, params: Params, control: Control) -> Result<Self> {
        let mut worker = Worker::new(net, Backend::best())?;
        worker.params = params;
        // A table that is cleared for every short game must be small.
        let megabytes = match control {
            Control::Nodes(nodes) | Control::SoftNodes(nodes) => (nodes as usize / 4000).clamp(1, 16),
            Control::Clock { .. } => 16,
        };
        Ok(Self {
            worker: [worker],
            table: TranspositionTable::new(megabytes)?,
            tables: Tables::built_in(),
            control,
        })
    }

    /// Thinks for about `nodes`, whatever the player's own control.
    pub fn think_for(&mut self, game: &Game, nodes: u64) -> Result<Reply> {
        self.search(game, &limits_for(Control::SoftNodes(nodes), game, Default::default()))
    }

    /// The best move that the latest searches found after `mv`, and how deep they looked.
    pub fn stored_move(&mut self, position: &Position, mv: Move) -> Option<(Option<Move>, i32)> {
        stored_move(&mut self.table, position, mv)
    }

    fn search(&mut self, game: &Game, limits: &Limits) -> Result<Reply> {
        let job = Job {
            tables: Some(&self.tables),
            game,
            limits,
            tt: self.table.begin_search(),
            signals: &Signals::default(),
            settings: Settings::default(),
            started: Instant::now(),
        };
        reply_of(&search(&mut self.worker, &job, &mut |_| {}))
    }
}

impl Player for Local {
    fn new_game(&mut self) -> Result<()> {
        self.table.clear();
        self.worker[0].clear();
        Ok(())
    }

    fn set_params(&mut self, params: Params) {
        self.worker[0].params = params;
    }

    fn think(&mut self, game: &Game, clocks: [Duration; 2]) -> Result<Reply> {
        self.search(game, &limits_for(self.control, game, clocks))
    }
}

pub fn limits_for(control: Control, game: &Game, clocks: [Duration; 2]) -> Limits {
    match control {
        Control::Nodes(nodes) => Limits::new().nodes(nodes),
        Control::SoftNodes(nodes) => soft_nodes(Limits::new().nodes(nodes * 8), nodes),
        Control::Clock { increment, .. } => {
            Limits::new().clock(clocks[game.position().side_to_move() as usize], increment)
        }
    }
}

pub fn reply_of(result: &SearchResult) -> Result<Reply> {
    let line = result.lines.first().context("the search gave no move")?;
    Ok(Reply { mv: line.moves[0], score: Some(line.score) })
}
