//! What one side attacks, and what it has: the raw material of the threat features and of the policy.

use crate::board::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
use crate::board::attacks::{self, geometry};
use crate::board::{Bitboard, Color, Position, Square};
use crate::simd::Bits;

const FAR_HALVES: [Bitboard; 2] = [Bitboard(Bitboard::ALL.0 >> 45 << 45), Bitboard((1 << 45) - 1)];

#[inline(always)]
pub fn wide(squares: Bitboard) -> Bits {
    Bits::new(squares.0)
}

/// `attacks::lines` as vectors: up to the first piece, and from there to the second.
#[inline(always)]
fn lines(square: Square, occupied: Bitboard) -> (Bits, Bits) {
    let (across, along) = attacks::unmasked_lines(square, occupied);
    let (rank, file) = (wide(geometry(square).rank), wide(geometry(square).file));
    (
        (wide(across.chariot) & rank) | (wide(along.chariot) & file),
        (wide(across.cannon) & rank) | (wide(along.cannon) & file),
    )
}

/// A horse, chariot or cannon.
#[derive(Clone, Copy)]
pub struct Major {
    /// Where it could move, with the pieces in its way.
    pub moves: Bits,
    /// The enemy's king and majors that it would attack if its screens or its legs were otherwise.
    pub latent: Bits,
    pub square: Square,
    /// From 0 for a horse.
    pub kind: u8,
}

/// The squares that one side attacks, by the worth of the attacker.
#[derive(Clone, Copy)]
pub struct Attacks {
    pub any: Bits,
    /// By pawns, advisors and elephants.
    pub cheap: Bits,
    /// By horses and cannons.
    pub minors: Bits,
}

impl Attacks {
    #[inline(always)]
    pub fn none() -> Self {
        Self { any: Bits::new(0), cheap: Bits::new(0), minors: Bits::new(0) }
    }

    /// Those of the side that is not to move.
    #[inline(always)]
    pub fn against_mover(position: &Position) -> Self {
        Reach::of(position, !position.side_to_move(), |_| {}).attacks()
    }

    /// The horses, cannons and chariots, of either side, that a cheaper piece attacks.
    #[inline(always)]
    pub fn on_dearer(&self, position: &Position) -> Bits {
        (self.cheap & wide(position.majors())) | (self.minors & wide(position.of_kind(Chariot)))
    }
}

pub struct Reach {
    pub once: Bits,
    pub twice: Bits,
    /// By pawns, advisors and elephants.
    pub cheap: Bits,
    pub pawns: Bits,
    pub horses: Bits,
    pub chariots: Bits,
    pub cannons: Bits,
    /// By horses and cannons.
    pub minors: Bits,
    /// Where cannons can go without a capture.
    pub cannon_steps: Bits,
    /// Where a chariot would check the side's king from, and where a cannon would.
    pub king_lines: (Bits, Bits),
    /// In base 3: the chariots, cannons and horses; and the advisors and elephants.
    pub army: usize,
    pub guards: usize,
    pub pawn_count: usize,
    pub crossed_count: usize,
}

impl Reach {
    #[inline(always)]
    pub fn attacks(&self) -> Attacks {
        Attacks { any: self.once, cheap: self.cheap, minors: self.minors }
    }

    /// Also hands over each of the side's majors.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of(position: &Position, color: Color, mut keep: impl FnMut(Major)) -> Self {
        let (occupied, none, king) = (position.occupied(), Bits::new(0), position.king(color));
        let targets = wide(position.of_color(!color) & (position.majors() | position.of_kind(King)));
        let (mut once, mut twice, mut army, mut guards) = (wide(geometry(king).king), none, 0, 0);
        let mut count = |attacked: Bits| {
            twice |= once & attacked;
            once |= attacked;
            attacked
        };
        let all_pawns = position.pieces(color, Pawn);
        let crossed = all_pawns & FAR_HALVES[color as usize];
        let ahead = if color == Color::Red { all_pawns.0 << 9 } else { all_pawns.0 >> 9 };
        let pawns = count(Bits::new(ahead))
            | count(Bits::new((crossed & !const { Bitboard::file(8) }).0 << 1))
            | count(Bits::new((crossed & !const { Bitboard::file(0) }).0 >> 1));
        let (mut cheap, mut horses, mut chariots, mut cannons, mut steps) = (pawns, none, none, none, none);
        for square in position.pieces(color, Advisor).within_half(color) {
            cheap |= count(wide(geometry(square).advisor));
            guards += 3;
        }
        for square in position.pieces(color, Elephant).within_half(color) {
            cheap |= count(wide(attacks::elephant(square, occupied)));
            guards += 1;
        }
        for square in position.pieces(color, Horse) {
            let moves = count(wide(attacks::horse(square, occupied)));
            let latent = (wide(attacks::horse(square, Bitboard::EMPTY)) ^ moves) & targets;
            keep(Major { moves, latent, square, kind: 0 });
            (horses, army) = (horses | moves, army + 1);
        }
        for square in position.pieces(color, Chariot) {
            let (moves, behind) = lines(square, occupied);
            keep(Major { moves, latent: behind & targets, square, kind: 1 });
            (chariots, army) = (chariots | count(moves), army + 9);
        }
        for square in position.pieces(color, Cannon) {
            let (moves, behind) = lines(square, occupied);
            let (_, further) = lines(square, Bitboard(occupied.0 & !moves.get()));
            keep(Major { moves, latent: (moves | further) & targets, square, kind: 2 });
            (cannons, steps, army) = (cannons | count(behind), steps | moves, army + 3);
        }
        Self {
            once,
            twice,
            cheap,
            pawns,
            horses,
            chariots,
            cannons,
            minors: horses | cannons,
            cannon_steps: steps & !wide(occupied),
            king_lines: lines(king, occupied),
            army,
            guards,
            pawn_count: all_pawns.len() as usize,
            crossed_count: crossed.len() as usize,
        }
    }
}
