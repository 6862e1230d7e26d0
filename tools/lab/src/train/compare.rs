//! Sets a person's move beside the moves that the net likes, for comparison training.
//!
//! One ply of self-play teaches tactics, and hardly any plan. A master's choice between moves that look alike
//! holds what a far deeper search would find.

use anyhow::Result;
use chuhe::internals::{Backend, OnePly};
use chuhe::{Game, Move, Net, Position};
use fastrand::Rng;

use super::model::Model;
use super::pass::Comparison;
use crate::data::Sample;
use crate::games::Games;
use crate::parallel::side_by_side;

pub const RIVALS: usize = 7;
/// Centipawns of noise in the choice of rivals, so that every plausible move has its turn.
const NOISE: f32 = 15.0;
/// A gap wider than this is a tactic or a slip, which no static eval should learn.
const MAX_GAP: i32 = 120;
/// In a game this far gone, most moves will do.
const MAX_LEAD: i32 = 400;
/// Games share their first moves, so those are picked less often.
const OPENING_PLIES: usize = 14;

/// A comparison from a random move of the games, if that move has anything to teach.
pub fn pick(games: &Games, search: &mut OnePly, rng: &mut Rng) -> Option<Comparison> {
    sift(games.pick_move(rng)?, search, rng)
}

/// The comparisons from all the games that are not held back, with the rivals that `model` likes.
pub fn all_in(games: &Games, model: &Model, threads: usize) -> Result<Vec<Comparison>> {
    let (net, lines) = (Net::from_bytes(&model.to_net())?, games.for_learning());
    let shares = side_by_side(lines.chunks(lines.len().div_ceil(threads).max(1)), |lines| {
        let (mut search, mut rng) = (OnePly::new(net.clone(), Backend::best())?, Rng::with_seed(1));
        let turns = lines.iter().flat_map(|line| line.plies());
        Ok(turns.filter_map(|turn| sift(turn, &mut search, &mut rng)).collect())
    });
    Ok(shares.into_iter().collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect())
}

fn sift(
    (ply, position, played): (usize, Position, Move),
    search: &mut OnePly,
    rng: &mut Rng,
) -> Option<Comparison> {
    let is_wanted = ply >= OPENING_PLIES || rng.usize(..2 * OPENING_PLIES) < ply;
    (is_wanted && !position.in_check()).then(|| compare(&position, played, search, rng))?
}

fn compare(position: &Position, played: Move, search: &mut OnePly, rng: &mut Rng) -> Option<Comparison> {
    let (leaf, score) = search.leaf(position, played).filter(|(_, score)| score.abs() <= MAX_LEAD)?;
    let (mut leaves, mut rivals) = (vec![leaf], search.bounds(position));
    rivals.retain(|&(mv, bound)| mv != played && bound > score - MAX_GAP);
    // Gumbel noise, under which sorting draws from a softmax.
    rivals.sort_by_cached_key(|(_, bound)| (NOISE * (-rng.f32().max(1e-9).ln()).ln()) as i32 - bound);
    for (mv, _) in rivals {
        match search.leaf(position, mv) {
            Some((_, rival)) if rival > score + MAX_GAP => return None,
            // Two moves may lead to one position, once the captures are over.
            Some((leaf, rival)) if rival > score - MAX_GAP && !leaves.contains(&leaf) => leaves.push(leaf),
            _ => {}
        }
        if leaves.len() > RIVALS {
            break;
        }
    }
    let leaves: Vec<_> = leaves.iter().map(|leaf| Sample::new(leaf, 0, None)).collect();
    (leaves.len() > 1).then_some(Comparison { chooser: position.side_to_move(), leaves })
}

/// The share of the held-back games' moves that one ply of search would play, if there are any.
pub fn agreement(games: &Games, search: &mut OnePly) -> Option<f32> {
    let (mut agreed, mut count) = (0, 0);
    for (_, position, played) in games.held_back().filter(|(ply, ..)| *ply >= OPENING_PLIES) {
        agreed += usize::from(search.think(&mut Game::new(position)).is_some_and(|(mv, _)| mv == played));
        count += 1;
    }
    (count > 0).then(|| agreed as f32 / count as f32)
}

#[cfg(test)]
mod tests {
    use chuhe::Color;

    use super::*;

    fn compared(moves: &str, played: &str) -> Option<Comparison> {
        let play = |position: Position, mv: &str| position.play(mv.parse().unwrap()).unwrap();
        let mut search = OnePly::new(Net::built_in().unwrap(), Backend::best()).unwrap();
        let position = moves.split(' ').fold(Position::start(), play);
        compare(&position, played.parse().unwrap(), &mut search, &mut Rng::with_seed(1))
    }

    #[test]
    fn the_played_move_comes_first_among_different_rivals_and_a_blunder_teaches_nothing() {
        let Comparison { chooser, leaves } = compared("h2e2", "h9g7").unwrap();
        let after =
            ["h2e2", "h9g7"].iter().fold(Position::start(), |at, mv| at.play(mv.parse().unwrap()).unwrap());
        assert_eq!((chooser, leaves.len()), (Color::Black, 1 + RIVALS));
        assert_eq!(leaves[0], Sample::new(&after, 0, None));
        assert!((1..leaves.len()).all(|at| !leaves[..at].contains(&leaves[at])));
        // The cannon takes a guarded pawn.
        assert!(compared("h2e2 h9g7", "e2e6").is_none());
    }
}
