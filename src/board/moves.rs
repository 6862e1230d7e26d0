use std::num::NonZeroU16;

use super::Square;

/// A move from one square to another. It prints and parses as coordinates, such as `h2e2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// Set in every move, so that `Option<Move>` takes two bytes.
const MARK: NonZeroU16 = NonZeroU16::new(0x8000).unwrap();

impl Move {
    /// The move between two squares. Whether it is legal is a question for a position.
    #[inline(always)]
    pub fn new(from: Square, to: Square) -> Self {
        Self(MARK | ((from.index() as u16) << 8 | to.index() as u16))
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::at((self.0.get() >> 8 & 0x7f) as usize)
    }

    /// The square that the piece reaches.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::at((self.0.get() & 0x7f) as usize)
    }

    /// The same move on the other wing.
    pub(crate) fn mirrored(self) -> Self {
        Self::new(self.from().mirrored(), self.to().mirrored())
    }

    #[inline(always)]
    pub(crate) fn pack(mv: Option<Self>) -> u16 {
        mv.map_or(0, |mv| mv.0.get())
    }

    /// Undoes [`Move::pack`], and takes nothing else.
    #[inline(always)]
    pub(crate) fn unpack(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }
}
