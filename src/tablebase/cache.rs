//! The uncompressed blocks that were used last.

use arrayvec::ArrayVec;
use parking_lot::Mutex;

use super::file::BLOCK_BYTES;
use crate::error::Result;

const MAX_BYTES: usize = 32 << 20;
const WAYS: usize = 8;

/// Blocks with their numbers, the latest used first.
type Set = ArrayVec<(usize, Vec<u8>), WAYS>;

pub struct Cache(Vec<Mutex<Set>>);

impl Cache {
    /// It takes memory only as blocks come.
    pub fn new() -> Self {
        Self((0..MAX_BYTES / BLOCK_BYTES / WAYS).map(|_| Mutex::default()).collect())
    }

    pub fn clear(&self) {
        self.0.iter().for_each(|set| set.lock().clear());
    }

    /// Looks at a block, which `load` reads into an empty buffer if it is not there.
    #[inline]
    pub fn with<R>(
        &self,
        block: usize,
        load: impl FnOnce(&mut Vec<u8>) -> Result<()>,
        look: impl FnOnce(&[u8]) -> R,
    ) -> Result<R> {
        let mut set = self.0[block % self.0.len()].lock();
        match set.iter().position(|way| way.0 == block) {
            Some(0) => {}
            Some(way) => set[..=way].rotate_right(1),
            None => {
                let mut bytes = set.pop_at(WAYS - 1).map(|way| way.1).unwrap_or_default();
                bytes.clear();
                load(&mut bytes)?;
                set.insert(0, (block, bytes));
            }
        }
        Ok(look(&set[0].1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_set_gives_up_the_block_that_was_used_longest_ago() {
        let (cache, mut loaded) = (Cache(vec![Mutex::default()]), Vec::new());
        for block in [0, 1, 2, 3, 4, 5, 6, 7, 0, 8, 0, 2, 1] {
            let load = |bytes: &mut Vec<u8>| {
                loaded.push(block);
                bytes.push(block);
                Ok(())
            };
            assert_eq!(cache.with(block.into(), load, <[u8]>::to_vec), Ok(vec![block]));
        }
        assert_eq!(loaded, [0, 1, 2, 3, 4, 5, 6, 7, 8, 1]);
    }

    #[test]
    fn a_cleared_cache_reads_its_blocks_again() {
        let (cache, mut loads) = (Cache::new(), 0);
        for _ in 0..2 {
            let load = |_: &mut Vec<u8>| {
                loads += 1;
                Ok(())
            };
            cache.with(5, load, |_| ()).unwrap();
            cache.clear();
        }
        assert_eq!(loads, 2);
    }
}
