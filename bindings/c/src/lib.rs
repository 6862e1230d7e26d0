//! The C ABI. `cargo xtask header` turns the comments on exported items into `include/chuhe.h`.
//!
//! Every `unsafe` block outside `boundary` rests on the rules at the top of that header.
#![allow(unsafe_code, non_camel_case_types)]

#[cfg(feature = "coach")]
mod answer;
mod book;
mod book_builder;
mod boundary;
mod cloud;
#[cfg(feature = "coach")]
mod coach;
#[cfg(feature = "coach")]
mod diagram;
mod engine;
mod game;
mod limits;
mod logging;
mod net;
mod notation;
mod options;
mod record;
mod record_reader;
mod referee;
mod report;
mod search;
mod session;
mod status;
mod table_builder;
mod tables;
#[cfg(feature = "torus")]
mod torus;
