//! `Engine`: options, a hash table and threads around the search.

pub mod bench;
pub mod options;
mod state;

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::Mutex;
pub use state::State;

use crate::board::Position;
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::eval::nnue::Net;
use crate::rules::Game;
use crate::search::{self, Limits, Progress, SearchResult, Signals};

/// A searcher with its own options, net and hash table. A process may hold many.
///
/// Any thread may call any method. Searches run on the engine's own threads, which exist only while it
/// searches. Dropping it stops the search and waits for them.
pub struct Engine {
    slot: Arc<Mutex<Slot>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

struct Slot {
    /// Away while a task runs.
    state: Option<Box<State>>,
    /// Those of the latest task.
    signals: Arc<Signals>,
}

/// A search that runs in the background. Dropping this leaves it running.
#[derive(Debug)]
pub struct Search(mpsc::Receiver<Result<SearchResult>>);

impl Search {
    /// Blocks until the search ends, and returns what it found. The progress callback must not call this.
    ///
    /// # Errors
    /// If the progress callback panicked.
    pub fn wait(self) -> Result<SearchResult> {
        self.0.recv().unwrap_or_else(|_| refuse!(Internal, "the search ended without a result"))
    }
}

impl Engine {
    /// An engine with the built-in net, one thread and 16 MB of hash.
    ///
    /// # Errors
    /// If memory is short.
    pub fn new() -> Result<Self> {
        let slot = Slot { state: Some(Box::new(State::new()?)), signals: Arc::default() };
        Ok(Self { slot: Arc::new(Mutex::new(slot)), thread: Mutex::new(None) })
    }

    /// Sets an option by its UCI or UCCI name, in any letter case.
    ///
    /// # Errors
    /// If the name is unknown, the value is not allowed or cannot take effect, or a search is running.
    pub fn set_option(&self, name: &str, value: &str) -> Result<()> {
        let option = options::find(name)?;
        let value = option.parse(value)?;
        self.with_state(|state| state.set(option, value))?
    }

    /// Uses `net` from the next search on, and forgets what was learned with the old one.
    ///
    /// # Errors
    /// If memory is short, or a search is running.
    pub fn set_net(&self, net: Net) -> Result<()> {
        self.with_state(|state| state.set_net(net))?
    }

    /// Forgets what earlier searches learned.
    ///
    /// # Errors
    /// If a search is running.
    pub fn new_game(&self) -> Result<()> {
        self.with_state(State::forget)
    }

    /// The value of a position without any search, in centipawns for the side to move.
    ///
    /// # Errors
    /// If a search is running.
    pub fn evaluate(&self, position: &Position) -> Result<i32> {
        self.with_state(|state| state.recipe.evaluate(position))
    }

    /// Searches the game's position, and blocks until a limit is reached or another thread stops it.
    ///
    /// # Errors
    /// If a search is already running, or no thread can be started.
    pub fn search(&self, game: &Game, limits: Limits) -> Result<SearchResult> {
        self.start_search(game, limits, |_| {})?.wait()
    }

    /// Starts a search and returns at once. `on_progress` runs on the search's thread after each depth.
    ///
    /// # Errors
    /// If a search is already running, or no thread can be started.
    pub fn start_search(
        &self,
        game: &Game,
        limits: Limits,
        mut on_progress: impl FnMut(&Progress) + Send + 'static,
    ) -> Result<Search> {
        let (game, started, (sender, receiver)) = (game.clone(), Instant::now(), mpsc::channel());
        self.spawn(
            move |state, signals| Ok(state.search((&game, &limits), started, signals, &mut on_progress)),
            move |result| drop(sender.send(result)),
        )?;
        Ok(Search(receiver))
    }

    /// Ends the running search, if any, as soon as it has a move. This does not wait.
    pub fn stop(&self) {
        self.slot.lock().signals.stop();
    }

    /// Says that the opponent played the move being pondered: the search goes on, on the clock.
    pub fn ponder_hit(&self) {
        self.slot.lock().signals.hit_ponder();
    }

    pub(crate) fn with_state<R>(&self, work: impl FnOnce(&mut State) -> R) -> Result<R> {
        self.slot.lock().state.as_deref_mut().map(work).ok_or_else(busy)
    }

    /// Lends the state to `task` on a new thread. The engine is free again by the time that `done` runs.
    pub(crate) fn spawn<R>(
        &self,
        task: impl FnOnce(&mut State, &Signals) -> Result<R> + Send + 'static,
        done: impl FnOnce(Result<R>) + Send + 'static,
    ) -> Result<()> {
        let mut slot = self.slot.lock();
        if slot.state.is_none() {
            return Err(busy());
        }
        // The state follows the thread through a channel, so that a failed start cannot lose it.
        let (handover, home) = (mpsc::channel::<(Box<State>, Arc<Signals>)>(), Arc::clone(&self.slot));
        let thread = spawn_thread("chuhe-search", move || {
            let Ok((mut state, signals)) = handover.1.recv() else { return };
            let result = guarded(|| task(&mut state, &signals));
            home.lock().state = Some(state);
            done(result);
        })?;
        slot.signals = Arc::default();
        if let Some(state) = slot.state.take() {
            let _ = handover.0.send((state, Arc::clone(&slot.signals)));
        }
        let finished = self.thread.lock().replace(thread);
        drop(slot);
        join(finished);
        Ok(())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
        join(self.thread.get_mut().take());
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

fn busy() -> Error {
    Error::new(ErrorKind::Busy, "the engine is searching")
}

pub fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    search::thread(name)
        .spawn(work)
        .or_else(|cause| refuse!(OutOfResources, "cannot start a thread: {cause}"))
}

/// Waits for a thread, unless a callback has brought us here on that very thread.
pub fn join(thread: Option<JoinHandle<()>>) {
    if let Some(thread) = thread.filter(|thread| thread.thread().id() != std::thread::current().id()) {
        let _ = thread.join();
    }
}

/// Turns a panic into an error.
pub fn guarded<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        refuse!(Internal, "a panic was caught: {}", message.unwrap_or("it has no message"))
    })
}
