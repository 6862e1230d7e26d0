//! Zobrist keys.

/// SplitMix64's output for this step.
const fn random(step: usize) -> u64 {
    let mut bits = (step as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// By code and square. An empty square's is zero.
pub static PIECES: [[u64; 64]; 16] = {
    let (mut keys, mut entry) = ([[0; 64]; 16], 0);
    while entry < 12 * 64 {
        keys[entry / 64][entry % 64] = random(entry);
        entry += 1;
    }
    keys
};

pub const BLACK_TO_MOVE: u64 = random(1000);
pub const TOPOLOGIES: [u64; 3] = [random(1001), random(1002), random(1003)];

/// For a set of at most one square.
#[inline(always)]
pub fn en_passant(set: u64) -> u64 {
    if set == 0 { 0 } else { const { random(1004) }.rotate_left(set.trailing_zeros()) }
}

/// For the set of rooks that may castle.
pub fn castling(rooks: u64) -> u64 {
    super::Squares(rooks).fold(0, |key, rook| key ^ random(2000 + rook.index()))
}
