//! Pieces. Hot code uses their numbers: a side is 0 or 1, and a piece's code is its kind × 2 + its side.

use std::fmt;
use std::ops::Not;

pub const PAWN: usize = 0;
pub const KNIGHT: usize = 1;
pub const BISHOP: usize = 2;
pub const ROOK: usize = 3;
pub const QUEEN: usize = 4;
pub const KING: usize = 5;
/// The code of an empty square. Its kind, 6, has a harmless row in every table.
pub const EMPTY: usize = 12;

const LETTERS: &[u8; 12] = b"PpNnBbRrQqKk";

/// A side. White moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side whose pawns move toward rank 8.
    White,
    /// The side whose pawns move toward rank 1.
    Black,
}

/// What a piece is, whatever its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

/// A piece of one side. It prints as `white rook`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    color: Color,
    kind: PieceKind,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::BOTH[self as usize ^ 1]
    }
}

impl PieceKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];
}

impl Piece {
    /// The piece of this side and kind.
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self { color, kind }
    }

    /// Its side.
    pub const fn color(self) -> Color {
        self.color
    }

    /// What it is.
    pub const fn kind(self) -> PieceKind {
        self.kind
    }

    pub(crate) fn from_code(code: usize) -> Option<Self> {
        Some(Self::new(Color::BOTH[code % 2], *PieceKind::ALL.get(code / 2)?))
    }

    pub(crate) fn code(self) -> usize {
        self.kind as usize * 2 + self.color as usize
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        LETTERS.iter().position(|&known| char::from(known) == letter).and_then(Self::from_code)
    }

    pub(crate) fn letter(self) -> char {
        LETTERS[self.code()].into()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["white", "black"][*self as usize])
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = ["pawn", "knight", "bishop", "rook", "queen", "king"][self.kind as usize];
        write!(f, "{} {kind}", self.color)
    }
}
