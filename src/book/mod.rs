//! Opening books: Chuhe's format, ElephantEye's, OBK and XQB, and the cloud book.

mod builder;
mod choice;
pub mod cloud;
mod eleeye;
mod key;
mod own;
#[cfg(feature = "sqlite-books")]
mod sqlite;
mod storage;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use builder::BookBuilder;
pub use choice::BookChoice;
use storage::Storage;

use crate::board::{Move, Position};
use crate::error::{Result, quoted};
use crate::files;
use crate::rules::Game;

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";

/// An opening book, in Chuhe's format or ElephantEye's `BOOK.DAT`. With the feature `sqlite-books`, it may also be
/// an OBK or XQB file.
///
/// A position's left-right mirror finds the same moves, mirrored. Clones share one book, and any thread
/// may ask.
///
/// ```
/// use chuhe::{Book, BookChoice, Game};
///
/// let mut game = Game::default();
/// let choice = Book::built_in()?.choose(&game, &[], BookChoice::Weighted { seed: 7 })?;
/// game.play(choice.expect("the book knows the start").mv)?;
/// # Ok::<(), chuhe::Error>(())
/// ```
#[derive(Clone)]
pub struct Book(Arc<Format>);

enum Format {
    Own(own::Reader),
    Eleeye(eleeye::Reader),
    #[cfg(feature = "sqlite-books")]
    Sqlite(Box<sqlite::Reader>),
}

/// What a book knows of one move. Results and scores are from the mover's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Its share of a weighted choice. A move of weight 0 is listed, but never chosen.
    pub weight: u32,
    /// Games that it won.
    pub wins: u32,
    /// Games that it drew.
    pub draws: u32,
    /// Games that it lost.
    pub losses: u32,
    /// A search's value in centipawns, if it has had one. A mate in N plies is [`BookMove::MATE`] − N.
    pub score: Option<i16>,
    /// The depth of that search, in plies.
    pub depth: u8,
}

impl BookMove {
    /// The score of a mate that has just been given.
    pub const MATE: i16 = 30_000;

    /// A move with no games and no score.
    pub fn new(mv: Move, weight: u32) -> Self {
        Self { mv, weight, wins: 0, draws: 0, losses: 0, score: None, depth: 0 }
    }

    /// The games with a known result in which it was played.
    pub fn games(&self) -> u32 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    fn mirrored_if(self, is_mirrored: bool) -> Self {
        Self { mv: if is_mirrored { self.mv.mirrored() } else { self.mv }, ..self }
    }
}

impl Book {
    /// The opening book that is compiled into the library: masters' moves, with their games' results.
    ///
    /// # Errors
    /// Only if the library was built with a damaged one.
    pub fn built_in() -> Result<Self> {
        Self::open(Storage::Memory(Cow::Borrowed(include_bytes!("../../books/chuhe.book"))))
    }

    /// Opens a book file, which stays open and is read a block at a time. The content decides the format.
    ///
    /// # Errors
    /// If the file cannot be read, is not a book, or is cut short.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, size) = files::open(path)?;
        Self::open(Storage::File { file: file.into(), size, path: path.into() })
            .map_err(|error| error.within(quoted(&path.to_string_lossy())))
    }

    /// Opens a book that is in memory.
    ///
    /// # Errors
    /// If the bytes are not a book, or are cut short.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::open(Storage::Memory(Cow::Owned(bytes)))
    }

    fn open(storage: Storage) -> Result<Self> {
        let format = if own::has_magic(&storage)? {
            Format::Own(own::Reader::open(storage)?)
        } else if storage.read(0, SQLITE_MAGIC.len()).is_ok_and(|start| start == SQLITE_MAGIC) {
            open_sqlite(storage)?
        } else {
            Format::Eleeye(eleeye::Reader::open(storage)?)
        };
        Ok(Self(Arc::new(format)))
    }

    /// The legal moves that the book holds for a position: by weight, the highest first, and then by score.
    ///
    /// # Errors
    /// If the part of the book that holds the position is damaged or cannot be read.
    pub fn moves(&self, position: &Position) -> Result<Vec<BookMove>> {
        Ok(ranked(match &*self.0 {
            Format::Own(book) => book.moves(position)?,
            Format::Eleeye(book) => book.moves(position)?,
            #[cfg(feature = "sqlite-books")]
            Format::Sqlite(book) => book.moves(position)?,
        }))
    }

    /// Those of [`Book::moves`] that may be played now: they have weight, are not `banned`, and do not lose
    /// by repetition, at once or to the next reply.
    ///
    /// # Errors
    /// As for [`Book::moves`].
    pub fn playable_moves(&self, game: &Game, banned: &[Move]) -> Result<Vec<BookMove>> {
        let mut moves = self.moves(game.position())?;
        if !moves.is_empty() {
            let mut filter = choice::Filter::new(game, banned);
            moves.retain(|entry| entry.weight > 0 && filter.allows(entry.mv));
        }
        Ok(moves)
    }

    /// One of [`Book::playable_moves`], unless there are none.
    ///
    /// # Errors
    /// As for [`Book::moves`].
    pub fn choose(&self, game: &Game, banned: &[Move], choice: BookChoice) -> Result<Option<BookMove>> {
        Ok(choice.among(&self.playable_moves(game, banned)?, game.position()))
    }

    /// Reads the whole book, to find any damage now instead of at a later probe.
    ///
    /// # Errors
    /// If any part is damaged or cannot be read.
    pub fn verify(&self) -> Result<()> {
        match &*self.0 {
            Format::Own(book) => book.visit(|_, _| {}),
            Format::Eleeye(book) => book.verify(),
            #[cfg(feature = "sqlite-books")]
            Format::Sqlite(book) => book.verify(),
        }
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match &*self.0 {
            Format::Own(_) => "Chuhe",
            Format::Eleeye(_) => "ElephantEye",
            #[cfg(feature = "sqlite-books")]
            Format::Sqlite(book) => book.name(),
        };
        write!(f, "Book({name})")
    }
}

#[cfg(feature = "sqlite-books")]
fn open_sqlite(storage: Storage) -> Result<Format> {
    sqlite::Reader::open(storage).map(|book| Format::Sqlite(book.into()))
}

#[cfg(not(feature = "sqlite-books"))]
fn open_sqlite(_: Storage) -> Result<Format> {
    crate::error::refuse!(InvalidBook, "an OBK or XQB book needs Chuhe's `sqlite-books` feature")
}

/// The legal ones of `stored` as `position` sees them. Another position may have the same key.
fn legal_in(position: &Position, stored: &[BookMove], is_mirrored: bool) -> Vec<BookMove> {
    stored
        .iter()
        .map(|entry| entry.mirrored_if(is_mirrored))
        .filter(|entry| position.is_legal_move(entry.mv))
        .collect()
}

fn ranked(mut moves: Vec<BookMove>) -> Vec<BookMove> {
    moves.sort_by_key(|entry| Reverse((entry.weight, entry.score)));
    moves
}
