//! Move generation. Moves come out as a piece's square and the set of its targets.

use super::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use super::attacks::{self, geometry};
use super::{Bitboard, Color, Move, Position, Square, wide};
use crate::simd::Bits;

/// No position has more: 4 × 17 for the sliders, 16 + 15 + 8 + 8 + 4 for the rest.
pub const MAX_MOVES: usize = 120;

/// The pieces that have somewhere to go.
struct Movers {
    squares: [Square; 16],
    targets: [Bits; 16],
    len: usize,
}

impl Movers {
    /// With no branch, since no CPU can foresee which pieces have a capture.
    #[inline(always)]
    fn add(&mut self, from: Square, targets: Bits) {
        (self.squares[self.len % 16], self.targets[self.len % 16]) = (from, targets);
        self.len += usize::from(targets.is_some());
    }
}

impl Position {
    /// Every legal move. A side with none has lost, in check or not.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(MAX_MOVES / 2);
        self.legal_targets(|from, targets| moves.extend(targets.map(|to| Move::new(from, to))));
        moves
    }

    #[inline(always)]
    pub(crate) fn count_legal_moves(&self) -> u32 {
        let mut count = 0;
        self.legal_targets(
            #[inline(always)]
            |_, targets| count += targets.len(),
        );
        count
    }

    #[inline(always)]
    pub(crate) fn legal_targets(&self, mut visit: impl FnMut(Square, Bitboard)) {
        let us = self.side_to_move();
        let pins = self.pins(us);
        let doubtful =
            if self.in_check() { Bitboard::ALL } else { pins.pinned | Bitboard::of(self.king(us)) };
        self.targets(
            !self.of_color(us),
            #[inline(always)]
            |from, mut targets| {
                if doubtful.has(from) {
                    for to in targets {
                        if !self.keeps_king_safe(Move::new(from, to)) {
                            targets ^= Bitboard::of(to);
                        }
                    }
                } else {
                    targets &= !pins.forbidden;
                }
                visit(from, targets);
            },
        );
    }

    /// The pseudo-legal moves onto `wanted`, which holds none of the mover's pieces.
    /// In check, most moves that cannot help are left out.
    #[inline(always)]
    pub(crate) fn targets(&self, wanted: Bitboard, mut visit: impl FnMut(Square, Bitboard)) {
        let mut movers = Movers { squares: [Square::at(0); 16], targets: [Bits::new(0); 16], len: 0 };
        self.find_movers(wanted, &mut movers);
        let pieces = || movers.squares.iter().zip(0..movers.len);
        if self.in_check() {
            let (useful, screen) = self.answers_to_check();
            for (&from, at) in pieces() {
                if Some(from) != screen && from != self.king(self.side_to_move()) {
                    movers.targets[at % 16] = movers.targets[at % 16] & wide(useful);
                }
            }
        }
        for (&from, at) in pieces() {
            visit(from, movers.targets[at % 16].into());
        }
    }

    #[inline(always)]
    fn find_movers(&self, wanted: Bitboard, movers: &mut Movers) {
        let (us, occupied, allowed) = (self.side_to_move(), self.occupied(), wide(wanted));
        for from in self.pieces(us, Chariot) {
            movers.add(from, self.sight(from).chariot() & allowed);
        }
        let (steps, jumps) = (allowed & !wide(occupied), allowed & wide(occupied));
        for from in self.pieces(us, Cannon) {
            let sight = self.sight(from);
            movers.add(from, (sight.chariot() & steps) | (sight.cannon() & jumps));
        }
        for from in self.pieces(us, Horse) {
            movers.add(from, wide(attacks::horse(from, occupied)) & allowed);
        }
        // Pawns and guards seldom have a capture, and these tests spare looking at each.
        let behind = if us == Color::Red { wanted.0 >> 9 } else { wanted.0 << 9 };
        for from in self.pieces(us, Pawn) & Bitboard(behind | wanted.0 << 1 | wanted.0 >> 1) {
            movers.add(from, wide(geometry(from).pawn[us as usize]) & allowed);
        }
        if (wide(attacks::GUARD_POSTS[us as usize]) & allowed).is_some() {
            for from in self.pieces(us, Elephant) {
                movers.add(from, wide(attacks::elephant(from, occupied)) & allowed);
            }
            for from in self.pieces(us, Advisor) {
                movers.add(from, wide(geometry(from).advisor) & allowed);
            }
        }
        movers.add(self.king(us), wide(geometry(self.king(us)).king) & allowed);
    }

    /// The squares where a piece could take or block one checker, and that checker's screen, if any.
    #[inline(always)]
    fn answers_to_check(&self) -> (Bitboard, Option<Square>) {
        let us = self.side_to_move();
        let (king, checker) = (self.king(us), self.checkers(us).first());
        let way = if self.of_kind(Horse).has(checker) {
            geometry(king).diagonal_neighbours & geometry(checker).straight_neighbours
        } else {
            attacks::between(king, checker)
        };
        (way | Bitboard::of(checker), (way & self.occupied()).next())
    }
}
