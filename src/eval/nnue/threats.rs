//! Threat features: inputs that tell how the pieces bear on each other.
//!
//! Screens, legs and pins hang on several squares at once, so a net that sees only pieces on squares needs far
//! more games to learn them. A position has about twenty. They are found afresh for each
//! evaluation, since one move can change any of them. Net files depend on their numbers.

use crate::board::PieceKind::King;
use crate::board::attacks::{self, geometry};
use crate::board::{Bitboard, Color, Position, Square, const_array, wide};
use crate::eval::reach::{Grades, Major, MajorKind, Reach};
use crate::simd::Bits;

/// Threat features of one sort, numbered by their traits as digits, each with its own count of values.
struct Family<const N: usize> {
    first: usize,
    counts: [usize; N],
}

impl<const N: usize> Family<N> {
    const fn then<const M: usize>(&self, counts: [usize; M]) -> Family<M> {
        let (mut size, mut digit) = (1, 0);
        while digit < N {
            size *= self.counts[digit];
            digit += 1;
        }
        Family { first: self.first + size, counts }
    }

    #[inline(always)]
    fn threat(&self, traits: [usize; N]) -> usize {
        let mut number = 0;
        for (value, count) in traits.into_iter().zip(self.counts) {
            debug_assert!(value < count);
            number = number * count + value;
        }
        self.first + number
    }
}

/// Each horse, chariot and cannon: its kind, zone, cheapest attacker, whether it is guarded, and its safe moves.
const MAJOR: Family<5> = Family { first: 0, counts: [3, 3, 4, 2, 14] };
/// Each enemy under attack: its kind, the kinds that attack it, its guards, and whether it is across the river.
const VICTIM: Family<4> = MAJOR.then([6, 16, 4, 2]);
/// A chariot, king or horse with one piece in its way: its kind, that piece, and the target.
const PIN: Family<3> = VICTIM.then([3, 7, TARGETS]);
/// A cannon with two screens, or with none: the lesser and the greater of them, and the target.
const AIM: Family<3> = PIN.then([8, 8, TARGETS]);
/// Whether a chariot, cannon, horse and pawn can check, and do so safely; and the enemy king's free squares.
const CHECKS: Family<5> = AIM.then([3, 3, 3, 3, 3]);
/// A side's majors and pawns, against the enemy's advisors and elephants.
const SIEGE: Family<3> = CHECKS.then([ARMIES, 4, GUARDS]);
/// Its majors and its pawns across the river, with its own advisors and elephants.
const SUPPORT: Family<3> = SIEGE.then([ARMIES, 3, GUARDS]);
/// Its majors against the enemy's.
const BALANCE: Family<2> = SUPPORT.then([ARMIES, ARMIES]);
pub const COUNT: usize = BALANCE.then([]).first;

/// A king, horse, chariot or cannon; guarded or not; on the attacker's file or not.
const TARGETS: usize = 4 * 2 * 2;
const ARMIES: usize = 3 * 3 * 3;
const GUARDS: usize = 3 * 3;
const NO_SCREEN: usize = 7;

/// Shows `found` red's threat features and then black's. They are the same for either side to move, and in the mirror.
#[inline(always)]
pub fn find(position: &Position, mut found: impl FnMut(Color, usize)) {
    let (mut red_majors, mut black_majors) = ([Major::none(); 6], [Major::none(); 6]);
    let (red, red_majors) = reach(position, Color::Red, &mut red_majors);
    let (black, black_majors) = reach(position, Color::Black, &mut black_majors);
    Side { position, color: Color::Red, ours: &red, theirs: &black }.find(red_majors, &mut found);
    Side { position, color: Color::Black, ours: &black, theirs: &red }.find(black_majors, &mut found);
}

/// An `ArrayVec` would keep its length in memory.
#[inline(always)]
fn reach<'a>(position: &Position, color: Color, majors: &'a mut [Major; 6]) -> (Reach, &'a [Major]) {
    let mut count = 0;
    let reach = Reach::of(position, color, |major| {
        majors[count] = major;
        count += 1;
    });
    (reach, &majors[..count])
}

#[derive(Clone, Copy)]
struct Side<'a> {
    position: &'a Position,
    color: Color,
    ours: &'a Reach,
    theirs: &'a Reach,
}

