//! Trains the policy, which orders the search's quiet moves.

mod choices;
mod model;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chuhe::internals::{Backend, Isa, Simd, WithSimd};
use fastrand::Rng;

use self::choices::Choice;
use self::model::Model;
use crate::files;
use crate::games::Games;
use crate::progress::Progress;

/// The share of the search's choices that are held back, as one in so many.
const HOLD_BACK: usize = 50;
const RATE: f32 = 0.008;
/// The choices between changes of the rate.
const STEP: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A file of games, as for `learn --games`. Every tenth is held back for measuring
    games: PathBuf,
    /// The file to write, which is nets/chuhe.policy
    pub out: PathBuf,
    /// How many of the search's own best moves to learn from, besides the games' moves
    #[arg(long, default_value_t = 4_500_000)]
    searched: usize,
    /// How many passes to make over the moves. The learning rate falls linearly to zero over them
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    epochs: u8,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let games = Games::with_held_back(&args.games)?;
    let mut choices = choices::of_searches(&games, args.searched, threads)?;
    let held_back = choices.split_off(choices.len() - choices.len() / HOLD_BACK);
    choices.extend(choices::of_games(games.for_learning()));
    ensure!(!choices.is_empty(), "there is no quiet move to learn from");
    let mut rng = Rng::with_seed(1);
    let mut model = Model::random(&mut rng);
    let total = choices.len() * usize::from(args.epochs);
    let (mut done, mut progress) = (0, Progress::start(total as u64, "moves"));
    for _ in 0..args.epochs {
        rng.shuffle(&mut choices);
        for choices in choices.chunks(STEP) {
            let rate = RATE * (1.0 - done as f32 / total as f32);
            let (loss, _) = Backend::best().dispatch(Pass { model: &mut model, choices, rate });
            done += choices.len();
            progress.report(done as u64, format!("loss {loss:.3}"));
        }
    }
    progress.finish();
    files::write_atomically(&args.out, &model.to_file())?;
    for (whose, choices) in
        [("people's", choices::of_games(games.for_measuring())), ("the search's", held_back)]
    {
        let (loss, hits) = Backend::best().dispatch(Pass { model: &mut model, choices: &choices, rate: 0.0 });
        let (count, percent) = (choices.len(), 100.0 * hits);
        println!(
            "Of {whose} {count} held-back quiet moves, it puts {percent:.1}% first, with a log loss of {loss:.3}."
        );
    }
    Ok(())
}

/// Learns from each choice in turn, and gives their mean log loss and the share that the model had put first.
struct Pass<'a> {
    model: &'a mut Model,
    choices: &'a [Choice],
    rate: f32,
}

impl WithSimd for Pass<'_> {
    type Output = (f64, f64);

    fn with<S: Simd>(self, simd: S) -> (f64, f64) {
        let (mut loss, mut hits, mut features) = (0.0, 0.0, choices::Features::default());
        for (at, choice) in self.choices.iter().enumerate() {
            choice.list(at % 2 == 1, &mut features);
            let (surprise, is_first) = simd.search_isa().run(
                #[inline(always)]
                || self.model.learn(&features, self.rate),
            );
            (loss, hits) = (loss + f64::from(surprise), hits + f64::from(is_first));
        }
        let count = self.choices.len().max(1) as f64;
        (loss / count, hits / count)
    }
}
