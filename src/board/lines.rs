//! What chariots and cannons see along a square's rank and file.

use super::{Bitboard, Square, const_array, wide};
use crate::simd::Bits;

/// The pieces on each rank and then on each file. The ends of a line hide nothing, so only its inner squares count.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct LineOccupancy([u8; 32]);

impl LineOccupancy {
    #[inline(always)]
    pub fn fill(&mut self, square: Square) {
        let Crossing { lines, bits, .. } = *crossing(square);
        self.0[usize::from(lines[0] % 32)] |= bits[0];
        self.0[usize::from(lines[1] % 32)] |= bits[1];
    }

    #[inline(always)]
    pub fn vacate(&mut self, square: Square) {
        let Crossing { lines, bits, .. } = *crossing(square);
        self.0[usize::from(lines[0] % 32)] &= !bits[0];
        self.0[usize::from(lines[1] % 32)] &= !bits[1];
    }

    #[inline(always)]
    pub fn sight(&self, square: Square) -> Sight {
        let crossing = crossing(square);
        let on = |way: usize| self.0[usize::from(crossing.lines[way] % 32)].into();
        Sight { crossing, on_rank: on(0), on_file: on(1) }
    }
}

/// The view from a square in the four directions.
#[derive(Clone, Copy)]
pub struct Sight {
    crossing: &'static Crossing,
    on_rank: usize,
    on_file: usize,
}

impl Sight {
    /// For any set of pieces. It takes twice the work of `Position::sight`.
    #[inline(always)]
    pub fn new(square: Square, occupied: Bitboard) -> Self {
        let crossing = crossing(square);
        let (low, high) = (occupied.0 as u64, (occupied.0 >> 64) as u64);
        let half = std::hint::select_unpredictable(square.index() < 63, low, high);
        let on_rank = half.wrapping_shr(crossing.shifts[0].into()) as usize;
        // The inner squares of a file span exactly 64 bits, and one multiplication gathers them.
        let shift = u32::from(crossing.shifts[1]);
        let spread =
            (low.wrapping_shr(shift) | high.wrapping_shl(shift.wrapping_neg())) & 0x8040_2010_0804_0201;
        Self { crossing, on_rank, on_file: (spread.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize }
    }

    /// What a chariot attacks: up to and including the first piece.
    #[inline(always)]
    pub fn chariot(self) -> Bits {
        let Crossing { across, along, .. } = self.crossing;
        self.masked(&across.near[self.on_rank % 128][0], &along.near[self.on_file][0])
    }

    /// What a cannon attacks: past the screen, up to and including the next piece.
    #[inline(always)]
    pub fn cannon(self) -> Bits {
        let Crossing { across, along, .. } = self.crossing;
        self.masked(&across.near[self.on_rank % 128][1], &along.near[self.on_file][1])
    }

    /// Past two screens, up to and including the third piece.
    #[inline(always)]
    pub fn past_two_screens(self) -> Bits {
        let Crossing { across, along, .. } = self.crossing;
        self.masked(&across.far[self.on_rank % 128], &along.far[self.on_file])
    }

    #[inline(always)]
    fn masked(self, across: &Bitboard, along: &Bitboard) -> Bits {
        (wide(*across) & wide(self.crossing.rank)) | (wide(*along) & wide(self.crossing.file))
    }
}

/// How to look up the two lines through a square. Each pair is for its rank and its file.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Crossing {
    rank: Bitboard,
    file: Bitboard,
    across: &'static Patterns<128>,
    along: &'static Patterns<256>,
    /// The line's place in a `LineOccupancy`, and the square's bit there.
    lines: [u8; 2],
    bits: [u8; 2],
    /// Where the line's inner squares start, within their half of a bitboard.
    shifts: [u8; 2],
}

#[inline(always)]
fn crossing(square: Square) -> &'static Crossing {
    &CROSSINGS[square.index()]
}

static CROSSINGS: [Crossing; Square::SPAN] = {
    const fn of(square: Square) -> Crossing {
        let (rank, file) = (square.rank(), square.file());
        Crossing {
            rank: Bitboard::rank(rank),
            file: Bitboard::file(file),
            across: &ACROSS[file as usize],
            along: &ALONG[rank as usize],
            lines: [rank, 10 + file],
            bits: [(1_u16 << file >> 1) as u8 & 0x7f, (1_u16 << rank >> 1) as u8],
            shifts: [(9 * rank + 1) % 64, 9 + file],
        }
    }
    const_array!(Square::SPAN, of(Square::at(0)), |index| of(Square::at(index % Square::COUNT)))
};

/// By a line's occupancy, the squares behind no screen and one, and those behind two. Each entry holds its pattern on
/// every parallel line, so a look-up masks and need not shift.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Patterns<const N: usize> {
    near: [[Bitboard; 2]; N],
    far: [Bitboard; N],
}

static ACROSS: [Patterns<128>; 9] = const_array!(9, Patterns::NONE, |file| Patterns::from(file, false));
static ALONG: [Patterns<256>; 10] = const_array!(10, Patterns::NONE, |rank| Patterns::from(rank, true));

impl<const N: usize> Patterns<N> {
    const NONE: Self = Self { near: [[Bitboard::EMPTY; 2]; N], far: [Bitboard::EMPTY; N] };

    const fn from(origin: usize, along_file: bool) -> Self {
        let (mut patterns, mut inner) = (Self::NONE, 0);
        while inner < N {
            let [none, one, two] = slide(origin, inner << 1, along_file);
            (patterns.near[inner], patterns.far[inner]) = ([none, one], two);
            inner += 1;
        }
        patterns
    }
}

const fn slide(origin: usize, occupied: usize, along_file: bool) -> [Bitboard; 3] {
    let mut reached = [Bitboard::EMPTY; 3];
    let mut direction = -1;
    while direction <= 1 {
        let (mut at, mut passed) = (origin as i32 + direction, 0);
        while 0 <= at && at < 9 + along_file as i32 && passed < reached.len() {
            reached[passed].0 |=
                if along_file { Bitboard::rank(at as u8).0 } else { Bitboard::file(at as u8).0 };
            passed += occupied >> at & 1;
            at += direction;
        }
        direction += 2;
    }
    reached
}
