//! The trainer's side of `learn`: the schedule, the average of the weights, and the files.

use std::time::{Duration, Instant};

use anyhow::Result;
use chuhe::Net;
use chuhe::internals::{Backend, OnePly};
use fastrand::Rng;

use super::Args;
use super::archive::Archive;
use super::inbox::Inbox;
use super::pool::{Entry, Pool};
use crate::data::Sample;
use crate::files;
use crate::games::Games;
use crate::parallel::side_by_side;
use crate::player::Eval;
use crate::train::smooth::smooth;
use crate::train::trainer::Trainer;
use crate::train::{self, Batch, Checkpoint, Model, compare};

/// The rate falls as one over the root of 1 + the positions learned / this.
const RATE_SCALE: f64 = 1e8;
/// With `--until`, it also falls in a line to nothing over this share of the positions.
const FALL_SHARE: f64 = 0.15;
/// The average looks back over about this share of the positions learned.
const AVERAGE_SHARE: f64 = 0.04;
const STEPS_AN_AVERAGE: u64 = 8;
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
/// Self-play takes several times as long as training does.
const PLAYERS_A_TRAINER: usize = 4;

pub struct Learner<'a> {
    args: &'a Args,
    trainer: Trainer,
    /// Single steps are noisy, so this is the net that plays, and that is kept.
    average: Model,
    net: Net,
    pool: Pool,
    games: &'a Games,
    /// One for each thread. They find the rivals of people's moves, with the net as it was last saved.
    searches: Vec<OnePly>,
    rng: Rng,
    inbox: Inbox,
    archive: Option<Archive>,
    /// The positions learned before this process started, and those that it has been given.
    first: u64,
    given: u64,
    /// When it last saved, the positions learned by then, and the squared errors and samples since.
    saved: (Instant, u64),
    loss: (f64, usize),
}

impl<'a> Learner<'a> {
    /// Goes on from the folder's checkpoint, or else from its net, or else from `--from`.
    pub fn open(args: &'a Args, games: &'a Games, seed: u64, threads: usize) -> Result<Self> {
        let (checkpoint, best) = (args.checkpoint(), args.best());
        let saved = checkpoint.exists().then(|| Checkpoint::load(&checkpoint)).transpose()?;
        let (model, moments, average) = match saved {
            Some(Checkpoint { model, moments, average: Some(average), .. })
                if args.shape.or(model.shape)? == model.shape =>
            {
                (model, Some(moments), average)
            }
            _ => {
                let from = if let Eval::File(path) = &args.from { Some(path) } else { None };
                let from = [&checkpoint, &best].into_iter().find(|path| path.exists()).or(from);
                let mut model = train::starting_model(from.map(AsRef::as_ref), &args.shape)?;
                if model.positions == 0 {
                    model.positions = args.learned;
                }
                (model.clone(), None, model)
            }
        };
        eprintln!("going on from {} positions", model.positions);
        let net = Net::from_bytes(&average.to_net())?;
        let threads = args.trainers.map_or(threads.div_ceil(PLAYERS_A_TRAINER), usize::from);
        Ok(Self {
            args,
            games,
            searches: searches(&net, threads)?,
            net,
            rng: Rng::with_seed(!seed),
            average,
            pool: Pool::new(args.uses, Rng::with_seed(seed)),
            inbox: Inbox::new(&args.dir.join("shards"))?,
            archive: args.archive.as_deref().map(Archive::open).transpose()?,
            first: model.positions,
            given: 0,
            saved: (Instant::now(), model.positions),
            loss: (0.0, 0),
            trainer: Trainer::new(model, moments, &args.trainer, threads)?,
        })
    }

    pub fn positions(&self) -> u64 {
        self.trainer.model.positions
    }

    pub fn is_finished(&self) -> bool {
        self.args.left_after(self.positions()) == 0
    }

    /// The net as it was last saved, and the positions that it had learned from.
    pub fn saved_net(&self) -> (Net, u64) {
        (self.net.clone(), self.saved.1)
    }

