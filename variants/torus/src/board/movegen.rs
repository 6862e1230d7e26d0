//! Pseudo-legal moves: `Position::keeps_king_safe` finishes the job.

use super::geometry::{RANK_1, RANK_8, forward};
use super::piece::{BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK};
use super::{Move, PieceKind, Position, Square, Squares};

/// A piece has at most 27 moves and a square 16 ways in, so no crowd of pieces gets past about 700.
pub const MAX_MOVES: usize = 768;

const LAST_RANKS: [u64; 2] = [RANK_8, RANK_1];
/// Where a double step passes.
const THIRD_RANKS: [u64; 2] = [RANK_1 << 16, RANK_8 >> 16];

impl Position {
    /// Every legal move, once each.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.each_move(|mv| moves.push(mv));
        moves.retain(|&mv| self.keeps_king_safe(mv));
        moves
    }

    #[inline(always)]
    pub(crate) fn each_move(&self, mut add: impl FnMut(Move)) {
        self.each_noisy(!0, true, &mut add);
        self.each_quiet(&[!0; 8], &mut add);
    }

    /// Captures of `victims` and en passant, and all promotions to a queen. Unless `keeps_losing`, no
    /// piece takes a pawn that a pawn guards.
    #[inline(always)]
    pub(crate) fn each_noisy(&self, victims: u64, keeps_losing: bool, add: &mut impl FnMut(Move)) {
        let (us, answers) = (self.us(), self.answers());
        let (enemies, pawns) = (self.of_side(us ^ 1) & victims, self.pieces(us, PAWN));
        let promoting = pawns & forward(us ^ 1, LAST_RANKS[us]);
        for from in Squares(promoting) {
            for to in Squares(self.pawn_destinations(from) & answers) {
                add(Move::new(from, to).promoting(PieceKind::Queen));
            }
        }
        let prey = (enemies & answers | self.en_passant) & !LAST_RANKS[us];
        for to in Squares(self.geometry.beside(forward(us, pawns)) & prey) {
            for from in Squares(self.geometry.pawn(us ^ 1, to) & pawns) {
                add(Move::new(from, to));
            }
        }
        let chain = self.pieces(us ^ 1, PAWN);
        let spared = if keeps_losing { 0 } else { chain & self.geometry.beside(forward(us ^ 1, chain)) };
        self.each_piece_move(&[!0; 8], enemies & !spared, answers, add);
    }

    /// All other moves, if they end on the squares that `wanted` gives for their kind.
    #[inline(always)]
    pub(crate) fn each_quiet(&self, wanted: &[u64; 8], add: &mut impl FnMut(Move)) {
        let (us, answers, empty) = (self.us(), self.answers(), !self.occupied());
        let pawns = self.pieces(us, PAWN);
        for from in Squares(pawns & forward(us ^ 1, LAST_RANKS[us])) {
            for kind in [PieceKind::Knight, PieceKind::Rook, PieceKind::Bishop] {
                for to in Squares(self.pawn_destinations(from) & answers & wanted[kind as usize]) {
                    add(Move::new(from, to).promoting(kind));
                }
            }
        }
        let single = forward(us, pawns) & empty & !LAST_RANKS[us];
        let double = forward(us, single & THIRD_RANKS[us]) & empty;
        for (ends, steps) in [(single, 1), (double, 2)] {
            for to in Squares(ends & answers & wanted[PAWN]) {
                add(Move::new(Square::at(to.index() + steps * [56, 8][us]), to));
            }
        }
        self.each_piece_move(wanted, empty, answers, add);
        for to in Squares(self.castlings() & wanted[KING]) {
            add(Move::new(self.king(us), to));
        }
    }

    #[inline(always)]
    fn each_piece_move(&self, wanted: &[u64; 8], ends: u64, answers: u64, add: &mut impl FnMut(Move)) {
        self.each_move_of(KNIGHT, wanted[KNIGHT] & ends & answers, add);
        self.each_move_of(BISHOP, wanted[BISHOP] & ends & answers, add);
        self.each_move_of(ROOK, wanted[ROOK] & ends & answers, add);
        self.each_move_of(QUEEN, wanted[QUEEN] & ends & answers, add);
        self.each_move_of(KING, wanted[KING] & ends, add);
    }

    #[inline(always)]
    fn each_move_of(&self, kind: usize, ends: u64, add: &mut impl FnMut(Move)) {
        for from in Squares(self.pieces(self.us(), kind)) {
            for to in Squares(self.geometry.attacks(kind, from, self.occupied()) & ends) {
                add(Move::new(from, to));
            }
        }
    }

    /// Holds every square on which a piece could answer a check. One block can stop two checks, since
    /// diagonals cross twice, so a double check is no special case.
    #[inline(always)]
    fn answers(&self) -> u64 {
        if !self.in_check() {
            return !0;
        }
        let (king, checker, occupied) = (self.king(self.us()), Square::first(self.checkers), self.occupied());
        let (straight, slanted) = (self.geometry.rook(king, occupied), self.geometry.bishop(king, occupied));
        let between = if straight & checker.bit() != 0 {
            straight & self.geometry.rook(checker, occupied)
        } else if slanted & checker.bit() != 0 {
            slanted & self.geometry.bishop(checker, occupied)
        } else {
            0
        };
        between | checker.bit()
    }

    /// For each kind, the squares from which it would give check.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [u64; 8] {
        let (geometry, them) = (self.geometry, self.us() ^ 1);
        let king = self.king(them);
        let (slanted, straight) =
            (geometry.bishop(king, self.occupied()), geometry.rook(king, self.occupied()));
        [geometry.pawn(them, king), geometry.knight(king), slanted, straight, slanted | straight, 0, 0, 0]
    }

    /// Takes any move at all, as the hash table may give another position's.
    #[inline(always)]
    pub(crate) fn is_pseudo_legal(&self, mv: Move) -> bool {
        let (from, to, us) = (mv.from(), mv.to().bit(), self.us());
        let promotes = self.code(from) / 2 == PAWN && LAST_RANKS[us] & to != 0;
        self.of_side(us) & from.bit() != 0
            && self.destinations(from) & to != 0
            && if promotes { (KNIGHT..=QUEEN).contains(&mv.promoted()) } else { mv.promoted() == 0 }
    }

    /// For a piece of the side to move.
    #[inline(always)]
    pub(super) fn destinations(&self, from: Square) -> u64 {
        let reached = match self.code(from) / 2 {
            PAWN => self.pawn_destinations(from),
            KING => self.geometry.king(from) | self.castlings(),
            kind => self.geometry.attacks(kind, from, self.occupied()),
        };
        reached & !self.of_side(self.us())
    }

    #[inline(always)]
    fn pawn_destinations(&self, from: Square) -> u64 {
        let (us, empty) = (self.us(), !self.occupied());
        let single = forward(us, from.bit()) & empty;
        let captures = self.geometry.pawn(us, from) & (self.of_side(us ^ 1) | self.en_passant);
        single | forward(us, single & THIRD_RANKS[us]) & empty | captures
    }

    /// Where the king can castle to.
    #[inline(always)]
    fn castlings(&self) -> u64 {
        let (us, occupied, mut ends) = (self.us(), self.occupied(), 0);
        for rook in Squares(self.castling & self.of_side(us)) {
            let home = 56 * us;
            let (gap, passed, end) = if rook.file() == 0 { (0x0e, 3, 2) } else { (0x60, 5, 6) };
            let (passed, end) = (Square::at(home + passed), Square::at(home + end));
            // Where the files wrap, the rook may have been shielding the king's new square.
            if occupied & gap << home == 0
                && !self.in_check()
                && self.attackers(us ^ 1, passed, occupied) == 0
                && self.attackers(us ^ 1, end, occupied ^ rook.bit()) == 0
            {
                ends |= end.bit();
            }
        }
        ends
    }
}
