//! What one side attacks, and what it has: the raw material of the threat features and of the policy.

use crate::board::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
use crate::board::attacks::{self, geometry};
use crate::board::{Bitboard, Color, Position, Square, wide};
use crate::simd::Bits;

const FAR_HALVES: [Bitboard; 2] = [Bitboard(Bitboard::ALL.0 >> 45 << 45), Bitboard((1 << 45) - 1)];

/// The squares that a side's advisors and elephants attack, and those that two of them do.
#[inline(always)]
fn guarded_posts(position: &Position, color: Color) -> (Bits, Bits) {
    // They stay in their half of the board, which fits one register. A step that wraps past an edge reaches no post.
    let half = |squares: Bitboard| (squares.0 >> (45 * color as usize)) as u64;
    let own = half(position.of_color(color));
    let (advisors, elephants) =
        (half(position.of_kind(Advisor)) & own, half(position.of_kind(Elephant)) & own);
    let (empty, mut once, mut twice) = (!half(position.occupied()), 0, 0);
    for step in [8, 10, 64 - 8, 64 - 10] {
        let reached = (advisors | (elephants.rotate_left(step) & empty)).rotate_left(step);
        twice |= once & reached;
        once |= reached;
    }
    let posts = wide(attacks::GUARD_POSTS[color as usize]);
    let whole = |half: u64| Bits::new(u128::from(half) << (45 * color as usize)) & posts;
    (whole(once), whole(twice))
}

/// A number from 0 to 3 for each square.
#[derive(Clone, Copy)]
pub struct Grades([Bits; 2]);

impl Grades {
    /// Each square gets the highest grade whose set holds it.
    #[inline(always)]
    pub fn new(first: Bits, second: Bits, third: Bits) -> Self {
        Self([(first & !second) | third, second | third])
    }

    #[inline(always)]
    pub fn at(&self, square: Square) -> usize {
        self.0[0].bit(square.index()) + 2 * self.0[1].bit(square.index())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MajorKind {
    Horse,
    Chariot,
    Cannon,
}

/// A horse, chariot or cannon.
#[derive(Clone, Copy)]
pub struct Major {
    /// Where it could move, with the pieces in its way.
    pub moves: Bits,
    /// The enemy's king and majors that it would attack if its screens or its legs were otherwise.
    pub latent: Bits,
    pub square: Square,
    pub kind: MajorKind,
}

impl Major {
    #[inline(always)]
    pub fn none() -> Self {
        Self { moves: Bits::new(0), latent: Bits::new(0), square: Square::at(0), kind: MajorKind::Horse }
    }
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
        let ((posts, posts_twice), palace) = (guarded_posts(position, color), wide(geometry(king).king));
        let (mut once, mut twice, mut army) = (posts | palace, posts_twice | (posts & palace), 0);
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
        let (mut horses, mut chariots, mut cannons, mut steps) = (none, none, none, none);
        for square in position.pieces(color, Horse) {
            let moves = count(wide(attacks::horse(square, occupied)));
            let latent = (wide(attacks::horse(square, Bitboard::EMPTY)) ^ moves) & targets;
            keep(Major { moves, latent, square, kind: MajorKind::Horse });
            (horses, army) = (horses | moves, army + 1);
        }
        for square in position.pieces(color, Chariot) {
            let sight = position.sight(square);
            let (moves, behind) = (sight.chariot(), sight.cannon());
            keep(Major { moves, latent: behind & targets, square, kind: MajorKind::Chariot });
            (chariots, army) = (chariots | count(moves), army + 9);
        }
        for square in position.pieces(color, Cannon) {
            let sight = position.sight(square);
            let (moves, behind, further) = (sight.chariot(), sight.cannon(), sight.past_two_screens());
            keep(Major { moves, latent: (moves | further) & targets, square, kind: MajorKind::Cannon });
            (cannons, steps, army) = (cannons | count(behind), steps | moves, army + 3);
        }
        Self {
            once,
            twice,
            cheap: pawns | posts,
            pawns,
            horses,
            chariots,
            cannons,
            minors: horses | cannons,
            cannon_steps: steps & !wide(occupied),
            king_lines: (position.sight(king).chariot(), position.sight(king).cannon()),
            army,
            guards: (3 * position.pieces(color, Advisor).len() + position.pieces(color, Elephant).len())
                as usize,
            pawn_count: all_pawns.len() as usize,
            crossed_count: crossed.len() as usize,
        }
    }
}
