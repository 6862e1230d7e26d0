//! A list that hands out its moves from the highest score down. Few are usually taken, so it is never sorted.

use arrayvec::ArrayVec;

use crate::board::{MAX_MOVES, Move};

/// The moves that are handled at once. Loops over so many become vector code.
const LANES: usize = 8;
pub const CAPACITY: usize = MAX_MOVES + LANES;
/// The lowest key, which holds no move.
const END: i32 = i32::MIN;

pub struct RankedMoves {
    /// Each score above its move's bits, so that the greatest is the best.
    keys: ArrayVec<i32, CAPACITY>,
    /// The key of the next move to hand out.
    best: i32,
}

impl RankedMoves {
    #[inline(always)]
    pub fn new() -> Self {
        Self { keys: ArrayVec::new(), best: END }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    /// The score must fit 16 bits.
    #[inline(always)]
    pub fn push(&mut self, mv: Move, score: i32) {
        self.keys.push(key(Some(mv), score));
    }

    /// Lists `count` moves by their numbers. It also asks for a few past those, and drops them.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, scored: impl Fn(usize) -> (Option<Move>, i32)) {
        for first in (0..count.min(MAX_MOVES)).step_by(LANES) {
            let mut keys = [0; LANES];
            for (lane, slot) in keys.iter_mut().enumerate() {
                let (mv, score) = scored(first + lane);
                *slot = key(mv, score);
            }
            let _ = self.keys.try_extend_from_slice(&keys);
        }
        self.keys.truncate(count);
    }

    /// Ends the listing, so that moves can be taken.
    #[inline(always)]
    pub fn close(&mut self) {
        let _ = self.keys.try_extend_from_slice(&[END; LANES]);
        self.best = self.best_up_to(i32::MAX);
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<Move> {
        Move::unpack(self.best as u16)
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<(Move, i32)> {
        let taken = (self.peek()?, self.best >> 16);
        self.best = self.best_up_to(self.best - 1);
        Some(taken)
    }

    #[inline(always)]
    fn best_up_to(&self, ceiling: i32) -> i32 {
        // A move that was handed out wraps to a huge gap, so nothing need be removed.
        let mut gaps = [u32::MAX; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            for (gap, &key) in gaps.iter_mut().zip(keys) {
                *gap = (*gap).min(ceiling.wrapping_sub(key) as u32);
            }
        }
        ceiling.wrapping_sub(gaps.into_iter().fold(u32::MAX, u32::min) as i32)
    }
}

#[inline(always)]
fn key(mv: Option<Move>, score: i32) -> i32 {
    score << 16 | i32::from(Move::pack(mv))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;

    #[test]
    fn a_list_of_any_length_gives_each_move_once_from_the_best_down() {
        let (mut rng, mut list) = (fastrand::Rng::with_seed(1), RankedMoves::new());
        for len in (0..=MAX_MOVES).rev() {
            let mv = |at: usize| Move::new(Square::at(at / 80), Square::at(at % 80));
            let mut score = || [i16::MIN, 0, i16::MAX, rng.i16(..)][rng.usize(..4)].into();
            let mut scored: Vec<_> = (0..CAPACITY).map(|at| (mv(at), score())).collect();
            list.clear();
            if len % 3 == 0 {
                list.fill(len, |at| (Some(scored[at].0), scored[at].1));
            } else {
                scored[..len].iter().for_each(|&(mv, score)| list.push(mv, score));
            }
            list.close();
            scored.truncate(len);
            scored.sort_by_key(|&(mv, score)| std::cmp::Reverse((score, Move::pack(Some(mv)))));
            assert_eq!(Vec::from_iter(std::iter::from_fn(|| list.take_best())), scored);
        }
    }
}
