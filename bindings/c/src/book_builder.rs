use std::ffi::c_void;

use engine::{BookBuilder, BookMove};
use parking_lot::Mutex;

use crate::book::{chuhe_book, chuhe_book_move};
use crate::boundary::{attempt, create, fill, free, hold, read};
use crate::game::{chuhe_game, with_game};
use crate::record::{chuhe_record, with_record};
use crate::status::{chuhe_error, chuhe_status};

/// A book in the making, in memory.
pub struct chuhe_book_builder(Mutex<BookBuilder>);

/// Starts an empty book. You own `*builder`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_new(
    builder: *mut *mut chuhe_book_builder,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe { attempt(error, || create(builder, || Ok(chuhe_book_builder(Mutex::default())))) }
}

/// Frees a builder. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_free(builder: *mut chuhe_book_builder) {
    // SAFETY: the header's rules.
    unsafe { free(builder, |_| {}) }
}

/// Counts the first `plies` moves of a record: a weight of 3 for the winner's, 1 for the loser's, and
/// otherwise 2. With `variations`, each of their moves gains 1. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_add_record(
    builder: *mut chuhe_book_builder,
    record: *const chuhe_record,
    plies: u32,
    variations: bool,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe {
        attempt(error, || {
            let builder = hold(builder, "builder")?;
            with_record(record, |record| {
                let mut builder = builder.0.lock();
                builder.add_game(record, plies);
                if variations {
                    builder.add_variations(record, plies);
                }
                Ok(())
            })
        })
    }
}

/// Adds a whole book. From a BOOK.DAT it takes the positions that the book's own moves reach. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_add_book(
    builder: *mut chuhe_book_builder,
    book: *const chuhe_book,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe { attempt(error, || Ok(hold(builder, "builder")?.0.lock().add_book(&hold(book, "book")?.0)?)) }
}

/// Puts a legal move in for the game's position, in place of anything known about it. The move is read from
/// its `from` and `to`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_set_move(
    builder: *mut chuhe_book_builder,
    game: *const chuhe_game,
    known: *const chuhe_book_move,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe {
        attempt(error, || {
            let (given, position) = (read(known, "known")?, with_game(game, |game| game.position().clone())?);
            let mut entry = BookMove::new(given.entry.try_into()?, given.weight);
            (entry.wins, entry.draws, entry.losses) = (given.wins, given.draws, given.losses);
            (entry.score, entry.depth) =
                ((given.depth > 0).then_some(given.score), given.depth.min(255) as u8);
            Ok(hold(builder, "builder")?.0.lock().set_move(&position, entry)?)
        })
    }
}

/// Drops the moves that weigh less than `weight`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_prune(
    builder: *mut chuhe_book_builder,
    weight: u32,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe { attempt(error, || hold(builder, "builder").map(|builder| builder.0.lock().prune(weight))) }
}

/// Writes the book's file into your buffer. `*needed`, unless null, gets its bytes, whether or not they fit.
/// A buffer of no capacity may be null. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_book_builder_write(
    builder: *const chuhe_book_builder,
    buffer: *mut c_void,
    capacity: usize,
    needed: *mut usize,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe {
        attempt(error, || {
            fill(&hold(builder, "builder")?.0.lock().to_bytes()?, buffer.cast(), capacity, needed)
        })
    }
}
