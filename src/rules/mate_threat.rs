//! Whether a side could mate by consecutive checks, were its opponent to pass.

use arrayvec::ArrayVec;

use crate::board::{MAX_MOVES, Move, Position};

/// Asked now and then during long work. True abandons it.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

/// A threat that is not found within this many checks counts as none, so that no position can hang a host.
const MAX_CHECKS: u32 = 1 << 21;
const CHECKS_BETWEEN_POLLS: u32 = 64;

/// An entry is a key, with this flag and a depth in place of its low byte.
const MATES: u64 = 0x80;
const DEPTH: u64 = 0x7f;

/// Finds mate threats to one depth, and remembers what it has proved.
pub struct MateThreats {
    depth: u32,
    /// Empty until it is needed. Then it has 4 KB at depth 1, and twice as much for each further move.
    known: Vec<u64>,
    checks: u32,
}

impl MateThreats {
    pub fn new(depth: u32) -> Self {
        Self { depth, known: Vec::new(), checks: 0 }
    }

    /// Whether the side to move, which is not in check, would be mated if it passed.
    pub fn hangs_over(&mut self, position: &Position, interrupt: Interrupt<'_>) -> bool {
        debug_assert!(!position.in_check());
        if self.depth == 0 {
            return false;
        }
        self.known.resize(256 << self.depth, 0);
        self.checks = 0;
        let mut passed = position.clone();
        passed.pass();
        // Shallow first, since most threats are short.
        for depth in 1..=self.depth {
            match self.mates(&passed, depth, interrupt) {
                Some(false) => {}
                Some(true) => return true,
                None => {
                    // Giving up again at each repetition would stall a search.
                    if self.checks > MAX_CHECKS {
                        self.remember(&passed, self.depth, false);
                    }
                    break;
                }
            }
        }
        false
    }

    /// Whether the side to move mates within `depth` checks, or `None` if the work was abandoned.
    fn mates(&mut self, position: &Position, depth: u32, interrupt: Interrupt<'_>) -> Option<bool> {
        if let Some(mates) = self.recall(position, depth) {
            return Some(mates);
        }
        let mut mates = false;
        for check in legal_moves(position).into_iter().filter(|&mv| position.gives_check(mv)) {
            self.checks += 1;
            if self.checks > MAX_CHECKS || (self.checks.is_multiple_of(CHECKS_BETWEEN_POLLS) && interrupt()) {
                return None;
            }
            let mut checked = position.clone();
            checked.make(check, true);
            if self.is_mated(&checked, depth - 1, interrupt)? {
                mates = true;
                break;
            }
        }
        self.remember(position, depth, mates);
        Some(mates)
    }

    fn is_mated(&mut self, position: &Position, depth: u32, interrupt: Interrupt<'_>) -> Option<bool> {
        if depth == 0 {
            return Some(position.count_legal_moves() == 0);
        }
        let mut replies = legal_moves(position);
        // Taking an attacker is the likeliest way out, and leaves the fewest checks to look at.
        replies.sort_by_key(|reply| position.piece_at(reply.to()).map_or(0, |taken| -taken.kind().value()));
        for reply in replies {
            if !self.mates(&position.after(reply), depth, interrupt)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn slot(&self, position: &Position) -> usize {
        position.key() as usize & (self.known.len() - 1)
    }

    fn recall(&self, position: &Position, depth: u32) -> Option<bool> {
        let entry = self.known[self.slot(position)];
        let (mates, known_depth) = (entry & MATES != 0, (entry & DEPTH) as u32);
        let applies = if mates { known_depth <= depth } else { known_depth >= depth };
        (applies && entry >> 8 == position.key() >> 8).then_some(mates)
    }

    fn remember(&mut self, position: &Position, depth: u32, mates: bool) {
        let slot = self.slot(position);
        self.known[slot] = position.key() >> 8 << 8 | if mates { MATES } else { 0 } | u64::from(depth);
    }
}

fn legal_moves(position: &Position) -> ArrayVec<Move, MAX_MOVES> {
    let mut moves = ArrayVec::new();
    position.legal_targets(|from, targets| moves.extend(targets.map(|to| Move::new(from, to))));
    moves
}
