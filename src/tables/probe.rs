//! A set of tables, and asking it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::cache::Cache;
use super::ending::Ending;
use super::file::TableFile;
use super::trust;
use super::value::{self, DRAWN, Level, TableKind, TableMove, TableValue, Wdl, distance_of, wdl_of};
use crate::board::{Move, Position};
use crate::error::{Error, Result, refuse};
use crate::rules::Rules;

/// The endgame tables of some folders. A clone shares the files and the cache, and any thread may ask.
///
/// Answers are for a position with no history and no move limit. A file is read one block at a time, and at
/// most 32 MB of blocks are kept.
#[derive(Clone)]
pub struct Tables(Arc<Shelf>);

struct Shelf {
    endings: BTreeMap<Ending, [Option<Shelved>; 3]>,
    most_pieces: u32,
    cache: Cache,
    problems: Mutex<Vec<Error>>,
}

struct Shelved {
    file: TableFile,
    /// Its first block's number among those of all the files.
    first_block: usize,
    is_left_out: AtomicBool,
}

impl Tables {
    /// Opens the `.wdl`, `.dtc` and `.dtm` files in the folders. Of two alike, the first counts. A file that is
    /// damaged, cut or foreign is left out, and named in [`Tables::problems`].
    ///
    /// # Errors
    /// If a folder cannot be listed.
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let (mut endings, mut problems, mut blocks) = (BTreeMap::<_, [_; 3]>::new(), Vec::new(), 0);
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
                match TableFile::open(&path) {
                    Ok(file) => {
                        let (first_block, place) = (blocks, endings.entry(file.header.ending).or_default());
                        blocks += file.block_count();
                        let place: &mut Option<_> = &mut place[file.header.kind as usize];
                        place.get_or_insert(Shelved { file, first_block, is_left_out: false.into() });
                    }
                    Err(error) => problems.push(left_out(error)),
                }
            }
        }
        Ok(Self(Arc::new(Shelf {
            most_pieces: endings.keys().map(|ending| ending.pieces() as u32).max().unwrap_or(0),
            endings,
            cache: Cache::new(blocks),
            problems: Mutex::new(problems),
        })))
    }

    /// The tables in use, with the fewest pieces first.
    pub fn list(&self) -> Vec<(Ending, TableKind)> {
        let all = self.0.endings.keys().flat_map(|&ending| TableKind::ALL.map(|kind| (ending, kind)));
        let mut tables: Vec<_> = all.filter(|&(ending, kind)| self.file(ending, kind).is_some()).collect();
        tables.sort_by_key(|table| table.0.pieces());
        tables
    }

    /// Why each file that is left out is so. Damage inside a block adds to the list when that block is read.
    pub fn problems(&self) -> Vec<Error> {
        self.0.problems.lock().clone()
    }

    /// The verdict, unless no table has one that holds under `rules`.
    pub fn wdl(&self, position: &Position, rules: Rules) -> Option<Wdl> {
        let mut levels = TableKind::ALL.into_iter().filter_map(|kind| self.level(position, kind, rules));
        levels.next().map(wdl_of)
    }

    /// The verdict and the distances, unless no table has an answer that holds under `rules`.
    pub fn probe(&self, position: &Position, rules: Rules) -> Option<TableValue> {
        value_of(TableKind::ALL.map(|kind| self.level(position, kind, rules)))
    }

    /// Every legal move, best first: by verdict, then distance to mate, then distance to conversion.
    /// Those with no value come between the draws and the losses.
    pub fn moves(&self, position: &Position, rules: Rules) -> Vec<TableMove> {
        let worth = |mv| (mv, self.worth(position, mv, rules));
        let mut moves: Vec<_> = position.legal_moves().into_iter().map(worth).collect();
        moves.sort_by_key(|&(_, levels)| {
            let [wdl, dtc, dtm] = levels.map(|level| level.map(value::merit));
            Reverse((wdl.unwrap_or(-1), dtm, dtc))
        });
        moves.into_iter().map(|(mv, levels)| TableMove { mv, value: value_of(levels) }).collect()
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

    #[inline(always)]
    pub(crate) fn most_pieces(&self) -> u32 {
        self.0.most_pieces
    }

    pub(super) fn file(&self, ending: Ending, kind: TableKind) -> Option<&TableFile> {
        self.shelved(ending, kind).map(|shelved| &shelved.file)
    }

    fn shelved(&self, ending: Ending, kind: TableKind) -> Option<&Shelved> {
        let shelved = self.0.endings.get(&ending)?[kind as usize].as_ref();
        shelved.filter(|shelved| !shelved.is_left_out.load(Relaxed))
    }

    /// A table's entry, if it holds under `rules`.
    pub(super) fn level(&self, position: &Position, kind: TableKind, rules: Rules) -> Option<Level> {
        if !position.has_attackers() {
            return Some(DRAWN);
        }
        let (ending, swapped) = Ending::of(position);
        let Shelved { file, first_block, is_left_out } = self.shelved(ending, kind)?;
        let (index, step) = (file.layout.index_of(position, swapped), file.header.positions_per_block());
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

fn value_of(levels: [Option<Level>; 3]) -> Option<TableValue> {
    let [_, dtc, dtm] = levels.map(|level| level.and_then(distance_of));
    Some(TableValue { wdl: wdl_of(levels.into_iter().flatten().next()?), dtm, dtc })
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("endings", &self.0.endings.len()).finish_non_exhaustive()
    }
}
