//! Proves or refutes a mate within so many moves. It knows no evaluation, so an odd position cannot mislead it.
//!
//! A shortest mate never repeats a position, so only a game's history or the move limit can spoil a proof.

use arrayvec::ArrayVec;

use crate::board::{Color, MAX_MOVES, Move, Position};
use crate::error::{Error, Result};
use crate::rules::{Game, Interrupt, Judge, can_move};

pub const NODES_BETWEEN_POLLS: u64 = 64;
/// Keeps apart what is known of each kind of attack.
const ATTACK_KEY: u64 = 0x9e37_79b9_7f4a_7c15;
/// A threat is a mate by so many checks. Deeper ones cost more and solved no more problems.
const THREAT_CHECKS: u8 = 2;

/// The moves that the attacker may play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attack {
    Checks,
    /// Checks, and moves that threaten mate.
    Threats,
    AnyMoves,
}

/// What is known of a position in which the attacker is to move.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Entry {
    /// The high bits of its key. The slot vouches for the low ones.
    tag: [u16; 3],
    /// There is a mate within this many moves, unless it is 0.
    mates_within: u8,
    /// There is none within this many.
    none_within: u8,
}

/// What has been proved, by the key of the position.
pub struct Proofs(Vec<Entry>);

impl Proofs {
    /// `slots` is a power of two, of at least 2¹⁶.
    pub fn new(slots: usize) -> Result<Self> {
        bytemuck::try_zeroed_vec(slots).map(Self).map_err(|()| Error::no_memory("a puzzle"))
    }

    /// The moves within which the side to move is known to mate.
    pub fn mate(&self, position: &Position, attack: Attack) -> Option<u8> {
        Some(self.find(position, attack).1.mates_within).filter(|&moves| moves > 0)
    }

    /// A position's slot, and what is known of it.
    fn find(&self, position: &Position, attack: Attack) -> (usize, Entry) {
        let key = position.key() ^ ATTACK_KEY.wrapping_mul(attack as u64);
        let (slot, tag) =
            (key as usize & (self.0.len() - 1), [16, 32, 48].map(|shift| (key >> shift) as u16));
        (slot, if self.0[slot].tag == tag { self.0[slot] } else { Entry { tag, ..Entry::default() } })
    }
}

/// The nodes ran out, or the work was interrupted.
pub struct Spent;

pub type Moves = ArrayVec<Move, MAX_MOVES>;
type Answer<T> = std::result::Result<T, Spent>;

pub struct Prover<'a> {
    pub attack: Attack,
    pub nodes: u64,
    /// The count of nodes at which to give up.
    pub last_node: u64,
    interrupt: Interrupt<'a>,
    proofs: &'a mut Proofs,
    /// By the moves left, the defence that last held.
    defences: [Option<Move>; 256],
}

impl<'a> Prover<'a> {
    pub fn new(proofs: &'a mut Proofs, interrupt: Interrupt<'a>) -> Self {
        Self { attack: Attack::Checks, nodes: 0, last_node: 0, interrupt, proofs, defences: [None; _] }
    }

