//! A set of tables, and asking it.

use std::fmt;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::built_in::{self, BUILT_IN_ATTACKERS};
use super::cache::Cache;
use super::ending::Ending;
use super::file::{Source, TableFile};
use super::guards::Guards;
use super::shelf::{Shelf, Shelved};
use super::trust;
use super::value::{self, DRAWN, LOST, Level, TableKind, Wdl, wdl_of};
use crate::board::{Move, Position};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::rules::Rules;

/// The built-in tables' blocks are numbered below this.
const FIRST_FOLDER_BLOCK: usize = 1 << 20;

/// The endgame tables of some folders, and behind them the built-in verdicts. A clone shares the files and the
/// cache, and any thread may ask.
///
/// Answers are for a position with no history. A file is read one block at a time, and at most 32 MB of blocks
/// are kept.
#[derive(Clone)]
pub struct Tables(Arc<Shared>);

struct Shared {
    shelf: Shelf,
    /// Filled when a game first comes to an ending, so an engine starts no slower for it.
    built_in: OnceLock<Shelf>,
    cache: Cache,
    problems: Mutex<Vec<Error>>,
}

impl Tables {
    /// The built-in verdicts alone.
    pub fn built_in() -> Self {
        Self::with(Shelf::default(), Vec::new())
    }

    fn with(shelf: Shelf, problems: Vec<Error>) -> Self {
        Self(Arc::new(Shared {
            shelf,
            built_in: OnceLock::new(),
            cache: Cache::new(),
            problems: Mutex::new(problems),
        }))
    }

