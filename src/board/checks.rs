//! Attackers, checks and legality.

use super::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
use super::attacks::{self, geometry};
use super::{Bitboard, Color, Move, PieceKind, Position, Sight, Square, wide};
use crate::simd::Bits;

/// What limits a side's moves while it is not in check.
pub(crate) struct Pins {
    /// Pieces that shield their king. Some of their moves may still be legal.
    pub pinned: Bitboard,
    /// The gap before an unscreened cannon: a piece that enters it becomes the screen.
    pub forbidden: Bitboard,
}

/// Every quiet move that checks is among these, and so are a few that stay on the king's line.
pub(crate) struct QuietChecks {
    /// Where a piece of each kind would check from, or be a cannon's screen.
    pub by_kind: [Bits; 7],
    /// The pieces that stand in the way of another's check.
    pub uncovering: Bitboard,
}

impl Position {
    /// The pieces of both sides that could capture on `square`, pins aside, with only `occupied` left.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.wide_attackers(square, occupied).into()
    }

    #[inline(always)]
    pub(super) fn wide_attackers(&self, square: Square, occupied: Bitboard) -> Bits {
        let (around, sight) = (geometry(square), Sight::new(square, occupied));
        let pawns = (wide(around.pawn_origins[0]) & wide(self.of_color(Color::Red)))
            | (wide(around.pawn_origins[1]) & wide(self.of_color(Color::Black)));
        let all = self.among(sight.chariot(), Chariot)
            | self.among(sight.cannon(), Cannon)
            | self.among(wide(attacks::horse_origins(square, occupied)), Horse)
            | self.among(wide(attacks::elephant(square, occupied)), Elephant)
            | self.among(wide(around.advisor), Advisor)
            | self.among(wide(around.king), King)
            | self.among(pawns, Pawn);
        all & wide(occupied)
    }

    /// The pieces of `enemy` that would check a king on `square`, a facing king among them.
    #[inline(always)]
    pub(super) fn checkers_at(&self, square: Square, enemy: Color, occupied: Bitboard) -> Bits {
        let sight = Sight::new(square, occupied);
        let all = (sight.chariot() & (wide(self.of_kind(Chariot)) | wide(self.of_kind(King))))
            | self.among(sight.cannon(), Cannon)
            | self.among(wide(attacks::horse_origins(square, occupied)), Horse)
            | self.among(wide(geometry(square).pawn_origins[enemy as usize]), Pawn);
        all & wide(self.of_color(enemy))
    }

    /// The pieces of a kind on some squares.
    #[inline(always)]
    pub(super) fn among(&self, squares: Bits, kind: PieceKind) -> Bits {
        squares & wide(self.of_kind(kind))
    }

    #[inline(always)]
    pub(crate) fn checkers(&self, color: Color) -> Bitboard {
        self.checkers_at(self.king(color), !color, self.occupied()).into()
    }

    /// Whether a pseudo-legal move by either side leaves that side's king unattacked.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn keeps_king_safe(&self, mv: Move) -> bool {
        let us = self.occupant(mv.from()).color();
        let to = Bitboard::of(mv.to());
        let king = if self.king(us) == mv.from() { mv.to() } else { self.king(us) };
        let occupied = (self.occupied() ^ Bitboard::of(mv.from())) | to;
        !(self.checkers_at(king, !us, occupied) & !wide(to)).is_some()
    }

    /// Whether a pseudo-legal move by the side to move is legal.
    #[inline(always)]
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        !(self.in_check() | self.touches_check_zone(mv, self.side_to_move())) || self.keeps_king_safe(mv)
    }

    /// Whether a legal move checks.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn gives_check(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        if !self.touches_check_zone(mv, !us) {
            return false;
        }
        let (from, to) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        let occupied = (self.occupied() ^ from) | to;
        let by_kind = self.checking_squares(Sight::new(self.king(!us), occupied), occupied);
        let direct = by_kind[self.occupant(mv.from()).kind() as usize] & wide(to);
        let uncovered = self.among(by_kind[Chariot as usize], Chariot)
            | self.among(by_kind[Cannon as usize], Cannon)
            | self.among(by_kind[Horse as usize], Horse);
        (direct | (uncovered & (wide(self.of_color(us)) ^ wide(from)))).is_some()
    }

    /// The ways in which the side to move could check without a capture.
    #[inline(always)]
    pub(crate) fn quiet_checks(&self) -> QuietChecks {
        let us = self.side_to_move();
        let by_kind = self.checking_squares(self.sight(self.king(!us)), self.occupied());
        let Pins { pinned, forbidden } = self.shields(!us, self.of_kind(Chariot) | self.of_kind(Cannon));
        QuietChecks {
            by_kind: by_kind.map(|squares| squares | wide(forbidden)),
            uncovering: pinned & self.of_color(us),
        }
    }

    /// By kind. `sight` is the enemy king's.
    #[inline(always)]
    fn checking_squares(&self, sight: Sight, occupied: Bitboard) -> [Bits; 7] {
        let (us, none) = (self.side_to_move(), Bits::new(0));
        let king = self.king(!us);
        let (horses, pawns) =
            (attacks::horse_origins(king, occupied), geometry(king).pawn_origins[us as usize]);
        [none, none, none, wide(horses), sight.chariot(), sight.cannon(), wide(pawns)]
    }

    #[inline(always)]
    fn touches_check_zone(&self, mv: Move, color: Color) -> bool {
        let ends = wide(Bitboard::of(mv.from())) | wide(Bitboard::of(mv.to()));
        (wide(geometry(self.king(color)).check_zone) & ends).is_some()
    }

    /// Whether the side to move has a piece that moves that way, whatever becomes of its king.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn is_pseudo_legal(&self, mv: Move) -> bool {
        let (us, occupied) = (self.side_to_move(), self.occupied());
        match self.piece_at(mv.from()) {
            Some(piece) if piece.color() == us && !self.of_color(us).has(mv.to()) => match piece.kind() {
                Cannon if self.is_capture(mv) => self.sight(mv.from()).cannon().bit(mv.to().index()) == 1,
                Chariot | Cannon => self.sight(mv.from()).chariot().bit(mv.to().index()) == 1,
                _ => attacks::of(piece, mv.from(), occupied).has(mv.to()),
            },
            _ => false,
        }
    }

    #[inline(always)]
    pub(crate) fn pins(&self, color: Color) -> Pins {
        let pins = self.shields(color, self.of_kind(Chariot) | self.of_kind(Cannon) | self.of_kind(King));
        Pins { pinned: pins.pinned & self.of_color(color), ..pins }
    }

    /// The same for the pieces of both sides, which shield `color`'s king from horses and from `sliders`.
    #[inline(always)]
    fn shields(&self, color: Color, sliders: Bitboard) -> Pins {
        let (king, occupied) = (self.king(color), self.occupied());
        let around = geometry(king);
        let mut pins = Pins { pinned: Bitboard::EMPTY, forbidden: Bitboard::EMPTY };
        for slider in sliders & self.of_color(!color) & (around.rank | around.file) {
            let gap = attacks::between(king, slider);
            let (shields, is_cannon) = (gap & occupied, self.of_kind(Cannon).has(slider));
            if shields.len() == 1 + u32::from(is_cannon) {
                pins.pinned |= shields;
            } else if is_cannon && shields.is_empty() {
                pins.forbidden |= gap;
            }
        }
        pins.pinned |= self.checking_legs(color) & occupied;
        pins
    }

    /// The pieces on the legs of enemy horses that would otherwise check `color`'s king.
    #[inline(always)]
    pub(crate) fn pinned_by_horses(&self, color: Color) -> Bitboard {
        self.checking_legs(color) & self.of_color(color)
    }

    #[inline(always)]
    fn checking_legs(&self, color: Color) -> Bitboard {
        let king = self.king(color);
        let mut legs = Bitboard::EMPTY;
        for horse in attacks::horse_origins(king, Bitboard::EMPTY) & self.pieces(!color, Horse) {
            legs |= geometry(king).diagonal_neighbours & geometry(horse).straight_neighbours;
        }
        legs
    }
}
