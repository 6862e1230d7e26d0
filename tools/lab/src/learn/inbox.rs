//! Shards that were made elsewhere, and put in the folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::data::{self, Sample};

pub struct Inbox {
    folder: PathBuf,
    /// The size and time of each file that could not be read. It may be on its way in, so a change earns a new try.
    refused: HashMap<PathBuf, (u64, SystemTime)>,
}

impl Inbox {
    pub fn new(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder.join("taken"))?;
        Ok(Self { folder: folder.into(), refused: HashMap::new() })
    }

    /// The samples of the first shard that can be read. Its file moves to `taken/`.
    pub fn take(&mut self) -> Result<Option<Vec<Sample>>> {
        let mut paths =
            std::fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "shard"));
        paths.sort();
        for path in paths {
            let Ok(state) = std::fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?)))
            else {
                continue;
            };
            if self.refused.get(&path) == Some(&state) {
                continue;
            }
            match data::read_shard(&path) {
                Ok(samples) => {
                    std::fs::rename(&path, self.free_place(&path))?;
                    eprintln!("took {} positions from {}", samples.len(), path.display());
                    return Ok(Some(samples));
                }
                Err(cause) => {
                    eprintln!("left until it changes: {cause:#}");
                    self.refused.insert(path, state);
                }
            }
        }
        Ok(None)
    }

    /// Two job runners may give their shards the same name.
    fn free_place(&self, path: &Path) -> PathBuf {
        let first = self.folder.join("taken").join(path.file_name().unwrap_or_default());
        let others = (2_u64..).map(|number| first.with_extension(format!("{number}.shard")));
        std::iter::once(first.clone())
            .chain(others)
            .find(|place| !place.exists())
            .expect("the numbers do not end")
    }
}
