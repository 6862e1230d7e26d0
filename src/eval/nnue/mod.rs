//! NNUE, or efficiently updatable neural nets: Chuhe's own, and in `foreign` those of other engines.

#[allow(missing_docs)]
mod accumulator;
#[cfg(feature = "foreign-nets")]
mod foreign;
#[allow(missing_docs)]
pub mod format;
#[allow(missing_docs)]
mod head;
#[allow(missing_docs)]
mod inputs;
mod net;
#[allow(missing_docs)]
mod pool;
mod rows;
#[cfg(feature = "foreign-nets")]
mod scale;
#[allow(missing_docs)]
pub mod threats;
mod transformer;
mod weights;

pub use accumulator::Nnue;
pub use net::Net;
pub use pool::NetPool;
pub use transformer::Output;
#[cfg(feature = "internals")]
pub use {inputs::Inputs, transformer::OUTPUT_BUCKETS};
