//! The graph of cornered positions, and the traps in it.
//!
//! A trap is a set of them that the opponent can keep the cornered side in for ever, without itself committing
//! a perpetual violation as grave.

use std::ops::Range;

use crate::error::{Result, refuse};
use crate::tables::file::{RESTS_ON_CHASES, RESTS_ON_CHECKS};
use crate::tables::violations::{Fault, Offences};

/// A cornered position's index, and in the low byte what it is cornered into: 0 for checks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    pub fn new(index: usize, fault: Fault) -> Self {
        let code = match fault {
            Fault::Check => 0,
            Fault::Chase(victim) => 1 + victim.index(),
            Fault::PinnedChase(victim) => 128 + victim.index(),
        };
        Self((index as u64) << 8 | code as u64)
    }
}

/// The opponent's way from one cornered position to the next. From the top down: the key that it leads to, or
/// later that node's number; a byte for which of the cornered side's moves it answers; and its offences.
#[derive(Clone, Copy)]
pub struct Reply(u64);

impl Reply {
    pub fn new(answers: u8, offences: Offences, to: Key) -> Self {
        Self(to.0 << 16 | u64::from(answers) << 8 | u64::from(offences))
    }
}

/// Each move of each node has at least one reply.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<(Key, Range<u32>)>,
    replies: Vec<Reply>,
}

pub struct Traps {
    pub lost: Vec<usize>,
    pub rests_on: u8,
}

impl Graph {
    pub fn add(&mut self, key: Key, replies: impl Iterator<Item = Reply>) {
        let start = self.replies.len() as u32;
        self.replies.extend(replies);
        self.nodes.push((key, start..self.replies.len() as u32));
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        if u32::try_from(self.replies.len() + other.replies.len()).is_err()
            || self.replies.try_reserve(other.replies.len()).is_err()
            || self.nodes.try_reserve(other.nodes.len()).is_err()
        {
            refuse!(OutOfResources, "cannot allocate memory for the perpetual checks and chases");
        }
        let start = self.replies.len() as u32;
        self.nodes.extend(other.nodes.into_iter().map(|(key, at)| (key, start + at.start..start + at.end)));
        self.replies.extend(other.replies);
        Ok(())
    }

    /// The greatest set in which, for each offence, the opponent can always force its way to a reply that
    /// stays in the set and does not commit that offence.
    pub fn traps(mut self) -> Traps {
        self.nodes.sort_unstable_by_key(|node| node.0);
        let nowhere = self.nodes.len();
        for Reply(reply) in &mut self.replies {
            let to = self.nodes.binary_search_by_key(&Key(*reply >> 16), |node| node.0).unwrap_or(nowhere);
            *reply = (to as u64) << 16 | *reply & 0xffff;
        }
        let (mut members, mut is_in): (Vec<_>, _) = ((0..nowhere as u32).collect(), vec![true; nowhere + 1]);
        is_in[nowhere] = false;
        loop {
            let count = members.len();
            members.retain(|&node| {
                is_in[node as usize] = self.can_answer(node, |to, _| is_in[to]);
                is_in[node as usize]
            });
            if members.len() < count {
                continue;
            }
            for offence in (0..Offences::BITS).map(|bit| 1 << bit) {
                is_in = self.clear_of(offence, members.clone(), &is_in);
                members.retain(|&node| is_in[node as usize]);
            }
            if members.len() == count {
                break;
            }
        }
        let keys = members.iter().map(|&node| self.nodes[node as usize].0.0);
        let ban = |key| if key as u8 == 0 { RESTS_ON_CHECKS } else { RESTS_ON_CHASES };
        Traps {
            lost: keys.clone().map(|key| (key >> 8) as usize).collect(),
            rests_on: keys.map(ban).fold(0, |all, ban| all | ban),
        }
    }

    /// The members from which the opponent can force its way to a reply without `offence`.
    fn clear_of(&self, offence: Offences, mut doubtful: Vec<u32>, is_in: &[bool]) -> Vec<bool> {
        let mut is_clear = vec![false; is_in.len()];
        loop {
            let count = doubtful.len();
            doubtful.retain(|&node| {
                let is_good = |to: usize, offences| is_in[to] && (offences & offence == 0 || is_clear[to]);
                is_clear[node as usize] = self.can_answer(node, is_good);
                !is_clear[node as usize]
            });
            if doubtful.len() == count {
                return is_clear;
            }
        }
    }

    /// Whether each of a node's moves has a good reply.
    fn can_answer(&self, node: u32, is_good: impl Fn(usize, Offences) -> bool) -> bool {
        let Range { start, end } = self.nodes[node as usize].1;
        let mut by_move =
            self.replies[start as usize..end as usize].chunk_by(|a, b| (a.0 ^ b.0) & 0xff00 == 0);
        by_move
            .all(|replies| replies.iter().any(|reply| is_good((reply.0 >> 16) as usize, reply.0 as Offences)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;

    /// The lost nodes of a graph of chases. Each node lists its replies: the move, the offences and the target.
    fn lost(nodes: &[&[(u8, Offences, usize)]]) -> Vec<usize> {
        let (key, mut graph) = (|index| Key::new(index, Fault::Chase(Square::at(0))), Graph::default());
        for (index, replies) in nodes.iter().enumerate() {
            graph.add(
                key(index),
                replies.iter().map(|&(answers, offences, to)| Reply::new(answers, offences, key(to))),
            );
        }
        graph.traps().lost
    }

    #[test]
    fn a_trap_needs_an_answer_to_every_move_and_no_perpetual_offence() {
        assert_eq!(lost(&[&[(0, 0, 1)], &[(0, 0, 0)], &[(0, 0, 0), (1, 0, 9)]]), [0, 1]);
        assert_eq!(lost(&[&[(0, 8, 1)], &[(0, 8, 0)]]), [0; 0], "both sides chase");
        assert_eq!(lost(&[&[(0, 8, 1)], &[(0, 1, 0)]]), [0, 1], "a chase and a check in turn");
        assert_eq!(lost(&[&[(0, 8, 0), (0, 16, 0)]]), [0], "a choice of victims");
        assert_eq!(lost(&[&[(0, 0, 0), (1, 8, 0)]]), [0; 0], "the cornered side picks the mutual chase");
    }
}
