//! How games end: the rule sets, the judge that the search and the referee share, and the referee.

pub mod chase;
mod game;
mod judge;
mod key_history;
mod mate_threat;
mod outcome;
mod overtime;
mod referee;
mod repetition;
mod runs;
mod sentences;
mod set;

pub use game::Game;
pub use judge::{Judge, can_move};
pub use key_history::{KeyHistory, Repeat};
pub use mate_threat::Interrupt;
#[cfg(feature = "coach")]
pub use mate_threat::MateThreats;
pub use outcome::{Outcome, Reason};
pub use referee::{Chase, Conduct, JudgedMove, LosingMove, Verdict, trying};
pub use set::{DrawRule, RepetitionRule, Rules};
