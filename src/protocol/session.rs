//! The host's side of a session.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{JoinHandle, ThreadId};
use std::{fmt, io};

use parking_lot::Mutex;

use super::commands::Interpreter;
use super::output::Output;
use super::scheduler::{Commands, Scheduler};
use super::{Event, Input, parse};
use crate::engine::{self, Engine};
use crate::error::{Error, ErrorKind, Result, refuse};

/// Events that may wait for the session's thread before their senders do.
const CHANNEL_EVENTS: usize = 1024;

/// Where a session's output goes. Every call comes from the session's own thread.
pub trait Host: Send + 'static {
    /// The engine says a line. It has no line ending.
    fn on_line(&mut self, line: &str);

    /// The session has taken a line in. This is for a log, which gets both directions in order.
    fn on_input(&mut self, _line: &str) {}

    /// The option `Debug Log File` was set. An empty path closes the log.
    ///
    /// # Errors
    /// The library writes no files, so by default every path is refused.
    fn set_log_file(&mut self, path: &str) -> io::Result<()> {
        if path.is_empty() { Ok(()) } else { Err(io::Error::other("this host keeps no log file")) }
    }
}

pub struct Callback<F>(pub F);

impl<F: FnMut(&str) + Send + 'static> Host for Callback<F> {
    fn on_line(&mut self, line: &str) {
        self.0(line);
    }
}

/// An engine behind the UCI and UCCI text protocols. `uci` or `ucci` picks one; until then it is UCI.
///
/// Dropping it stops any search and waits for its threads. No line arrives after that.
pub struct Session {
    events: SyncSender<Event>,
    thread: Mutex<Option<JoinHandle<()>>>,
    thread_id: ThreadId,
    has_quit: AtomicBool,
    is_closed: Arc<AtomicBool>,
}

impl Session {
    /// The longest line that a session takes.
    pub const MAX_LINE_BYTES: usize = 1 << 20;

    /// A session that passes each line of its output to `on_line`, on a thread of its own.
    ///
    /// # Errors
    /// If memory is short, or no thread can be started.
    pub fn new(on_line: impl FnMut(&str) + Send + 'static) -> Result<Self> {
        Self::with_host(Callback(on_line))
    }

    /// A session over an engine that the host has set up, or made as a [sibling](Engine::sibling).
    ///
    /// # Errors
    /// If no thread can be started.
    pub fn with_engine(engine: Engine, on_line: impl FnMut(&str) + Send + 'static) -> Result<Self> {
        Self::start(engine, Callback(on_line))
    }

    /// A session for a host that also keeps a log.
    ///
    /// # Errors
    /// As [`Session::new`].
    pub fn with_host(host: impl Host) -> Result<Self> {
        Self::start(Engine::new()?, host)
    }

    fn start(engine: Engine, host: impl Host) -> Result<Self> {
        Self::over(host, |output, events| Interpreter::new(engine, output, events))
    }

    pub(crate) fn over<C: Commands>(
        host: impl Host,
        commands: impl FnOnce(Output, SyncSender<Event>) -> C,
    ) -> Result<Self> {
        let ((events, inbox), is_closed) = (sync_channel(CHANNEL_EVENTS), Arc::new(AtomicBool::new(false)));
        let scheduler = Scheduler::new(commands(Output::new(host, Arc::clone(&is_closed)), events.clone()));
        let thread = engine::spawn_thread("chuhe-session", move || scheduler.run(inbox))?;
        let (thread_id, thread) = (thread.thread().id(), Mutex::new(Some(thread)));
        Ok(Self { events, thread, thread_id, has_quit: AtomicBool::new(false), is_closed })
    }

    /// Queues a line of UTF-8 and returns without waiting for it. The callback may call this too.
    ///
    /// A command that the engine refuses is answered with an `info string error:` line, not here.
    ///
    /// # Errors
    /// If the line is too long or not UTF-8, which is answered with an error line as well; if the session
    /// has had `quit`; or if the callback has queued more than a thousand lines without returning.
    pub fn send(&self, line: impl AsRef<[u8]>) -> Result<()> {
        let bytes = line.as_ref();
        let flaw = match str::from_utf8(bytes) {
            _ if bytes.len() > Self::MAX_LINE_BYTES => Error::new(
                ErrorKind::TooLarge,
                format!("the line is too long: the limit is {} bytes", Self::MAX_LINE_BYTES),
            ),
            Err(cause) => Error::new(ErrorKind::InvalidCommand, format!("the line is not UTF-8: {cause}")),
            Ok(text) => {
                let mut lines = text.split(['\n', '\r']).map(parse::tidy).filter(|line| !line.is_empty());
                return lines.try_for_each(|line| self.post(Input { text: line.into(), flaw: None }));
            }
        };
        let start = String::from_utf8_lossy(bytes.get(..64).unwrap_or(bytes));
        self.post(Input { text: parse::tidy(&start).into(), flaw: Some(flaw.clone()) })?;
        Err(flaw)
    }

    /// Whether `quit` has been sent.
    pub fn has_quit(&self) -> bool {
        self.has_quit.load(SeqCst)
    }

    /// Ends the input, and blocks until every queued line is answered. A search with a limit runs to it;
    /// one without is stopped.
    pub fn finish(self) {
        self.end();
    }

    /// Does what dropping does, for a session that others still hold, such as its own callback.
    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.end();
    }

    fn post(&self, input: Input) -> Result<()> {
        if self.has_quit() {
            refuse!(InvalidCommand, "the session has quit");
        }
        let is_quit = input.command() == "quit" && input.flaw.is_none();
        self.deliver(Event::Input(input))?;
        self.has_quit.fetch_or(is_quit, SeqCst);
        Ok(())
    }

    fn deliver(&self, event: Event) -> Result<()> {
        let is_own_thread = self.thread_id == std::thread::current().id();
        let delivered = match self.events.try_send(event) {
            Err(TrySendError::Full(_)) if is_own_thread => refuse!(Busy, "the session's queue is full"),
            Err(TrySendError::Full(event)) => self.events.send(event).is_ok(),
            other => other.is_ok(),
        };
        if delivered { Ok(()) } else { refuse!(InvalidCommand, "the session has quit") }
    }

    fn end(&self) {
        // A failure means that the thread has ended, or is this one and has events enough to wake it.
        let _ = self.deliver(Event::EndOfInput);
        let thread = self.thread.lock().take();
        thread.into_iter().for_each(engine::join);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("has_quit", &self.has_quit()).finish_non_exhaustive()
    }
}
