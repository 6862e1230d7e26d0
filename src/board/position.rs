use super::lines::LineOccupancy;
use super::{Bitboard, Color, KeyPart, Move, Piece, PieceKind, Setup, Sight, Square, keys, wide};
use crate::error::{Result, refuse};

/// Only this many checks by each side count toward the move limit.
const COUNTED_CHECKS: u8 = 10;

/// A valid position: the pieces, the side to move and the move counters.
///
/// It prints and parses as FEN. Repetitions need a history, which [`Game`](crate::Game) keeps.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    kinds: [Bitboard; 7],
    colors: [Bitboard; 2],
    board: [Option<Piece>; Square::SPAN],
    lines: LineOccupancy,
    kings: [Square; 2],
    side: Color,
    in_check: bool,
    /// Checks given by each side since the last capture.
    checks: [u8; 2],
    /// Plies since the last capture that count toward the move limit.
    rule60: u16,
    move_number: u32,
    key: u64,
    part_keys: u64,
}

impl Position {
    /// The position that a game starts from.
    pub fn start() -> Self {
        Self::unchecked(&Setup::start())
    }

    /// The side whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The piece on a square, if any.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.in_check
    }

    /// The position after a move.
    ///
    /// # Errors
    /// If the move is illegal. The message says why.
    pub fn play(&self, mv: Move) -> Result<Self> {
        let (from, to) = (mv.from(), mv.to());
        match self.piece_at(from) {
            None => refuse!(InvalidMove, "{mv} is illegal: there is no piece on {from}"),
            Some(piece) if piece.color() != self.side => {
                refuse!(InvalidMove, "{mv} is illegal: it moves a {piece} on {}'s turn", self.side)
            }
            Some(piece) if !self.is_pseudo_legal(mv) => {
                refuse!(InvalidMove, "{mv} is illegal: the {piece} on {from} cannot move to {to}")
            }
            Some(_) if !self.keeps_king_safe(mv) => {
                refuse!(
                    InvalidMove,
                    "{mv} is illegal: it leaves the {} king in check or facing the other",
                    self.side
                )
            }
            Some(_) => Ok(self.after(mv)),
        }
    }

    /// Takes the setup on trust: `Setup::validate` does the checking.
    pub(super) fn unchecked(setup: &Setup) -> Self {
        let mut position = Self {
            rule60: setup.rule60,
            move_number: setup.move_number,
            key: if setup.side == Color::Black { keys::BLACK_TO_MOVE } else { 0 },
            ..Self::blank(setup.side)
        };
        for (square, piece) in Square::all().zip(setup.board) {
            let Some(piece) = piece else { continue };
            position.put(piece, square);
            // `put` leaves the keys alone.
            position.toggle(piece, Bitboard::EMPTY, keys::of(piece, square));
            if piece.kind() == PieceKind::King {
                position.kings[piece.color() as usize] = square;
            }
        }
        position.in_check = position.checkers(setup.side).is_some();
        position
    }

    /// An empty board, to [`put`](Self::put) pieces on and then [`settle`](Self::settle). Its keys mean nothing.
    #[inline(always)]
    pub(crate) fn blank(side: Color) -> Self {
        Self {
            kinds: [Bitboard::EMPTY; 7],
            colors: [Bitboard::EMPTY; 2],
            board: [None; Square::SPAN],
            lines: LineOccupancy::default(),
            kings: [Square::at(0); 2],
            side,
            in_check: false,
            checks: [0; 2],
            rule60: 0,
            move_number: 1,
            key: 0,
            part_keys: 0,
        }
    }

    /// Puts a piece on an empty square, and leaves the keys alone.
    #[inline(always)]
    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, Bitboard::of(square), 0);
        self.board[square.index()] = Some(piece);
        self.lines.fill(square);
    }

    /// Finds the kings and any check. False means that the side that has just moved is in check.
    #[inline(always)]
    pub(crate) fn settle(&mut self) -> bool {
        self.kings = Color::BOTH.map(|color| self.pieces(color, PieceKind::King).first());
        self.in_check = self.checkers(self.side).is_some();
        self.checkers(!self.side).is_empty()
    }

    pub(crate) fn setup(&self) -> Setup {
        let board = std::array::from_fn(|index| self.board[index]);
        Setup { board, side: self.side, rule60: self.rule60, move_number: self.move_number }
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub(crate) fn of_color(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    #[inline(always)]
    pub(crate) fn of_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind as usize]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.of_color(color) & self.of_kind(kind)
    }

    #[inline(always)]
    pub(crate) fn sight(&self, square: Square) -> Sight {
        self.lines.sight(square)
    }

    /// The chariots, cannons and horses of both sides.
    #[inline(always)]
    pub(crate) fn majors(&self) -> Bitboard {
        self.of_kind(PieceKind::Chariot) | self.of_kind(PieceKind::Cannon) | self.of_kind(PieceKind::Horse)
    }

    /// The force of both sides together, which starts at 16.
    #[inline(always)]
    pub(crate) fn total_force(&self) -> u32 {
        self.majors().len() + self.of_kind(PieceKind::Chariot).len()
    }

    /// Whether either side has a piece that can cross the river.
    #[inline(always)]
    pub(crate) fn has_attackers(&self) -> bool {
        (self.majors() | self.of_kind(PieceKind::Pawn)).is_some()
    }

    /// How many chariots, horses, cannons and pawns both sides have.
    #[inline(always)]
    pub(crate) fn attacker_count(&self) -> u32 {
        (self.majors() | self.of_kind(PieceKind::Pawn)).len()
    }

    /// A side's attacking force, 0 to 8: two for a chariot and one for a cannon or horse.
    #[inline(always)]
    pub(crate) fn force(&self, color: Color) -> u32 {
        (self.majors() & self.of_color(color)).len() + self.pieces(color, PieceKind::Chariot).len()
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        self.kings[color as usize]
    }

    /// The piece on a square that is known to hold one.
    #[inline(always)]
    pub(crate) fn occupant(&self, square: Square) -> Piece {
        self.piece_at(square).expect("the square holds a piece")
    }

    #[inline(always)]
    pub(crate) fn is_capture(&self, mv: Move) -> bool {
        self.piece_at(mv.to()).is_some()
    }

    #[inline(always)]
    pub(crate) fn rule60(&self) -> u16 {
        self.rule60
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub(crate) fn part_key(&self, part: KeyPart) -> u16 {
        (self.part_keys >> (16 * part as usize)) as u16
    }

    /// The key after a move, ahead of making it.
    #[inline(always)]
    pub(crate) fn key_after(&self, mv: Move) -> u64 {
        let piece = self.occupant(mv.from());
        let captured = self.piece_at(mv.to()).map_or(0, |victim| keys::of(victim, mv.to()));
        self.key ^ keys::BLACK_TO_MOVE ^ keys::of(piece, mv.from()) ^ keys::of(piece, mv.to()) ^ captured
    }

    /// The position after a legal move.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.make(mv, self.gives_check(mv));
        next
    }

    /// Makes a legal move, of which the caller knows whether it checks.
    #[inline(always)]
    pub(crate) fn make(&mut self, mv: Move, gives_check: bool) {
        let us = self.side;
        if self.is_capture(mv) {
            self.rule60 = 0;
            self.checks = [0; 2];
        } else {
            let checks = self.checks[us as usize].saturating_add(gives_check.into());
            let uncounted = (gives_check & (checks > COUNTED_CHECKS))
                | (self.in_check & (self.checks[!us as usize] > COUNTED_CHECKS));
            self.checks[us as usize] = checks;
            self.rule60 = self.rule60.saturating_add((!uncounted).into());
        }
        self.shift(mv);
        self.move_number = self.move_number.saturating_add(us as u32);
        self.pass();
        self.in_check = gives_check;
    }

    /// Hands the turn over. The side to move must not be in check.
    #[inline(always)]
    pub(crate) fn pass(&mut self) {
        self.side = !self.side;
        self.key ^= keys::BLACK_TO_MOVE;
    }

    /// Moves a piece of either side and nothing else: the turn, the counters and `in_check` go stale.
    #[inline(always)]
    pub(crate) fn shift(&mut self, mv: Move) {
        let (from, to) = (mv.from(), mv.to());
        let piece = self.occupant(from);
        if let Some(victim) = self.piece_at(to) {
            self.toggle(victim, Bitboard::of(to), keys::of(victim, to));
        }
        self.toggle(
            piece,
            Bitboard::of(from) | Bitboard::of(to),
            keys::of(piece, from) ^ keys::of(piece, to),
        );
        self.board[from.index()] = None;
        self.board[to.index()] = Some(piece);
        self.lines.vacate(from);
        self.lines.fill(to);
        let king = &mut self.kings[piece.color() as usize];
        *king = if *king == from { to } else { *king };
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard, key: u64) {
        for pieces in [&mut self.kinds[piece.kind() as usize], &mut self.colors[piece.color() as usize]] {
            *pieces = (wide(*pieces) ^ wide(squares)).into();
        }
        self.key ^= key;
        self.part_keys ^= key & keys::part_mask(piece);
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_kept_up_move_by_move_equal_fresh_ones() {
        let (mut rng, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..2000 {
            let Some(mv) = rng.choice(position.legal_moves()) else {
                position = Position::start();
                continue;
            };
            let (foreseen, next) = (position.key_after(mv), position.after(mv));
            let fresh = next.setup().validate().unwrap();
            assert_eq!((foreseen, next.key, next.part_keys), (fresh.key, fresh.key, fresh.part_keys));
            assert_ne!(next.key, position.key);
            position = next;
        }
    }
}
