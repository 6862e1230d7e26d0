//! Training positions, and the shard files that hold them. Shards merge by concatenation.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use chuhe::internals::{quiet_plies, setup};
use chuhe::{Color, Position, Score};

use crate::arena::Record;
use crate::chunk::Format;
use crate::files;

const SHARD: Format = Format { name: "shard", magic: *b"CHUHEDAT", version: 1 };
const MAX_SHARD_BYTES: u64 = 8 << 30;
/// Past this, the score says more about the move limit than about the pieces.
const MAX_QUIET_PLIES: u16 = 50;
const MAX_SCORE: i32 = 3000;

/// A position turned so that red is to move, with its labels for that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    /// One bit a square, from a0 along the ranks.
    occupied: [u8; 12],
    /// Kind × 2 + colour for each of those squares, low nibble first.
    pieces: [u8; 16],
    pub centipawns: i16,
    /// 0 lost, 1 drawn, 2 won.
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
    pub fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut occupied, mut codes) = (self.occupied(), u128::from_le_bytes(self.pieces));
        std::iter::from_fn(move || {
            let next = (occupied != 0).then(|| (codes as usize & 15, occupied.trailing_zeros() as usize));
            (occupied, codes) = (occupied & occupied.wrapping_sub(1), codes >> 4);
            next
        })
    }

    fn is_well_formed(&self) -> bool {
        self.half_points <= 2
            && self.occupied().count_ones() <= 32
            && self.pieces().all(|(code, square)| code < 14 && square < 90)
    }
}

/// A game's quiet positions: not in check, with no capture to make, and not yet decided.
pub fn samples_of(record: &Record) -> Vec<Sample> {
    let mut position = record.game.start().clone();
    let mut samples = Vec::new();
    for (&mv, &score) in record.game.moves().iter().zip(&record.scores) {
        if let Some(Score::Centipawns(score)) = score
            && score.abs() <= MAX_SCORE
            && !position.in_check()
            && position.piece_at(mv.to()).is_none()
            && quiet_plies(&position) <= MAX_QUIET_PLIES
        {
            samples.push(Sample::new(&position, score as i16, record.winner));
        }
        position = position.play(mv).expect("a game holds only legal moves");
    }
    samples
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
