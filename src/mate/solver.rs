//! Solves a composed problem. Checks are tried first, then every move, and last the engine's own search,
//! which sees further than a proof can but may miss a mate.

use super::puzzle::{Mate, Puzzle};
use crate::board::Move;
use crate::error::{Result, refuse};
use crate::rules::Game;
use crate::search::prover::{Attack, Proofs, Prover, Spent};
use crate::search::{Limits, Score, SearchResult};

/// 8 MB of them.
const SLOTS: usize = 1 << 20;

/// What solving needs from whoever asks.
pub struct Means<'a> {
    /// Searches the puzzle's game.
    pub search: &'a mut dyn FnMut(Limits) -> Result<SearchResult>,
    pub is_interrupted: &'a dyn Fn() -> bool,
}

/// The mates that were found, and what is proved about others.
#[cfg_attr(not(feature = "coach"), allow(dead_code, reason = "only the coach puts proofs into words"))]
pub struct Findings {
    /// One for each first move that mates, the shortest first.
    pub mates: Vec<Mate>,
    /// There is a mate, and it is proved that none is shorter.
    pub is_shortest: bool,
    /// It is proved that no other first move mates within `within` moves.
    pub is_complete: bool,
    pub within: u32,
    pub checks_only: bool,
    pub nodes: u64,
}

/// Looks for mates that start with one of `firsts`. An interruption leaves what was found so far.
pub fn solve(game: &Game, firsts: Vec<Move>, puzzle: Puzzle, means: Means<'_>) -> Result<Findings> {
    let overtime = game.overtime();
    let game = overtime.as_ref().map_or(game, |overtime| &overtime.game);
    let (position, most) = (game.position(), puzzle.moves.unwrap_or(Puzzle::MAX_MOVES));
    if !(1..=Puzzle::MAX_MOVES).contains(&most) {
        refuse!(InvalidOption, "a mate must be in 1 to {} moves, not {most}", Puzzle::MAX_MOVES);
    }
    let tries = (firsts.into_iter().filter(|&mv| !puzzle.checks_only || position.gives_check(mv)))
        .map(|mv| Try { mv, mate: None, none_within: 0, no_checks_within: 0 })
        .collect();
    let (mut proofs, mut interrupt) = (Proofs::new(SLOTS)?, means.is_interrupted);
    let prover = Prover::new(&mut proofs, &mut interrupt);
    let mut solver = Solver { game, puzzle, tries, prover, means };
    solver.run()?;

    let within = solver.bound(Aim::Others);
    let is_complete = solver.open(Aim::Others).next().is_none();
    let is_proved = solver.open(Aim::Shorter).next().is_none();
    let mut mates: Vec<_> =
        solver.tries.into_iter().filter_map(|tried| tried.mate).filter(|mate| mate.moves <= within).collect();
    mates.sort_by_key(|mate| mate.moves);
    let (is_shortest, checks_only) = (is_proved && !mates.is_empty(), puzzle.checks_only);
    Ok(Findings { mates, is_shortest, is_complete, within, checks_only, nodes: solver.prover.nodes })
}

/// What is known of one first move.
struct Try {
    mv: Move,
    mate: Option<Mate>,
    /// It is proved to give no solution within this many moves.
    none_within: u32,
    /// The same, if only checks follow it.
    no_checks_within: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Shorter,
    Others,
}

struct Solver<'a, 'm> {
    game: &'a Game,
    puzzle: Puzzle,
    tries: Vec<Try>,
    prover: Prover<'a>,
    means: Means<'m>,
}

impl Solver<'_, '_> {
    /// Each step gets a share of the nodes that are left.
    fn run(&mut self) -> Result<()> {
        if self.puzzle.checks_only {
            self.prove(Aim::Shorter, true, 1);
            self.prove(Aim::Others, true, 1);
            return Ok(());
        }
        self.prove(Aim::Shorter, true, 5);
        self.prove(Aim::Shorter, false, 5);
        self.search(Aim::Shorter, if self.best().is_some() { 4 } else { 1 })?;
        if self.best().is_some() {
            self.prove(Aim::Others, true, 4);
            self.prove(Aim::Others, false, 2);
            self.search(Aim::Others, 1)?;
        }
        Ok(())
    }

    fn best(&self) -> Option<u32> {
        self.tries.iter().filter_map(|tried| Some(tried.mate.as_ref()?.moves)).min()
    }

