mod agreement;
mod fen;
mod plain;
mod rules;
mod search;
mod uci;

use chuhe_torus::{Game, Position, Topology};

const BOARDS: [Topology; 3] = [Topology::Torus, Topology::Cylinder, Topology::Flat];
const USUAL_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn position(topology: Topology, fen: &str) -> Position {
    Position::from_fen(topology, fen).unwrap_or_else(|error| panic!("{fen}: {error}"))
}

fn game(topology: Topology, fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(topology, fen));
    moves.split_whitespace().for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
    game
}

/// The legal moves as text, sorted.
fn moves(position: &Position) -> Vec<String> {
    let mut moves: Vec<_> = position.legal_moves().iter().map(ToString::to_string).collect();
    moves.sort();
    moves
}

/// The positions of one random game.
fn random_game(start: Position, plies: usize, rng: &mut fastrand::Rng) -> Vec<Position> {
    let next = |position: &Position| Some(position.play(rng.choice(position.legal_moves())?).unwrap());
    std::iter::successors(Some(start), next).take(plies).collect()
}

/// All that a session says to these lines.
fn converse(lines: &str) -> Vec<String> {
    let (sender, output) = std::sync::mpsc::channel();
    let session = chuhe_torus::session(move |line| sender.send(line.to_owned()).unwrap()).unwrap();
    session.send(lines).unwrap();
    session.finish();
    output.iter().collect()
}
