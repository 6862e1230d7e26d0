//! The rules again, by modular arithmetic on an array of letters. It shares nothing with the engine.

type Spot = (i32, i32);

const STRAIGHT: [Spot; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const SLANTED: [Spot; 4] = [(1, 1), (-1, 1), (1, -1), (-1, -1)];
const JUMPS: [Spot; 8] = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plain {
    wraps_ranks: bool,
    cells: [[u8; 8]; 8],
    white_moves: bool,
    /// K, Q, k and q.
    rights: [bool; 4],
    /// Only if a pawn can take there.
    passed: Option<Spot>,
}

fn name((file, rank): Spot) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

fn spots() -> impl Iterator<Item = Spot> {
    (0..64).map(|index| (index % 8, index / 8))
}

impl Plain {
    pub fn new(fen: &str, wraps_ranks: bool) -> Self {
        let (fields, mut cells) = (fen.split(' ').collect::<Vec<_>>(), [[b'.'; 8]; 8]);
        for (rank, row) in fields[0].rsplit('/').enumerate() {
            let mut file = 0;
            for letter in row.bytes() {
                if letter.is_ascii_digit() {
                    file += usize::from(letter - b'0');
                } else {
                    cells[file][rank] = letter;
                    file += 1;
                }
            }
        }
        let passed = <[u8; 2]>::try_from(fields[3].as_bytes()).ok();
        Self {
            wraps_ranks,
            cells,
            white_moves: fields[1] == "w",
            rights: ['K', 'Q', 'k', 'q'].map(|right| fields[2].contains(right)),
            passed: passed.map(|[file, rank]| ((file - b'a').into(), (rank - b'1').into())),
        }
    }

    fn at(&self, (file, rank): Spot) -> u8 {
        self.cells[file as usize][rank as usize]
    }

    fn set(&mut self, (file, rank): Spot, letter: u8) {
        self.cells[file as usize][rank as usize] = letter;
    }

    fn holds(&self, spot: Spot, white: bool) -> bool {
        self.at(spot) != b'.' && self.at(spot).is_ascii_uppercase() == white
    }

    /// Calls `visit` with each square that the piece attacks, once for each way there.
    fn attacks(&self, from: Spot, mut visit: impl FnMut(Spot)) {
        let (ways, most): ([&[Spot]; 2], i32) = match self.at(from) {
            b'P' => ([&SLANTED[..2], &[]], 1),
            b'p' => ([&SLANTED[2..], &[]], 1),
            b'N' | b'n' => ([&JUMPS, &[]], 1),
            b'B' | b'b' => ([&SLANTED, &[]], 7),
            b'R' | b'r' => ([&STRAIGHT, &[]], 7),
            b'Q' | b'q' => ([&STRAIGHT, &SLANTED], 7),
            _ => ([&STRAIGHT, &SLANTED], 1),
        };
        for (files, ranks) in ways.into_iter().flatten() {
            for steps in 1..=most {
                let rank = from.1 + ranks * steps;
                if !self.wraps_ranks && !(0..8).contains(&rank) {
                    break;
                }
                let to = ((from.0 + files * steps).rem_euclid(8), rank.rem_euclid(8));
                visit(to);
                if self.at(to) != b'.' {
                    break;
                }
            }
        }
    }

    pub fn is_in_check(&self, white: bool) -> bool {
        let (king, mut is_attacked) = (if white { b'K' } else { b'k' }, false);
        for from in spots().filter(|&from| self.holds(from, !white)) {
            self.attacks(from, |to| is_attacked |= self.at(to) == king);
        }
        is_attacked
    }

    /// The board after a move, unless that leaves the mover in check.
    fn after(&self, from: Spot, to: Spot) -> Option<Self> {
        let (mut next, piece) = (*self, self.at(from));
        next.set(from, b'.');
        next.set(to, piece);
        (next.white_moves, next.passed) = (!self.white_moves, None);
        if piece.eq_ignore_ascii_case(&b'p') && self.passed == Some(to) {
            next.set((to.0, from.1), b'.');
        }
        if piece.eq_ignore_ascii_case(&b'k') && from.0 == 4 && (to.0 == 2 || to.0 == 6) {
            let corner = (if to.0 == 2 { 0 } else { 7 }, from.1);
            next.set(((4 + to.0) / 2, from.1), self.at(corner));
            next.set(corner, b'.');
        }
        for (right, corner) in next.rights.iter_mut().zip([(7, 0), (0, 0), (7, 7), (0, 7)]) {
            *right &= ![corner, (4, corner.1)].iter().any(|&spot| spot == from || spot == to);
        }
        if piece.eq_ignore_ascii_case(&b'p') && (to.1 - from.1).abs() == 2 {
            let passed = (to.0, (from.1 + to.1) / 2);
            let open = Self { passed: Some(passed), ..next };
            let mut takers = [1, 7].into_iter().map(|files| ((to.0 + files) % 8, to.1));
            if takers.any(|taker| open.at(taker) == piece ^ 0x20 && open.after(taker, passed).is_some()) {
                next = open;
            }
        }
        (!next.is_in_check(self.white_moves)).then_some(next)
    }

    fn destinations(&self, from: Spot) -> Vec<Spot> {
        let (white, kind, mut ends) = (self.white_moves, self.at(from).to_ascii_lowercase(), Vec::new());
        self.attacks(from, |to| ends.push(to));
        ends.retain(|&to| {
            !self.holds(to, white) && (kind != b'p' || self.at(to) != b'.' || self.passed == Some(to))
        });
        if kind == b'p' {
            let most = if from.1 == if white { 1 } else { 6 } { 2 } else { 1 };
            let ahead = (1..=most).map(|steps| (from.0, from.1 + if white { steps } else { -steps }));
            ends.extend(ahead.take_while(|&to| self.at(to) == b'.'));
        }
        for (right, mut gap, way) in [(0, 5..7, 1), (1, 1..4, -1)] {
            if kind == b'k'
                && self.rights[right + 2 * usize::from(!white)]
                && gap.all(|file| self.at((file, from.1)) == b'.')
                && !self.is_in_check(white)
                && self.after(from, (4 + way, from.1)).is_some()
            {
                ends.push((4 + 2 * way, from.1));
            }
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// Each legal move and where it leads, sorted by name.
    pub fn moves(&self) -> Vec<(String, Self)> {
        let mut moves = Vec::new();
        for from in spots().filter(|&from| self.holds(from, self.white_moves)) {
            for to in self.destinations(from) {
                let Some(mut next) = self.after(from, to) else { continue };
                let text = name(from) + &name(to);
                if !matches!((self.at(from), to.1), (b'P', 7) | (b'p', 0)) {
                    moves.push((text, next));
                    continue;
                }
                for kind in *b"qrbn" {
                    next.set(to, if self.white_moves { kind.to_ascii_uppercase() } else { kind });
                    moves.push((format!("{text}{}", char::from(kind)), next));
                }
            }
        }
        moves.sort_by(|a, b| a.0.cmp(&b.0));
        moves
    }
}
