//! Keeps what self-play makes. A position takes a hundred times as long to play as to learn from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::data::{self, Sample};

pub struct Archive {
    folder: PathBuf,
    /// That of the latest shard.
    number: u64,
    unsaved: Vec<Sample>,
}

impl Archive {
    /// New shards are numbered after those that are there, so their names sort oldest first.
    pub fn open(folder: &Path) -> Result<Self> {
        let entries = std::fs::create_dir_all(folder).and_then(|()| std::fs::read_dir(folder));
        let mut number = 0;
        for entry in entries.with_context(|| format!("cannot write in {}", folder.display()))? {
            let path = entry?.path();
            number = number.max(path.file_stem().and_then(|stem| stem.to_str()?.parse().ok()).unwrap_or(0));
        }
        Ok(Self { folder: folder.into(), number, unsaved: Vec::new() })
    }

    pub fn add(&mut self, samples: &[Sample]) {
        self.unsaved.extend(samples);
    }

    pub fn save(&mut self) -> Result<()> {
        if !self.unsaved.is_empty() {
            self.number = self.number.checked_add(1).context("the archive has no number left")?;
            data::write_shard(&self.folder.join(format!("{:012}.shard", self.number)), &self.unsaved)?;
            self.unsaved.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_run_adds_to_the_shards_of_an_earlier_one() {
        let folder = tempfile::tempdir().unwrap();
        let samples = [1, 2].map(|label| Sample::new(&chuhe::Position::start(), label, None));
        for sample in samples {
            let mut archive = Archive::open(folder.path()).unwrap();
            archive.add(&[sample]);
            archive.save().and_then(|()| archive.save()).unwrap();
        }
        let mut paths: Vec<_> =
            std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let saved: Vec<_> = paths.iter().map(|path| data::read_shard(path).unwrap()).collect();
        assert_eq!(saved, samples.map(|sample| [sample]));
    }
}
