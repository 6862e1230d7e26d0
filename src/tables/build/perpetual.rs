//! Finds the positions that are lost because only perpetual check or chase holds them.
//!
//! A side is cornered when each move that does not already lose is a check, or each is a chase of one piece.
//! A trap is a set of cornered positions that the opponent can keep it in for ever, without itself committing
//! a perpetual violation as grave.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::solve::{CORNERED, EXAMINED, STEP, Solver, is_open};
use crate::board::{Bitboard, MAX_MOVES, Move, PieceKind, Position, Square};
use crate::error::Result;
use crate::rules::{RepetitionRule, chase};
use crate::tables::crew::Crew;
use crate::tables::file::{RESTS_ON_CHASES, RESTS_ON_CHECKS};
use crate::tables::index::Spot;
use crate::tables::value::Level;

/// A perpetual violation, with its victim's square.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Check,
    /// Of a chariot that a horse holds pinned, which ranks above other chases.
    PinnedChase(Square),
    Chase(Square),
}

/// A bit for each violation that a reply commits: a chase of each kind of piece, and these two.
type Offences = u8;
const CHECKS: Offences = 1 << PieceKind::King as u8;
const CHASES_PINNED: Offences = 1 << 7;

impl Fault {
    /// The opponent's violations that are at least as grave.
    fn matched_by(self) -> Offences {
        match self {
            Self::Check => CHECKS,
            Self::PinnedChase(_) => CHECKS | CHASES_PINNED,
            Self::Chase(_) => Offences::MAX,
        }
    }

    /// Follows the victim through its side's move, and into the mirror.
    fn after(self, reply: Move, is_mirrored: bool) -> Self {
        let follow = |square| {
            let square = if square == reply.from() { reply.to() } else { square };
            if is_mirrored { square.mirrored() } else { square }
        };
        match self {
            Self::Check => self,
            Self::PinnedChase(square) => Self::PinnedChase(follow(square)),
            Self::Chase(square) => Self::Chase(follow(square)),
        }
    }
}

/// What each of some quiet moves does.
#[derive(Clone, Copy)]
pub struct Violations {
    checks: bool,
    chased: Bitboard,
    pinned: Bitboard,
}

impl Violations {
    /// Those of no moves at all.
    pub const ALL: Self = Self { checks: true, chased: Bitboard::ALL, pinned: Bitboard::ALL };

    /// Keeps those that `mv` commits too.
    #[inline]
    pub fn narrow(&mut self, position: &Position, mv: Move) {
        if position.gives_check(mv) {
            self.chased = Bitboard::EMPTY;
            return;
        }
        self.checks = false;
        if self.chased.is_some() {
            let (mut next, them) = (position.clone(), !position.side_to_move());
            next.shift(mv);
            self.chased = chase::victims(self.chased, RepetitionRule::Asian, position, mv, &next);
            if self.chased.is_some() {
                self.pinned &= next.pinned_by_horses(them) & next.of_kind(PieceKind::Chariot);
            }
        }
    }

    pub fn any(&self) -> bool {
        self.checks || self.chased.is_some()
    }

    fn faults(self) -> impl Iterator<Item = Fault> {
        let pinned = (self.chased & self.pinned).map(Fault::PinnedChase);
        self.checks.then_some(Fault::Check).into_iter().chain(pinned).chain(self.chased.map(Fault::Chase))
    }

    fn offences(position: &Position, mv: Move) -> Offences {
        let mut all = Self::ALL;
        all.narrow(position, mv);
        all.faults().fold(0, |offences, fault| {
            offences
                | match fault {
                    Fault::Check => CHECKS,
                    Fault::PinnedChase(_) => CHASES_PINNED,
                    Fault::Chase(square) => 1 << position.occupant(square).kind() as u8,
                }
        })
    }
}

/// A cornered position's index, and what it is cornered into.
type Key = (usize, Fault);

