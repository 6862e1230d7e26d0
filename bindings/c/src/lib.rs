//! The C ABI. `cargo xtask header` turns the comments on exported items into `include/chuhe.h`.
#![allow(unsafe_code, non_camel_case_types)]

mod boundary;
mod session;
mod status;
