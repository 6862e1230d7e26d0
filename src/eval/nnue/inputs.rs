//! Which input a piece on a square sets, in each side's view.

use crate::board::slots::can_reach;
use crate::board::{Color, Piece, PieceKind, Square};

/// The input of each piece on each square, while a side's king stays in one bucket and on one wing.
pub type View = [[u16; Square::SPAN]; Piece::COUNT];

/// The bucket for a king on d0, e0, d1, e1, d2 and e2 of its own view.
pub type KingBuckets = [u8; 6];

#[derive(PartialEq, Eq)]
pub struct Inputs {
    pub views: Vec<View>,
    /// By the square of the viewer's king, which also tells its colour.
    view_ids: [u8; Square::SPAN],
}

impl Inputs {
    /// `input` numbers a bucket, piece and square as seen by a red viewer whose king is not on the f-file.
    pub fn new(buckets: KingBuckets, input: impl Fn(usize, Piece, Square) -> usize) -> Self {
        let mut inputs = Self { views: Vec::new(), view_ids: [0; Square::SPAN] };
        let mut known = Vec::new();
        for color in Color::BOTH {
            for king in Square::all().filter(|&square| can_reach(Piece::new(color, PieceKind::King), square))
            {
                let mirror = king.file() == 5;
                let bucket =
                    buckets[usize::from(2 * king.seen_by(color).rank() + u8::from(king.file() == 4))];
                let identity = (color, bucket, mirror);
                if !known.contains(&identity) {
                    known.push(identity);
                    inputs
                        .views
                        .push(view(color, mirror, |piece, square| input(bucket.into(), piece, square)));
                }
                inputs.view_ids[king.index()] =
                    known.iter().take_while(|&&other| other != identity).count() as u8;
            }
        }
        inputs
    }

    #[inline(always)]
    pub fn view_id(&self, king: Square) -> usize {
        self.view_ids[king.index()].into()
    }
}

fn view(color: Color, mirror: bool, input: impl Fn(Piece, Square) -> usize) -> View {
    let mut view = [[0; Square::SPAN]; Piece::COUNT];
    for piece in Piece::all() {
        for square in Square::all().filter(|&square| can_reach(piece, square)) {
            let seen = if mirror { square.mirrored() } else { square }.seen_by(color);
            view[piece.index()][square.index()] = input(piece.seen_by(color), seen) as u16;
        }
    }
    view
}
