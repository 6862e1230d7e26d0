//! Makes training positions from the engine's games against itself.
//!
//! The games are not fair contests. They spend their nodes where a net has most to learn: a blunder is taken
//! back, and most games stop once they are decided or stuck.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};
use chuhe::internals::{Params, own, quiet_plies};
use chuhe::{Game, Position, Score};
use fastrand::Rng;
use parking_lot::Mutex;

use crate::arena::{Ending, Record, on_threads};
use crate::data::{self, Sample, points_of};
use crate::openings::{Openings, rng_for};
use crate::player::{Control, Eval, Local};
use crate::progress::Ticker;

/// A move that was taken back is chosen again with this many times the nodes.
const SECOND_THOUGHT: u64 = 3;
/// Both sides' scores must be this far out, for this many plies, before a game is cut short as decided.
const DECIDED_POINTS: f32 = 0.43;
const DECIDED_PLIES: usize = 6;
const STUCK_PLIES: u16 = 30;
/// Each move of a plausible opening is the best of this many, picked at random.
const OPENING_CHOICES: usize = 10;
const OPENING_NODES: u64 = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The shard to write
    out: PathBuf,
    /// built-in, classical, or the path of a net in Chuhe's format
    #[arg(long, default_value = "built-in")]
    net: Eval,
    #[command(flatten)]
    settings: Settings,
    /// Shards with different seeds hold different games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
#[group(id = "selfplay")]
pub struct Settings {
    /// Positions to keep
    #[arg(long, default_value_t = 2_000_000)]
    pub positions: usize,
    /// Nodes a move; the iteration that passes them is finished
    #[arg(long, default_value_t = 150)]
    pub nodes: u32,
    /// A move is taken back once if the reply shows that it cost this much of a point
    #[arg(long, default_value_t = 0.1)]
    pub blunder: f32,
    /// The share of games that are played to the end, and not stopped once decided or stuck
    #[arg(long, default_value_t = 0.15)]
    pub whole: f32,
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    data::write_shard(&args.out, &play(&args.net, &args.settings, args.seed, threads)?)
}

pub fn play(eval: &Eval, settings: &Settings, seed: u64, threads: usize) -> Result<Vec<Sample>> {
    ensure_own(eval)?;
    let (games, kept) = (AtomicU64::new(0), Mutex::new((Vec::new(), Ticker::start())));
    let work = || -> Result<()> {
        // It keeps its hash and histories from game to game: searches this short need all the help they can get.
        let mut player = Local::new(eval, shallow_params(), Control::SoftNodes(settings.nodes.into()))?;
        while kept.lock().0.len() < settings.positions {
            let mut rng = rng_for(seed, games.fetch_add(1, Relaxed));
            let (start, is_whole) = (opening(&mut player, &mut rng)?, rng.f32() < settings.whole);
            let fresh = data::samples_of(&play_game(&mut player, start, settings, is_whole)?);
            let (samples, ticker) = &mut *kept.lock();
            samples.extend(fresh);
            let (count, wanted) = (samples.len(), settings.positions);
            ticker.tick(|seconds| {
                format!("{count} of {wanted} positions, {:.0} a second", count as f64 / seconds)
            });
        }
        Ok(())
    };
    on_threads(threads, work)?;
    let (samples, ticker) = kept.into_inner();
    eprintln!(
        "played {} positions from {} games in {:.0} s",
        samples.len(),
        games.into_inner(),
        ticker.seconds()
    );
    Ok(samples)
}

/// At a few hundred nodes the histories order moves poorly, and the static value is nearly as good as a search.
fn shallow_params() -> Params {
    Params {
        late_move_base: 40,
        reverse_futility_margin: 20,
        reverse_futility_improving: 16,
        futility_base: 25,
        futility_margin: 50,
        history_bonus_per_depth: 900,
        main_history_kept_16ths: 16,
        ..Params::default()
    }
}

