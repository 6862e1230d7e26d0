//! Where games start.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use chuhe::internals::setup;
use chuhe::{Game, PieceKind, Position};
use fastrand::Rng;

use crate::files;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// A source of games to play on from. It gives the same one for the same seed and round.
pub trait Opener<G>: Sync {
    fn open(&self, seed: u64, round: u64) -> G;
}

pub fn rng_for(seed: u64, round: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ round.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)
}

pub enum Openings {
    /// Taken in turn. Training never uses these.
    Listed(Vec<Position>),
    /// A few random moves from the start.
    Random,
    /// The same, but half with pieces taken off, so that endings and handicaps are seen too.
    Varied,
}

impl Openings {
    pub fn from_file(path: &Path) -> Result<Self> {
        parse(&files::read(path, MAX_FILE_BYTES)?)
            .map(Self::Listed)
            .with_context(|| path.display().to_string())
    }

    /// The same for the same seed and round.
    pub fn pick(&self, seed: u64, round: u64) -> Position {
        let mut rng = rng_for(seed, round);
        loop {
            let found = match self {
                Self::Listed(positions) => {
                    Some(positions[(seed.wrapping_add(round) % positions.len() as u64) as usize].clone())
                }
                Self::Varied if rng.u8(..2) == 0 => {
                    thinned(&mut rng).and_then(|start| wander(start, 24, &mut rng))
                }
                Self::Varied => wander(Position::start(), 10, &mut rng),
                Self::Random => wander(Position::start(), 6, &mut rng),
            };
            if let Some(position) = found {
                return position;
            }
        }
    }
}

impl Opener<Game> for Openings {
    fn open(&self, seed: u64, round: u64) -> Game {
        Game::new(self.pick(seed, round))
    }
}

/// One FEN a line. Blank lines and `#` comments, in any encoding, are skipped.
fn parse(bytes: &[u8]) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for (index, line) in files::lines(bytes)?.iter().enumerate() {
        let fen = line.split('#').next().unwrap_or_default().trim();
        if !fen.is_empty() {
            positions.push(fen.parse().with_context(|| format!("line {}", index + 1))?);
        }
    }
    ensure!(!positions.is_empty(), "there is no FEN in it");
    Ok(positions)
}

/// Random quiet moves. A random capture would mostly throw a piece away.
fn wander(start: Position, most_plies: u32, rng: &mut Rng) -> Option<Position> {
    let mut position = start;
    for _ in 0..rng.u32(most_plies / 2..=most_plies) {
        let mut moves = position.legal_moves();
        moves.retain(|mv| position.piece_at(mv.to()).is_none());
        position = position.play(rng.choice(moves)?).ok()?;
    }
    Game::new(position.clone()).outcome().is_none().then_some(position)
}

/// The start position less some pieces: mostly the same ones for both sides, and a few more at random.
fn thinned(rng: &mut Rng) -> Option<Position> {
    let mut setup = setup(&Position::start());
    let traded = rng.f32() * 0.8;
    for square in 0..45 {
        let Some(piece) = setup.board[square].filter(|piece| piece.kind() != PieceKind::King) else {
            continue;
        };
        let is_guard = matches!(piece.kind(), PieceKind::Advisor | PieceKind::Elephant);
        let is_traded = !is_guard && rng.f32() < traded;
        for square in [square, 89 - square] {
            if is_traded || rng.f32() < if is_guard { 0.25 } else { 0.06 } {
                setup.board[square] = None;
            }
        }
    }
    setup.validate().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_alike_however_it_was_saved() {
        let clean = "3k5/9/9/9/9/9/9/9/9/R3K4 w\n3k5/9/9/9/9/9/9/9/9/C3K4 b\n";
        let windows = format!("\u{feff}{}\r\n", clean.replace('\n', " \r\n\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let gbk_comment = [b"# \xbf\xaa\xbe\xd6\n", clean.as_bytes()].concat();
        for bytes in [windows.as_bytes(), &utf16, &gbk_comment, clean.replace('\n', "\r").as_bytes()] {
            assert_eq!(parse(bytes).unwrap(), parse(clean.as_bytes()).unwrap());
        }
        assert_eq!(parse(format!("{clean}\nnonsense").as_bytes()).unwrap_err().to_string(), "line 4");
    }

    #[test]
    fn random_bytes_are_refused() {
        let mut rng = Rng::with_seed(1);
        for length in 0..300 {
            assert!(parse(&(0..length).map(|_| rng.u8(..)).collect::<Vec<_>>()).is_err());
        }
    }

    #[test]
    fn random_openings_follow_the_seed_and_can_be_played() {
        let picks = |seed| (0..200).map(|round| Openings::Varied.pick(seed, round)).collect::<Vec<_>>();
        let (first, other) = (picks(1), picks(2));
        assert_eq!(first, picks(1));
        assert!(first.iter().all(|position| !other.contains(position) && !position.legal_moves().is_empty()));
    }
}
