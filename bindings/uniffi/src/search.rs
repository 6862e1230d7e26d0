use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use crate::error::{ChuheError, ListenerError};
use crate::game::Game;
use crate::limits::Limits;
use crate::report::{SearchProgress, SearchResult};

/// Hears from a search, on the engine's own thread. It may call the engine. If it throws, the search stops
/// and its result is a Listener error.
#[uniffi::export(callback_interface)]
pub trait SearchListener: Send + Sync {
    /// A line has been searched to a new depth.
    fn on_progress(&self, progress: SearchProgress) -> Result<(), ListenerError>;
}

struct Relay {
    listener: Option<Box<dyn SearchListener>>,
    thrown: Arc<OnceLock<ChuheError>>,
    /// The engine drops its listener however the search ends, and that wakes all who await it.
    _running: async_channel::Sender<Infallible>,
}

impl chuhe::Listener for Relay {
    fn on_progress(&mut self, progress: &chuhe::Progress) -> ControlFlow<()> {
        if let Some(Err(error)) = self.listener.as_ref().map(|listener| listener.on_progress(progress.into()))
        {
            self.thrown.get_or_init(|| ChuheError::Listener(error.to_string()));
            self.listener = None;
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

/// A search that runs in the background, and then holds its result. Letting go of it leaves it running.
#[derive(uniffi::Object)]
pub struct Search {
    search: chuhe::Search,
    thrown: Arc<OnceLock<ChuheError>>,
    running: async_channel::Receiver<Infallible>,
}

impl Search {
    pub fn start(
        engine: &chuhe::Engine,
        game: &Game,
        limits: Limits,
        listener: Option<Box<dyn SearchListener>>,
    ) -> Result<Self, ChuheError> {
        // The copy frees the game's lock, which a listener of the search before this one may want.
        let game = game.0.lock().clone();
        let ((_running, running), thrown) = (async_channel::bounded(1), Arc::default());
        let relay = Relay { listener, thrown: Arc::clone(&thrown), _running };
        Ok(Self { search: engine.start_search_with(&game, limits.try_into()?, relay)?, thrown, running })
    }
}

#[uniffi::export]
impl Search {
    /// Blocks until the search ends, and returns what it found. Its own listener gets a Busy error.
    pub fn result(&self) -> Result<SearchResult, ChuheError> {
        let result = self.search.wait()?;
        self.thrown.get().cloned().map_or_else(|| Ok(result.into()), Err)
    }

    /// Awaits the same. Cancelling this leaves the search running.
    pub async fn result_async(&self) -> Result<SearchResult, ChuheError> {
        let Err(_ended) = self.running.recv().await;
        self.result()
    }

    pub fn is_finished(&self) -> bool {
        self.search.is_finished()
    }

    /// Ends this search as soon as it has a move, and never a later one. This does not wait.
    pub fn stop(&self) {
        self.search.stop();
    }
}
