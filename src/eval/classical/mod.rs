//! The classical evaluation: named terms that sum to the value. It labels the first net's games.

mod activity;
mod king_safety;
mod placement;

use std::ops::{Add, AddAssign, Mul};

use super::Evaluator;
use crate::board::{Bitboard, Color, Move, PieceKind, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Material,
    Placement,
    Mobility,
    Pins,
    KingAttack,
    MissingGuards,
    RaisedKing,
    UnscreenedCannon,
    CentreHorse,
    Tempo,
    /// Takes back most of a lead that too few attackers are left to win with.
    Drawishness,
}

/// In the order of [`Term`].
pub const TERM_NAMES: [&str; 11] = [
    "material",
    "placement",
    "mobility",
    "pins",
    "king attack",
    "missing guards",
    "raised king",
    "unscreened cannon",
    "centre horse",
    "tempo",
    "drawishness",
];

/// A value with all chariots, cannons and horses on the board, and with none.
#[derive(Clone, Copy, Default)]
struct Phased(i32, i32);

impl Add for Phased {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Phased {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<i32> for Phased {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}

/// Collects one side's terms. `squares` are those that a value comes from.
trait Sheet {
    fn add(&mut self, term: Term, value: Phased, squares: Bitboard);
}

/// The values, before they are blended by phase.
impl Sheet for [Phased; TERM_NAMES.len()] {
    #[inline(always)]
    fn add(&mut self, term: Term, value: Phased, _: Bitboard) {
        self[term as usize] += value;
    }
}

/// The squares that count for anything.
impl Sheet for [Bitboard; TERM_NAMES.len()] {
    fn add(&mut self, term: Term, value: Phased, squares: Bitboard) {
        if !matches!(value, Phased(0, 0)) {
            self[term as usize] |= squares;
        }
    }
}

#[inline(always)]
fn assess(position: &Position, color: Color, sheet: &mut impl Sheet) {
    placement::assess(position, color, sheet);
    activity::assess(position, color, sheet);
    king_safety::assess(position, color, sheet);
    if color == position.side_to_move() {
        sheet.add(Term::Tempo, Phased(16, 6), Bitboard::EMPTY);
    }
}

/// The squares behind each of a side's terms. They mean nothing for a term that is zero.
#[cfg(feature = "coach")]
pub fn squares(position: &Position, color: Color) -> [Bitboard; TERM_NAMES.len()] {
    let mut squares = [Bitboard::EMPTY; TERM_NAMES.len()];
    assess(position, color, &mut squares);
    squares[Term::Drawishness as usize] =
        (position.majors() | position.of_kind(PieceKind::Pawn)) & position.of_color(color);
    squares
}

/// Each term's worth to red, and each term's worth to black.
#[inline(always)]
pub fn terms(position: &Position) -> [[i32; TERM_NAMES.len()]; 2] {
    let phase = position.total_force() as i32;
    let mut terms = [[0; TERM_NAMES.len()]; 2];
    for color in Color::BOTH {
        let mut sheet = [Phased::default(); TERM_NAMES.len()];
        assess(position, color, &mut sheet);
        for (term, Phased(opening, ending)) in terms[color as usize].iter_mut().zip(sheet) {
            *term = (opening * phase + ending * (16 - phase)) / 16;
        }
    }
    let red_lead = terms[0].iter().sum::<i32>() - terms[1].iter().sum::<i32>();
    let leader = if red_lead > 0 { Color::Red } else { Color::Black };
    terms[leader as usize][Term::Drawishness as usize] =
        -red_lead.abs() * drawn_eighths(position, leader) / 8;
    terms
}

/// How much of `leader`'s lead is empty, because the defence outweighs what it has left to mate with.
#[inline(always)]
fn drawn_eighths(position: &Position, leader: Color) -> i32 {
    use PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
    if position.force(leader) > 3 {
        return 0;
    }
    let count = |color, kind| position.pieces(color, kind).len();
    let cannon = if count(leader, Advisor) > 0 { 4 } else { 2 };
    let attack = 9 * count(leader, Chariot)
        + 4 * count(leader, Horse)
        + cannon * count(leader, Cannon)
        + 3 * count(leader, Pawn);
    let defence = 2 * (count(!leader, Advisor) + count(!leader, Elephant)) + 3 * position.force(!leader);
    match attack as i32 - defence as i32 {
        _ if attack == 0 => 8,
        ..=-1 if attack <= 9 => 6,
        ..=1 if attack <= 12 => 4,
        _ => 0,
    }
}

/// The classical evaluation keeps no state between positions.
pub struct Classical;

impl Evaluator for Classical {
    fn reset(&mut self, _: &Position) {}

    fn push(&mut self, _: &Position, _: Move) {}

    fn pop(&mut self) {}

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        let (terms, us) = (terms(position), position.side_to_move());
        terms[us as usize].iter().sum::<i32>() - terms[!us as usize].iter().sum::<i32>()
    }
}
