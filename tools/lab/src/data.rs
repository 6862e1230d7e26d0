//! Training positions, and the shard files that hold them. Shards merge by concatenation.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use chuhe::PieceKind::{Advisor, Cannon, Chariot, Elephant, Horse, King, Pawn};
use chuhe::internals::{format, setup, slots, unchecked_position};
use chuhe::{Color, Piece, Position, Square};

use crate::chunk::Format;
use crate::files;

const SHARD: Format = Format { name: "shard", magic: *b"CHUHEDAT", versions: 1..=2 };
const MAX_SHARD_BYTES: u64 = 8 << 30;
pub const NO_RESULT: u8 = 3;

/// How a sample goes on from the latest one before it that is no aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It begins a game. So does every sample of version 1, which has no marks.
    First,
    Next,
    /// Random moves lie between them.
    AfterDetour,
    /// The move that led here was taken back.
    Aside,
}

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
    pub half_points: u8,
    /// The link × 2 + the colour that was to move.
    marks: u8,
}

impl Sample {
    pub fn new(position: &Position, centipawns: i16, winner: Option<Color>) -> Self {
        let (board, mover) = (setup(position).board, position.side_to_move());
        let (mut occupied, mut pieces) = (0_u128, [0; 16]);
        for square in 0..90 {
            let source = if mover == Color::Red { square } else { flipped(square) };
            if let Some(piece) = board[source] {
                let count = occupied.count_ones() as usize;
                pieces[count / 2] |=
                    (piece.kind() as u8 * 2 + u8::from(piece.color() != mover)) << (count % 2 * 4);
                occupied |= 1 << square;
            }
        }
        let half_points = winner.map_or(1, |winner| 2 * u8::from(winner == mover));
        let occupied = std::array::from_fn(|i| occupied.to_le_bytes()[i]);
        Self { occupied, pieces, centipawns, half_points, marks: mover as u8 }
    }

    pub fn linked(self, link: Link) -> Self {
        Self { marks: link as u8 * 2 + self.marks % 2, ..self }
    }

    pub fn with_red_to_move(self) -> Self {
        Self { marks: self.marks & !1, ..self }
    }

    pub fn link(&self) -> Link {
        [Link::First, Link::Next, Link::AfterDetour, Link::Aside][usize::from(self.marks / 2 % 4)]
    }

    #[inline(always)]
    pub fn mover(&self) -> Color {
        if self.marks.is_multiple_of(2) { Color::Red } else { Color::Black }
    }

    pub fn without_result(self) -> Self {
        Self { half_points: NO_RESULT, ..self }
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

    /// The position, turned back as it was played.
    #[inline(always)]
    pub fn position(&self, mirror: bool) -> Position {
        let mover = self.mover();
        let pieces = self.pieces().map(|(code, square)| {
            let square = if mirror == (mover == Color::Red) { square + 8 - 2 * (square % 9) } else { square };
            if mover == Color::Red { (code, square) } else { (code ^ 1, 89 - square) }
        });
        unchecked_position(mover, pieces)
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
        let (mut counts, mut strays) = ([0; 16], 0);
        for (code, square) in self.pieces() {
            counts[code] += 1;
            strays += u32::from(!REACHABLE[code][square % 128]);
        }
        self.half_points <= NO_RESULT
            && self.marks < 8
            && strays == 0
            && counts[..2] == [1, 1]
            && counts.iter().zip(MOST).all(|(&count, most)| count <= most)
    }
}

/// By a piece's code and a square.
static REACHABLE: LazyLock<[[bool; 128]; 16]> = LazyLock::new(|| {
    let mut reachable = [[false; 128]; 16];
    let kinds = [King, Advisor, Elephant, Horse, Chariot, Cannon, Pawn];
    let pieces = kinds.map(|kind| [Color::Red, Color::Black].map(|color| Piece::new(color, kind)));
    for (row, &piece) in reachable.iter_mut().zip(pieces.as_flattened()) {
        for (place, square) in row.iter_mut().zip((0..90).filter_map(|at| Square::new(at % 9, at / 9))) {
            *place = slots::can_reach(piece, square);
        }
    }
    reachable
});

/// The square on the same file, with the ranks reversed.
fn flipped(square: usize) -> usize {
    (9 - square / 9) * 9 + square % 9
}

/// From 0 for a sure loss to 1 for a sure win.
#[inline(always)]
pub fn expected_points(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / format::CENTIPAWNS_PER_LOGIT as f32).exp())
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
        let (whole, rest) = SHARD.open(&mut bytes)?.1.as_chunks::<{ size_of::<Sample>() }>();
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
        let black = sample("r3k4/9/9/9/9/9/9/9/9/3K5 b", Color::Black);
        assert_eq!((black.with_red_to_move(), black.mover()), (red, Color::Black));
        for (sample, mirror, fen) in [
            (red, true, "5k3/9/9/9/9/9/9/9/9/4K3R w"),
            (black, false, "r3k4/9/9/9/9/9/9/9/9/3K5 b"),
            (black, true, "4k3r/9/9/9/9/9/9/9/9/5K3 b"),
        ] {
            assert!(sample.position(mirror).to_string().starts_with(fen), "{fen}");
        }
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
        let stray_king = Sample { pieces: 0x180_u128.to_le_bytes(), ..three_kings };
        for impossible in [three_kings, stray_king, Sample { marks: 8, ..samples[0] }] {
            assert!(decode(&SHARD.seal(bytemuck::bytes_of(&impossible))).is_err());
        }
    }

    #[test]
    fn a_shard_of_version_1_opens_with_each_position_as_a_game_of_its_own() {
        let mut bytes = [0; 32];
        // A chariot on a0 and kings on e0 and d9, 25 centipawns, and a result of 2 as a u16.
        (bytes[0], bytes[10], bytes[12], bytes[13], bytes[28], bytes[30]) = (0x11, 0x10, 0x08, 0x01, 25, 2);
        let read = decode(&Format { versions: 1..=1, ..SHARD }.seal(&bytes)).unwrap();
        assert_eq!(read, [sample("3k5/9/9/9/9/9/9/9/9/R3K4 w", Color::Red)]);
        assert_eq!(read[0].link(), Link::First);
    }
}
