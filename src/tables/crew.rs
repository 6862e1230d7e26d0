//! Shares a range of work among threads.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Result, refuse};

pub struct Crew<'a> {
    pub threads: usize,
    /// Asked now and then on the calling thread.
    pub should_stop: &'a mut dyn FnMut() -> bool,
}

/// `wanted` threads, or with 0 one for each core.
pub fn threads(wanted: usize) -> usize {
    if wanted == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { wanted.min(1024) }
}

impl Crew<'_> {
    /// Does `work` on each stretch of `step` in `range`, and returns the results in order.
    pub fn map<R: Send>(
        &mut self,
        range: Range<usize>,
        step: usize,
        work: impl Fn(Range<usize>) -> R + Sync,
    ) -> Result<Vec<R>> {
        let (next, count) = (AtomicUsize::new(0), range.len().div_ceil(step));
        let labour = |should_stop: &mut dyn FnMut() -> bool| {
            let mut results = Vec::new();
            loop {
                if should_stop() {
                    next.store(count, Relaxed);
                    return None;
                }
                let number = next.fetch_add(1, Relaxed);
                if number >= count {
                    return Some(results);
                }
                let start = range.start + number * step;
                results.push((number, work(start..range.end.min(start + step))));
            }
        };
        let results = std::thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let spawn = |_| {
                let builder = std::thread::Builder::new().name("chuhe-tables".into());
                builder.spawn_scoped(scope, || labour(&mut || false)).ok()
            };
            let helpers: Vec<_> = (1..self.threads.min(count)).map_while(spawn).collect();
            let mut results = labour(self.should_stop)?;
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Some(results)
        });
        let Some(mut results) = results else { refuse!(Stopped, "the work on the tables was stopped") };
        results.sort_unstable_by_key(|result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
    }
}