/// Random moves give structures that no player would choose, so most games open with fairly good ones.
fn opening(player: &mut Local, rng: &mut Rng) -> Result<Position> {
    if rng.u8(..3) == 0 {
        return Ok(Openings::Varied.pick(rng.u64(..), 0));
    }
    let mut game = Game::default();
    for _ in 0..rng.u8(6..=18) {
        let choices = rng.choose_multiple(game.position().legal_moves(), OPENING_CHOICES);
        if game.outcome().is_none() {
            game.play(player.think_for(&game, OPENING_NODES, Some(choices))?.mv)?;
        }
    }
    Ok(game.position().clone())
}

fn play_game(player: &mut Local, start: Position, settings: &Settings, is_whole: bool) -> Result<Record> {
    let (mut game, mut scores) = (Game::new(start), Vec::<Option<Score>>::new());
    // Each ply gets one second thought at most, so a game cannot go round in circles.
    let (mut rethought, mut effort) = (Vec::new(), 1);
    let (winner, ending) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome.winner, Ending::Rule(outcome.reason.to_string()));
        }
        if !is_whole && (is_decided(&scores) || quiet_plies(game.position()) >= STUCK_PLIES) {
            break (None, Ending::CutShort);
        }
        let reply =
            player.think_for(&game, u64::from(settings.nodes) * std::mem::replace(&mut effort, 1), None)?;
        let hoped = scores.last().copied().flatten().map(points_of);
        let cost = hoped.zip(reply.score).map_or(0.0, |(hoped, score)| hoped - (1.0 - points_of(score)));
        if cost > settings.blunder && !rethought.contains(&scores.len()) {
            // The refutation is in the hash table now.
            rethought.push(scores.len());
            game.undo();
            scores.pop();
            effort = SECOND_THOUGHT;
        } else {
            game.play(reply.mv)?;
            scores.push(reply.score);
        }
    };
    Ok(Record { game, scores, winner, ending })
}

fn is_decided(scores: &[Option<Score>]) -> bool {
    let is_far_out =
        |score: &Option<Score>| score.is_some_and(|score| (points_of(score) - 0.5).abs() > DECIDED_POINTS);
    scores.last_chunk::<DECIDED_PLIES>().is_some_and(|latest| latest.iter().all(is_far_out))
}

/// Our nets learn from our own play alone, so a foreign net may not label positions.
pub fn ensure_own(eval: &Eval) -> Result<()> {
    let Eval::File(path) = eval else { return Ok(()) };
    let is_own = crate::files::read(path, crate::train::MAX_NET_BYTES)?.starts_with(own::MAGIC);
    ensure!(
        is_own,
        "{} is not in Chuhe's format, and only our own nets may make training data",
        path.display()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(blunder: f32, is_whole: bool) -> Vec<Record> {
        let settings = Settings { positions: 0, nodes: 30, blunder, whole: 0.0 };
        let mut player = Local::new(&Eval::BuiltIn, Params::default(), Control::SoftNodes(30)).unwrap();
        let starts = (0..30).map(|round| Openings::Random.pick(1, round));
        starts.map(|start| play_game(&mut player, start, &settings, is_whole).unwrap()).collect()
    }

    #[test]
    fn taking_blunders_back_leaves_fewer_of_them() {
        let [with, without] = [0.1, 1.0].map(|blunder| {
            let games = games(blunder, false);
            let pairs = || games.iter().flat_map(|game| game.scores.windows(2));
            let cost =
                |pair: &[Option<Score>]| pair.iter().flatten().copied().map(points_of).sum::<f32>() - 1.0;
            pairs().filter(|pair| cost(pair) > 0.1).count() as f32 / pairs().count() as f32
        });
        assert!(with < 0.7 * without, "{with} against {without}");
    }

    #[test]
    fn only_a_game_that_is_not_whole_is_cut_short() {
        let cut =
            |is_whole| games(0.1, is_whole).iter().filter(|game| game.ending == Ending::CutShort).count();
        assert!(cut(true) == 0 && cut(false) > 15);
    }
}
