//! `Engine`: options, a transposition table and threads around the search.

pub mod bench;
mod books;
#[cfg(feature = "cloud")]
mod cloud;
mod eval_config;
mod handle;
mod levels;
mod listing;
#[allow(missing_docs)]
pub mod options;
mod paths;
mod runner;
mod stance;
#[allow(missing_docs)]
mod state;
mod state_slot;
mod suggestion;
mod tables;

use std::fmt;
use std::sync::Arc;

use eval_config::EvalConfig;
pub use handle::{Listener, Search};
use handle::{Mailbox, ProgressOnly};
pub use listing::{OptionInfo, OptionKind};
use options::{Declaration, Id, Value};
pub use runner::Runner;
pub use stance::Stance;
pub use state::State;
use state_slot::StateSlot;
use web_time::Instant;

use crate::board::Position;
use crate::book::Book;
use crate::error::Result;
use crate::eval::nnue::{Net, NetPool};
use crate::platform::{OnPause, Pause, Strand, guarded, run_now};
use crate::rules::{Game, Rules};
use crate::search::tt::Entry;
use crate::search::{Limits, Progress, SearchResult, Signals};
use crate::tablebase::Tables;

/// A searcher with its own options, net and transposition table. A process may hold many.
///
/// Any thread may call any method. Searches run on the engine's own threads, which exist only while it
/// searches. Dropping it stops the search and waits for them.
///
/// While it searches, calls that would change it are refused. Once the search has been told to stop, they
/// wait for it instead.
///
/// After a `fork`, the child can use an engine that was idle. One that was searching gives errors there.
///
/// WebAssembly has no threads. There a search runs on the caller's, and has ended when the call that starts it returns.
pub struct Engine {
    slot: Arc<StateSlot>,
    nets: NetPool,
}

impl Engine {
    /// An engine with the built-in net, one thread and 16 MB of hash.
    ///
    /// # Errors
    /// If memory is short.
    pub fn new() -> Result<Self> {
        Self::with_pool(NetPool::default(), None)
    }

    /// As [`Engine::new`], for WebAssembly. There its searches, and those of its siblings and coaches, keep calling
    /// `on_pause`, which may stop them or send a session its next lines. On other targets it is never called.
    ///
    /// # Errors
    /// If memory is short.
    pub fn with_pauses(on_pause: fn(Pause)) -> Result<Self> {
        Self::with_pool(NetPool::default(), Some(on_pause))
    }

    /// A new engine, as from [`Engine::new`], that pools its nets with this one and its other siblings.
    /// Equal nets are held once among them, however each was loaded. They share nothing else.
    ///
    /// # Errors
    /// If memory is short.
    pub fn sibling(&self) -> Result<Self> {
        Self::with_pool(self.nets.clone(), self.slot.on_pause)
    }

    fn with_pool(nets: NetPool, on_pause: OnPause) -> Result<Self> {
        Ok(Self { slot: StateSlot::new(State::new(nets.clone())?, on_pause), nets })
    }

    /// The options that [`Engine::set_option`] takes.
    pub fn options() -> Vec<OptionInfo> {
        listing::engine_options()
    }

    /// Sets an option by its UCI or UCCI name, in any letter case.
    ///
    /// # Errors
    /// If the name is unknown, the value is not allowed or cannot take effect, or a search is running.
    pub fn set_option(&self, name: &str, value: &str) -> Result<()> {
        let option = options::find(name)?;
        self.set(option, option.parse(value)?)?;
        log::debug!("{} is now {}", option.name(), crate::error::quoted(value));
        Ok(())
    }

    pub(crate) fn set(&self, option: &Declaration, value: Value<'_>) -> Result<()> {
        match (option.id, value) {
            // Opening tables logs, which must not happen under the lock.
            (Id::TablePath, Value::Path(paths)) => self.set_tables(tables::open(paths)?),
            _ => self.with_state(|state| state.set(option, value))?,
        }
    }

    /// Uses `net` from the next search on, and forgets what was learned with the old one.
    ///
    /// # Errors
    /// If memory is short, or a search is running.
    #[doc(alias = "NNUE")]
    pub fn set_net(&self, net: Net) -> Result<()> {
        self.with_state(|state| state.set_net(net))?
    }

    /// Plays from `book`, in place of those of the option `BookFile`, and turns `OwnBook` on.
    ///
    /// # Errors
    /// If a search is running.
    pub fn set_book(&self, book: Book) -> Result<()> {
        self.with_state(|state| state.set_book(book))
    }

    /// Uses these endgame tables, or only the built-in verdicts, from the next search on. Engines that are
    /// given clones of one [`Tables`] share its cache, which the option `TablePath` does not do.
    ///
    /// # Errors
    /// If a search is running.
    #[doc(alias = "tablebase")]
    pub fn set_tables(&self, tables: Option<Tables>) -> Result<()> {
        self.with_state(|state| state.set_tables(tables))
    }

