//! End-to-end tests: each builds a scratch folder and runs the real program in it.
//!
//! A test that needs more than Rust is `#[ignore]`d with the reason, and `.ci/run` includes it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use real files")]

mod chummer;
mod docs;
mod effects;
mod faults;
mod layer;
mod merge;
mod migrate;
mod optolith;
mod patch;
mod poi;
mod release;
mod released_api;
mod sheet;
mod stored;
mod support;
mod uniforge;
