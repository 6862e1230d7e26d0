//! A round robin, and the ratings that follow from it.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chuhe::{Color, GameResult, Notation};

use crate::arena::{Arena, Record};
use crate::openings::Openings;
use crate::player::Spec;
use crate::ratings::{Meeting, Ratings};
use crate::stats::Tally;
use crate::{duel, files};

#[derive(clap::Args)]
pub struct Args {
    /// The players, written as for `match`. The first is rated 0
    #[arg(num_args = 2.., required = true)]
    players: Vec<String>,
    /// How many games each two players play. Each opening is played twice, with the colours swapped
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Pair only players who are at most this many places apart in the list. 1 makes a ladder
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    neighbours: Option<u64>,
    /// A file of opening positions, one FEN a line. Without it, the openings are random
    #[arg(long)]
    openings: Option<PathBuf>,
    /// The seed of the random openings. With a file of openings, it is the index of the first one to use
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play every game to its end, instead of adjudicating it once both engines agree on the result
    #[arg(long)]
    no_adjudication: bool,
    /// Write the games to this PGN file
    #[arg(long)]
    pub pgn: Option<PathBuf>,
}

/// Each player's keys, less those that all have.
fn names(players: &[String]) -> Vec<String> {
    let is_own = |pair: &&str| !players.iter().all(|player| player.split(',').any(|other| other == *pair));
    let name = |player: &String| match player.split(',').filter(is_own).collect::<Vec<_>>().join(",") {
        own if own.is_empty() => player.clone(),
        own => own,
    };
    players.iter().map(name).collect()
}

fn pgn_of(record: &Record, red: &str, black: &str) -> Result<String> {
    let mut written = chuhe::Record::from_game(&record.game)?;
    for (tag, value) in [("Red", red), ("Black", black), ("Termination", &record.ending.to_string())] {
        written.set_tag(tag, value)?;
    }
    written.set_result(Some(match record.winner {
        Some(Color::Red) => GameResult::RedWins,
        Some(Color::Black) => GameResult::BlackWins,
        None => GameResult::Draw,
    }));
    Ok(written.to_pgn(Notation::Iccs) + "\n")
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let parse = |text: &String| text.parse::<Spec>().with_context(|| format!("the player {text:?}"));
    let (specs, names) = (args.players.iter().map(parse).collect::<Result<Vec<_>>>()?, names(&args.players));
    let openings = args.openings.as_deref().map_or(Ok(Openings::Random), Openings::from_file)?;
    let (rounds, reach) =
        (args.games.div_ceil(2), args.neighbours.map_or(specs.len(), |places| places as usize));
    let (mut meetings, mut pgn) = (Vec::new(), Vec::new());
    for (later, earlier) in (1..specs.len())
        .flat_map(|later| (later.saturating_sub(reach)..later).map(move |earlier| (later, earlier)))
    {
        let (players, seed) = (
            [later, earlier].map(|player| specs[player].clone()),
            args.seed.wrapping_add(rounds * meetings.len() as u64),
        );
        let arena =
            Arena { adjudicates: !args.no_adjudication, ..Arena::new(&players, &openings, seed, threads) };
        let (mut tally, mut pairs) = (Tally::default(), Vec::new());
        arena.run(rounds, |_, pair| {
            let half_points = duel::half_points(pair);
            tally.add_pair(half_points);
            pairs.push(half_points.iter().sum::<usize>() as f64 / 4.0);
            let seats = [(later, earlier), (earlier, later)].into_iter().filter(|_| args.pgn.is_some());
            pgn.extend(
                pair.iter().zip(seats).map(|(game, (red, black))| pgn_of(game, &names[red], &names[black])),
            );
            ControlFlow::Continue(())
        })?;
        eprintln!("{} against {}: {tally}", names[later], names[earlier]);
        meetings.push(Meeting { players: [later, earlier], pairs });
    }
    let ratings = Ratings::fit(specs.len(), &meetings);
    println!("| Player | Elo, ± 95% | Over the player before |\n|---|---|---|\n| {} | 0 | |", names[0]);
    for (player, name) in names.iter().enumerate().skip(1) {
        let [total, step] = [0, player - 1]
            .map(|other| ratings.gap(player, other))
            .map(|(elo, margin)| format!("{elo:+.0} ± {margin:.0}"));
        println!("| {name} | {total} | {step} |");
    }
    let pgn: String = pgn.into_iter().collect::<Result<_>>()?;
    args.pgn.as_ref().map_or(Ok(()), |path| files::write_atomically(path, pgn.as_bytes()))
}
