//! An engine's endgame tablebases.

use super::paths::{listed, locate};
use crate::error::{Error, Result};
use crate::tablebase::Tables;

pub struct TableChoice {
    tables: Option<Tables>,
    built_in: Tables,
    pub is_on: bool,
    /// How many of their problems a session has told its host.
    told: usize,
}

impl TableChoice {
    pub fn new() -> Self {
        Self { tables: None, built_in: Tables::built_in(), is_on: true, told: 0 }
    }

    pub fn set(&mut self, tables: Option<Tables>) {
        (self.tables, self.told) = (tables, 0);
    }

    pub fn in_use(&self) -> &Tables {
        self.tables.as_ref().filter(|_| self.is_on).unwrap_or(&self.built_in)
    }

    pub fn release_memory(&mut self) {
        self.built_in = Tables::built_in();
        self.tables.iter().for_each(Tables::release_blocks);
    }

    /// The problems that have come up since the last call.
    pub fn news(&mut self) -> Vec<Error> {
        let problems = self.tables.iter().flat_map(Tables::problems);
        let news: Vec<_> = problems.skip(self.told).collect();
        self.told += news.len();
        news
    }
}

/// The tables of the folders that an option's value lists.
pub fn open(paths: &str) -> Result<Option<Tables>> {
    let folders: Vec<_> = listed(paths).map(locate).collect();
    (!folders.is_empty()).then(|| Tables::open(folders)).transpose()
}
