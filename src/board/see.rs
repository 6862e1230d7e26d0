//! Static exchange evaluation (SEE).

use super::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use super::{Bitboard, Move, Position, wide};
use crate::simd::Bits;

impl Position {
    /// Whether `mv` gains at least `threshold` once the captures on its square are over. Pins are ignored.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn see_ge(&self, mv: Move, threshold: i32) -> bool {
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
            let answers = self.wide_attackers(to, occupied) & wide(self.of_color(!leader));
            if !answers.is_some() {
                break;
            }
            let Some((capturer, value)) = self.cheapest(answers) else {
                let without_king = occupied ^ answers.into();
                let guards = self.checkers_at(to, leader, without_king) & wide(without_king);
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
    fn cheapest(&self, pieces: Bits) -> Option<(Bitboard, i32)> {
        for kind in [Pawn, Elephant, Advisor, Horse, Cannon, Chariot] {
            let found = self.among(pieces, kind);
            if found.is_some() {
                return Some((Bitboard(found.get() & found.get().wrapping_neg()), kind.value()));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_gain(fen: &str, mv: &str, gain: i32) {
        let (position, mv) = (fen.parse::<Position>().unwrap(), mv.parse().unwrap());
        assert!(position.see_ge(mv, gain) && !position.see_ge(mv, gain + 1));
    }

    #[test]
    fn a_defender_changes_the_gain() {
        assert_gain("3k5/9/n8/9/9/9/9/9/9/R3K4 w", "a0a7", Horse.value());
        assert_gain("2bk5/9/n8/9/9/9/9/9/9/R3K4 w", "a0a7", Horse.value() - Chariot.value());
        assert_gain("2bk5/9/9/9/9/9/9/9/9/R3K4 w", "a0a7", -Chariot.value());
    }

    #[test]
    fn a_capture_can_give_a_cannon_its_screen_or_take_it_away() {
        // With the front chariot gone, the cannon has the horse as its one screen.
        assert_gain("r2k5/9/n8/9/R8/N8/9/9/9/C3K4 w", "a5a7", Horse.value());
        // The chariot was the only screen, so the cannon cannot take back.
        assert_gain("r2k5/9/n8/9/R8/9/9/9/9/C3K4 w", "a5a7", Horse.value() - Chariot.value());
    }

    #[test]
    fn the_king_takes_back_only_on_a_safe_square() {
        assert_gain("4k4/R3a4/9/9/9/9/9/9/9/3K5 w", "a8e8", Advisor.value() - Chariot.value());
        assert_gain("4k4/R3a4/9/9/9/9/9/9/9/4K4 w", "a8e8", Advisor.value());
    }
}
