//! Where pieces attack, from tables built at compile time.

use super::slots::can_reach;
use super::{Bitboard, Color, Piece, PieceKind, Sight, Square, const_array};

type Step = (i8, i8);
/// In the order of the bits that [`legs`] and [`eyes`] return.
const STRAIGHT: [Step; 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];
const DIAGONAL: [Step; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Where each side's advisors and elephants can stand.
pub const GUARD_POSTS: [Bitboard; 2] = {
    let (mut posts, mut index) = ([Bitboard::EMPTY; 2], 0);
    while index < Square::COUNT {
        let square = Square::at(index);
        let is_post = can_reach(home_piece(PieceKind::Advisor, square), square)
            || can_reach(home_piece(PieceKind::Elephant, square), square);
        posts[index / 45].0 |= (is_post as u128) << index;
        index += 1;
    }
    posts
};

/// What a chariot and a cannon attack from one square.
#[derive(Clone, Copy)]
pub struct Lines {
    /// Up to and including the first piece.
    pub chariot: Bitboard,
    /// Past the screen, up to and including the next piece.
    pub cannon: Bitboard,
}

/// Everything about a square that does not depend on the other pieces.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Geometry {
    pub rank: Bitboard,
    pub file: Bitboard,
    pub straight_neighbours: Bitboard,
    /// Where the legs of horses that attack the square stand.
    pub diagonal_neighbours: Bitboard,
    /// A move can change the checks on a king here only by leaving or entering these squares.
    pub check_zone: Bitboard,
    pub king: Bitboard,
    pub advisor: Bitboard,
    pub pawn: [Bitboard; 2],
    /// Where each side's pawns attack the square from.
    pub pawn_origins: [Bitboard; 2],
}

#[inline(always)]
pub fn geometry(square: Square) -> &'static Geometry {
    &GEOMETRY[square.index()]
}

#[inline(always)]
pub fn lines(square: Square, occupied: Bitboard) -> Lines {
    let sight = Sight::new(square, occupied);
    Lines { chariot: sight.chariot().into(), cannon: sight.cannon().into() }
}

#[inline(always)]
pub fn horse(square: Square, occupied: Bitboard) -> Bitboard {
    HORSE[square.index()][legs(square, occupied)]
}

/// Where a horse would attack `square` from.
#[inline(always)]
pub fn horse_origins(square: Square, occupied: Bitboard) -> Bitboard {
    HORSE_ORIGINS[square.index()][eyes(square, occupied)]
}

#[inline(always)]
pub fn elephant(square: Square, occupied: Bitboard) -> Bitboard {
    ELEPHANT[square.index()][eyes(square, occupied)]
}

/// The squares on which `piece` could capture.
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind() {
        PieceKind::King => geometry(square).king,
        PieceKind::Advisor => geometry(square).advisor,
        PieceKind::Elephant => elephant(square, occupied),
        PieceKind::Horse => horse(square, occupied),
        PieceKind::Chariot => lines(square, occupied).chariot,
        PieceKind::Cannon => lines(square, occupied).cannon,
        PieceKind::Pawn => geometry(square).pawn[piece.color() as usize],
    }
}

/// The rank or file that two aligned squares share.
#[inline(always)]
pub fn line_through(a: Square, b: Square) -> Bitboard {
    let Geometry { rank, file, .. } = *geometry(a);
    if rank.has(b) { rank } else { file }
}

/// The squares strictly between two different, aligned squares.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    let (low, high) = (Bitboard::of(a.min(b)), Bitboard::of(a.max(b)));
    Bitboard(high.0 - 2 * low.0) & line_through(a, b)
}

/// The occupancy around `square`, which stands at bit 10. Bits that wrap past an edge block no real move.
#[inline(always)]
fn surroundings(square: Square, occupied: Bitboard) -> u32 {
    // One of two overlapping words holds all 21 bits. WebAssembly would call a function to shift all 128.
    let (padded, at) = (occupied.0 << 10, square.index());
    let (word, shift) = std::hint::select_unpredictable(
        at < 44,
        (padded as u64, at),
        ((padded >> 44) as u64, at.wrapping_sub(44)),
    );
    word.wrapping_shr(shift as u32) as u32
}

/// The occupancy of the four straight neighbours, gathered by one multiplication.
#[inline(always)]
fn legs(square: Square, occupied: Bitboard) -> usize {
    let neighbours = surroundings(square, occupied) & (1 << 1 | 1 << 9 | 1 << 11 | 1 << 19);
    (neighbours.wrapping_mul(1 << 27 | 1 << 20 | 1 << 11) >> 28) as usize
}