/// The opponent's way from one cornered position to the next.
struct Reply {
    /// Which of the cornered side's moves it answers.
    answers: u8,
    offences: Offences,
    to: Key,
}

/// Cornered positions in the order of their keys. Each of their moves has at least one reply.
#[derive(Default)]
struct Graph {
    nodes: Vec<(Key, Range<usize>)>,
    replies: Vec<Reply>,
    awaits_captures: bool,
}

pub struct Traps {
    pub lost: Vec<usize>,
    pub rests_on: u8,
    /// A cornered position was passed over, since it has a capture that loses only after more violations.
    pub awaits_captures: bool,
}

type Moves = ArrayVec<(Move, usize), MAX_MOVES>;

impl Solver<'_> {
    /// The traps, once every level below `floor` is settled.
    pub fn find_traps(&self, floor: Level, crew: &mut Crew<'_>) -> Result<Traps> {
        let cornered = crew.map(0..self.cells.len(), STEP, |indices| {
            indices.filter(|&index| self.is_cornered(index, floor)).collect::<Vec<_>>()
        })?;
        let parts = crew.map(0..cornered.len(), 1, |part| {
            let mut graph = Graph::default();
            for &index in &cornered[part.start] {
                self.link(index, floor, &mut graph);
            }
            graph
        })?;
        let mut graph = Graph::default();
        for part in parts {
            let start = graph.replies.len();
            graph
                .nodes
                .extend(part.nodes.into_iter().map(|(key, at)| (key, start + at.start..start + at.end)));
            graph.replies.extend(part.replies);
            graph.awaits_captures |= part.awaits_captures;
        }
        Ok(graph.traps())
    }

    #[inline(always)]
    fn is_cornered(&self, index: usize, floor: Level) -> bool {
        let mut cell = self.cell(index);
        if !is_open(cell) {
            return false;
        }
        if cell & (EXAMINED | CORNERED) == 0 {
            let spot = self.layout.spot(index);
            let is_cornered = self
                .layout
                .position(&spot)
                .is_some_and(|position| self.violations(&spot, &position, floor).any());
            cell |= if is_cornered { CORNERED } else { EXAMINED };
            self.cells[index].store(cell, Relaxed);
        }
        cell & CORNERED != 0
    }

    /// What all the quiet moves that do not yet lose have in common.
    #[inline(never)]
    fn violations(&self, spot: &Spot, position: &Position, floor: Level) -> Violations {
        let mut pieces = ArrayVec::<_, 16>::new();
        position.legal_targets(|from, targets| pieces.push((from, targets & !position.occupied())));
        let mut all = Violations::ALL;
        // The king comes first, since its moves are the likeliest to be lawful.
        for &(from, targets) in pieces.iter().rev() {
            self.layout.successors(spot, (position.occupant(from), from), targets, |to, next| {
                if all.any() && holds(self.cell(next), floor) {
                    all.narrow(position, Move::new(from, to));
                }
            });
            if !all.any() {
                break;
            }
        }
        all
    }

    /// The quiet moves to cells that are `wanted`, with their indices.
    fn moves_to(&self, spot: &Spot, position: &Position, wanted: impl Fn(u16) -> bool) -> Moves {
        let mut moves = Moves::new();
        position.legal_targets(|from, targets| {
            let quiet = targets & !position.occupied();
            self.layout.successors(spot, (position.occupant(from), from), quiet, |to, next| {
                if wanted(self.cell(next)) {
                    moves.push((Move::new(from, to), next));
                }
            });
        });
        moves
    }

    /// Adds a cornered position to the graph, unless one of its moves gets away at once.
    fn link(&self, index: usize, floor: Level, graph: &mut Graph) -> Option<()> {
        let spot = self.layout.spot(index);
        let position = self.layout.position(&spot)?;
        let (mut all, mut ways) = (Violations::ALL, Vec::new());
        for (answers, (mv, next)) in (0..).zip(self.moves_to(&spot, &position, |cell| holds(cell, floor))) {
            let (spot, known) = (self.layout.spot(next), ways.len());
            let stored = self.layout.position(&spot)?;
            for (reply, to) in self.moves_to(&spot, &stored, |cell| is_open(cell) && cell & CORNERED != 0) {
                let is_mirrored = self.layout.locate(&position.after(mv), false).1;
                let reply = if is_mirrored { mirrored(reply) } else { reply };
                let after = position.after(mv);
                // Where both mirror images have an index, the one that was played is the one to follow.
                let (played, is_mirrored) = self.layout.locate(&after.after(reply), false);
                debug_assert_eq!(self.cell(played), self.cell(to));
                ways.push((answers, reply, Violations::offences(&after, reply), played, is_mirrored));
            }
            if ways.len() == known {
                return None;
            }
            all.narrow(&position, mv);
        }
        if self.slowest_capture(index, self.cell(index)) >= floor {
            graph.awaits_captures = true;
            return None;
        }
        for fault in all.faults() {
            let start = graph.replies.len();
            graph.replies.extend(ways.iter().map(|&(answers, reply, offences, to, is_mirrored)| Reply {
                answers,
                offences: offences & fault.matched_by(),
                to: (to, fault.after(reply, is_mirrored)),
            }));
            graph.nodes.push(((index, fault), start..graph.replies.len()));
        }
        Some(())
    }
}