impl Side<'_> {
    #[inline(always)]
    fn find(&self, majors: &[Major], found: &mut impl FnMut(Color, usize)) {
        let Self { position, color, ours, theirs } = *self;
        found(color, SIEGE.threat([ours.army, ours.pawn_count.min(3), theirs.guards]));
        found(color, SUPPORT.threat([ours.army, ours.crossed_count.min(2), ours.guards]));
        found(color, BALANCE.threat([ours.army, theirs.army]));
        found(color, self.checks());
        let (king, enemy_king) = (position.king(color), position.king(!color));
        if ours.king_lines.1.bit(enemy_king.index()) == 1 {
            let screen = (attacks::between(king, enemy_king) & position.occupied()).first();
            found(color, PIN.threat([1, self.screen(screen), self.target(king, enemy_king)]));
        }
        // A horse or chariot attacks the squares that it can move to, so it needs a second attacker as its guard.
        let bad_for_horse = wide(position.of_color(color)) | theirs.cheap | (theirs.once & !ours.twice);
        let bad_for_cannon = wide(position.occupied()) | theirs.cheap | (theirs.once & !ours.once);
        let bad = [bad_for_horse, bad_for_horse | theirs.minors, bad_for_cannon];
        let cheapest = Grades::new(theirs.once, theirs.minors, theirs.cheap);
        for major in majors {
            found(color, self.major(major, &cheapest, major.moves & !bad[major.kind as usize]));
            for target in Bitboard(major.latent.get()) {
                found(color, self.latent(major.kind, major.square, target));
            }
        }
        for square in position.of_color(!color) & !position.of_kind(King) & Bitboard(ours.once.get()) {
            found(color, self.victim(square));
        }
    }

    #[inline(always)]
    fn major(&self, major: &Major, cheapest: &Grades, safe_moves: Bits) -> usize {
        const ZONES: [u8; 128] = const_array!(128, 0, |square| (square >= 18) as u8 + (square >= 45) as u8);
        let at = major.square.index();
        let zone = ZONES[if self.color == Color::Red { at } else { 89 - at } % 128];
        let moves = (safe_moves.get().count_ones() as usize).min(13);
        MAJOR.threat([
            major.kind as usize,
            zone.into(),
            cheapest.at(major.square),
            self.ours.once.bit(at),
            moves,
        ])
    }

    #[inline(always)]
    fn latent(&self, kind: MajorKind, from: Square, to: Square) -> usize {
        let way = match kind {
            MajorKind::Horse => geometry(to).diagonal_neighbours & geometry(from).straight_neighbours,
            _ => attacks::between(from, to),
        };
        let (mut screens, target) = (way & self.position.occupied(), self.target(from, to));
        let first = screens.next().map_or(NO_SCREEN, |screen| self.screen(screen));
        if kind != MajorKind::Cannon {
            return PIN.threat([2 - 2 * kind as usize, first, target]);
        }
        let second = screens.next().map_or(NO_SCREEN, |screen| self.screen(screen));
        AIM.threat([first.min(second), first.max(second), target])
    }

    #[inline(always)]
    fn victim(&self, square: Square) -> usize {
        let (Self { position, color, ours, theirs }, at) = (*self, square.index());
        let attackers = ours.cheap.bit(at)
            + 2 * ours.horses.bit(at)
            + 4 * ours.cannons.bit(at)
            + 8 * ours.chariots.bit(at);
        let guards = (3 * theirs.twice.bit(at)).max(theirs.once.bit(at) + theirs.cheap.bit(at));
        let kind = position.occupant(square).kind() as usize - 1;
        VICTIM.threat([kind, attackers, guards, square.is_across_river(color).into()])
    }

    #[inline(always)]
    fn checks(&self) -> usize {
        let Self { position, color, ours, theirs } = *self;
        let (king, enemy) = (position.king(color), position.king(!color));
        let own = wide(position.of_color(color));
        let closed = own | theirs.cheap | theirs.minors | theirs.chariots | (theirs.once & !ours.twice);
        let check = |squares: Bits| {
            usize::from((squares & !own).is_some()) + usize::from((squares & !closed).is_some())
        };
        let faced = ours.king_lines.0 & wide(geometry(king).file);
        let exits = wide(geometry(enemy).king) & !(wide(position.of_color(!color)) | ours.once | faced);
        CHECKS.threat([
            check(theirs.king_lines.0 & ours.chariots),
            check(theirs.king_lines.1 & ours.cannon_steps),
            check(wide(attacks::horse_origins(enemy, position.occupied())) & ours.horses),
            check(wide(geometry(enemy).pawn_origins[color as usize]) & ours.pawns),
            (exits.get().count_ones() as usize).min(2),
        ])
    }

    /// Our pawn or another piece of ours; or their king or guard, horse, chariot, cannon or pawn.
    #[inline(always)]
    fn screen(&self, square: Square) -> usize {
        const BY_PIECE: [u8; 14] = [0, 2, 0, 2, 0, 2, 0, 3, 0, 4, 0, 5, 1, 6];
        BY_PIECE[self.position.occupant(square).index() ^ self.color as usize].into()
    }

    #[inline(always)]
    fn target(&self, from: Square, target: Square) -> usize {
        let kind = (self.position.occupant(target).kind() as usize).saturating_sub(2);
        4 * kind + 2 * self.theirs.once.bit(target.index()) + usize::from(geometry(from).file.has(target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::PieceKind::Horse;

    fn sorted_threats(position: &Position, color: Color) -> Vec<usize> {
        let mut threats = Vec::new();
        find(position, |side, threat| threats.extend((side == color).then_some(threat)));
        threats.sort_unstable();
        threats
    }

    #[test]
    fn a_side_has_the_same_threats_in_the_mirror_and_with_the_colours_swapped() {
        let (mut rng, mut position) = (fastrand::Rng::with_seed(1), Position::start());
        for _ in 0..3000 {
            position = rng.choice(position.legal_moves()).map_or(Position::start(), |mv| position.after(mv));
            let mut turned = Position::blank(!position.side_to_move());
            for square in position.occupied() {
                let piece = position.occupant(square).seen_by(Color::Black);
                turned.put(piece, square.seen_by(Color::Black).mirrored());
            }
            turned.settle();
            for color in Color::BOTH {
                assert_eq!(sorted_threats(&position, color), sorted_threats(&turned, !color), "{position}");
            }
        }
    }

    #[test]
    fn a_pin_an_open_cannon_and_a_victim_are_seen() {
        // The chariot attacks a horse, which the chariot behind it guards. The cannon faces the king.
        let position = "4k4/9/r8/9/n8/9/9/4C4/9/R2K5 w".parse().unwrap();
        let threats = sorted_threats(&position, Color::Red);
        for threat in [
            VICTIM.threat([Horse as usize - 1, 8, 1, 1]),
            PIN.threat([0, 3, 4 * 2 + 1]),
            AIM.threat([NO_SCREEN, NO_SCREEN, 1]),
            BALANCE.threat([9 + 3, 9 + 1]),
        ] {
            assert!(threats.contains(&threat), "{threat} is not in {threats:?}");
        }
        assert_eq!(threats.len(), 2 + 3 + 4);
    }
}
