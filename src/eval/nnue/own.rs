//! Chuhe's own net and its file. `nets/README.md` gives the layout.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, cast_slice};

pub use super::inputs::KingBuckets;
use super::net::{self, Weights};
use super::{FirstLayer, Inputs, OUTPUT_BUCKETS, Psqt, zeroed_vec};
use crate::board::{PieceKind, Position, slots};
use crate::error::{Result, refuse};
use crate::simd::{Block, Simd};

pub const MAGIC: &[u8; 8] = b"CHUHENET";
pub const VERSION: u32 = 1;
/// The checksum covers the file from here on.
pub const CHECKED_FROM: usize = 16;
pub const WIDTH_STEP: usize = 128;
pub const MAX_WIDTH: usize = 2048;

/// What 1.0 is in the accumulator, where activations are clipped to it.
pub const ACTIVATION_ONE: i32 = 255;
/// What 1.0 is in the head's weights. They stay within ±127, so that weight × activation fits 16 bits.
pub const HEAD_ONE: i32 = 64;
/// The centipawns in an output of 1.0, which is one unit of the log-odds of winning.
pub const CENTIPAWNS_PER_LOGIT: i32 = 200;
pub const UNITS_PER_CENTIPAWN: i32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    pub checksum: u32,
    pub width: u32,
    pub king_buckets: KingBuckets,
    pub padding: [u8; 38],
}

pub fn inputs(buckets: KingBuckets) -> Inputs {
    Inputs::new(buckets, |bucket, piece, square| bucket * slots::COUNT + slots::slot(piece, square))
}

pub fn input_count(buckets: KingBuckets) -> usize {
    (usize::from(buckets.into_iter().fold(0, u8::max)) + 1) * slots::COUNT
}

/// The output bucket for the two sides' `Position::force` added together.
#[inline(always)]
pub fn output_bucket(force: u32) -> usize {
    (force as usize / 2).min(OUTPUT_BUCKETS - 1)
}

/// One squared, clipped unit for each sum, straight into the output.
pub struct Head {
    /// By bucket, then the mover's view and the other's.
    weights: Cow<'static, [Block]>,
    biases: Cow<'static, [i32]>,
}

impl Head {
    pub(super) fn arrays(&self) -> [&[u8]; 2] {
        [cast_slice(&self.weights), cast_slice(&self.biases)]
    }

    /// The output bucket and the positional value.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, position: &Position, views: [&[Block]; 2]) -> (usize, i32) {
        let chariots = position.of_kind(PieceKind::Chariot);
        let (bucket, size) = (output_bucket(position.majors().len() + chariots.len()), views[0].len());
        let mut totals = [simd.splat32(0); 4];
        for (side, view) in views.into_iter().enumerate() {
            let weights = cast_slice(&self.weights[(2 * bucket + side) * size..][..size]).as_chunks::<4>().0;
            for (sums, weights) in cast_slice(view).as_chunks::<4>().0.iter().zip(weights) {
                for lane in 0..4 {
                    let active = simd.clamp16(sums[lane], ACTIVATION_ONE as i16);
                    totals[lane] = simd.dot16(totals[lane], simd.mul16(active, weights[lane]), active);
                }
            }
        }
        let total = cast_slice::<_, i32>(&totals).iter().fold(0_i32, |total, &lane| total.wrapping_add(lane));
        let logit = i64::from(total / ACTIVATION_ONE) + i64::from(self.biases[bucket]);
        let units = logit * i64::from(CENTIPAWNS_PER_LOGIT * UNITS_PER_CENTIPAWN);
        (bucket, (units / i64::from(ACTIVATION_ONE * HEAD_ONE)) as i32)
    }
}

/// A checked file, cut into its arrays.
pub struct Sections<'a> {
    pub header: Header,
    pub biases: &'a [u8],
    pub weights: &'a [u8],
    pub head_weights: &'a [u8],
    pub psqt: &'a [u8],
    pub head_biases: &'a [u8],
}

impl<'a> Sections<'a> {
    pub fn of(file: &'a [u8]) -> Result<Self> {
        let Some((header, mut rest)) = file.split_at_checked(size_of::<Header>()) else {
            refuse!(InvalidNet, "the net is cut short inside its header");
        };
        let header: Header = bytemuck::pod_read_unaligned(header);
        let width = header.width as usize;
        if header.magic != *MAGIC {
            refuse!(InvalidNet, "the net is not in Chuhe's format");
        }
        if header.version != VERSION {
            refuse!(
                InvalidNet,
                "the net has format version {}, and this Chuhe reads {VERSION}",
                header.version
            );
        }
        let width_fits = (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP);
        if !width_fits || header.king_buckets.iter().any(|&bucket| bucket > 5) {
            refuse!(InvalidNet, "the net is damaged: its header gives an impossible shape");
        }
        let inputs = input_count(header.king_buckets);
        let sizes = [
            2 * width,
            2 * width * inputs,
            4 * width * OUTPUT_BUCKETS,
            size_of::<Psqt>() * inputs,
            size_of::<Psqt>(),
        ];
        let expected = size_of::<Header>() + sizes.iter().sum::<usize>();
        if file.len() != expected {
            let fault = if file.len() < expected { "cut short" } else { "damaged" };
            refuse!(InvalidNet, "the net is {fault}: it has {} bytes, not {expected}", file.len());
        }
        if crc32fast::hash(&file[CHECKED_FROM..]) != header.checksum {
            refuse!(InvalidNet, "the net is damaged: its checksum is wrong");
        }
        let [biases, weights, head_weights, psqt, head_biases] =
            sizes.map(|size| rest.split_off(..size).unwrap_or_default());
        Ok(Self { header, biases, weights, head_weights, psqt, head_biases })
    }

    fn assemble<K: Keep<'a>>(&self) -> Result<Weights> {
        let first = FirstLayer {
            inputs: inputs(self.header.king_buckets),
            biases: K::keep(self.biases)?,
            weights: K::keep(self.weights)?,
            psqt: K::keep(self.psqt)?,
        };
        let head = Head { weights: K::keep(self.head_weights)?, biases: K::keep(self.head_biases)? };
        Ok(Weights { first, head: net::Head::Own(head), units_per_centipawn: UNITS_PER_CENTIPAWN })
    }
}

/// How a file's bytes become arrays that outlive the call.
trait Keep<'a> {
    fn keep<T: Pod>(bytes: &'a [u8]) -> Result<Cow<'static, [T]>>;
}

struct Copied;
struct InPlace;

impl Keep<'_> for Copied {
    fn keep<T: Pod>(bytes: &[u8]) -> Result<Cow<'static, [T]>> {
        let mut values = zeroed_vec(bytes.len() / size_of::<T>())?;
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        Ok(Cow::Owned(values))
    }
}

impl Keep<'static> for InPlace {
    fn keep<T: Pod>(bytes: &'static [u8]) -> Result<Cow<'static, [T]>> {
        bytemuck::try_cast_slice(bytes)
            .map_or_else(|_| Copied::keep(bytes), |values| Ok(Cow::Borrowed(values)))
    }
}

pub(super) fn read(file: &[u8]) -> Result<Weights> {
    Sections::of(file)?.assemble::<Copied>()
}

/// Reads a file that is part of the binary, with no copy.
pub(super) fn read_in_place(file: &'static [u8]) -> Result<Weights> {
    Sections::of(file)?.assemble::<InPlace>()
}
