//! Mobility, pins, and pressure on the enemy palace.

use super::{Phased, Sheet, Term};
use crate::board::PieceKind::{Cannon, Chariot, Horse, Pawn};
use crate::board::{Bitboard, Color, Position, Square, attacks};

const RED_PALACE: u128 = 0b111 << 3 | 0b111 << 12 | 0b111 << 21;
const PALACES: [Bitboard; 2] = [Bitboard(RED_PALACE), Bitboard(RED_PALACE << 63)];
const HORSE_MOBILITY: [i32; 9] = [-50, -26, -10, 0, 8, 15, 20, 24, 27];

/// 1 if the piece on `square` reaches the palace, and then it joins `pressing`. Otherwise 0.
#[inline(always)]
fn presses(square: Square, reach: Bitboard, palace: Bitboard, pressing: &mut Bitboard) -> i32 {
    let does = (reach & palace).is_some();
    *pressing |= if does { Bitboard::of(square) } else { Bitboard::EMPTY };
    does.into()
}

#[inline(always)]
pub(super) fn assess(position: &Position, color: Color, sheet: &mut impl Sheet) {
    let (occupied, open) = (position.occupied(), !position.of_color(color));
    let palace = PALACES[!color as usize];
    let (mut pressure, mut pressing) = (0, Bitboard::EMPTY);
    for square in position.pieces(color, Chariot) {
        let reach = attacks::lines(square, occupied).chariot;
        sheet.add(Term::Mobility, Phased(5, 3) * ((reach & open).len() as i32 - 8), Bitboard::of(square));
        pressure += 3 * presses(square, reach, palace, &mut pressing);
    }
    for square in position.pieces(color, Cannon) {
        let lines = attacks::lines(square, occupied);
        sheet.add(
            Term::Mobility,
            Phased(2, 1) * ((lines.chariot & !occupied).len() as i32 - 7),
            Bitboard::of(square),
        );
        pressure += 2 * presses(square, lines.cannon, palace, &mut pressing);
    }
    for square in position.pieces(color, Horse) {
        let reach = attacks::horse(square, occupied);
        sheet.add(
            Term::Mobility,
            Phased(1, 1) * HORSE_MOBILITY[(reach & open).len() as usize],
            Bitboard::of(square),
        );
        pressure += 3 * presses(square, reach, palace, &mut pressing);
    }
    let pawns = position.pieces(color, Pawn) & palace;
    pressure += 2 * pawns.len() as i32;
    // Attackers are worth more together than apart.
    sheet.add(Term::KingAttack, Phased(2, 1) * (pressure * pressure), pressing | pawns);

    let pinned = position.pins(color).pinned;
    sheet.add(Term::Pins, Phased(-12, -8) * pinned.len() as i32, pinned);
    sheet.add(Term::Pins, Phased(-25, -25) * (pinned & position.majors()).len() as i32, pinned);
}
