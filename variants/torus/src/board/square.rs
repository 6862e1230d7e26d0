use std::fmt;
use std::str::FromStr;

use chuhe::Error;

use crate::error::{Result, quoted, refusal};

/// One of the 64 squares. It prints and parses as `e4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both from 0 to 7.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self(rank * 8 + file)) } else { None }
    }

    /// From 0 for file a.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// From 0 for rank 1.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 / 8
    }

    #[inline(always)]
    pub(crate) const fn at(index: usize) -> Self {
        Self(index as u8 % 64)
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub(crate) const fn first(set: u64) -> Self {
        Self::at(set.trailing_zeros() as usize)
    }

    /// The remainder tells the compiler that no bounds check is needed.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 64
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    pub(super) fn read(text: &[u8]) -> Option<Self> {
        let &[file, rank] = text else { return None };
        Self::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes()).ok_or_else(|| {
            refusal!(InvalidMove, "{} is not a square: files are a to h and ranks 1 to 8", quoted(text))
        })
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The squares of a set, lowest first.
pub struct Squares(pub u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}
