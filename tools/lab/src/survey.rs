//! Measures many changes to the search's parameters in one match.
//!
//! In each pair of games, every change goes to one player, to the other or to neither, at random. A
//! regression then gives each change's Elo, so every game counts toward all of them.

use std::str::FromStr;

use anyhow::{Error, Result};
use fastrand::Rng;

use crate::stats::{self, Trial};
use crate::trials::{Change, Terms};

#[derive(clap::Args)]
pub struct Args {
    /// The changes to test. Each is NAME=VALUE for a search parameter, or several of those joined by commas. After
    /// a slash may come a second change, which the opponent of the first one's holder gets
    #[arg(required = true, value_parser = crate::arguments::parse::<Contrast>)]
    changes: Vec<Contrast>,
    /// How many games to play
    #[arg(long, default_value_t = 4000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The fraction of pairs in which one of the players has a given change. A high one measures sooner, and a
    /// low one keeps the players near the defaults
    #[arg(long, default_value_t = 0.6, value_parser = crate::arguments::share)]
    share: f32,
    #[command(flatten)]
    pub terms: Terms,
}

/// A change, and what it is measured against if that is not the base.
#[derive(Clone)]
struct Contrast {
    text: String,
    for_holder: Change,
    for_opponent: Option<Change>,
}

impl FromStr for Contrast {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, second) = text.split_once('/').map_or((text, None), |halves| (halves.0, Some(halves.1)));
        Ok(Self {
            text: text.into(),
            for_holder: first.parse()?,
            for_opponent: second.map(str::parse).transpose()?,
        })
    }
}

/// For each change: 1 if the first player has it in this round, -1 if the second has, and otherwise 0.
fn deal(args: &Args, round: u64) -> Vec<i8> {
    let mut rng = Rng::with_seed(Rng::with_seed(!args.terms.seed).u64(..) ^ Rng::with_seed(round).u64(..));
    args.changes
        .iter()
        .map(|_| rng.f32())
        .map(|draw| i8::from(draw < args.share / 2.0) - i8::from(draw > 1.0 - args.share / 2.0))
        .collect()
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let params_in = |round| {
        let mut both = [args.terms.base(); 2];
        for (change, holder) in args.changes.iter().zip(deal(args, round)).filter(|dealt| dealt.1 != 0) {
            change.for_holder.apply(&mut both[usize::from(holder < 0)]);
            if let Some(opposite) = &change.for_opponent {
                opposite.apply(&mut both[usize::from(holder > 0)]);
            }
        }
        both
    };
    let mut trials = Vec::new();
    args.terms.play(args.games, threads, &params_in, |round, half_points| {
        trials.push(Trial { holders: deal(args, round), score: half_points as f64 / 4.0 });
    })?;
    println!("| Change | Elo, ± 95% |\n|---|---|");
    for (change, (elo, margin)) in args.changes.iter().zip(stats::effects(&trials, args.changes.len())) {
        println!("| `{}` | {elo:+.0} ± {margin:.0} |", change.text);
    }
    Ok(())
}
