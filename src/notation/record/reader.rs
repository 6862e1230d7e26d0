//! Tells a file's format from its content, and hands out its records.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use super::lines::{CHUNK_BYTES, Lines, read_up_to};
use super::{MAX_BYTES, Record, Strictness, pgn, xqf};
use crate::error::{Error, ErrorKind, Result, quoted, refuse};

/// The records of a file, one at a time and in constant memory.
///
/// It reads PGN, XQF, DhtmlXQ, bare move lists and FEN with moves. The content decides the format and the
/// encoding. A bad game gives an error that names it, and the next one is read as usual. A file with no
/// game at all gives one error.
pub struct RecordReader(Records<Box<dyn Read + Send>>);

impl RecordReader {
    /// Reads from a stream, which needs no buffer.
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self(Records::new(Box::new(source), Strictness::Refuse))
    }

    /// Reads a file's bytes, or a pasted text.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::new(Cursor::new(bytes))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        open_plain_file(path.as_ref()).map(Self::new)
    }

    /// Keeps each game up to its first illegal move, as [`Record::salvage`] does.
    #[must_use]
    pub fn salvaging(self) -> Self {
        Self(Records { strictness: Strictness::Salvage, ..self.0 })
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.0.next()
    }
}

impl fmt::Debug for RecordReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecordReader").field("games", &self.0.games).finish_non_exhaustive()
    }
}

/// Opens a file, but not a pipe, which can block for ever.
pub fn open_plain_file(path: &Path) -> Result<File> {
    let open = || match std::fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(std::io::Error::other("it is not a plain file")),
    };
    open().or_else(|cause| refuse!(Io, "cannot read {}: {cause}", quoted(&path.to_string_lossy())))
}

pub(super) fn first(bytes: &[u8], strictness: Strictness) -> Result<Record> {
    Records::new(bytes, strictness).next().unwrap_or_else(|| Err(no_game()))
}

fn no_game() -> Error {
    let message = "no game was found: this is not PGN, XQF, DhtmlXQ, a list of moves or a FEN";
    Error::new(ErrorKind::InvalidRecord, message)
}

struct Records<R> {
    state: State<R>,
    games: u64,
    strictness: Strictness,
}

enum State<R> {
    Unread(R),
    Text(Box<Lines<R>>),
    Finished,
}

impl<R: Read> Records<R> {
    fn new(source: R, strictness: Strictness) -> Self {
        Self { state: State::Unread(source), games: 0, strictness }
    }

    fn next(&mut self) -> Option<Result<Record>> {
        let mut lines = match std::mem::replace(&mut self.state, State::Finished) {
            State::Finished => return None,
            State::Text(lines) => lines,
            State::Unread(mut source) => {
                let mut head = Vec::new();
                if let Err(error) = read_up_to(&mut source, CHUNK_BYTES, &mut head) {
                    return Some(Err(error));
                }
                if xqf::is_xqf(&head) {
                    let record = read_up_to(&mut source, MAX_BYTES, &mut head)
                        .and_then(|_| xqf::read(head, self.strictness));
                    return Some(record.map_err(|error| error.within("game 1")));
                }
                match Lines::new(head, source) {
                    Ok(lines) => Box::new(lines),
                    Err(error) => return Some(Err(error)),
                }
            }
        };
        let Some(record) = pgn::read(&mut lines, self.strictness) else {
            return (self.games == 0).then(|| Err(no_game()));
        };
        self.games += 1;
        if !record.as_ref().is_err_and(|error| error.kind() == ErrorKind::Io) {
            self.state = State::Text(lines);
        }
        Some(record.map_err(|error| error.within(format_args!("game {}", self.games))))
    }
}