    /// The name of the SIMD back end in use, as the option `SIMD` has it.
    ///
    /// # Errors
    /// If the engine is closed.
    pub fn backend(&self) -> Result<&'static str> {
        Ok(self.slot.eval_config()?.backend.name())
    }

    /// Forgets what earlier searches learned.
    ///
    /// # Errors
    /// If a search is running.
    #[doc(alias = "ucinewgame")]
    pub fn new_game(&self) -> Result<()> {
        self.with_state(State::new_game)
    }

    /// Frees the transposition table, the threads' memory and the cached blocks of endgame tables, for an app that
    /// goes to the background. The options and the net stay, and the next search takes the memory again.
    ///
    /// # Errors
    /// If a search is running.
    pub fn release_memory(&self) -> Result<()> {
        self.with_state(State::release_memory)
    }

    /// The value of a position without any search, in centipawns for the side to move. A running search
    /// does not hinder this.
    ///
    /// # Errors
    /// If memory is short.
    #[doc(alias = "static eval")]
    pub fn evaluate(&self, position: &Position) -> Result<i32> {
        self.slot.eval_config()?.evaluate(position)
    }

    /// Searches the game's position, and blocks until a limit is reached or another thread stops it.
    ///
    /// # Errors
    /// If a search is already running, or memory or threads have run out.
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
        on_progress: impl FnMut(&Progress) + Send + 'static,
    ) -> Result<Search> {
        self.start_search_with(game, limits, ProgressOnly(on_progress))
    }

    /// Starts a search for a listener that may stop it, or wants to hear of its end.
    ///
    /// # Errors
    /// As [`Engine::start_search`].
    pub fn start_search_with(&self, game: &Game, limits: Limits, listener: impl Listener) -> Result<Search> {
        let (game, started, mailbox) = (game.clone(), Instant::now(), Arc::<Mailbox>::default());
        let task = {
            let slot = Arc::clone(&self.slot);
            move |listener: &mut _, state: &mut State, signals: &Signals| {
                log::debug!("searching with {}", state.eval_config().describe());
                let result = state.search((&game, &limits), started, signals, &mut |progress| {
                    if !slot.is_closed() && Listener::on_progress(listener, progress).is_break() {
                        signals.stop();
                    }
                });
                state.drop_book_notes();
                result
            }
        };
        let done = {
            let (slot, mailbox) = (Arc::clone(&self.slot), Arc::clone(&mailbox));
            move |listener, result: Result<SearchResult>| {
                mailbox.put(result.clone());
                let heard = guarded(|| {
                    let listener = Some(listener).filter(|_| !slot.is_closed());
                    listener
                        .into_iter()
                        .for_each(|mut listener| Listener::on_finish(&mut listener, result.as_ref()));
                    Ok(())
                });
                if let Err(error) = heard {
                    mailbox.put(Err(error));
                }
                mailbox.open();
            }
        };
        let (strand, signals) = self.slot.lend(listener, task, done)?;
        run_now(&strand);
        Ok(Search { mailbox, signals, strand })
    }

    /// Ends the running search, if any, as soon as it has a move. This does not wait.
    pub fn stop(&self) {
        self.slot.signals().stop();
    }

    /// Says that the opponent played the move being pondered: the search goes on, on the clock.
    pub fn ponder_hit(&self) {
        self.slot.signals().hit_ponder();
    }

    /// Does what dropping does, for an engine that others still hold. Later calls get an error.
    ///
    /// A running callback is waited for, unless it is the caller, or waits for the search whose callback is.
    pub fn close(&self) {
        self.slot.close();
    }

    fn with_state<R>(&self, work: impl FnOnce(&mut State) -> R) -> Result<R> {
        self.slot.with_state(work)
    }
}

/// What the protocols and the coach ask of an engine, beyond what any host may.
impl Engine {
    /// What the rule options say.
    pub(crate) fn rules(&self) -> Result<Rules> {
        self.with_state(|state| state.rules())
    }

    pub(crate) fn eval_config(&self) -> Result<EvalConfig> {
        self.slot.eval_config()
    }

    /// The tablebases in use.
    #[cfg(feature = "coach")]
    pub(crate) fn tables(&self) -> Result<Tables> {
        self.with_state(|state| state.tables().clone())
    }

    /// Gives a host that has no other thread a turn, during work that is not a search.
    #[cfg(feature = "coach")]
    pub(crate) fn pause(&self) {
        crate::platform::Bell::new(self.slot.on_pause).pause();
    }

    /// What the transposition table holds for a position. A running search does not hinder this.
    pub(crate) fn probe_tt(&self, position: &Position) -> Result<Option<Entry>> {
        Ok(self.slot.tt_reader()?.and_then(|tt| tt.probe(position.key())))
    }

    /// Whether to play from books for as long as the host has not set `OwnBook`.
    pub(crate) fn set_book_default(&self, on: bool) -> Result<()> {
        self.with_state(|state| state.set_book_default(on))
    }

    /// What a session should tell its host of the books and the tablebases. Each note is given once.
    pub(crate) fn take_notes(&self) -> Vec<String> {
        self.with_state(State::take_notes).unwrap_or_default()
    }

    /// Runs `task` on a new thread. The engine is free again by the time that `done` runs.
    pub(crate) fn spawn<R>(
        &self,
        task: impl FnOnce(Runner<'_>) -> Result<R> + Send + 'static,
        done: impl FnOnce(Result<R>) + Send + 'static,
    ) -> Result<Arc<Strand>> {
        self.slot
            .lend((), |(), state, signals| task(Runner::new(state, signals)), |(), result| done(result))
            .map(|(strand, _)| strand)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.close();
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
