//! The searches that self-play uses.

use anyhow::{Context, Result};
use chuhe::internals::{Backend, OnePly, Params};
use chuhe::{Game, Move, Net, Score};

use crate::player::{Control, Local, Reply};

/// The full search's first iteration seldom takes fewer nodes.
const ONE_PLY_NODES: u32 = 20;
/// A move that was taken back is chosen again with this many times the nodes.
pub const SECOND_THOUGHT: u64 = 3;

pub enum Thinker {
    OnePly(Box<OnePly>),
    /// It keeps its hash and histories from game to game: searches this short need all the help they can get.
    Full(Box<Local>, u64),
}

impl Thinker {
    /// With no net, it uses the classical evaluation.
    pub fn new(net: Option<Net>, nodes: u32) -> Result<Self> {
        Ok(match net {
            Some(net) if nodes <= ONE_PLY_NODES => Self::OnePly(OnePly::new(net, Backend::best())?.into()),
            _ => {
                let player = Local::with_net(net, shallow_params(), Control::SoftNodes(nodes.into()))?;
                Self::Full(player.into(), nodes.into())
            }
        })
    }

    pub fn think(&mut self, game: &mut Game) -> Result<Reply> {
        match self {
            Self::OnePly(search) => reply_of(search.think(game)),
            Self::Full(player, nodes) => player.think_for(game, *nodes),
        }
    }

    /// Chooses again after `refuted` has been taken back. The search remembers the reply to it.
    pub fn rethink(&mut self, game: &mut Game, refuted: Move) -> Result<Reply> {
        match self {
            Self::OnePly(search) => reply_of(search.rethink(game, refuted)),
            Self::Full(player, nodes) => player.think_for(game, *nodes * SECOND_THOUGHT),
        }
    }
}

fn reply_of(best: Option<(Move, Score)>) -> Result<Reply> {
    best.map(|(mv, score)| Reply { mv, score: Some(score) }).context("the search gave no move")
}

/// At a few hundred nodes the histories must learn fast, and the static eval is nearly as good as a search.
fn shallow_params() -> Params {
    Params {
        lmp_base: 10,
        unlikely_margin: 4000,
        rfp_margin: 18,
        rfp_improving: 16,
        futility_base: 25,
        futility_margin: 50,
        history_bonus_per_depth: 900,
        main_history_kept_16ths: 16,
        ..Params::default()
    }
}
