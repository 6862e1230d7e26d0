//! Tests through the public API, in one binary so that they link once.

mod backends;
mod embedding;
mod engine;
mod fen;
mod moves;
mod nets;
#[cfg(feature = "cli")]
mod program;
mod referee;
mod rule_search;
mod rule_sets;
mod rules;
mod search;
mod second_opinion;
mod session;
mod shared_data;
mod support;
mod ucci;
mod uci;
