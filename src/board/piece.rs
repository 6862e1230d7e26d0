use std::fmt;
use std::ops::Not;

/// A side. Red moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side on ranks 0 to 4.
    Red,
    /// The side on ranks 5 to 9.
    Black,
}

impl Color {
    pub(crate) const BOTH: [Self; 2] = [Self::Red, Self::Black];
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["red", "black"][*self as usize])
    }
}

/// What a piece is, whatever its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKind {
    /// 帅, 将
    King,
    /// 仕, 士
    Advisor,
    /// 相, 象
    Elephant,
    /// 马
    Horse,
    /// 车
    Chariot,
    /// 炮
    Cannon,
    /// 兵, 卒
    Pawn,
}

impl PieceKind {
    pub(crate) const ALL: [Self; 7] =
        [Self::King, Self::Advisor, Self::Elephant, Self::Horse, Self::Chariot, Self::Cannon, Self::Pawn];

    /// How many a side starts with.
    pub(crate) const fn start_count(self) -> u32 {
        [1, 2, 2, 2, 2, 2, 5][self as usize]
    }

    /// The rough worth, in centipawns, that exchanges and move ordering use.
    #[inline(always)]
    pub(crate) const fn value(self) -> i32 {
        const VALUES: [i32; 7] = [0, 140, 140, 420, 900, 440, 90];
        VALUES[self as usize]
    }
}

impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["king", "advisor", "elephant", "horse", "chariot", "cannon", "pawn"][*self as usize])
    }
}

/// A kind and a colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece(Code);

/// Kind × 2 + colour. As an enum it tells the compiler its range, and leaves `Option<Piece>` one byte.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[rustfmt::skip]
enum Code { C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12, C13 }

impl Piece {
    pub(crate) const COUNT: usize = 14;

    /// The piece of that colour and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self::at(kind as usize * 2 + color as usize)
    }

    /// The side that owns it.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() & 1 == 0 { Color::Red } else { Color::Black }
    }

    /// What it is.
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        use PieceKind::*;
        // Unlike a table, a match compiles to a shift.
        match self.index() / 2 {
            0 => King,
            1 => Advisor,
            2 => Elephant,
            3 => Horse,
            4 => Chariot,
            5 => Cannon,
            _ => Pawn,
        }
    }

    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        use Code::*;
        Self([C0, C1, C2, C3, C4, C5, C6, C7, C8, C9, C10, C11, C12, C13][index])
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self::at)
    }

    /// The piece with red standing for `color`'s own side.
    pub(crate) const fn seen_by(self, color: Color) -> Self {
        Self::at(self.index() ^ color as usize)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color(), self.kind())
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
