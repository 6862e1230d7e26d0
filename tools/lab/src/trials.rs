//! What `survey` and `tune` share: games between two players whose parameters change from round to round.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use chuhe::internals::Params;

use crate::arena::{Arena, Ending};
use crate::openings::Openings;
use crate::player::{Control, Eval, Spec, set_param};
use crate::progress::Progress;
use crate::{data, duel, labels, selfplay};

#[derive(clap::Args)]
pub struct Terms {
    /// The time control: seconds plus an increment, such as 2+0.02, or nodes for each move, such as 8000n
    #[arg(long, default_value = "8000n", value_parser = crate::arguments::parse::<Control>)]
    tc: Control,
    /// The evaluation to play with: built-in, classical, or the path of an NNUE net
    #[arg(long, default_value = "built-in")]
    net: Eval,
    /// Parameters that both players start from in place of the defaults, as NAME=VALUE pairs joined by commas
    #[arg(long, value_parser = crate::arguments::parse::<Change>)]
    base: Option<Change>,
    /// A file of opening positions, one FEN a line. Without it, the openings are random
    #[arg(long)]
    openings: Option<PathBuf>,
    /// The seed of the openings, and of how the players differ
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Also write the games' positions to this file (a shard), as training data
    #[arg(long)]
    pub shard: Option<PathBuf>,
}

/// New values for some parameters.
#[derive(Clone)]
pub struct Change {
    text: String,
}

impl Change {
    pub fn apply(&self, params: &mut Params) {
        self.try_on(params).expect("the change was checked when it was read");
    }

    fn try_on(&self, params: &mut Params) -> Result<()> {
        self.text.split(',').try_for_each(|pair| {
            let (name, value) =
                pair.split_once('=').with_context(|| format!("{pair:?} is not NAME=VALUE"))?;
            set_param(params, name, value)
        })
    }
}

impl FromStr for Change {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let change = Self { text: text.into() };
        change.try_on(&mut Params::default()).map(|()| change)
    }
}

impl Terms {
    pub fn base(&self) -> Params {
        let mut params = Params::default();
        self.base.iter().for_each(|change| change.apply(&mut params));
        params
    }

    /// Plays pairs of games, and tells `score` each one's round and the first player's half points, 0 to 4.
    pub fn play(
        &self,
        games: u64,
        threads: usize,
        params_in: &(dyn Fn(u64) -> [Params; 2] + Sync),
        mut score: impl FnMut(u64, usize) + Send,
    ) -> Result<()> {
        if self.shard.is_some() {
            selfplay::ensure_own(&self.net)?;
        }
        let openings = self.openings.as_deref().map_or(Ok(Openings::Random), Openings::from_file)?;
        let players = [(); 2].map(|()| Spec::local(self.net.clone(), self.tc));
        let arena =
            Arena { params_in: Some(params_in), ..Arena::new(&players, &openings, self.seed, threads) };
        let (mut played, mut samples, mut progress) = (0, Vec::new(), Progress::start(games, "games"));
        let (pairs, mut stalled) = (games.div_ceil(2), 0);
        arena.run(pairs, |round, pair| {
            // Only a stall of the machine loses a clock, and counting it would favour whatever thinks less.
            if pair.iter().any(|record| record.ending == Ending::LostOnTime) {
                stalled += 1;
            } else {
                score(round, duel::half_points(pair).iter().sum());
                samples.extend(pair.iter().filter(|_| self.shard.is_some()).flat_map(labels::samples_of));
            }
            played += 2;
            progress.advance_to(played);
            ControlFlow::Continue(())
        })?;
        progress.finish();
        ensure!(
            stalled < pairs,
            "every pair had a game lost on time: use a longer clock, or a machine that is less busy"
        );
        if stalled > 0 {
            eprintln!("{stalled} of {pairs} pairs are left out, since a game was lost on time");
        }
        self.shard.as_ref().map_or(Ok(()), |path| data::write_shard(path, &samples))
    }
}
