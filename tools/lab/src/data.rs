//! Training positions, and the shard files that hold them. Shards merge by concatenation.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use chuhe::internals::{own, quiet_plies, setup, squares_of, unchecked_position};
use chuhe::{Color, Position, Score};

use crate::arena::{Ending, Record};
use crate::chunk::Format;
use crate::files;

const SHARD: Format = Format { name: "shard", magic: *b"CHUHEDAT", version: 1 };
const MAX_SHARD_BYTES: u64 = 8 << 30;
/// Past this, the score says more about the move limit than about the pieces.
const MAX_QUIET_PLIES: u16 = 50;
pub const PIECE_CODES: usize = 14;
const MAX_SCORE: i32 = 3000;
/// Samples that differ on more squares than this are taken to be from different games.
const MAX_CHANGES: u32 = 14;
const NO_RESULT: u16 = 3;
/// TD(λ): the share of a label that is the next position's. A shallow search so learns from what the game
/// went on to show, with far less noise than the result alone has.
pub const HINDSIGHT: f32 = 0.92;
/// The most, in points, that one move's change of score adds to a label. A larger one is mostly a blunder of the
/// shallow search, which says little about the positions before it.
const MAX_SURPRISE: f32 = 0.08;

/// A position turned so that red is to move, with its labels for that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// One bit a square, from a0 along the ranks.
    occupied: [u8; 12],
    /// Kind × 2 + colour for each of those squares, low nibble first.
    pieces: [u8; 16],
    /// The search's score, blended with those that followed.
    pub centipawns: i16,
    /// 0 lost, 1 drawn, 2 won, or `NO_RESULT`.
    pub half_points: u16,
}

impl Sample {
    pub fn new(position: &Position, centipawns: i16, winner: Option<Color>) -> Self {
        let (board, mover) = (setup(position).board, position.side_to_move());
        let (mut occupied, mut pieces) = (0_u128, [0; 16]);
        for square in 0..90 {
            let source = if mover == Color::Red { square } else { (9 - square / 9) * 9 + square % 9 };
            if let Some(piece) = board[source] {
                let count = occupied.count_ones() as usize;
                pieces[count / 2] |=
                    (piece.kind() as u8 * 2 + u8::from(piece.color() != mover)) << (count % 2 * 4);
                occupied |= 1 << square;
            }
        }
        let half_points = winner.map_or(1, |winner| 2 * u16::from(winner == mover));
        Self { occupied: std::array::from_fn(|i| occupied.to_le_bytes()[i]), pieces, centipawns, half_points }
    }

    fn occupied(&self) -> u128 {
        let mut bytes = [0; 16];
        bytes[..12].copy_from_slice(&self.occupied);
        u128::from_le_bytes(bytes)
    }

