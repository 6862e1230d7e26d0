//! A fixed search whose node count is a fingerprint: the same on every CPU, and changed by no refactoring.

use std::time::Instant;

use crate::error::Result;
use crate::{Engine, Game, Limits, Position, Topology};

pub const DEFAULT_DEPTH: u32 = 12;

/// From self-play on the torus.
const TORUS: [&str; 5] = [
    "pppppppp/rnbqkb1r/ppp1pp1p/8/2P1p1P1/PP1P3P/RNBQKB1R/PPPPPPPP w",
    "pp1pppp1/p1p2bn1/1pP1k1pp/p4p2/1b1P3P/1P1KNPP1/R1B2B2/PP1PPPPr w",
    "2ppp2b/p3k2p/pp2pp1p/6p1/1PPPBPP1/P3P2P/r3KB2/4PPP1 w",
    "p2pppp1/5r1p/pkp1npp1/1p2p2p/7P/b3N2R/B2PPK2/PPP2PPP w",
    "8/1p2p3/8/1k6/p7/5K2/2r4B/6P1 w",
];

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