/// The same for the four diagonal neighbours.
#[inline(always)]
fn eyes(square: Square, occupied: Bitboard) -> usize {
    let neighbours = surroundings(square, occupied) & (1 | 1 << 2 | 1 << 18 | 1 << 20);
    (neighbours.wrapping_mul(1 << 28 | 1 << 11) >> 28) as usize
}

#[derive(Clone, Copy)]
enum Leap {
    Horse,
    HorseOrigin,
    Elephant,
}

type LeapTable = [[Bitboard; 16]; Square::SPAN];
static HORSE: LeapTable = leap_table(Leap::Horse);
static HORSE_ORIGINS: LeapTable = leap_table(Leap::HorseOrigin);
static ELEPHANT: LeapTable = leap_table(Leap::Elephant);

const fn leap_table(leap: Leap) -> LeapTable {
    const_array!(Square::SPAN, [Bitboard::EMPTY; 16], |index| {
        let square = Square::at(index % Square::COUNT);
        const_array!(16, Bitboard::EMPTY, |blocked| Bitboard(leaps(leap, square, blocked)))
    })
}

const fn leaps(leap: Leap, from: Square, blocked: usize) -> u128 {
    let (mut reached, mut way) = (0, 0);
    while way < 4 {
        let ((x, y), (dx, dy)) = (STRAIGHT[way], DIAGONAL[way]);
        if blocked >> way & 1 == 0 {
            reached |= match leap {
                Leap::Horse => step(from, (2 * x + y, 2 * y + x)) | step(from, (2 * x - y, 2 * y - x)),
                Leap::HorseOrigin => step(from, (2 * dx, dy)) | step(from, (dx, 2 * dy)),
                Leap::Elephant => {
                    confined_step(home_piece(PieceKind::Elephant, from), from, (2 * dx, 2 * dy))
                }
            };
        }
        way += 1;
    }
    reached
}

const fn step(from: Square, (files, ranks): Step) -> u128 {
    match from.offset(files, ranks) {
        Some(to) => 1 << to.index(),
        None => 0,
    }
}

/// A step that counts only if `piece` can stand at both of its ends.
const fn confined_step(piece: Piece, from: Square, (files, ranks): Step) -> u128 {
    match from.offset(files, ranks) {
        Some(to) if can_reach(piece, from) && can_reach(piece, to) => 1 << to.index(),
        _ => 0,
    }
}

/// The piece of the side whose half holds `square`.
const fn home_piece(kind: PieceKind, square: Square) -> Piece {
    Piece::new(if square.rank() < 5 { Color::Red } else { Color::Black }, kind)
}

/// A pawn's steps from `square`, or with `direction` -1 its steps onto it.
const fn pawn_steps(color: Color, square: Square, direction: i8) -> Bitboard {
    let pawn = Piece::new(color, PieceKind::Pawn);
    let forward = if matches!(color, Color::Red) { direction } else { -direction };
    let sideways = confined_step(pawn, square, (1, 0)) | confined_step(pawn, square, (-1, 0));
    Bitboard(confined_step(pawn, square, (0, forward)) | sideways)
}

const fn measure(square: Square) -> Geometry {
    let (rank, file) = (Bitboard::rank(square.rank()), Bitboard::file(square.file()));
    let (mut king, mut advisor, mut straight, mut diagonal, mut way) = (0, 0, 0, 0, 0);
    while way < 4 {
        king |= confined_step(home_piece(PieceKind::King, square), square, STRAIGHT[way]);
        advisor |= confined_step(home_piece(PieceKind::Advisor, square), square, DIAGONAL[way]);
        straight |= step(square, STRAIGHT[way]);
        diagonal |= step(square, DIAGONAL[way]);
        way += 1;
    }
    Geometry {
        rank,
        file,
        straight_neighbours: Bitboard(straight),
        diagonal_neighbours: Bitboard(diagonal),
        check_zone: Bitboard(rank.0 | file.0 | diagonal | leaps(Leap::Horse, square, 0)),
        king: Bitboard(king),
        advisor: Bitboard(advisor),
        pawn: [pawn_steps(Color::Red, square, 1), pawn_steps(Color::Black, square, 1)],
        pawn_origins: [pawn_steps(Color::Red, square, -1), pawn_steps(Color::Black, square, -1)],
    }
}

static GEOMETRY: [Geometry; Square::SPAN] =
    const_array!(Square::SPAN, measure(Square::at(0)), |index| measure(Square::at(index % Square::COUNT)));
