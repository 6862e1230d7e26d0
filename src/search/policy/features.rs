//! What the policy sees of a position and of a quiet move. The weights depend on these numbers.

use crate::board::PieceKind::{Cannon, Chariot, Horse, King, Pawn};
use crate::board::attacks::{self, geometry};
use crate::board::{Bitboard, Color, Piece, Position, Square, const_array, slots, wide};
use crate::eval::reach::{Attacks, Grades, Reach};
use crate::simd::Bits;

/// The pairs of the mover's piece and a square. The opponent's follow them.
pub const OWN_SLOTS: usize = slots::COUNT / 2;
const IN_DANGER: usize = slots::COUNT;
const JUST_MOVED: usize = IN_DANGER + slots::COUNT;
/// Each piece; each that is in danger; and the opponent's that has just moved, or none.
pub const INPUTS: usize = JUST_MOVED + OWN_SLOTS + 1;
/// A move's kind of piece, its danger before and after, and what it goes on to attack.
pub const TRAITS: usize = KINDS * 4 * 4 * 4;
const KINDS: usize = 7;

/// For each side, every slot as that side sees it. The one after the last stands for none.
static SEEN: [[u16; slots::COUNT + 1]; 2] = {
    let mut seen = [[slots::COUNT as u16; slots::COUNT + 1]; 2];
    let (mut pair, mut next) = (0, 0);
    while pair < Piece::COUNT * Square::COUNT {
        let (number, square) = (pair / Square::COUNT, Square::at(pair % Square::COUNT));
        let piece = Piece::at(number % KINDS * 2 + number / KINDS);
        if slots::can_reach(piece, square) {
            seen[0][slots::slot(piece, square)] = next;
            seen[1][slots::slot(piece.seen_by(Color::Black), square.seen_by(Color::Black))] = next;
            next += 1;
        }
        pair += 1;
    }
    seen
};

/// The same by piece and square, which spares a look-up.
static SEEN_AT: [[[u16; Square::SPAN]; Piece::COUNT]; 2] = const_array!(2, [[0; _]; _], |side| {
    const_array!(Piece::COUNT, [0; _], |piece| {
        const_array!(Square::SPAN, 0, |square| SEEN[side][slots::of(Piece::at(piece))[square] as usize])
    })
});

/// Whether a move with these traits may give check.
#[inline(always)]
pub fn may_check(traits: usize) -> bool {
    traits % 4 == 3
}

/// The attacks on the board, for the side to move.
pub struct Scene {
    /// For one of its pieces where it stands: attacked, attacked and unguarded, or attacked by a cheaper one.
    standing: Grades,
    /// The same by kind, for a piece that goes there.
    landing: [Grades; KINDS],
    /// By kind: attacks a major from there, threatens to win one, or checks.
    aims: [Grades; KINDS],
    /// The pieces whose moves count as checks, since they uncover one.
    uncovering: Bitboard,
    /// Both sides' pieces that could be taken with gain.
    in_danger: Bitboard,
}

