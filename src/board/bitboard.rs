use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Square, const_array};
use crate::simd::Bits;

/// A set of squares, one bit each. It iterates from `a0` upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub u128);

static SINGLE: [Bitboard; Square::SPAN] = const_array!(Square::SPAN, Bitboard::EMPTY, |i| Bitboard(1 << i));

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << Square::COUNT) - 1);

    #[inline(always)]
    pub fn of(square: Square) -> Self {
        SINGLE[square.index()]
    }

    pub const fn rank(rank: u8) -> Self {
        Self(0x1ff << (9 * rank))
    }

    pub const fn file(file: u8) -> Self {
        Self((Self::ALL.0 / 0x1ff) << file)
    }

    #[inline(always)]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn has(self, square: Square) -> bool {
        (self & Self::of(square)).is_some()
    }

    /// Visits the squares in order. With a loop for each half, it is quicker than the iterator for a large set.
    #[inline(always)]
    pub fn for_each_of_many(self, mut visit: impl FnMut(Square)) {
        for first in [0, 64] {
            let mut rest = (self.0 >> first) as u64;
            while rest != 0 {
                visit(Square::at(first + rest.trailing_zeros() as usize));
                rest &= rest - 1;
            }
        }
    }

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square::at(self.0.trailing_zeros() as usize)
    }
}

/// The same squares in a vector register.
#[inline(always)]
pub fn wide(squares: Bitboard) -> Bits {
    Bits::new(squares.0)
}

impl From<Bits> for Bitboard {
    #[inline(always)]
    fn from(squares: Bits) -> Self {
        Self(squares.get())
    }
}

impl Iterator for Bitboard {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let square = self.first();
        self.0 &= self.0 - 1;
        Some(square)
    }
}

macro_rules! operator {
    ($name:ident $method:ident, $assign_name:ident $assign_method:ident) => {
        impl $name for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign_name for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}
operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}
