use super::Color;

/// One of the 90 points of the board. Files `a` to `i` run from red's left, ranks 0 to 9 from red's side.
///
/// It prints and parses as in `e0`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) const COUNT: usize = 90;
    /// The length of a hot table by square. The compiler can see that every index is below this, so it checks no bounds.
    pub(crate) const SPAN: usize = 128;

    /// The square on `file` (0 to 8) and `rank` (0 to 9), if there is one.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 9 && rank < 10 { Some(Self(rank * 9 + file)) } else { None }
    }

    /// The file, 0 (`a`) to 8 (`i`).
    #[inline(always)]
    pub const fn file(self) -> u8 {
        (self.index() % 9) as u8
    }

    /// The rank, 0 (red's back rank) to 9.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        (self.index() / 9) as u8
    }

    /// The square numbered rank × 9 + file.
    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::SPAN
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self::at)
    }

    pub(crate) const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::new(self.file().wrapping_add_signed(files), self.rank().wrapping_add_signed(ranks))
    }

    pub(crate) const fn mirrored(self) -> Self {
        Self(self.rank() * 9 + 8 - self.file())
    }

    /// The square with the ranks counted from `color`'s side.
    #[inline(always)]
    pub(crate) const fn seen_by(self, color: Color) -> Self {
        match color {
            Color::Red => self,
            Color::Black => Self((9 - self.rank()) * 9 + self.file()),
        }
    }

    #[inline(always)]
    pub(crate) const fn is_across_river(self, color: Color) -> bool {
        (self.0 >= 45) == matches!(color, Color::Red)
    }
}
