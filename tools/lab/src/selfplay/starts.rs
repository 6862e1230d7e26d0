//! Where self-play's games start.

use anyhow::Result;
use chuhe::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use chuhe::internals::{Setup, see_ge, setup};
use chuhe::{Color, Game, Piece, PieceKind, Position};
use fastrand::Rng;

use super::Games;
use super::thinker::Thinker;
use crate::openings::Openings;

/// Of every 100 games: those from random moves, handicaps and endings, and those from an attack on the king.
const VARIED_SHARE: u8 = 12;
const ATTACK_SHARE: u8 = 12;
/// A plausible move may give up a pawn by static exchange, and no more.
const AFFORDABLE_LOSS: i32 = 150;

/// Most starts lie a few moves off people's games. With none of those, `thinker` plays an opening.
pub fn start(games: &Games, thinker: &mut Thinker, rng: &mut Rng) -> Result<Position> {
    let kind = rng.u8(..100);
    if kind < VARIED_SHARE {
        return Ok(Openings::Varied.pick(rng.u64(..), 0));
    }
    let position = games.pick(rng).map_or_else(|| opening(thinker, rng), Ok)?;
    let attack = if kind < VARIED_SHARE + ATTACK_SHARE { attack(&position, rng) } else { None };
    Ok(attack.unwrap_or_else(|| detour(position, rng.u8(1..=4), rng)))
}

/// Random moves that hang no piece. A search visits such positions far more often than a game does.
pub fn detour(mut position: Position, plies: u8, rng: &mut Rng) -> Position {
    for _ in 0..plies {
        let mut moves = position.legal_moves();
        rng.shuffle(&mut moves);
        let plausible = moves.into_iter().find(|&mv| see_ge(&position, mv, -AFFORDABLE_LOSS));
        position = plausible.and_then(|mv| position.play(mv).ok()).unwrap_or(position);
    }
    position
}

/// Random moves alone give structures that no player would choose, so two in three are searched.
fn opening(thinker: &mut Thinker, rng: &mut Rng) -> Result<Position> {
    let mut game = Game::default();
    for _ in 0..rng.u8(6..=18) {
        if rng.u8(..3) == 0 {
            game = Game::new(detour(game.position().clone(), 1, rng));
        } else if game.outcome().is_none() {
            let reply = thinker.think(&mut game)?;
            game.play(reply.mv)?;
        }
    }
    Ok(game.position().clone())
}

/// As after a sacrifice: one side's pieces stand near the other's palace, which has lost guards, and the attacker
/// may be a piece down. Games seldom stay long in such positions, yet they decide most of them.
fn attack(position: &Position, rng: &mut Rng) -> Option<Position> {
    let (mut setup, attacker) = (setup(position), if rng.bool() { Color::Red } else { Color::Black });
    for _ in 0..rng.u8(..=2) {
        lift(&mut setup, !attacker, &[Advisor, Elephant], rng);
    }
    if rng.bool() {
        lift(&mut setup, attacker, &[Horse, Cannon], rng);
    }
    for _ in 0..rng.u8(1..=3) {
        let piece = lift(&mut setup, attacker, &[Chariot, Horse, Cannon, Pawn], rng)?;
        let (file, depth) = (rng.usize(1..8), rng.usize(..4));
        let rank = if attacker == Color::Red { 9 - depth } else { depth };
        let free = (0..90).map(|step| (9 * rank + file + step) % 90).find(|&at| setup.board[at].is_none())?;
        setup.board[free] = Some(piece);
    }
    setup.validate().ok()
}

/// Takes a random one of a side's pieces of these kinds off the board.
pub fn lift(setup: &mut Setup, color: Color, kinds: &[PieceKind], rng: &mut Rng) -> Option<Piece> {
    let is_wanted = |piece: Piece| piece.color() == color && kinds.contains(&piece.kind());
    let places: Vec<_> = setup.board.iter_mut().filter(|place| place.is_some_and(is_wanted)).collect();
    rng.choice(places)?.take()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attack_brings_pieces_to_the_enemy_s_side() {
        let mut rng = Rng::with_seed(1);
        let attacks: Vec<_> = (0..100).filter_map(|_| attack(&Position::start(), &mut rng)).collect();
        let has_invader = |position: &&Position| {
            let is_invader = |(at, piece): (usize, &Option<Piece>)| {
                piece.is_some_and(|piece| (piece.color() == Color::Red) == (at >= 45))
            };
            setup(position).board.iter().enumerate().any(is_invader)
        };
        assert!(attacks.iter().filter(has_invader).count() > 60, "of {}", attacks.len());
    }

    #[test]
    fn a_detour_moves_and_hangs_no_chariot() {
        let mut rng = Rng::with_seed(1);
        let position: Position = "2bk5/9/9/9/r8/9/9/9/9/1R2K4 w".parse().unwrap();
        let hanging = ["b0a0", "b0b5"].map(|mv| position.play(mv.parse().unwrap()).unwrap());
        for _ in 0..200 {
            let next = detour(position.clone(), 1, &mut rng);
            assert!(next != position && !hanging.contains(&next));
        }
    }
}
