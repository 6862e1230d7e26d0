//! The prior over moves: how natural each looks to a person, before any search.
//!
//! A move has one feature of each family, and their weights add up to the logarithm of its odds. `cargo lab prior` fits
//! the weights to masters' moves.

mod weights;

use crate::board::{Bitboard, Move, PieceKind, Position, Square, attacks};
use crate::rules::Game;

/// The weight that multiplies a move's odds by e.
pub const NAT: i32 = 16;

const KINDS: usize = 7;
const PHASES: usize = 3;
/// The files from the edge to the centre, on each rank.
const PLACES: usize = 50;
/// How many features each family has, in the order of [`features`].
const FAMILIES: [usize; 9] = [
    PHASES * KINDS * PLACES,
    PHASES * KINDS * PLACES,
    PHASES * KINDS * 3 * 4,
    KINDS * KINDS * 4,
    KINDS * 3 * 3,
    KINDS * 2 * 4,
    KINDS * 7,
    2 * 6,
    KINDS * 3,
];
/// How many features there are, and so weights.
pub const FEATURES: usize = {
    let (mut sum, mut family) = (0, 0);
    while family < FAMILIES.len() {
        sum += FAMILIES[family];
        family += 1;
    }
    sum
};

/// The logarithm of a legal move's odds, in units of which [`NAT`] make one.
pub fn log_odds(game: &Game, mv: Move) -> i32 {
    weigh(features(game, mv))
}

/// The same to a player who does not see what is attacked.
pub fn hasty_log_odds(game: &Game, mv: Move) -> i32 {
    weigh(features_seen(game, mv, false))
}

fn weigh(features: [usize; FAMILIES.len()]) -> i32 {
    features.into_iter().map(|feature| i32::from(weights::WEIGHTS[feature])).sum()
}

/// The numbers of a legal move's features.
pub fn features(game: &Game, mv: Move) -> [usize; FAMILIES.len()] {
    features_seen(game, mv, true)
}

fn features_seen(game: &Game, mv: Move, sees_attacks: bool) -> [usize; FAMILIES.len()] {
    let (before, from, to) = (game.position(), mv.from(), mv.to());
    let (after, us, kind) = (before.after(mv), before.side_to_move(), before.occupant(from).kind() as usize);
    let force = before.total_force();
    let staged = KINDS * [8, 15].into_iter().filter(|&least| force < least).count() + kind;
    let place =
        |square: Square| usize::from(5 * square.seen_by(us).rank() + square.file().min(8 - square.file()));
    let direction = (to.seen_by(us).rank().cmp(&from.seen_by(us).rank()) as isize + 1) as usize;
    let victim = before.piece_at(to).map_or(0, |victim| victim.kind() as usize);
    let gains =
        |gain| if sees_attacks { before.see_ge(mv, gain) } else { PieceKind::ALL[victim].value() >= gain };
    let exchange = [-150, 0, 100].into_iter().filter(|&gain| gains(gain)).count();
    let dangers = if sees_attacks { 3 * danger(before, from) + danger(&after, to) } else { 0 };
    let target = (reach(&after, to) & after.of_color(!us)).map(|square| worry(&after, to, square)).max();
    let room = |position: &Position, square| match position.occupant(square).kind() {
        PieceKind::Cannon => attacks::lines(square, position.occupied()).chariot,
        _ => reach(position, square),
    } & !position.occupied();
    let freed = room(&after, to).len() as i32 - room(before, from).len() as i32;

    let earlier = |plies| game.moves().len().checked_sub(plies).map(|ply| (ply, game.moves()[ply]));
    let reply = earlier(1).map_or(5, |(ply, last)| {
        6 * usize::from(game.position_after(ply).is_capture(last)) + distance(to, last.to()).min(5)
    });
    let again = earlier(2)
        .filter(|(_, own)| own.to() == from)
        .map_or(0, |(_, own)| 1 + usize::from(own.from() == to));

    let mut first = 0;
    let mut numbers = [
        PLACES * staged + place(from),
        PLACES * staged + place(to),
        4 * (3 * staged + direction) + distance(from, to).min(4) - 1,
        4 * (KINDS * kind + victim) + exchange,
        9 * kind + dangers,
        4 * (2 * kind + usize::from(after.in_check())) + target.unwrap_or(0),
        7 * kind + [-5, -2, 0, 1, 3, 6].into_iter().filter(|&least| freed >= least).count(),
        reply,
        3 * kind + again,
    ];
    for (number, size) in numbers.iter_mut().zip(FAMILIES) {
        debug_assert!(*number < size);
        (*number, first) = (first + *number, first + size);
    }
    numbers
}

fn reach(position: &Position, square: Square) -> Bitboard {
    attacks::of(position.occupant(square), square, position.occupied())
}

fn distance(a: Square, b: Square) -> usize {
    a.file().abs_diff(b.file()).max(a.rank().abs_diff(b.rank())).into()
}

/// Whether one piece would gain by taking another: that one is worth more, or has no guard.
fn is_threat(position: &Position, attacker: Square, target: Square) -> bool {
    let [ours, theirs] = [attacker, target].map(|square| position.occupant(square));
    let guards = position.attackers(target, position.occupied() ^ Bitboard::of(attacker));
    theirs.kind().value() > ours.kind().value() + 100
        || (guards & position.of_color(theirs.color())).is_empty()
}

/// 0 for a piece that is not attacked, 1 if it can stay, and 2 if it cannot.
fn danger(position: &Position, square: Square) -> usize {
    let enemies = position.of_color(!position.occupant(square).color());
    let attackers = position.attackers(square, position.occupied()) & enemies;
    attackers.map(|attacker| 1 + usize::from(is_threat(position, attacker, square))).max().unwrap_or(0)
}

/// From 0 for an empty attack on a pawn or a guard, to 3 for a threat to a major piece.
fn worry(position: &Position, attacker: Square, target: Square) -> usize {
    usize::from(position.majors().has(target)) + 2 * usize::from(is_threat(position, attacker, target))
}