    /// Each piece's code and square.
    #[inline(always)]
    fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut occupied, mut codes) = (self.occupied(), u128::from_le_bytes(self.pieces));
        std::iter::from_fn(move || {
            let next = (occupied != 0).then(|| (codes as usize & 15, occupied.trailing_zeros() as usize));
            (occupied, codes) = (occupied & occupied.wrapping_sub(1), codes >> 4);
            next
        })
    }

    /// The position, turned back so that `mover` is to move.
    #[inline(always)]
    pub fn position(&self, mover: Color, mirror: bool) -> Position {
        let pieces = self.pieces().map(|(code, square)| {
            let square = if mirror == (mover == Color::Red) { square + 8 - 2 * (square % 9) } else { square };
            if mover == Color::Red { (code, square) } else { (code ^ 1, 89 - square) }
        });
        unchecked_position(mover, pieces)
    }

    /// A guess at whether the same side moves in a sample from a ply or two away. A wrong one only costs time.
    #[inline(always)]
    pub fn has_mover_of(&self, other: &Self) -> bool {
        (self.occupied() ^ other.occupied()).count_ones() <= 5
    }

    /// A guess at how many plies later the next sample of a shard comes, unless it is from another game.
    pub fn plies_to(&self, next: &Self) -> Option<i32> {
        let here = self.position(Color::Red, false);
        let changes = |mover| -> u32 {
            let there = next.position(mover, false);
            (0..PIECE_CODES)
                .map(|code| (squares_of(&here, code) ^ squares_of(&there, code)).count_ones())
                .sum()
        };
        let (same, other) = (changes(Color::Red), changes(Color::Black));
        let (changed, is_odd) = (same.min(other), other < same);
        let captures = self.occupied().count_ones().checked_sub(next.occupied().count_ones())?;
        let plies = (changed / 2).max(captures + 1);
        (changed <= MAX_CHANGES).then_some((plies + u32::from((plies % 2 == 1) != is_odd)) as i32)
    }

    /// The points to learn, of which a share is the game's result, if it had one.
    #[inline(always)]
    pub fn target(&self, result_share: f32) -> f32 {
        let by_score = expected_points(self.centipawns.into());
        let result = if self.half_points == NO_RESULT { by_score } else { f32::from(self.half_points) / 2.0 };
        by_score + result_share * (result - by_score)
    }

    fn is_well_formed(&self) -> bool {
        const MOST: [u8; 16] = [1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 5, 5, 0, 0];
        let mut counts = [0; 16];
        self.pieces().for_each(|(code, _)| counts[code] += 1);
        self.half_points <= NO_RESULT
            && self.occupied() >> 90 == 0
            && counts[..2] == [1, 1]
            && counts.iter().zip(MOST).all(|(&count, most)| count <= most)
    }
}

/// A game's quiet positions: not in check, with no capture to make, and not yet decided.
pub fn samples_of(record: &Record) -> Vec<Sample> {
    let mut game = record.game.clone();
    // For the side that moves next, working back from the result: its score in points, and what hindsight adds.
    let result = record.winner.map_or(0.5, |winner| f32::from(winner == game.position().side_to_move()));
    let has_result = record.ending != Ending::CutShort;
    let mut next = has_result.then_some(result);
    let (mut hindsight, mut samples) = (0.0, Vec::new());
    while let Some(mv) = game.undo() {
        let (position, score) = (game.position(), record.scores[game.moves().len()]);
        let searched = score.map(points_of).or(next.map(|next| 1.0 - next)).unwrap_or(0.5);
        let surprise = next.replace(searched).map_or(0.0, |next| 1.0 - next - searched);
        hindsight = HINDSIGHT * (surprise.clamp(-MAX_SURPRISE, MAX_SURPRISE) - hindsight);
        if matches!(score, Some(Score::Centipawns(centipawns)) if centipawns.abs() <= MAX_SCORE)
            && !position.in_check()
            && position.piece_at(mv.to()).is_none()
            && quiet_plies(position) <= MAX_QUIET_PLIES
        {
            let sample = Sample::new(position, label_of(searched + hindsight), record.winner);
            samples.push(if has_result { sample } else { Sample { half_points: NO_RESULT, ..sample } });
        }
    }
    samples.reverse();
    samples
}

/// The centipawns that stand for so many points.
pub fn label_of(points: f32) -> i16 {
    let points = points.clamp(0.0, 1.0);
    let centipawns = (points / (1.0 - points)).ln() * own::CENTIPAWNS_PER_LOGIT as f32;
    (centipawns.round() as i32).clamp(-MAX_SCORE, MAX_SCORE) as i16
}

pub fn points_of(score: Score) -> f32 {
    match score {
        Score::Centipawns(centipawns) => expected_points(centipawns as f32),
        Score::Mate(moves) => f32::from(moves > 0),
        _ => 0.5,
    }
}

/// From 0 for a sure loss to 1 for a sure win.
#[inline(always)]
pub fn expected_points(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / own::CENTIPAWNS_PER_LOGIT as f32).exp())
}

pub fn write_shard(path: &Path, samples: &[Sample]) -> Result<()> {
    files::write_atomically(path, &SHARD.seal(bytemuck::cast_slice(samples)))
}

