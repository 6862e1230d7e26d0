//! The tree search.

mod adjudication;
#[allow(missing_docs)]
pub mod budget;
mod doubt;
mod extensions;
mod history;
mod history_updates;
#[allow(missing_docs)]
mod job;
#[allow(missing_docs)]
pub mod lag;
mod limits;
mod mate_hunt;
mod move_loop;
mod move_picker;
mod node;
#[cfg(feature = "internals")]
#[allow(missing_docs)]
pub mod one_ply;
mod overtime;
#[allow(missing_docs)]
mod params;
mod perft;
#[allow(missing_docs)]
pub mod policy;
pub mod prior;
pub(crate) mod prover;
mod pruning;
mod quiescence;
mod ranked_moves;
mod reductions;
mod report;
mod root;
pub mod score;
mod searcher;
#[allow(missing_docs)]
mod signals;
mod skill;
mod tablebase;
mod team;
#[allow(missing_docs)]
mod threads;
#[allow(missing_docs)]
pub mod time;
#[allow(missing_docs)]
pub mod tt;
pub mod wdl;

pub use job::{Job, Settings};
pub use limits::Limits;
pub use overtime::Detour;
pub use params::Params;
pub use perft::perft;
pub use report::{Line, Progress, SearchResult};
pub use score::{Bound, Score};
pub use signals::Signals;
pub use skill::{Skill, Style};
pub use threads::{Worker, search};
pub use tt::{SharedTt, TranspositionTable};
pub use wdl::{Chances, Scale, WdlModel};