impl Scene {
    /// `theirs` are the attacks against the side to move.
    #[inline(always)]
    pub fn of(position: &Position, theirs: &Attacks) -> Self {
        let (us, none) = (position.side_to_move(), Bits::new(0));
        let ours = Reach::of(position, us, |_| {});
        let (our_loose, their_loose) = (theirs.any & !ours.once, ours.once & !theirs.any);
        let in_danger = (wide(position.of_color(us)) & (our_loose | theirs.on_dearer(position)))
            | (wide(position.of_color(!us)) & (their_loose | ours.attacks().on_dearer(position)));

        // All but a cannon attack the squares that they can move to, so they need a second attacker as their guard.
        let unguarded = theirs.any & !ours.twice;
        let mut landing = [Grades::new(theirs.any, unguarded, none); KINDS];
        landing[Horse as usize] = Grades::new(theirs.any, unguarded, theirs.cheap);
        landing[Chariot as usize] = Grades::new(theirs.any, unguarded, theirs.cheap | theirs.minors);
        landing[Cannon as usize] = Grades::new(theirs.any, our_loose, theirs.cheap);

        let (mut attacks, mut threats) = ([none; KINDS], [none; KINDS]);
        for target in position.majors() & position.of_color(!us) {
            let all_if = |bit: usize| Bits::new(0_u128.wrapping_sub(bit as u128));
            let loose = !all_if(theirs.any.bit(target.index()));
            let dear = loose | all_if(position.of_kind(Chariot).has(target).into());
            let sight = position.sight(target);
            for (kind, origins, gains) in [
                (Horse, wide(attacks::horse_origins(target, position.occupied())), dear),
                (Chariot, sight.chariot(), loose),
                (Cannon, sight.cannon(), dear),
                (Pawn, wide(geometry(target).pawn_origins[us as usize]), !none),
            ] {
                attacks[kind as usize] |= origins;
                threats[kind as usize] |= origins & gains;
            }
        }
        let (checks, mut aims) = (position.quiet_checks(), [Grades::new(none, none, none); KINDS]);
        for (kind, aims) in aims.iter_mut().enumerate() {
            *aims = Grades::new(attacks[kind], threats[kind], checks.by_kind[kind]);
        }
        Self {
            standing: Grades::new(theirs.any, our_loose, theirs.on_dearer(position)),
            landing,
            aims,
            uncovering: checks.uncovering,
            in_danger: Bitboard(in_danger.get()) & !position.of_kind(King),
        }
    }

    #[inline(always)]
    pub fn inputs(&self, position: &Position, last_slot: usize, mut add: impl FnMut(usize)) {
        let side = position.side_to_move() as usize;
        let slot = |square| usize::from(SEEN_AT[side][position.occupant(square).index()][square.index()]);
        position.occupied().for_each_of_many(
            #[inline(always)]
            |square| add(slot(square)),
        );
        for square in self.in_danger {
            add(IN_DANGER + slot(square));
        }
        add(JUST_MOVED + usize::from(SEEN[side][last_slot]) - OWN_SLOTS);
    }

    #[inline(always)]
    pub fn piece(&self, position: &Position, from: Square) -> PieceTraits {
        let piece = position.occupant(from);
        let (kind, all) = (piece.kind() as usize, !Bits::new(0));
        PieceTraits {
            slots: &SEEN_AT[piece.color() as usize][piece.index()],
            first: 16 * (4 * kind + self.standing.at(from)),
            landing: self.landing[kind],
            aims: if self.uncovering.has(from) { Grades::new(all, all, all) } else { self.aims[kind] },
        }
    }
}

pub struct PieceTraits {
    slots: &'static [u16; Square::SPAN],
    first: usize,
    landing: Grades,
    aims: Grades,
}

impl PieceTraits {
    #[inline(always)]
    pub fn slot(&self, square: Square) -> usize {
        self.slots[square.index()].into()
    }

    /// The number of the traits of its move to `square`.
    #[inline(always)]
    pub fn to(&self, square: Square) -> usize {
        self.first + 4 * self.landing.at(square) + self.aims.at(square)
    }
}

/// For the trainer: a position's inputs, and each quiet move with its origin's slot, its destination's and its traits.
/// `last` is where the piece that has just moved stands.
#[cfg(feature = "internals")]
#[inline(always)]
pub fn listed(
    position: &Position,
    last: Option<Square>,
    input: impl FnMut(usize),
    mut quiet: impl FnMut(crate::Move, [usize; 3]),
) {
    let scene = Scene::of(position, &Attacks::against_mover(position));
    scene.inputs(
        position,
        last.map_or(slots::COUNT, |last| slots::slot(position.occupant(last), last)),
        input,
    );
    position.targets(!position.occupied(), |from, targets| {
        let piece = scene.piece(position, from);
        for to in targets {
            quiet(crate::Move::new(from, to), [piece.slot(from), piece.slot(to), piece.to(to)]);
        }
    });
}
