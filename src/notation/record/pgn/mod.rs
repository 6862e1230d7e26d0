//! PGN, and the looser texts that people paste: bare move lists, and FEN with moves.

mod draft;
mod headers;
mod read;
mod tokens;
mod write;

pub(super) use read::read;
