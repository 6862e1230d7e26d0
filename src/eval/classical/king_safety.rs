//! Weaknesses around a side's own king. Each costs more the more attackers the enemy has left.

use super::{Phased, Sheet, Term};
use crate::board::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse};
use crate::board::{Bitboard, Color, Position, Square, attacks};

const PALACE_CENTRE: Square = Square::at(13);

#[inline(always)]
pub(super) fn assess(position: &Position, color: Color, sheet: &mut impl Sheet) {
    let enemies = |kind| position.pieces(!color, kind).len() as i32;
    let missing = |kind| 2 - position.pieces(color, kind).len() as i32;
    let (king, force) = (position.king(color), position.force(!color) as i32);
    let mut charge = |term, cost: i32, squares| sheet.add(term, Phased(-cost, -cost), squares);
    let chariots_and = |kind| position.pieces(!color, Chariot) | position.pieces(!color, kind);

    // Advisors hold off chariots and horses; elephants hold off cannons.
    charge(
        Term::MissingGuards,
        missing(Advisor) * (16 * enemies(Chariot) + 10 * enemies(Horse)),
        chariots_and(Horse),
    );
    charge(
        Term::MissingGuards,
        missing(Elephant) * (6 * enemies(Chariot) + 16 * enemies(Cannon)),
        chariots_and(Cannon),
    );
    charge(
        Term::RaisedKing,
        [0, 10, 16][usize::from(king.seen_by(color).rank()).min(2)] * force,
        Bitboard::of(king),
    );

    let in_sight = attacks::lines(king, position.occupied()).chariot & attacks::geometry(king).file;
    for cannon in in_sight & position.pieces(!color, Cannon) {
        // From close by, the king simply steps aside or takes it.
        let cost = if cannon.rank().abs_diff(king.rank()) > 2 { 22 } else { 6 } * force;
        charge(Term::UnscreenedCannon, cost, Bitboard::of(cannon) | Bitboard::of(king));
    }
    if position.pieces(color, Horse).has(PALACE_CENTRE.seen_by(color)) {
        charge(Term::CentreHorse, 10 + 5 * force, Bitboard::of(PALACE_CENTRE.seen_by(color)));
    }
}
