//! The shuffled buffer between the players and the trainer.

use fastrand::Rng;

use crate::data::Sample;
use crate::train::{RUN, Run};

#[derive(Clone, Copy)]
pub struct Entry {
    samples: [Sample; RUN],
    uses_left: u8,
    mirror: bool,
}

impl Entry {
    pub fn run(&self) -> Run<'_> {
        Run { samples: &self.samples, mirror: self.mirror }
    }
}

/// Hands out each run a fixed number of times, in its two mirror images by turns, and then forgets it.
pub struct Pool {
    entries: Vec<Entry>,
    /// Samples too few for a run.
    rest: Vec<Sample>,
    uses: u8,
    rng: Rng,
}

impl Pool {
    pub fn new(uses: u8, rng: Rng) -> Self {
        Self { entries: Vec::new(), rest: Vec::new(), uses, rng }
    }

    pub fn add(&mut self, samples: &[Sample]) {
        self.rest.extend(samples);
        let (runs, rest) = self.rest.as_chunks();
        self.entries.extend(runs.iter().map(|&samples| Entry {
            samples,
            uses_left: self.uses,
            mirror: self.rng.bool(),
        }));
        self.rest = rest.to_vec();
    }

    pub fn positions(&self) -> usize {
        self.entries.len() * RUN
    }

    /// Random runs that hold `positions`, or as many as there are.
    pub fn draw(&mut self, positions: usize) -> Vec<Entry> {
        let mut drawn = Vec::with_capacity(positions / RUN);
        while drawn.len() < positions / RUN && !self.entries.is_empty() {
            let at = self.rng.usize(..self.entries.len());
            let entry = &mut self.entries[at];
            drawn.push(*entry);
            (entry.uses_left, entry.mirror) = (entry.uses_left - 1, !entry.mirror);
            if entry.uses_left == 0 {
                self.entries.swap_remove(at);
            }
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_comes_once_in_each_mirror_image_and_out_of_order() {
        let samples: Vec<_> =
            (0..50 * RUN as i16).map(|label| Sample::new(&chuhe::Position::start(), label, None)).collect();
        let mut pool = Pool::new(2, Rng::with_seed(1));
        samples.chunks(13).for_each(|some| pool.add(some));
        let mut drawn: Vec<_> =
            pool.draw(9999).iter().map(|entry| (entry.samples[0].centipawns, entry.mirror)).collect();
        assert!(!drawn.is_sorted_by_key(|(label, _)| *label) && pool.positions() == 0);
        drawn.sort_unstable();
        let expected = (0..50).flat_map(|run| [false, true].map(|mirror| (run * RUN as i16, mirror)));
        assert!(drawn.into_iter().eq(expected));
    }
}
