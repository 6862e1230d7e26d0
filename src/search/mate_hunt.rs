//! The hunt for a forced mate, which takes turns with the main thread's iterations when its side seems lost.
//!
//! A composed problem gives up piece after piece, so the search reduces or prunes each step of its answer. The prover
//! knows no evaluation, and sees such a mate at its own length.

use super::prover::{Attack, Moves, NODES_BETWEEN_POLLS, Proofs, Prover, Spent};
use super::score::{self, MATE};
use super::searcher::Searcher;
use crate::board::{Move, Position};
use crate::eval::{Evaluator, MAX_PLY};
use crate::simd::Isa;

/// A shorter search plays a level's move or a training game's, and has no nodes to spare.
const FIRST_NODES: u64 = 24_000;
/// 1 MB of them.
const SLOTS: usize = 1 << 17;

/// How far one search's hunt has got.
pub struct Hunt<'a> {
    /// They outlast the search, so that a side that has begun to give its pieces up does not lose sight of the mate.
    proofs: &'a mut Option<Proofs>,
    fronts: [Front; 2],
}

impl<'a> Hunt<'a> {
    pub fn new(proofs: &'a mut Option<Proofs>, position: &Position) -> Self {
        let fronts = [Attack::Checks, Attack::Threats].map(|attack| {
            let known = proofs.as_ref().and_then(|proofs| proofs.mate(position, attack));
            Front { attack, moves: known.unwrap_or(1), is_known: known.is_some(), nodes: 0 }
        });
        Self { proofs, fronts }
    }
}

pub struct Proved {
    /// The mate takes at most so many.
    pub plies: usize,
    pub line: Vec<Move>,
}

/// The work on one kind of attack.
struct Front {
    attack: Attack,
    /// The length of mate to look for next.
    moves: u8,
    /// An earlier search has proved a mate of that length, so little is left to do.
    is_known: bool,
    nodes: u64,
}

impl Front {
    fn advance(
        &mut self,
        prover: &mut Prover<'_>,
        position: &Position,
        firsts: &Moves,
        longest: u8,
    ) -> Result<Option<Proved>, Spent> {
        while self.moves <= longest {
            if let Some(mv) = prover.mating_move_among(position, firsts.clone(), self.moves)? {
                // Only a stop may cut short the spelling out of a proved mate.
                prover.last_node = u64::MAX;
                let line = prover.line(position, mv, self.moves).unwrap_or(vec![mv]);
                return Ok(Some(Proved { plies: 2 * usize::from(self.moves) - 1, line }));
            }
            self.moves += 1;
        }
        Ok(None)
    }
}

impl<I: Isa, E: Evaluator> Searcher<'_, I, E> {
    /// Hunts on, for its share of the nodes so far, for a mate that starts with one of `firsts` and beats `score`.
    #[cold]
    pub fn hunt_mate(&mut self, hunt: &mut Hunt<'_>, firsts: &Moves, score: i32) -> Option<Proved> {
        let position = self.job.game.position();
        let is_due = self.nodes >= FIRST_NODES && self.seems_lost(position, score);
        if !(is_due || hunt.fronts.iter().any(|front| front.is_known)) || self.path_matters() {
            return None;
        }
        if hunt.proofs.is_none() {
            *hunt.proofs = Proofs::new(SLOTS).ok();
        }
        let longest = (MATE - score).min(self.judge.plies_left(position)).min(MAX_PLY as i32 - 2) / 2;
        let share = if is_due { self.nodes * self.params.hunt_share_16ths as u64 / 16 } else { 0 };
        for front in &mut hunt.fronts {
            let allowed = share + if front.is_known { FIRST_NODES } else { 0 };
            if self.stopped || front.nodes >= allowed {
                continue;
            }
            let mut interrupt = || {
                self.nodes += NODES_BETWEEN_POLLS;
                self.should_stop()
            };
            let mut prover = Prover::new(hunt.proofs.as_mut()?, &mut interrupt);
            (prover.attack, prover.last_node) = (front.attack, allowed - front.nodes);
            let found = front.advance(&mut prover, position, firsts, longest as u8);
            front.nodes += prover.nodes;
            if let Ok(Some(mate)) = found {
                return Some(mate);
            }
        }
        None
    }

    /// By the score, or by the static eval unless a recapture may be due. In a problem, checks often hold a draw.
    fn seems_lost(&mut self, position: &Position, score: i32) -> bool {
        let is_amid_trade = position.rule60() == 0 && !self.job.game.moves().is_empty();
        let worth = if is_amid_trade { score } else { score.min(self.raw_eval(position)) };
        worth < -self.params.hunt_deficit && !score::is_loss(score)
    }

    /// Whether a rule that depends on the path could spoil a mate. The prover knows none.
    fn path_matters(&self) -> bool {
        self.judge.limits_runs() || self.job.game.key_history().has_repeated()
    }
}
