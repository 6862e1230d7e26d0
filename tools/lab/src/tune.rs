//! Tunes the search's numbers by SPSA.
//!
//! In each pair of games, one player has every number a step up or down at random, and the other has the
//! opposite. The numbers then move a little toward the winner's.

use anyhow::{Context, Result};
use chuhe::internals::Params;
use fastrand::Rng;
use parking_lot::Mutex;

use crate::trials::Terms;

/// A step's share of a number's first value. It is never below 1.
const STEP_SHARE: f64 = 0.3;
/// However a number drifts, it stays within so many steps of where it began.
const MOST_STEPS: f64 = 2.3;

#[derive(clap::Args)]
pub struct Args {
    /// The search parameters to tune, as src/search/params.rs names them. The default is all of them
    names: Vec<String>,
    /// How many games to play
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// SPSA's learning rate: the fraction of a perturbation that a parameter moves, for each unit by which a
    /// pair of games is won. It falls to a third over the run
    #[arg(long, default_value_t = 0.015)]
    rate: f64,
    #[command(flatten)]
    pub terms: Terms,
}

struct Number {
    name: String,
    first: f64,
    /// How many steps it has moved.
    drift: f64,
}

impl Number {
    fn value(&self, more_steps: f64) -> f64 {
        (self.first + (self.drift + more_steps) * (STEP_SHARE * self.first).max(1.0)).max(1.0)
    }
}

/// The way that the first player has each number in a round.
fn signs(seed: u64, round: u64) -> impl Iterator<Item = f64> {
    let mut rng = Rng::with_seed(Rng::with_seed(!seed).u64(..) ^ Rng::with_seed(round).u64(..));
    std::iter::repeat_with(move || if rng.bool() { 1.0 } else { -1.0 })
}

fn nudge(numbers: &mut [Number], signs: impl Iterator<Item = f64>, steps: f64) {
    for (number, sign) in numbers.iter_mut().zip(signs) {
        number.drift = (number.drift + sign * steps).clamp(-MOST_STEPS, MOST_STEPS);
    }
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let all: Vec<_> = Params::NAMES.iter().map(|&name| name.to_owned()).collect();
    let number = |name: &String| {
        let first = *args
            .terms
            .base()
            .by_name(name)
            .with_context(|| format!("the search has no parameter {name:?}"))?;
        Ok(Number { name: name.clone(), first: first.into(), drift: 0.0 })
    };
    let names = if args.names.is_empty() { &all } else { &args.names };
    let numbers = Mutex::new(names.iter().map(number).collect::<Result<Vec<_>>>()?);
    let params_in = |round| {
        [1.0, -1.0].map(|side| {
            let mut params = args.terms.base();
            for (number, sign) in numbers.lock().iter().zip(signs(args.terms.seed, round)) {
                *params.by_name(&number.name).expect("the name was checked") =
                    number.value(side * sign).round() as i32;
            }
            params
        })
    };
    let rounds = args.games.div_ceil(2);
    args.terms.play(args.games, threads, &params_in, |round, half_points| {
        let rate = args.rate * (1.0 - 2.0 / 3.0 * round as f64 / rounds as f64);
        nudge(&mut numbers.lock(), signs(args.terms.seed, round), rate * (half_points as f64 - 2.0));
    })?;
    for number in numbers.lock().iter() {
        println!("{} = {:.0}, // was {}", number.name, number.value(0.0), number.first);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::expected_score;

    #[test]
    fn the_numbers_climb_a_planted_hill() {
        let (mut rng, peak) = (Rng::with_seed(1), [140.0, 60.0, 100.0]);
        let mut numbers = peak.map(|_| Number { name: String::new(), first: 100.0, drift: 0.0 });
        for round in 0..20_000 {
            let elo = |side: f64| -> f64 {
                let values =
                    numbers.iter().zip(signs(0, round)).map(|(number, sign)| number.value(side * sign));
                values.zip(peak).map(|(value, peak)| -(value - peak).powi(2) / 50.0).sum()
            };
            let won = (0..2).filter(|_| rng.f64() < expected_score(elo(1.0) - elo(-1.0))).count();
            nudge(&mut numbers, signs(0, round), 0.005 * (2.0 * won as f64 - 2.0));
        }
        for (number, peak) in numbers.iter().zip(peak) {
            assert!((number.value(0.0) - peak).abs() < 10.0, "{} for {peak}", number.value(0.0));
        }
    }
}
