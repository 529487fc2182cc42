//! loreport's operations. Each reads through a [`Context`] and writes nothing: what it would write
//! comes back as a [`Plan`].
//!
//! This crate names no format, and uses no disk, process or clock. It is internal: only the
//! `loreport` crate has a stable interface.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

// Each module uses only those above it.
mod formats;
mod options;

pub mod files;

pub mod native;

mod stored;

pub mod read;

pub mod check;

pub mod write;

pub mod compare;
pub mod convert;

pub mod merge;
mod migrate;
pub mod patch;
pub mod save;
pub mod show;
pub mod verify;

pub use loreport_import::{ColumnMatch, RowMatch, TableMatch};
pub use loreport_ir::headings::Sureness;

pub use self::files::{Context, FileKind, Files, MemoryFiles, Reads};
pub use self::formats::{Choice, Formats, UNRECOGNISED};
pub use self::migrate::original_in_residue;
pub use self::options::{Colour, ConvertOptions, OnConflict, ReadOptions};
pub use self::read::{Input, Origin};
pub use self::write::{Destination, Plan, Settings};
