//! `go mate`, answered by the coach's solver.

use std::time::Instant;

use super::Event;
use crate::coach::puzzle::{Means, Puzzle, solve};
use crate::engine::State;
use crate::error::Result;
use crate::rules::Game;
use crate::search::{Bound, Chances, Limits, Line, Progress, Score, SearchResult, Signals};

/// With no mate to play, a `go` still needs its move.
const FALLBACK_NODES: u64 = 20_000;

/// The puzzle that a `go` sets, if it asks for a mate and for nothing that only the usual search can do.
pub fn puzzle(limits: &Limits, checks_only: bool) -> Option<Puzzle> {
    let moves = limits.mate.filter(|moves| (1..=Puzzle::MAX_MOVES).contains(moves))?;
    // The shares of each step come from the nodes, so a time stands for about as many as it allows.
    let for_time = limits.move_time.map(|time| 2 * time.as_micros() as u64);
    let nodes = limits.nodes.or(for_time).unwrap_or(Puzzle::DEFAULT_NODES);
    (limits.depth.is_none() && limits.clock.is_none() && !limits.infinite && !limits.ponder)
        .then(|| Puzzle::new().within(moves).checks_only(checks_only).nodes(nodes))
}

pub fn answer(
    state: &mut State,
    (game, limits, puzzle): (&Game, &Limits, Puzzle),
    started: Instant,
    signals: &Signals,
    send: &dyn Fn(Event),
) -> Result<SearchResult> {
    let mut game = game.clone();
    game.set_rules(state.rules());
    let is_late = || limits.move_time.is_some_and(|time| started.elapsed() >= time);
    let means = Means {
        search: &mut |step| {
            state.search(
                (&game, &Limits { move_time: limits.move_time, ..step }),
                started,
                signals,
                &mut |_| {},
            )
        },
        is_interrupted: &|| signals.is_stopped() || is_late(),
    };
    let firsts = game.position().legal_moves().into_iter().filter(|&mv| limits.allows(mv)).collect();
    let solution = solve(&game, firsts, puzzle, means)?;
    let notes = solution.remarks.into_iter().map(|remark| remark.text).collect();
    let Some(mate) = solution.mates.into_iter().next() else {
        let limits = limits.clone().nodes(FALLBACK_NODES);
        let report = &mut |progress: &Progress| send(Event::Progress(progress.clone()));
        return Ok(SearchResult { notes, ..state.search((&game, &limits), started, signals, report)? });
    };
    let plies = 2 * mate.moves - 1;
    let line = Line {
        rank: 1,
        depth: plies,
        selective_depth: plies,
        score: Score::Mate(mate.moves.cast_signed()),
        bound: Bound::Exact,
        chances: Chances { win: 1000, draw: 0, loss: 0 },
        moves: mate.line,
    };
    let (nodes, elapsed) = (solution.nodes, started.elapsed());
    send(Event::Progress(Progress { line: line.clone(), nodes, elapsed, hash_permille: 0, table_hits: 0 }));
    Ok(SearchResult { lines: vec![line], nodes, elapsed, notes, ..SearchResult::default() })
}
