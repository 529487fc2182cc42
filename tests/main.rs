//! Tests of the whole product: the library on files in memory, and the program in a scratch folder.
//!
//! A test that needs more than Rust is `#[ignore]`d with the reason, and `.ci/run` includes it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use real files")]

mod chummer;
mod docs;
mod editing;
mod effects;
mod faults;
mod import;
mod layer;
mod library;
mod losses;
mod lost_work;
mod merge;
mod migrate;
mod optolith;
mod patch;
mod platform;
mod poi;
mod records;
mod release;
mod sheet;
mod stored;
mod support;
mod two_editors;
mod uniforge;
mod writing;
