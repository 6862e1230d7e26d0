//! What is the same in every game, for the crates in `variants/`: errors, SIMD, the transposition table, the
//! clock, signals, options and the session. Nothing here carries a promise.

use std::sync::mpsc::Sender;

pub use crate::engine::options::{self, Declaration};
pub use crate::error::quoted;
pub use crate::eval::{MAX_PLY, MAX_VALUE};
pub use crate::platform::{Thread, guarded, join, spawn_thread, thread};
pub use crate::protocol::event::{Answer, Event, Input};
pub use crate::protocol::output::{Dialect, Output, option_line, per_second};
pub use crate::protocol::scheduler::{Commands, Task};
use crate::protocol::session::Callback;
pub use crate::protocol::{go, parse};
pub use crate::search::budget::{Budget, Clock};
pub use crate::search::lag::Lag;
pub use crate::search::time::{Allowance, TimePolicy, Timer};
pub use crate::search::tt::{Entry, Packed, SharedTt, TranspositionTable};
pub use crate::search::{Bound, Signals, score};
pub use crate::simd::{Backend, Isa, Simd, WithSimd};
use crate::{Error, ErrorKind, Score, Session};

pub fn error(kind: ErrorKind, message: String) -> Error {
    Error::new(kind, message)
}

pub fn shown_score(score: i32) -> Score {
    Score::from_search(score)
}

/// A session that carries out another game's commands.
pub fn session<C: Commands>(
    on_line: impl FnMut(&str) + Send + 'static,
    commands: impl FnOnce(Output, Sender<Event>) -> C,
) -> Result<Session, Error> {
    Session::over(Callback(on_line), commands)
}
