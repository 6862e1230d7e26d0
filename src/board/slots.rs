//! The squares that each piece can ever reach, and a dense numbering of those pairs.
//!
//! Only 692 of the 1,260 pairs of piece and square can occur, so tables indexed by slot are half the size.
//! Net files depend on this order: by piece (king, advisor, elephant, horse, chariot, cannon, pawn; red
//! before black), then by square.

use super::{Piece, PieceKind, Square};

pub const COUNT: usize = 692;

pub const fn can_reach(piece: Piece, square: Square) -> bool {
    let own = square.seen_by(piece.color());
    let (file, rank) = (own.file(), own.rank());
    let in_palace = 3 <= file && file <= 5 && rank <= 2;
    match piece.kind() {
        PieceKind::King => in_palace,
        PieceKind::Advisor => in_palace && (file + rank) % 2 == 1,
        PieceKind::Elephant => rank <= 4 && rank % 2 == 0 && (file + rank) % 4 == 2,
        PieceKind::Pawn => rank >= 5 || (rank >= 3 && file % 2 == 0),
        PieceKind::Horse | PieceKind::Chariot | PieceKind::Cannon => true,
    }
}

static SLOTS: [[u16; Square::SPAN]; Piece::COUNT] = {
    let mut slots = [[0; Square::SPAN]; Piece::COUNT];
    let (mut pair, mut next) = (0, 0);
    while pair < Piece::COUNT * Square::COUNT {
        let (piece, square) = (pair / Square::COUNT, pair % Square::COUNT);
        if can_reach(Piece::at(piece), Square::at(square)) {
            slots[piece][square] = next;
            next += 1;
        }
        pair += 1;
    }
    assert!(next as usize == COUNT);
    slots
};

/// A piece's slot on each square that it can reach.
#[inline(always)]
pub const fn of(piece: Piece) -> &'static [u16; Square::SPAN] {
    &SLOTS[piece.index()]
}

/// The number of a pair for which [`can_reach`] holds.
#[inline(always)]
pub const fn slot(piece: Piece, square: Square) -> usize {
    of(piece)[square.index()] as usize
}
