//! Zobrist keys.

use super::{Piece, PieceKind, Square, const_array};

pub const BLACK_TO_MOVE: u64 = split_mix(0);

static PIECE_KEYS: [[u64; Square::SPAN]; Piece::COUNT] =
    const_array!(Piece::COUNT, [0; Square::SPAN], |piece| {
        const_array!(Square::SPAN, 0, |square| split_mix((1 + piece * Square::COUNT + square) as u64))
    });

/// A group of pieces with a 16-bit key of its own. All of them are packed in one word.
#[derive(Clone, Copy)]
pub enum KeyPart {
    /// Kings, advisors, elephants and pawns.
    Structure,
    RedAttackers,
    BlackAttackers,
}

static PART_MASKS: [u64; Piece::COUNT] = const_array!(Piece::COUNT, 0, |index| {
    let piece = Piece::at(index);
    let part = match piece.kind() {
        PieceKind::Horse | PieceKind::Chariot | PieceKind::Cannon => {
            KeyPart::RedAttackers as usize + piece.color() as usize
        }
        _ => KeyPart::Structure as usize,
    };
    0xffff << (16 * part)
});

#[inline(always)]
pub fn of(piece: Piece, square: Square) -> u64 {
    PIECE_KEYS[piece.index()][square.index()]
}

/// The bits of the packed part keys that `piece` belongs to.
#[inline(always)]
pub fn part_mask(piece: Piece) -> u64 {
    PART_MASKS[piece.index()]
}

/// SplitMix64's output at step `n`, from a seed of zero. Book files depend on it.
pub const fn split_mix(n: u64) -> u64 {
    let mut x = n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
