//! The host's two ends of a background search: the handle that it holds, and the listener that it lends.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread::ThreadId;

use parking_lot::{Condvar, Mutex};

use crate::error::{Error, Result, refuse};
use crate::search::{Progress, SearchResult, Signals};

/// Hears from a search, on the search's own thread. It may call the engine, and even drop it.
///
/// No call starts once the engine is closed or dropped.
pub trait Listener: Send + 'static {
    /// A line has been searched to a new depth. `Break` stops the search.
    fn on_progress(&mut self, progress: &Progress) -> ControlFlow<()>;

    /// The search is over, and the engine is free for the next.
    fn on_finish(&mut self, _result: std::result::Result<&SearchResult, &Error>) {}
}

pub(super) struct ProgressOnly<F>(pub F);

impl<F: FnMut(&Progress) + Send + 'static> Listener for ProgressOnly<F> {
    fn on_progress(&mut self, progress: &Progress) -> ControlFlow<()> {
        self.0(progress);
        ControlFlow::Continue(())
    }
}

/// Where a search leaves its result.
#[derive(Default)]
pub(super) struct Mailbox {
    content: Mutex<Content>,
    opened: Condvar,
}

#[derive(Default)]
struct Content {
    result: Option<Result<SearchResult>>,
    /// The listener is done too, so the host may free whatever that used.
    is_open: bool,
}

impl Mailbox {
    pub fn put(&self, result: Result<SearchResult>) {
        self.content.lock().result = Some(result);
    }

    pub fn open(&self) {
        self.content.lock().is_open = true;
        self.opened.notify_all();
    }
}

/// A search that runs in the background. Dropping this leaves it running, and it may outlive its engine.
#[derive(Clone)]
pub struct Search {
    pub(super) mailbox: Arc<Mailbox>,
    pub(super) signals: Arc<Signals>,
    pub(super) thread: ThreadId,
}

impl Search {
    /// Blocks until the search and its listener are done, and returns what it found.
    ///
    /// # Errors
    /// If the search or its listener panicked, or if its own progress callback calls this.
    pub fn wait(&self) -> Result<SearchResult> {
        let mut content = self.mailbox.content.lock();
        if self.thread != std::thread::current().id() {
            self.mailbox.opened.wait_while(&mut content, |content| !content.is_open);
        }
        content.result.clone().unwrap_or_else(|| refuse!(Busy, "a search cannot wait for itself"))
    }

    /// Whether [`Search::wait`] would return at once.
    pub fn is_finished(&self) -> bool {
        self.mailbox.content.lock().is_open
    }

    /// Ends this search as soon as it has a move, and never a later one. This does not wait.
    pub fn stop(&self) {
        self.signals.stop();
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("is_finished", &self.is_finished()).finish_non_exhaustive()
    }
}
