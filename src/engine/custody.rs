//! Who holds an engine's state: the engine, or the thread of a running task.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{JoinHandle, ThreadId};
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::state::{Recipe, State};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::search::{self, Signals};

/// How long a call waits for a stopped task to end. Only a callback that blocks makes it take this long.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Custody {
    slot: Mutex<Slot>,
    returned: Condvar,
}

struct Slot {
    holder: Holder,
    /// Those of the latest task.
    signals: Arc<Signals>,
    /// There can be several, since a task's last callback may start the next task.
    threads: Vec<JoinHandle<()>>,
}

enum Holder {
    Engine(Box<State>),
    Task(ThreadId, Recipe),
    Closed,
}

impl Custody {
    pub fn new(state: State) -> Arc<Self> {
        let slot =
            Slot { holder: Holder::Engine(Box::new(state)), signals: Arc::default(), threads: Vec::new() };
        Arc::new(Self { slot: Mutex::new(slot), returned: Condvar::new() })
    }

    pub fn signals(&self) -> Arc<Signals> {
        Arc::clone(&self.slot.lock().signals)
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.slot.lock().holder, Holder::Closed)
    }

    /// The evaluation in use, which a running task does not hide.
    pub fn recipe(&self) -> Result<Recipe> {
        match &self.slot.lock().holder {
            Holder::Engine(state) => Ok(state.recipe.clone()),
            Holder::Task(_, recipe) => Ok(recipe.clone()),
            Holder::Closed => Err(closed()),
        }
    }

    /// `work` runs under the lock, so it must not log: the host's logger may call the engine.
    pub fn with_state<R>(&self, work: impl FnOnce(&mut State) -> R) -> Result<R> {
        self.settled().holder.state().map(work)
    }

    /// Lends the state to `task` on a new thread. It is back by the time that `done` runs.
    pub fn lend<R>(
        self: &Arc<Self>,
        task: impl FnOnce(&mut State, &Signals) -> Result<R> + Send + 'static,
        done: impl FnOnce(Result<R>) + Send + 'static,
    ) -> Result<(ThreadId, Arc<Signals>)> {
        let mut slot = self.settled();
        let recipe = slot.holder.state()?.recipe.clone();
        // The state follows the thread through a cell, so that a failed start cannot lose it.
        let cell = Arc::new(Mutex::new(None::<Box<State>>));
        let (signals, mut parcel) = (Arc::<Signals>::default(), cell.lock());
        let thread = spawn_thread("chuhe-search", {
            let (cell, signals, custody) = (Arc::clone(&cell), Arc::clone(&signals), Arc::clone(self));
            move || {
                let Some(mut state) = cell.lock().take() else { return };
                let result = guarded(|| task(&mut state, &signals));
                custody.take_back(state);
                done(result);
            }
        })?;
        let id = thread.thread().id();
        if let Holder::Engine(state) = std::mem::replace(&mut slot.holder, Holder::Task(id, recipe)) {
            *parcel = Some(state);
        }
        slot.signals = Arc::clone(&signals);
        let ended: Vec<_> = slot.threads.extract_if(.., |thread| thread.is_finished()).collect();
        slot.threads.push(thread);
        drop((slot, parcel));
        ended.into_iter().for_each(join);
        Ok((id, signals))
    }

    /// Stops any task, frees the state, and waits for the threads.
    pub fn close(&self) {
        let mut slot = self.slot.lock();
        slot.holder = Holder::Closed;
        slot.signals.stop();
        let threads = std::mem::take(&mut slot.threads);
        drop(slot);
        self.returned.notify_all();
        threads.into_iter().for_each(join);
    }

    fn take_back(&self, state: Box<State>) {
        let mut slot = self.slot.lock();
        if matches!(slot.holder, Holder::Task(..)) {
            slot.holder = Holder::Engine(state);
        }
        self.returned.notify_all();
    }

    /// The lock, once a task that was told to stop has done so. A host may thus stop and go straight on.
    fn settled(&self) -> MutexGuard<'_, Slot> {
        let (mut slot, current) = (self.slot.lock(), std::thread::current().id());
        let is_ending = |slot: &mut Slot| {
            matches!(slot.holder, Holder::Task(thread, _) if thread != current) && slot.signals.is_stopped()
        };
        self.returned.wait_while_for(&mut slot, is_ending, PATIENCE);
        slot
    }
}

impl Holder {
    fn state(&mut self) -> Result<&mut State> {
        match self {
            Self::Engine(state) => Ok(state),
            Self::Task(..) => refuse!(Busy, "the engine is searching"),
            Self::Closed => Err(closed()),
        }
    }
}

fn closed() -> Error {
    Error::new(ErrorKind::Closed, "the engine is closed")
}

pub fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    search::thread(name)
        .spawn(work)
        .or_else(|cause| refuse!(OutOfResources, "cannot start a thread: {cause}"))
}

/// Waits for a thread, unless a callback has brought us here on that very thread.
pub fn join(thread: JoinHandle<()>) {
    if thread.thread().id() != std::thread::current().id() {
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