    /// Takes in fresh samples and at most one shard, and learns until the pool is back to its size.
    pub fn learn(&mut self, mut fresh: Vec<Sample>) -> Result<()> {
        if let Some(archive) = &mut self.archive {
            archive.add(&fresh);
        }
        let mut shard = self.inbox.take()?.unwrap_or_default();
        for samples in [&mut shard, &mut fresh] {
            smooth(samples, self.args.trainer.smoothing);
        }
        let batch = self.args.trainer.batch as usize;
        for samples in shard.chunks(16 * batch).chain([&fresh[..]]) {
            self.pool.add(samples);
            self.given += samples.len() as u64;
            // The pool fills slowly, so that learning starts soon, and it drains before the end.
            let left = self.args.left_after(self.first + self.given);
            let size = self.args.window.min(self.given / 2).min(left) as usize;
            while self.pool.positions() >= size + if left == 0 { 1 } else { batch } && !self.is_finished() {
                self.step();
                if self.saved.0.elapsed() >= SAVE_INTERVAL {
                    self.save()?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self) {
        let drawn = self.pool.draw(self.args.trainer.batch as usize);
        let runs: Vec<_> = drawn.iter().map(Entry::run).collect();
        let (count, before) = (runs.iter().map(|run| run.samples.len()).sum::<usize>(), self.positions());
        let (games, tries) = (self.games, (count as f32 * self.args.compare) as usize / self.searches.len());
        let pickers = self.searches.iter_mut().map(|search| (search, self.rng.fork()));
        let picked = side_by_side(pickers, |(search, mut rng)| -> Vec<_> {
            (0..tries).filter_map(|_| compare::pick(games, search, &mut rng)).collect()
        });
        let comparisons: Vec<_> = picked.into_iter().flatten().collect();
        let loss = self
            .trainer
            .step(Batch { runs: &runs, comparisons: &comparisons }, schedule(before, self.args.until));
        self.loss = (self.loss.0 + loss, self.loss.1 + count);
        self.trainer.model.positions += count.div_ceil(self.args.uses.into()) as u64;
        if self.trainer.moments.steps.is_multiple_of(STEPS_AN_AVERAGE) || self.is_finished() {
            // As the rate falls to nothing, so does the noise that the average is there to cancel.
            let left = self.args.left_after(self.positions());
            let span = (AVERAGE_SHARE * self.positions() as f64).min(left as f64).max(1.0);
            let news = (self.positions() - self.average.positions) as f64 / span;
            self.average.blend(&self.trainer.model, news.min(1.0) as f32);
            self.average.positions = self.positions();
        }
    }

    /// Writes the checkpoint and the average's net.
    pub fn save(&mut self) -> Result<()> {
        if let Some(archive) = &mut self.archive {
            archive.save()?;
        }
        let file = self.average.to_net();
        Checkpoint::save(&self.args.checkpoint(), &self.trainer, Some(&self.average), 0)?;
        files::write_atomically(&self.args.best(), &file)?;
        let (now, (loss, count)) = (self.positions(), std::mem::take(&mut self.loss));
        let (time, before) = std::mem::replace(&mut self.saved, (Instant::now(), now));
        if count > 0 {
            let speed = (now - before) as f64 / time.elapsed().as_secs_f64();
            eprintln!(
                "{:7.1} million positions, {speed:.0} a second, loss {:.6}",
                now as f64 / 1e6,
                loss / count as f64
            );
        }
        self.net = Net::from_bytes(&file)?;
        self.searches = searches(&self.net, self.searches.len())?;
        Ok(())
    }
}

fn searches(net: &Net, count: usize) -> Result<Vec<OnePly>> {
    (0..count).map(|_| Ok(OnePly::new(net.clone(), Backend::best())?)).collect()
}

/// The share of the full learning rate. It rests on the count of positions alone, which the net's file keeps.
fn schedule(positions: u64, until: Option<u64>) -> f32 {
    let fall =
        until.map_or(1.0, |until| until.saturating_sub(positions) as f64 / (FALL_SHARE * until as f64));
    (fall.min(1.0) / (1.0 + positions as f64 / RATE_SCALE).sqrt()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_falls_slowly_and_reaches_nothing_only_at_a_set_end() {
        assert_eq!(
            [0, 300_000_000, 1_500_000_000].map(|positions| schedule(positions, None)),
            [1.0, 0.5, 0.25]
        );
        let ending = [300_000_000, 1_500_000_000, 1_600_000_000]
            .map(|positions| schedule(positions, Some(1_600_000_000)));
        assert!(ending[0] == 0.5 && (0.1..0.11).contains(&ending[1]) && ending[2] == 0.0, "{ending:?}");
    }
}
