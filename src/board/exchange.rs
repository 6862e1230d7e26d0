//! Static exchange evaluation.

use super::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use super::{Bitboard, Move, Position};

impl Position {
    /// Whether `mv` gains at least `threshold` once the captures on its square are over. Pins are ignored.
    #[inline(always)]
    pub(crate) fn exchange_gains(&self, mv: Move, threshold: i32) -> bool {
        let to = mv.to();
        // What the side that captured last has to spare, and what it has put at risk.
        let mut spare = self.piece_at(to).map_or(0, |victim| victim.kind().value()) - threshold;
        let mut at_risk = self.occupant(mv.from()).kind().value();
        if spare < 0 || spare >= at_risk {
            return spare >= 0;
        }
        let mut occupied = (self.occupied() ^ Bitboard::of(mv.from())) | Bitboard::of(to);
        let mut leader = self.side_to_move();
        loop {
            // Each capture can make or break a screen or free a leg, so the attackers are found afresh.
            let answers = self.attackers(to, occupied) & self.of_color(!leader);
            if answers.is_empty() {
                break;
            }
            let Some((capturer, value)) = self.cheapest(answers) else {
                let without_king = occupied ^ answers;
                let guards = self.checkers_at(to, leader, without_king) & without_king;
                leader = if guards.is_some() { leader } else { !leader };
                break;
            };
            leader = !leader;
            spare = at_risk - spare - 1;
            at_risk = value;
            if spare >= at_risk {
                break;
            }
            occupied ^= capturer;
        }
        leader == self.side_to_move()
    }

    /// The least valuable of `pieces` and its value, unless only the king is there.
    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Option<(Bitboard, i32)> {
        for kind in [Pawn, Elephant, Advisor, Horse, Cannon, Chariot] {
            let found = pieces & self.of_kind(kind);
            if found.is_some() {
                return Some((Bitboard(found.0 & found.0.wrapping_neg()), kind.value()));
            }
        }
        None
    }
}
