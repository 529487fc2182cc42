//! Convert, check, diff and merge tabletop-game data files without losing a byte.
//!
//! Each function here is one command of the `loreport` program. None prints or exits, and none
//! changes a file unless it succeeds. Wherever a path is read, `-` is standard input; where one is
//! written, `-` returns the bytes in [`Outcome::output`].

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod carrier;
mod check;
mod commit;
mod compare;
mod convert;
mod data;
mod deliver;
mod discard;
mod discover;
mod error;
mod formats;
pub mod git;
pub mod history;
mod input;
pub mod layer;
mod merge;
mod migrate;
mod native;
mod outcome;
mod patch;
mod presentation;
mod store;
mod stored;
mod text_diff;
mod verify;

pub use check::{CheckOptions, Findings, check};
pub use compare::{Change, Counts, Diff, DiffFormat, DiffOptions, Op, diff};
pub use convert::{ConvertOptions, convert};
pub use data::{Data, Record, read};
pub use error::{Error, Finding, Result};
pub use formats::{FormatInfo, formats};
pub use input::ReadOptions;
pub use loreport_ir::Severity;
pub use merge::{MergeOptions, OnConflict, merge};
pub use outcome::{Colour, Outcome, save};
pub use patch::{PatchOptions, patch};
pub use verify::{Proof, verify};