    fn count_node(&mut self) -> Answer<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) && (self.interrupt)() {
            self.last_node = 0;
        }
        if self.nodes > self.last_node { Err(Spent) } else { Ok(()) }
    }

    /// Whether `mv` suits the kind of attack, as the first of `moves`.
    fn allows(&mut self, position: &Position, mv: Move, moves: u8) -> Answer<bool> {
        if self.attack == Attack::AnyMoves || position.gives_check(mv) {
            return Ok(true);
        }
        if self.attack == Attack::Checks || moves == 1 {
            return Ok(false);
        }
        self.count_node()?;
        let mut passed = position.after(mv);
        passed.pass();
        self.attack = Attack::Checks;
        let threatens = self.mates(&passed, THREAT_CHECKS.min(moves - 1));
        self.attack = Attack::Threats;
        threatens
    }

    /// Whether the attacker's `mv` mates within `moves`, of which it is the first.
    pub fn works(&mut self, position: &Position, mv: Move, moves: u8) -> Answer<bool> {
        self.count_node()?;
        let (after, left) = (position.after(mv), moves - 1);
        let last_defence = self.defences[usize::from(left)].filter(|&reply| after.is_legal_move(reply));
        if left == 0 && last_defence.is_some() {
            return Ok(false);
        }
        let mut replies = legal_moves(&after);
        // Checks and captures leave the attacker the fewest moves.
        replies.sort_by_cached_key(|&reply| {
            let taken = after.piece_at(reply.to()).map_or(0, |piece| piece.kind().value());
            -(taken
                + 500 * i32::from(after.gives_check(reply))
                + 300 * i32::from(Some(reply) == last_defence))
        });
        for reply in replies {
            if left == 0 || !self.mates(&after.after(reply), left)? {
                self.defences[usize::from(left)] = Some(reply);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a move that works within `moves` also wins in `game`, where a defence may end it by rule first.
    pub fn holds(&mut self, game: &mut Game, mv: Move, moves: u8) -> Answer<bool> {
        let (attacker, left) = (game.position().side_to_move(), moves - 1);
        wins_after(game, mv, attacker, |game| {
            let plies_left = Judge::new(game.rules()).plies_left(game.position());
            if plies_left >= 2 * i32::from(left) && !game.key_history().has_repeated() {
                return Ok(true);
            }
            for reply in legal_moves(game.position()) {
                if !wins_after(game, reply, attacker, |game| self.any_holds(game, left))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn any_holds(&mut self, game: &mut Game, moves: u8) -> Answer<bool> {
        let position = game.position().clone();
        for mv in legal_moves(&position) {
            if self.allows(&position, mv, moves)?
                && self.works(&position, mv, moves)?
                && self.holds(game, mv, moves)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The play after a move that works within `moves`: the longest defence, and the shortest mate against it.
    pub fn line(&mut self, position: &Position, mv: Move, moves: u8) -> Answer<Vec<Move>> {
        let (mut line, mut position, mut left) = (vec![mv], position.after(mv), moves - 1);
        while can_move(&position) {
            let mut longest = (0, mv);
            for reply in legal_moves(&position) {
                let length = self.shortest(&position.after(reply), left)?;
                longest = if length > longest.0 { (length, reply) } else { longest };
            }
            let (length, reply) = longest;
            position = position.after(reply);
            // Only a clash of keys could leave a proved mate with no move.
            let attack = self.mating_move(&position, length)?.ok_or(Spent)?;
            line.extend([reply, attack]);
            (position, left) = (position.after(attack), length - 1);
        }
        Ok(line)
    }

    /// The length of a mate that is known to take at most `moves`.
    fn shortest(&mut self, position: &Position, moves: u8) -> Answer<u8> {
        for length in 1..moves {
            if self.mates(position, length)? {
                return Ok(length);
            }
        }
        Ok(moves.max(1))
    }

    fn mates(&mut self, position: &Position, moves: u8) -> Answer<bool> {
        let (slot, mut entry) = self.proofs.find(position, self.attack);
        if (1..=moves).contains(&entry.mates_within) || entry.none_within >= moves {
            return Ok(entry.none_within < moves);
        }
        // A short mate is much cheaper to find at its own length.
        let mut length = entry.none_within;
        while length < moves && !(1..=moves).contains(&entry.mates_within) {
            length = if length < 2 { length + 1 } else { moves };
            match self.mating_move(position, length)? {
                Some(_) => entry.mates_within = length,
                None => entry.none_within = length,
            }
        }
        self.proofs.0[slot] = entry;
        Ok(entry.none_within < moves)
    }

    fn mating_move(&mut self, position: &Position, moves: u8) -> Answer<Option<Move>> {
        self.mating_move_among(position, legal_moves(position), moves)
    }

    pub fn mating_move_among(
        &mut self,
        position: &Position,
        mut tries: Moves,
        moves: u8,
    ) -> Answer<Option<Move>> {
        tries.retain(|mv| self.attack != Attack::Checks || position.gives_check(*mv));
        if moves > 1 {
            // The fewer replies a check leaves, the likelier it is to work, and the cheaper to refute.
            tries.sort_by_cached_key(|&mv| match position.gives_check(mv) {
                true => position.after(mv).count_legal_moves(),
                false => u32::MAX,
            });
        }
        for mv in tries {
            if self.allows(position, mv, moves)? && self.works(position, mv, moves)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }
}

/// The referee's word after `mv`, or else that of `goes_on`.
fn wins_after(
    game: &mut Game,
    mv: Move,
    attacker: Color,
    goes_on: impl FnOnce(&mut Game) -> Answer<bool>,
) -> Answer<bool> {
    if game.play(mv).is_err() {
        return Ok(false);
    }
    let wins = game.outcome().map_or_else(|| goes_on(game), |outcome| Ok(outcome.winner == Some(attacker)));
    game.undo();
    wins
}

fn legal_moves(position: &Position) -> Moves {
    let mut moves = ArrayVec::new();
    position.legal_targets(|from, targets| moves.extend(targets.map(|to| Move::new(from, to))));
    moves
}
