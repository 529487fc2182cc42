//! loreport's operations. Each reads through a [`Context`] and writes nothing: what it would write
//! comes back as a [`Plan`].
//!
//! This crate names no format, and uses no disk, process or clock. It is internal: only the
//! `loreport` crate has a stable interface.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod apply_changes;
mod archive;
mod baseline;
pub mod carrier;
pub mod check;
pub mod compare;
mod context;
pub mod convert;
mod deliver;
pub mod differences;
mod discard;
pub mod discover;
pub mod edit;
pub mod files;
mod formats;
mod input;
pub mod library;
mod losses;
mod map_file;
mod memory;
pub mod merge;
mod migrate;
pub mod native;
pub mod new_findings;
pub mod open;
mod options;
pub mod patch;
mod placement;
mod plan;
mod presentation;
mod regroup;
pub mod rules;
pub mod settle;
pub mod sheets;
pub mod show;
mod stored;
mod surroundings;
pub mod translations;
pub mod verify;

pub use loreport_ir::headings::Sureness;
pub use loreport_sheet::{ColumnMatch, TableMatch};

pub use self::context::{Context, Reads};
pub use self::files::{FileKind, Files};
pub use self::formats::{Choice, Formats, UNRECOGNISED};
pub use self::input::{Input, Origin};
pub use self::memory::MemoryFiles;
pub use self::options::{Colour, ConvertOptions, ReadOptions};
pub use self::plan::{Plan, Step, Writes, checksum_of};
