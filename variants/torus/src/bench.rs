//! A fixed search whose node count is a fingerprint: the same on every CPU, and changed by no refactoring.

use std::time::Instant;

use crate::error::Result;
use crate::{Engine, Game, Limits, Position, Topology};

pub const DEFAULT_DEPTH: u32 = 12;

/// From self-play on the torus.
const TORUS: [&str; 1] = ["pppppppp/rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR/PPPPPPPP w"];

/// For the cylinder and the flat board.
const USUAL: [&str; 5] = [
    "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P4/2PBPN2/PP1N1PPP/R1BQ1RK1 w",
    "r2qk2r/pp1n1ppp/2pbpn2/3p1b2/2PP4/1PN1PN2/P3BPPP/R1BQK2R w KQkq",
    "2r2rk1/1p2qppp/p1n1b3/3p4/3P4/P1N2B2/1P1Q1PPP/2R2RK1 b",
    "3r2k1/pp3ppp/2n5/8/4P3/1B3P2/PP3KPP/2R5 w",
    "8/5pk1/6p1/1r5p/7P/R4PP1/P4K2/8 b",
];

/// The board's start position, and then middle games and endings.
pub fn positions(topology: Topology) -> Result<Vec<Position>> {
    let fens: &[&str] = if topology.wraps_ranks() { &TORUS } else { &USUAL };
    let later = fens.iter().map(|fen| Position::from_fen(topology, fen));
    [Ok(Position::start(topology))].into_iter().chain(later).collect()
}

/// Searches every position, says how each went, and returns the nodes.
pub fn run(engine: &mut Engine, topology: Topology, limits: &Limits, say: &dyn Fn(String)) -> Result<u64> {
    let mut nodes = 0;
    for (number, position) in (1..).zip(positions(topology)?) {
        let report = engine.search_here(&Game::new(position), limits, Instant::now(), &mut |_| {});
        say(format!("position {number}: {} visited in {} ms", report.nodes, report.elapsed.as_millis()));
        nodes += report.nodes;
    }
    Ok(nodes)
}
