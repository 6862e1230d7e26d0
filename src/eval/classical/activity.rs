//! Mobility, pins, and pressure on the enemy palace.

use super::{Phased, Sheet, Term};
use crate::board::PieceKind::{Cannon, Chariot, Horse, Pawn};
use crate::board::{Bitboard, Color, Position, attacks};

const RED_PALACE: u128 = 0b111 << 3 | 0b111 << 12 | 0b111 << 21;
const PALACES: [Bitboard; 2] = [Bitboard(RED_PALACE), Bitboard(RED_PALACE << 63)];
const HORSE_MOBILITY: [i32; 9] = [-50, -26, -10, 0, 8, 15, 20, 24, 27];

#[inline(always)]
pub(super) fn assess(position: &Position, color: Color, sheet: &mut Sheet) {
    let (occupied, open) = (position.occupied(), !position.of_color(color));
    let palace = PALACES[!color as usize];
    let mut pressure = 0;
    for square in position.pieces(color, Chariot) {
        let reach = attacks::lines(square, occupied).chariot;
        sheet.add(Term::Mobility, Phased(5, 3) * ((reach & open).len() as i32 - 8));
        pressure += 3 * i32::from((reach & palace).is_some());
    }
    for square in position.pieces(color, Cannon) {
        let lines = attacks::lines(square, occupied);
        sheet.add(Term::Mobility, Phased(2, 1) * ((lines.chariot & !occupied).len() as i32 - 7));
        pressure += 2 * i32::from((lines.cannon & palace).is_some());
    }
    for square in position.pieces(color, Horse) {
        let reach = attacks::horse(square, occupied);
        sheet.add(Term::Mobility, Phased(1, 1) * HORSE_MOBILITY[(reach & open).len() as usize]);
        pressure += 3 * i32::from((reach & palace).is_some());
    }
    pressure += 2 * (position.pieces(color, Pawn) & palace).len() as i32;
    // Attackers are worth more together than apart.
    sheet.add(Term::KingAttack, Phased(2, 1) * (pressure * pressure));

    let pinned = position.pins(color).pinned;
    sheet.add(Term::Pins, Phased(-12, -8) * pinned.len() as i32);
    sheet.add(Term::Pins, Phased(-25, -25) * (pinned & position.majors()).len() as i32);
}