/// Whether a move from an open cell to this one is not yet known to lose.
#[inline(always)]
fn holds(cell: u16, floor: Level) -> bool {
    cell >= floor
}

fn mirrored(mv: Move) -> Move {
    Move::new(mv.from().mirrored(), mv.to().mirrored())
}

impl Graph {
    /// The greatest set in which, for each offence, the opponent can always force its way to a reply that
    /// stays in the set and does not commit that offence.
    fn traps(&self) -> Traps {
        let find = |reply: &Reply| self.nodes.binary_search_by_key(&reply.to, |node| node.0).ok();
        let targets: Vec<_> = self.replies.iter().map(find).collect();
        let can_answer = |node: usize, is_good: &dyn Fn(usize, Offences) -> bool| {
            let (range, mut unanswered) = (self.nodes[node].1.clone(), 0_u128);
            let replies = self.replies[range.clone()].iter().zip(&targets[range]);
            replies.clone().for_each(|(reply, _)| unanswered |= 1 << reply.answers);
            for (reply, _) in replies.filter(|(reply, to)| to.is_some_and(|to| is_good(to, reply.offences))) {
                unanswered &= !(1 << reply.answers);
            }
            unanswered == 0
        };
        let (mut members, mut is_in): (Vec<_>, _) =
            ((0..self.nodes.len()).collect(), vec![true; self.nodes.len()]);
        loop {
            let count = members.len();
            members.retain(|&node| {
                is_in[node] = can_answer(node, &|to, _| is_in[to]);
                is_in[node]
            });
            if members.len() < count {
                continue;
            }
            for offence in (0..Offences::BITS).map(|bit| 1 << bit) {
                let (mut is_clear, mut doubtful) = (vec![false; self.nodes.len()], members.clone());
                loop {
                    let count = doubtful.len();
                    doubtful.retain(|&node| {
                        let is_good =
                            |to: usize, offences| is_in[to] && (offences & offence == 0 || is_clear[to]);
                        is_clear[node] = can_answer(node, &is_good);
                        !is_clear[node]
                    });
                    if doubtful.len() == count {
                        break;
                    }
                }
                members.retain(|&node| is_clear[node]);
                is_in = is_clear;
            }
            if members.len() == count {
                break;
            }
        }
        let keys = members.iter().map(|&node| self.nodes[node].0);
        let ban = |(_, fault)| if fault == Fault::Check { RESTS_ON_CHECKS } else { RESTS_ON_CHASES };
        Traps {
            lost: keys.clone().map(|key| key.0).collect(),
            rests_on: keys.map(ban).fold(0, |all, ban| all | ban),
            awaits_captures: self.awaits_captures,
        }
    }
}