    /// The longest mate that is of interest.
    fn bound(&self, aim: Aim) -> u32 {
        let bound = match aim {
            Aim::Shorter => self.best().map(|moves| moves - 1).or(self.puzzle.moves),
            Aim::Others => self.puzzle.moves.or(self.best()),
        };
        bound.unwrap_or(Puzzle::MAX_MOVES)
    }

    /// The first moves that may yet mate within the bound.
    fn open(&self, aim: Aim) -> impl Iterator<Item = usize> {
        let bound = self.bound(aim);
        (0..self.tries.len()).filter(move |&index| {
            let Try { mate, none_within, .. } = &self.tries[index];
            *none_within < bound && mate.as_ref().is_none_or(|mate| mate.moves > bound)
        })
    }

    fn share(&self, parts: u64) -> u64 {
        self.puzzle.nodes.saturating_sub(self.prover.nodes) / parts
    }

    fn prove(&mut self, aim: Aim, checks_only: bool, parts: u64) {
        self.prover.attack = if checks_only { Attack::Checks } else { Attack::AnyMoves };
        self.prover.last_node = self.prover.nodes + self.share(parts);
        // Most problems start with a check, and the other moves would take most of the nodes.
        let skips_quiet = checks_only && aim == Aim::Shorter;
        for moves in 1..=self.bound(aim) {
            for index in self.open(aim).collect::<Vec<_>>() {
                let is_skipped = skips_quiet && !self.game.position().gives_check(self.tries[index].mv);
                if moves <= self.bound(aim) && !is_skipped && self.attempt(index, moves).is_err() {
                    return;
                }
            }
        }
    }

    fn attempt(&mut self, index: usize, moves: u32) -> std::result::Result<(), Spent> {
        let (tried, position, prover) = (&mut self.tries[index], self.game.position(), &mut self.prover);
        let refuted = if prover.attack == Attack::Checks {
            &mut tried.no_checks_within
        } else {
            &mut tried.none_within
        };
        if *refuted >= moves {
            return Ok(());
        }
        if !prover.works(position, tried.mv, moves as u8)? {
            *refuted = moves;
            if self.puzzle.checks_only {
                tried.none_within = moves;
            }
            return Ok(());
        }
        if self.game.outcome().is_none() && !prover.holds(&mut self.game.clone(), tried.mv, moves as u8)? {
            return Ok(());
        }
        // A mate that is proved is not dropped for want of the nodes to spell it out.
        let last_node = std::mem::replace(&mut prover.last_node, u64::MAX);
        let line = prover.line(position, tried.mv, moves as u8);
        prover.last_node = last_node;
        self.accept(Mate { moves, line: line? });
        Ok(())
    }

    fn search(&mut self, aim: Aim, parts: u64) -> Result<()> {
        let last_node = self.prover.nodes + self.share(parts);
        while self.open(aim).next().is_some()
            && self.prover.nodes < last_node
            && !(self.means.is_interrupted)()
        {
            let (bound, firsts) = (self.bound(aim), self.open(aim).map(|index| self.tries[index].mv));
            let limits = Limits::new().mate(bound).nodes(last_node - self.prover.nodes).only_moves(firsts);
            let result = (self.means.search)(limits)?;
            self.prover.nodes += result.nodes;
            let found = result.lines.into_iter().next().and_then(|line| match line.score {
                Score::Mate(moves @ 1..) => Some(Mate { moves: moves.unsigned_abs(), line: line.moves }),
                _ => None,
            });
            if !found.is_some_and(|mate| mate.moves <= bound && self.accept(mate)) {
                break;
            }
        }
        Ok(())
    }

    /// Keeps a mate, or a win by rule, unless the referee would end the game in another way before it.
    fn accept(&mut self, mate: Mate) -> bool {
        let (mut game, attacker) = (self.game.clone(), self.game.position().side_to_move());
        let is_lawful = (mate.line.iter()).all(|&mv| {
            game.play(mv).is_ok() && game.outcome().is_none_or(|end| end.winner == Some(attacker))
        });
        let tried = self.tries.iter_mut().find(|tried| tried.mv == mate.line[0]).filter(|_| is_lawful);
        tried.map(|tried| tried.mate = Some(mate)).is_some()
    }
}