    /// Opens the `.wdl`, `.dtc` and `.dtm` files in the folders. Of two alike, the first counts. A file that is
    /// damaged, cut or foreign is left out, and named in [`Tables::problems`].
    ///
    /// # Errors
    /// If a folder cannot be listed.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let (mut shelf, mut problems) = (Shelf::from_block(FIRST_FOLDER_BLOCK), Vec::new());
        let guards = Guards::new();
        for folder in folders {
            let folder = folder.as_ref();
            // The host may change its working folder later.
            let listing = std::path::absolute(folder).and_then(std::fs::read_dir);
            let paths = listing.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut paths: Vec<_> = paths
                .or_else(|cause| refuse!(Io, "cannot list the tables in {}: {cause}", folder.display()))?;
            paths.retain(|path| {
                path.extension().is_some_and(|end| end.to_string_lossy().parse::<TableKind>().is_ok())
            });
            paths.sort();
            for path in paths {
                match TableFile::open_sharing(&Source::File(path), &guards) {
                    Ok(file) => {
                        problems.extend(file.header.is_outdated.then(|| outdated(&file.source)));
                        shelf.add(file);
                    }
                    Err(error) => problems.push(left_out(error)),
                }
            }
        }
        Ok(Self::with(shelf, problems))
    }

    /// The folders' tables that are in use, with the fewest pieces first.
    pub fn list(&self) -> Vec<(Ending, TableKind)> {
        let mut tables: Vec<_> =
            self.0.shelf.files().map(|file| (file.header.ending, file.header.kind)).collect();
        tables.sort_by_key(|table| table.0.pieces());
        tables
    }

    /// Why each file that is left out is so. Damage inside a block adds to the list when that block is read.
    pub fn problems(&self) -> Vec<Error> {
        self.0.problems.lock().clone()
    }

    /// Frees the blocks that are kept. They are read again when they are next wanted.
    pub(crate) fn release_blocks(&self) {
        self.0.cache.clear();
    }

    /// The verdict with no move limit.
    pub(super) fn verdict(&self, position: &Position, rules: Rules) -> Option<Wdl> {
        TableKind::ALL.into_iter().find_map(|kind| self.level(position, kind, rules)).map(wdl_of)
    }

    /// A legal move's worth by each kind. If any kind has an answer, the verdict is there.
    pub(super) fn worth(&self, position: &Position, mv: Move, rules: Rules) -> [Option<Level>; 3] {
        let (next, is_capture) = (position.after(mv), position.is_capture(mv));
        let levels = TableKind::ALL.map(|kind| self.level(&next, kind, rules));
        let any = levels.into_iter().flatten().next();
        TableKind::ALL.map(|kind| {
            let needs_only_verdict = kind == TableKind::Wdl || (kind == TableKind::Dtc && is_capture);
            let level = if needs_only_verdict { any } else { levels[kind as usize] };
            level.map(|level| value::before(level, kind, is_capture))
        })
    }

    /// Whether a position has so few pieces that a table may know it.
    #[inline(always)]
    pub(crate) fn may_know(&self, position: &Position) -> bool {
        position.attacker_count() <= BUILT_IN_ATTACKERS
            || position.occupied().len() <= self.0.shelf.most_pieces
    }

    /// One of the folders' files.
    pub(super) fn file(&self, ending: Ending, kind: TableKind) -> Option<&TableFile> {
        self.0.shelf.get(ending, kind).map(|shelved| &shelved.file)
    }

    fn shelved(&self, ending: Ending, kind: TableKind) -> Option<&Shelved> {
        self.0.shelf.get(ending, kind).or_else(|| {
            let may_be_built_in = ending.attackers() <= BUILT_IN_ATTACKERS as usize;
            may_be_built_in.then(|| self.0.built_in.get_or_init(built_in::shelf).get(ending, kind))?
        })
    }

    /// The most plies that any win of a position's ending takes to its next conversion.
    pub(super) fn longest(&self, position: &Position) -> Option<u16> {
        self.shelved(Ending::of(position).0, TableKind::Wdl).map(|shelved| shelved.file.header.longest)
    }

    /// A verdict, from those after each move.
    fn verdict_by_moves(&self, position: &Position, rules: Rules) -> Option<Level> {
        let (mut best, mut is_sure) = (LOST, true);
        for mv in position.legal_moves() {
            match self.level(&position.after(mv), TableKind::Wdl, rules) {
                Some(level) => best = value::better(best, value::before(level, TableKind::Wdl, false)),
                None => is_sure = false,
            }
        }
        (is_sure || wdl_of(best) == Wdl::Win).then_some(best)
    }

    /// A table's entry, if it holds under `rules`.
    pub(super) fn level(&self, position: &Position, kind: TableKind, rules: Rules) -> Option<Level> {
        if !position.has_attackers() {
            return Some(DRAWN);
        }
        let (ending, swapped) = Ending::of(position);
        let Shelved { file, first_block, is_left_out } = self.shelved(ending, kind)?;
        let (index, step) = (file.layout.index_of(position, swapped), file.header.positions_per_block());
        if matches!(file.source, Source::BuiltIn(_)) && index >= file.layout.half {
            return self.verdict_by_moves(position, rules);
        }
        let number = index / step;
        let load = |bytes: &mut _| file.read_blocks(number..number + 1, bytes);
        match self.0.cache.with(first_block + number, load, |bytes| file.header.level(bytes, index % step)) {
            Ok(level) => trust::holds(&file.header, level, rules).then_some(level),
            Err(error) => {
                if !is_left_out.swap(true, Relaxed) {
                    let error = left_out(error);
                    self.0.problems.lock().push(error);
                }
                None
            }
        }
    }
}

fn left_out(error: Error) -> Error {
    let error = error.within("a table is left out");
    log::warn!("{error}");
    error
}

fn outdated(source: &Source) -> Error {
    let cause = "an earlier reading of the chase rule, so it gives only the answers that cannot have changed";
    Error::new(ErrorKind::InvalidTable, format!("{source} was built under {cause}; build it again"))
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("files", &self.0.shelf.files().count()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_verdicts_are_opened_only_for_an_ending() {
        let tables = Tables::built_in();
        assert_eq!(tables.verdict(&Position::default(), Rules::new()), None);
        assert!(tables.0.built_in.get().is_none());
        let ending: Position = "3k5/4a4/9/9/9/9/9/9/9/R3K4 w".parse().unwrap();
        assert_eq!(tables.verdict(&ending, Rules::new()), Some(Wdl::Win));
    }
}
