//! A match between two players.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use chuhe::{Color, Reason};

use crate::arena::{Arena, Ending, Record};
use crate::files;
use crate::openings::{Opener, Openings};
use crate::player::{Entrant, Spec};
use crate::progress::Progress;
use crate::refereed::Refereed;
use crate::stats::{Sprt, Tally};

#[derive(clap::Args)]
pub struct Args {
    /// The two players. Each is KEY=VALUE pairs joined by commas, such as tc=2+0.02,net=classical. The keys
    /// are tc (the time control), net, param.NAME (a search parameter), option.NAME (an engine option), and
    /// for another program cmd (its path), protocol and first-rank
    #[arg(num_args = 2, required = true, value_parser = crate::arguments::parse::<Spec>)]
    players: Vec<Spec>,
    /// A file of opening positions, one FEN a line. Without it, the openings are random
    #[arg(long)]
    openings: Option<PathBuf>,
    #[command(flatten)]
    pub terms: Terms,
}

/// What a match of any game is told.
#[derive(clap::Args)]
pub struct Terms {
    /// The most games to play. Each opening is played twice, with the colours swapped
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The seed of the random openings. With a file of openings, it is the index of the first one to use
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Run a sequential probability ratio test (SPRT) with these Elo bounds, and stop once it passes or fails
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// Play every game to its end, instead of adjudicating it once both engines agree on the result
    #[arg(long)]
    no_adjudication: bool,
    /// Write each game to this file, as its result and a UCI position
    #[arg(long)]
    pub log: Option<PathBuf>,
}

#[derive(Default)]
pub struct Summary {
    pub tally: Tally,
    /// The same without the pairs in which a perpetual chase decided a game. Some engines know no such rule.
    without_chases: Tally,
    /// Games by their result for the first player and how they ended.
    endings: BTreeMap<(&'static str, String), u64>,
    log: String,
}

/// What the first player scored in each game of a pair.
pub fn half_points<G>(pair: &[Record<G>]) -> [usize; 2] {
    [Color::Red, Color::Black]
        .map(|side| pair[side as usize].winner.map_or(1, |winner| 2 * usize::from(winner == side)))
}

impl Summary {
    fn add<G: Refereed>(&mut self, pair: &[Record<G>]) {
        let half_points = half_points(pair);
        for ((record, half_points), first_player) in pair.iter().zip(half_points).zip(G::SIDES) {
            let (result, ending) = (["lost", "drawn", "won"][half_points], record.ending.to_string());
            self.log += &format!("{result} as {first_player} | {ending} | {}\n", record.game.transcript());
            *self.endings.entry((result, ending)).or_default() += 1;
        }
        self.tally.add_pair(half_points);
        if pair.iter().all(|record| record.ending != Ending::Rule(Reason::PerpetualChase.to_string())) {
            self.without_chases.add_pair(half_points);
        }
    }
}

pub fn play<E: Entrant>(arena: &Arena<'_, E>, games: u64, sprt: Option<Sprt>) -> Result<Summary> {
    let (mut summary, mut progress) = (Summary::default(), Progress::start(games, "games"));
    arena.run(games.div_ceil(2), |_, pair| {
        summary.add(pair);
        progress.report(summary.tally.game_count(), summary.tally.to_string());
        match sprt.and_then(|sprt| sprt.verdict(&summary.tally)) {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    })?;
    Ok(summary)
}

pub fn command(args: &Args, threads: usize) -> Result<()> {
    let openings = args.openings.as_deref().map_or(Ok(Openings::Random), Openings::from_file)?;
    report(&args.players, &openings, &args.terms, threads)
}

/// Plays a match, and prints how its games ended and the first player's Elo.
pub fn report<E: Entrant>(
    players: &[E],
    openings: &dyn Opener<E::Game>,
    args: &Terms,
    threads: usize,
) -> Result<()> {
    let sprt = args.sprt.as_ref().map(|bounds| Sprt { elo0: bounds[0], elo1: bounds[1] });
    ensure!(sprt.is_none_or(|sprt| sprt.elo0 < sprt.elo1), "--sprt needs the lower Elo first");
    let arena =
        Arena { adjudicates: !args.no_adjudication, ..Arena::new(players, openings, args.seed, threads) };
    let summary = play(&arena, args.games, sprt)?;
    for ((result, ending), count) in &summary.endings {
        println!("{count:6} {result}: {ending}");
    }
    if (1..summary.tally.game_count()).contains(&summary.without_chases.game_count()) {
        println!("without pairs decided by a chase: {}", summary.without_chases);
    }
    if let Some(sprt) = sprt {
        let verdict = sprt
            .verdict(&summary.tally)
            .map_or("undecided", |passed| if passed { "passed" } else { "failed" });
        println!("SPRT {verdict}: LLR {:.2} of ±{}", sprt.log_likelihood_ratio(&summary.tally), Sprt::BOUND);
    }
    println!("{}", summary.tally);
    args.log.as_ref().map_or(Ok(()), |path| files::write_atomically(path, summary.log.as_bytes()))
}
