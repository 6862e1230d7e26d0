use std::sync::Arc;

use chuhe::BookChoice;
use parking_lot::Mutex;

use crate::engine::Engine;
use crate::error::{ChuheError, in_range};
use crate::game::{Game, parse_moves};
use crate::record::GameRecord;

/// What a book knows of a move, from the mover's view.
#[derive(uniffi::Record)]
pub struct BookMove {
    /// The move, as coordinates.
    text: String,
    /// Its share of a weighted choice. A move of weight 0 is listed, but never chosen.
    weight: i64,
    #[uniffi(default = 0)]
    wins: i64,
    #[uniffi(default = 0)]
    draws: i64,
    #[uniffi(default = 0)]
    losses: i64,
    /// In centipawns. A mate in N plies is 30000 - N.
    #[uniffi(default = None)]
    score: Option<i32>,
    /// That of the search that gave the score, in plies.
    #[uniffi(default = 0)]
    depth: i32,
}

impl From<chuhe::BookMove> for BookMove {
    fn from(entry: chuhe::BookMove) -> Self {
        let [weight, wins, draws, losses] =
            [entry.weight, entry.wins, entry.draws, entry.losses].map(i64::from);
        let (score, depth) = (entry.score.map(Into::into), entry.depth.into());
        Self { text: entry.mv.to_string(), weight, wins, draws, losses, score, depth }
    }
}

impl TryFrom<BookMove> for chuhe::BookMove {
    type Error = ChuheError;

    fn try_from(given: BookMove) -> Result<Self, ChuheError> {
        let mut entry = Self::new(given.text.parse()?, in_range("a weight", given.weight)?);
        entry.wins = in_range("wins", given.wins)?;
        entry.draws = in_range("draws", given.draws)?;
        entry.losses = in_range("losses", given.losses)?;
        entry.score = given.score.map(|score| in_range("a score", score)).transpose()?;
        entry.depth = in_range("a depth", given.depth)?;
        Ok(entry)
    }
}

/// Moves for known positions, in Chuhe's format or ElephantEye's BOOK.DAT. It needs no engine.
#[derive(uniffi::Object)]
pub struct Book(chuhe::Book);

#[uniffi::export]
impl Book {
    /// The small book that is compiled into the library.
    #[uniffi::constructor]
    fn built_in() -> Result<Self, ChuheError> {
        Ok(Self(chuhe::Book::built_in()?))
    }

    #[uniffi::constructor]
    fn from_bytes(bytes: Vec<u8>) -> Result<Self, ChuheError> {
        Ok(Self(chuhe::Book::from_bytes(bytes)?))
    }

    /// Opens a file, which stays open and is read as it is asked.
    #[uniffi::constructor]
    fn from_file(path: String) -> Result<Self, ChuheError> {
        Ok(Self(chuhe::Book::from_file(path)?))
    }

    /// Its legal moves for the game's position, the heaviest first.
    fn moves(&self, game: Arc<Game>) -> Result<Vec<BookMove>, ChuheError> {
        Ok(self.0.moves(game.0.lock().position())?.into_iter().map(Into::into).collect())
    }

    /// A move that is not banned and does not lose by repetition: the best, or with a seed one picked by weight.
    #[uniffi::method(default(seed = None, banned = []))]
    fn choose(
        &self,
        game: Arc<Game>,
        seed: Option<i64>,
        banned: Vec<String>,
    ) -> Result<Option<BookMove>, ChuheError> {
        let choice =
            seed.map_or(BookChoice::Best, |seed| BookChoice::Weighted { seed: seed.cast_unsigned() });
        Ok(self.0.choose(&game.0.lock(), &parse_moves(&banned)?, choice)?.map(Into::into))
    }

    /// Reads the whole book, to find any damage now.
    fn verify(&self) -> Result<(), ChuheError> {
        Ok(self.0.verify()?)
    }
}

#[uniffi::export]
impl Engine {
    /// Plays from this book, in place of those of the option BookFile, and turns OwnBook on.
    fn set_book(&self, book: Arc<Book>) -> Result<(), ChuheError> {
        Ok(self.0.set_book(book.0.clone())?)
    }
}

/// A book in the making, in memory.
#[derive(uniffi::Object)]
pub struct BookBuilder(Mutex<chuhe::BookBuilder>);

#[uniffi::export]
impl BookBuilder {
    #[uniffi::constructor]
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// Counts a record's first moves: a weight of 3 for the winner's, 1 for the loser's, and otherwise 2. With
    /// its variations, each of their moves gains 1.
    #[uniffi::method(default(plies = 40, variations = false))]
    fn add_record(&self, record: Arc<GameRecord>, plies: i32, variations: bool) -> Result<(), ChuheError> {
        let (record, mut builder, plies) = (record.0.lock(), self.0.lock(), in_range("plies", plies)?);
        builder.add_game(&record, plies);
        if variations {
            builder.add_variations(&record, plies);
        }
        Ok(())
    }

    /// Adds a whole book. From a BOOK.DAT it takes the positions that the book's own moves reach.
    fn add_book(&self, book: Arc<Book>) -> Result<(), ChuheError> {
        Ok(self.0.lock().add_book(&book.0)?)
    }

    /// Puts a legal move in for the game's position, in place of anything known about it.
    fn set_move(&self, game: Arc<Game>, entry: BookMove) -> Result<(), ChuheError> {
        let position = game.0.lock().position().clone();
        Ok(self.0.lock().set_move(&position, entry.try_into()?)?)
    }

    /// Drops the moves that weigh less than this.
    fn prune(&self, weight: i64) -> Result<(), ChuheError> {
        in_range("a weight", weight).map(|weight| self.0.lock().prune(weight))
    }

    /// The book's file.
    fn to_bytes(&self) -> Result<Vec<u8>, ChuheError> {
        Ok(self.0.lock().to_bytes()?)
    }
}
