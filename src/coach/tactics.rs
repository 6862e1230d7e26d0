//! Hanging and pinned pieces, read off the board by legal moves alone.

use crate::board::{Bitboard, Color, Move, PieceKind, Position, Square};

/// A capture that gains at least a pawn.
pub struct Prey {
    pub capture: Move,
    pub is_defended: bool,
}

/// The best capture of each piece that the side to move gains by taking.
pub fn prey(position: &Position) -> Vec<Prey> {
    let victims = position.of_color(!position.side_to_move());
    let gains = victims.filter_map(|square| best_capture(position, square));
    (gains.filter(|&(gain, _)| gain >= PieceKind::Pawn.value()))
        .map(|(_, capture)| Prey {
            capture,
            is_defended: captures(&position.after(capture), capture.to()).next().is_some(),
        })
        .collect()
}

fn captures(position: &Position, square: Square) -> impl Iterator<Item = Move> {
    position.legal_moves().into_iter().filter(move |mv| mv.to() == square)
}

/// What taking on `square` with the cheapest piece gains, once neither side wants to take again. The search's
/// own exchange test is faster, but counts pinned pieces as defenders.
fn best_capture(position: &Position, square: Square) -> Option<(i32, Move)> {
    let capture = captures(position, square).min_by_key(|mv| position.occupant(mv.from()).kind().value())?;
    let answer = best_capture(&position.after(capture), square).map_or(0, |(gain, _)| gain.max(0));
    Some((position.occupant(square).kind().value() - answer, capture))
}

/// Each piece of `color` without which its king would be attacked, and that attacker.
pub fn pins(position: &Position, color: Color) -> impl Iterator<Item = (Square, Square)> {
    let checkers = position.checkers(color);
    position.pins(color).pinned.filter_map(move |square| {
        Some((square, (without(position, square).checkers(color) & !checkers).next()?))
    })
}

/// The position with a piece other than a king taken away. It may be one that no game could hold.
pub fn without(position: &Position, gone: Square) -> Position {
    let mut rest = Position::blank(position.side_to_move());
    for square in position.occupied() ^ Bitboard::of(gone) {
        rest.put(position.occupant(square), square);
    }
    rest.settle();
    rest
}