pub fn read_shard(path: &Path) -> Result<Vec<Sample>> {
    decode(&files::read(path, MAX_SHARD_BYTES)?).with_context(|| path.display().to_string())
}

fn decode(mut bytes: &[u8]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    loop {
        let (whole, rest) = SHARD.open(&mut bytes)?.as_chunks::<{ size_of::<Sample>() }>();
        ensure!(rest.is_empty(), "the shard is damaged: it ends inside a position");
        samples.extend(whole.iter().map(|bytes| bytemuck::pod_read_unaligned::<Sample>(bytes)));
        if bytes.is_empty() {
            ensure!(
                samples.iter().all(Sample::is_well_formed),
                "the shard is damaged: a position is impossible"
            );
            return Ok(samples);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(fen: &str, winner: Color) -> Sample {
        Sample::new(&fen.parse().unwrap(), 25, Some(winner))
    }

    #[test]
    fn a_sample_is_seen_from_the_mover() {
        let red = sample("3k5/9/9/9/9/9/9/9/9/R3K4 w", Color::Red);
        assert_eq!((red.pieces().collect::<Vec<_>>(), red.half_points), (vec![(8, 0), (0, 4), (1, 84)], 2));
        assert_eq!(sample("r3k4/9/9/9/9/9/9/9/9/3K5 b", Color::Black), red);
        for (mover, mirror, fen) in [
            (Color::Red, true, "5k3/9/9/9/9/9/9/9/9/4K3R w"),
            (Color::Black, false, "r3k4/9/9/9/9/9/9/9/9/3K5 b"),
            (Color::Black, true, "4k3r/9/9/9/9/9/9/9/9/5K3 b"),
        ] {
            assert!(red.position(mover, mirror).to_string().starts_with(fen), "{fen}");
        }
    }

    #[test]
    fn labels_lean_toward_what_came_next_and_captures_are_left_out() {
        let mut game = chuhe::Game::default();
        ["h2e2", "h9g7", "e2e6", "a9a8"].iter().for_each(|mv| game.play(mv.parse().unwrap()).unwrap());
        let scores = vec![Some(Score::Centipawns(0)); 4];
        let record = Record { game, scores, winner: Some(Color::Red), ending: Ending::Adjudicated };
        let labels: Vec<_> = samples_of(&record).iter().map(|sample| sample.centipawns).collect();
        // The win is a surprise that counts for 0.08, so the first label is 0.5 + 0.08 × 0.92⁴ = 0.557 points.
        assert_eq!(labels, [46, -50, -59]);
        // A game with no result holds no surprise at its end.
        let unfinished = samples_of(&Record { winner: None, ending: Ending::CutShort, ..record });
        assert!(unfinished.iter().all(|sample| (sample.centipawns, sample.half_points) == (0, NO_RESULT)));
    }

    #[test]
    fn shards_merge_by_concatenation_and_any_damage_is_noticed() {
        let samples =
            [Color::Red, Color::Black].map(|winner| Sample::new(&Position::start(), -5, Some(winner)));
        let file = samples.map(|sample| SHARD.seal(bytemuck::bytes_of(&sample))).concat();
        assert_eq!(decode(&file).unwrap(), samples);
        let mut rng = fastrand::Rng::with_seed(1);
        for at in 0..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= rng.u8(1..);
            assert!(decode(&damaged).is_err(), "byte {at}");
            assert_eq!(decode(&file[..at]).is_ok(), at == file.len() / 2, "cut at {at}");
        }
        assert!(decode(&SHARD.seal(&[0xff; 32])).unwrap_err().to_string().contains("impossible"));
        let three_kings = Sample { pieces: [0; 16], ..sample("3k5/9/9/9/9/9/9/9/9/R3K4 w", Color::Red) };
        assert!(decode(&SHARD.seal(bytemuck::bytes_of(&three_kings))).is_err());
    }
}
