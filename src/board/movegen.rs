//! Move generation. Moves come out as a piece's square and the set of its targets.

use super::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use super::attacks::{self, geometry};
use super::{Bitboard, Move, Position, Square};

/// No position has more: 4 × 17 for the sliders, 16 + 15 + 8 + 8 + 4 for the rest.
pub const MAX_MOVES: usize = 120;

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
        let (us, occupied) = (self.side_to_move(), self.occupied());
        let (useful, screen) = self.answers_to_check();
        let useful = useful & wanted;
        // A macro, because the visitor must inline to take on the caller's instruction set.
        macro_rules! each {
            ($kind:ident, |$from:ident| $reach:expr) => {
                for $from in self.pieces(us, $kind) {
                    visit($from, $reach & if screen == Some($from) { wanted } else { useful });
                }
            };
        }
        each!(Chariot, |from| attacks::lines(from, occupied).chariot);
        each!(Cannon, |from| {
            let lines = attacks::lines(from, occupied);
            (lines.chariot & !occupied) | (lines.cannon & occupied)
        });
        each!(Horse, |from| attacks::horse(from, occupied));
        each!(Pawn, |from| geometry(from).pawn[us as usize]);
        each!(Elephant, |from| attacks::elephant(from, occupied));
        each!(Advisor, |from| geometry(from).advisor);
        visit(self.king(us), geometry(self.king(us)).king & wanted);
    }

    /// The squares where a piece could take or block one checker, and that checker's screen, if any.
    #[inline(always)]
    fn answers_to_check(&self) -> (Bitboard, Option<Square>) {
        if !self.in_check() {
            return (Bitboard::ALL, None);
        }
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
