//! What each piece attacks on each board. The boards differ only in these tables, so one search serves all.
//!
//! Rotate a set of squares until a slider stands on bit 0, and each of its lines runs through the bits in
//! order, wrapped or not. The first blocker is then the lowest bit one way, and the highest bit the other.

use super::piece::{BISHOP, KING, KNIGHT, QUEEN, ROOK};
use super::{Square, Topology};

pub const FILE_A: u64 = 0x0101_0101_0101_0101;
pub const FILE_H: u64 = FILE_A << 7;
pub const RANK_1: u64 = 0xff;
pub const RANK_8: u64 = RANK_1 << 56;

/// A step along each line, as files and ranks: a rook's two, then a bishop's.
const LINES: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
const JUMPS: [(i32, i32); 4] = [(1, 2), (2, 1), (-1, 2), (-2, 1)];

#[repr(align(64))]
#[derive(Clone, Copy)]
struct Rays([[u64; 2]; 4]);

pub struct Geometry {
    /// Up and down each line, for at most seven steps, rotated so that the square is bit 0.
    rays: [Rays; 64],
    knight: [u64; 64],
    king: [u64; 64],
    pawn: [[u64; 64]; 2],
    /// Every square if the files wrap, and otherwise none.
    file_seam: u64,
    /// Where a step up the board can end.
    above: u64,
    pub topology: Topology,
}

static BOARDS: [Geometry; 3] =
    [Geometry::new(Topology::Torus), Geometry::new(Topology::Cylinder), Geometry::new(Topology::Flat)];

/// The square `times` steps away, as a set that is empty if that is off the board.
const fn step(topology: Topology, square: usize, (files, ranks): (i32, i32), times: i32) -> u64 {
    let (file, rank) = (square as i32 % 8 + files * times, square as i32 / 8 + ranks * times);
    let stays = (topology.wraps_files() || file & 7 == file) && (topology.wraps_ranks() || rank & 7 == rank);
    (stays as u64) << ((rank & 7) * 8 + (file & 7))
}

impl Geometry {
    pub fn of(topology: Topology) -> &'static Self {
        &BOARDS[topology as usize]
    }

    const fn new(topology: Topology) -> Self {
        let mut board = Self {
            rays: [Rays([[0; 2]; 4]); 64],
            knight: [0; 64],
            king: [0; 64],
            pawn: [[0; 64]; 2],
            file_seam: if topology.wraps_files() { !0 } else { 0 },
            above: if topology.wraps_ranks() { !0 } else { !RANK_1 },
            topology,
        };
        let mut entry = 0;
        while entry < 64 * 4 * 2 {
            let (square, line, way) = (entry / 8, entry / 2 % 4, entry % 2);
            let sign = 1 - 2 * way as i32;
            board.knight[square] |= step(topology, square, JUMPS[line], sign);
            board.king[square] |= step(topology, square, LINES[line], sign);
            if line >= 2 {
                board.pawn[way][square] |= step(topology, square, LINES[line], sign);
            }
            let mut steps = 1;
            while steps < 8 {
                let reached = step(topology, square, LINES[line], sign * steps);
                board.rays[square].0[line][way] |= reached.rotate_right(square as u32);
                steps += 1;
            }
            entry += 1;
        }
        board
    }

    #[inline(always)]
    fn slide(&self, square: Square, occupied: u64, first_line: usize) -> u64 {
        let (turn, rays) = (square.index() as u32, &self.rays[square.index()].0);
        let (blockers, mut seen) = (occupied.rotate_right(turn), 0);
        for [up, down] in [rays[first_line], rays[first_line + 1]] {
            let ahead = blockers & up;
            seen |= up & (ahead ^ ahead.wrapping_sub(1));
            seen |= down & (i64::MIN >> (blockers & down | 1).leading_zeros()) as u64;
        }
        seen.rotate_left(turn)
    }

    #[inline(always)]
    pub fn rook(&self, square: Square, occupied: u64) -> u64 {
        self.slide(square, occupied, 0)
    }

    #[inline(always)]
    pub fn bishop(&self, square: Square, occupied: u64) -> u64 {
        self.slide(square, occupied, 2)
    }

    #[inline(always)]
    pub fn knight(&self, square: Square) -> u64 {
        self.knight[square.index()]
    }

    #[inline(always)]
    pub fn king(&self, square: Square) -> u64 {
        self.king[square.index()]
    }

    #[inline(always)]
    pub fn pawn(&self, side: usize, square: Square) -> u64 {
        self.pawn[side][square.index()]
    }

    /// For any kind but a pawn.
    #[inline(always)]
    pub fn attacks(&self, kind: usize, square: Square, occupied: u64) -> u64 {
        match kind {
            KNIGHT => self.knight(square),
            BISHOP => self.bishop(square, occupied),
            ROOK => self.rook(square, occupied),
            QUEEN => self.bishop(square, occupied) | self.rook(square, occupied),
            KING => self.king(square),
            _ => 0,
        }
    }

    /// A set moved one file toward h.
    #[inline(always)]
    pub fn east(&self, set: u64) -> u64 {
        (set & !FILE_H) << 1 | (set & FILE_H) >> 7 & self.file_seam
    }

    #[inline(always)]
    pub fn west(&self, set: u64) -> u64 {
        (set & !FILE_A) >> 1 | (set & FILE_A) << 7 & self.file_seam
    }

    #[inline(always)]
    pub fn beside(&self, set: u64) -> u64 {
        self.east(set) | self.west(set)
    }

    #[inline(always)]
    pub fn north(&self, set: u64) -> u64 {
        set.rotate_left(8) & self.above
    }

    /// King's steps between two squares, the short way round.
    #[inline(always)]
    pub fn distance(&self, a: Square, b: Square) -> i32 {
        let short = |gap: u8, wraps: bool| if wraps { gap.min(8 - gap) } else { gap };
        let files = short(a.file().abs_diff(b.file()), self.topology.wraps_files());
        files.max(short(a.rank().abs_diff(b.rank()), self.topology.wraps_ranks())).into()
    }
}

/// A set of pawns, one step on. No pawn stands on its last rank, so none goes round.
#[inline(always)]
pub fn forward(side: usize, pawns: u64) -> u64 {
    pawns.rotate_left(8 + 48 * side as u32)
}
