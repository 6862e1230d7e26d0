//! Material and piece-square tables.

use super::{Phased, Sheet, Term};
use crate::board::{Bitboard, Color, Piece, PieceKind, Position, Square, const_array};

/// In the order of [`PieceKind`]. Cannons lose screens as the board empties, and horses lose obstacles.
const MATERIAL: [Phased; 7] = [
    Phased(0, 0),
    Phased(100, 90),
    Phased(110, 90),
    Phased(380, 440),
    Phased(920, 940),
    Phased(440, 390),
    Phased(50, 100),
];

/// Rows run from the far side down to the owner's back rank, and columns from the edge to the centre file.
type HalfBoard = [[i16; 5]; 10];

#[rustfmt::skip]
const HORSE: HalfBoard = [
    [-15,  -5,   0,  10, -10],
    [ -5,  15,  60,  35,   0],
    [  5,  25,  40,  55,  25],
    [ 10,  45,  40,  50,  40],
    [  0,  28,  34,  40,  40],
    [ -5,  18,  30,  28,  32],
    [ -5,   5,  16,  14,  20],
    [ -8,   0,  14,  10,   4],
    [-25, -10,   0,   0,   0],
    [-30, -18, -10, -15, -20],
];

#[rustfmt::skip]
const CHARIOT: HalfBoard = [
    [ 10,  12,  10,  22,  20],
    [ 10,  18,  14,  32,  36],
    [  8,  12,  10,  24,  24],
    [ 12,  22,  22,  30,  30],
    [ 12,  20,  18,  26,  26],
    [ 12,  22,  20,  26,  26],
    [  2,  12,   6,  20,  20],
    [ -4,  10,   6,  16,  12],
    [  2,  10,   6,  18,   0],
    [-22,   8,   2,  14,  -4],
];

#[rustfmt::skip]
const CANNON: HalfBoard = [
    [ 22,  18,   0, -12, -16],
    [  6,   6,   0,  -8, -12],
    [  4,   4,   0,  -8,   0],
    [  0,   4,   4,   2,  22],
    [  0,   0,   0,   0,  24],
    [ -2,   0,   6,   0,  24],
    [  0,   0,   0,   0,  16],
    [  4,   2,  10,  10,  28],
    [  0,   4,   4,   6,  12],
    [  0,   0,   2,   8,   8],
];

#[rustfmt::skip]
const PAWN: HalfBoard = [
    [-30, -25, -15,   0,   5],
    [ 25,  50,  85, 125, 135],
    [ 35,  60,  90, 115, 120],
    [ 45,  65,  80,  95, 100],
    [ 30,  45,  60,  70,  80],
    [  0,   0,  16,   0,  30],
    [ -6,   0,   0,   0,  24],
    [  0,   0,   0,   0,   0],
    [  0,   0,   0,   0,   0],
    [  0,   0,   0,   0,   0],
];

const fn bonus(piece: Piece, square: Square) -> i16 {
    let own = square.seen_by(piece.color());
    let (row, column) = (9 - own.rank() as usize, 4 - own.file().abs_diff(4) as usize);
    match (piece.kind(), column, own.rank()) {
        (PieceKind::Horse, ..) => HORSE[row][column],
        (PieceKind::Chariot, ..) => CHARIOT[row][column],
        (PieceKind::Cannon, ..) => CANNON[row][column],
        (PieceKind::Pawn, ..) => PAWN[row][column],
        (PieceKind::King, 4, _) => 12,
        (PieceKind::Advisor, 4, _) => 14,
        (PieceKind::Elephant, 4, _) => 20,
        (PieceKind::Advisor | PieceKind::Elephant, _, 1..) => -8,
        _ => 0,
    }
}

static BONUS: [[i16; Square::COUNT]; Piece::COUNT] =
    const_array!(Piece::COUNT, [0; Square::COUNT], |piece| {
        const_array!(Square::COUNT, 0, |square| bonus(Piece::at(piece), Square::at(square)))
    });

#[inline(always)]
pub(super) fn assess(position: &Position, color: Color, sheet: &mut impl Sheet) {
    for square in position.of_color(color) {
        let piece = position.occupant(square);
        let bonus = BONUS[piece.index()][square.index()].into();
        sheet.add(Term::Material, MATERIAL[piece.kind() as usize], Bitboard::of(square));
        sheet.add(Term::Placement, Phased(bonus, bonus), Bitboard::of(square));
    }
}
