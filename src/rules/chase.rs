//! Which pieces a move chases.
//!
//! The positions here come from `Position::shift`, so only their pieces mean anything.

use crate::board::PieceKind::{Chariot, King, Pawn};
use crate::board::{Bitboard, Move, Position, Square, attacks};

/// The enemy pieces that the quiet move `mv`, which turned `before` into `after`, newly threatens.
pub fn victims(before: &Position, mv: Move, after: &Position) -> Bitboard {
    let us = after.occupant(mv.to()).color();
    let mut victims = Bitboard::EMPTY;
    // Kings and pawns may chase freely.
    for hunter in after.of_color(us) & !(after.of_kind(King) | after.of_kind(Pawn)) {
        let threatened = threats(after, hunter);
        if threatened.is_some() {
            victims |= threatened & !threats(before, if hunter == mv.to() { mv.from() } else { hunter });
        }
    }
    victims
}

fn threats(position: &Position, hunter: Square) -> Bitboard {
    let piece = position.occupant(hunter);
    let attacked = attacks::of(piece, hunter, position.occupied()) & position.of_color(!piece.color());
    attacked
        .filter(|&victim| is_threat(position, Move::new(hunter, victim)))
        .fold(Bitboard::EMPTY, |all, victim| all | Bitboard::of(victim))
}

fn is_threat(position: &Position, capture: Move) -> bool {
    let (hunter, victim) = (position.occupant(capture.from()), position.occupant(capture.to()));
    let exempt =
        victim.kind() == King || (victim.kind() == Pawn && !capture.to().is_across_river(victim.color()));
    if exempt || !position.keeps_king_safe(capture) {
        return false;
    }
    if hunter.kind() == victim.kind() {
        let reverse = Move::new(capture.to(), capture.from());
        let is_trade_offer = attacks::of(victim, capture.to(), position.occupied()).has(capture.from())
            && position.keeps_king_safe(reverse);
        if is_trade_offer {
            return false;
        }
    } else if victim.kind() == Chariot {
        return true;
    }
    !is_protected(position, capture)
}

fn is_protected(position: &Position, capture: Move) -> bool {
    let (square, owner) = (capture.to(), position.occupant(capture.to()).color());
    let mut after = position.clone();
    after.shift(capture);
    let mut defenders = after.attackers(square, after.occupied()) & after.of_color(owner);
    defenders.any(|defender| after.keeps_king_safe(Move::new(defender, square)))
}
