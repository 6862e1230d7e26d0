//! The cloud book at chessdb.cn. Requests and replies do no I/O, so an app can use its own HTTP stack.

#[cfg(feature = "cloud")]
mod client;
mod reply;
mod request;

#[cfg(feature = "cloud")]
pub use client::CloudClient;
pub use reply::{CloudEnding, CloudMove, CloudReply};
pub use request::{CloudAction, CloudMetric, CloudRequest};
