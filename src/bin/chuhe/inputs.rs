//! The records of files, folders and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chuhe::{ErrorKind, Record, RecordReader};

use crate::Outcome;
use crate::commands::{Fallible, counted, tell};
use crate::progress::{self, Bar};

/// The files that are taken from a folder.
const ENDINGS: [&str; 7] = ["pgn", "pgns", "xqf", "ubb", "dhtmlxq", "fen", "txt"];

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot read {}: {cause}", path.display())
}

/// The paths, with each folder replaced by the records under it, in the order of their names.
pub fn list(paths: &[PathBuf]) -> Fallible<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => add_folder(path, &mut files).map_err(|cause| unreadable(path, cause))?,
            false => files.push(path.clone()),
        }
    }
    Ok(files)
}

fn add_folder(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry.path();
        // A link to a folder is not followed, since it may lead back here.
        if entry.file_type()?.is_dir() {
            add_folder(&path, files)?;
        } else if path.is_file() && ENDINGS.contains(&ending(&path).as_str()) {
            files.push(path);
        }
    }
    Ok(())
}

/// How many games were read, and how many were not.
#[derive(Default)]
pub struct Tally {
    pub good: u64,
    bad: u64,
}

impl Tally {
    /// Fails if any game was left out, so that a script notices.
    pub fn verdict(&self) -> Outcome {
        match self.bad {
            0 => Ok(()),
            bad => {
                Err(format!("{} could not be read; the output holds the rest", counted(bad, "game")).into())
            }
        }
    }
}

/// Hands over each good record and reports each bad one. It fails if none is good.
pub fn read(
    files: &[PathBuf],
    progress: &progress::Args,
    mut take: impl FnMut(&Record) -> Outcome,
) -> Fallible<Tally> {
    let total = files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum();
    let (mut bar, mut tally, done) =
        (Bar::new(progress, total), Tally::default(), Arc::new(AtomicU64::new(0)));
    for path in files {
        for record in RecordReader::new(Counting { source: open(path)?, done: Arc::clone(&done) }) {
            match record {
                Ok(record) => {
                    for warning in record.warnings() {
                        bar.clear();
                        tell(format_args!("{}: warning: {warning}", path.display()));
                    }
                    take(&record)?;
                    tally.good += 1;
                }
                Err(error) if error.kind() == ErrorKind::Io => {
                    return Err(format!("{}: {error}", path.display()).into());
                }
                Err(error) => {
                    bar.clear();
                    tell(format_args!("{}: {error}", path.display()));
                    tally.bad += 1;
                }
            }
            bar.update(done.load(Relaxed), || counted(tally.good, "game"));
        }
    }
    if tally.good == 0 { Err("no game could be read, so nothing was written".into()) } else { Ok(tally) }
}

/// One game of a file, by default the first, kept up to any illegal move.
pub fn one_game(path: &Path, number: Option<NonZero<usize>>) -> Fallible<Record> {
    let (mut reader, name) = (RecordReader::new(open(path)?).salvaging(), path.display());
    let wanted = number.map_or(1, NonZero::get);
    let (count, last) = (1..=wanted).zip(&mut reader).last().ok_or(format!("{name} has no game"))?;
    if count < wanted {
        return Err(format!("{name} has no game {wanted}: it has {}", counted(count as u64, "game")).into());
    }
    let record = last.map_err(|error| format!("{name}: {error}"))?;
    record.warnings().iter().for_each(|warning| tell(format_args!("{name}: warning: {warning}")));
    if number.is_none() && reader.next().is_some() {
        tell(format_args!("{name} has several games, and this is the first"));
    }
    Ok(record)
}

fn open(path: &Path) -> Fallible<Box<dyn Read + Send>> {
    Ok(match is_standard(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|cause| unreadable(path, cause))?),
    })
}

struct Counting {
    source: Box<dyn Read + Send>,
    done: Arc<AtomicU64>,
}

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&count| _ = self.done.fetch_add(count as u64, Relaxed))
    }
}
