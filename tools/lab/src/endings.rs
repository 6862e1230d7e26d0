//! Makes endings for matches to start from. Few games from the opening turn on technique, and most of these do.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail};
use chuhe::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, Pawn};
use chuhe::internals::{force, material_lead, setup};
use chuhe::{Game, PieceKind, Position, Score};
use fastrand::Rng;

use crate::files;
use crate::games::Games;
use crate::player::{Control, Entrant, Eval, Player, Spec};
use crate::selfplay::starts::lift;

/// The force that is left, in which a chariot counts for two, and a horse or a cannon for one.
const FORCE: RangeInclusive<u32> = 3..=10;
/// With a smaller lead, in centipawns, nearly every game is drawn. With a larger one, most are won.
const LEAD: RangeInclusive<i32> = 40..=260;
const NODES: u64 = 1000;
const TRIES_AN_ENDING: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// A file of games, as for `learn --games`
    games: PathBuf,
    /// The file to write, with one FEN a line
    pub out: PathBuf,
    /// How many endings to write
    #[arg(long, default_value_t = 2000)]
    count: usize,
    /// The seed of the random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn command(args: &Args) -> Result<()> {
    let (games, mut rng) = (Games::read(std::slice::from_ref(&args.games))?, Rng::with_seed(args.seed));
    let mut judge = Spec::local(Eval::BuiltIn, Control::Nodes(NODES)).start()?;
    let mut text = String::new();
    for _ in 0..args.count {
        writeln!(text, "{}", with_small_lead(&games, &mut *judge, &mut rng)?)?;
    }
    files::write_atomically(&args.out, text.as_bytes())
}

fn with_small_lead(games: &Games, judge: &mut dyn Player, rng: &mut Rng) -> Result<Position> {
    for game in (0..TRIES_AN_ENDING).filter_map(|_| ending(games, rng)).map(Game::new) {
        if game.outcome().is_none()
            && let Some(Score::Centipawns(lead)) = judge.think(&game, Default::default())?.score
            && LEAD.contains(&lead.abs())
        {
            return Ok(game.position().clone());
        }
    }
    bail!("these games lead to too few endings with a small lead")
}

/// A late position of the games, with more pieces taken off.
fn ending(games: &Games, rng: &mut Rng) -> Option<Position> {
    let (mut position, most) = ((0..3).filter_map(|_| games.pick(rng)).min_by_key(force)?, rng.u32(FORCE));
    while force(&position) > most {
        position = evened(&position, &[Chariot, Cannon, Horse], 200, rng)?;
    }
    for _ in 0..rng.u8(..=4) {
        position = evened(&position, &[Advisor, Elephant, Pawn], 400, rng)?;
    }
    Some(position)
}

/// Takes a piece from the side that has more material, give or take `slack` centipawns.
fn evened(position: &Position, kinds: &[PieceKind], slack: i32, rng: &mut Rng) -> Option<Position> {
    let (mut setup, mover) = (setup(position), position.side_to_move());
    let richer = if material_lead(position) + rng.i32(-slack..=slack) > 0 { mover } else { !mover };
    lift(&mut setup, richer, kinds, rng)?;
    setup.validate().ok()
}
