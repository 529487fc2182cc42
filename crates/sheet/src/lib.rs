//! Datasets to and from workbooks and tables.
//!
//! A record is a row, and each of its fields is a cell. Coming back, each row is known by its
//! stamp, and only the cells that were edited are applied to the record. What a table does not show
//! is therefore never lost, and what was not edited is never changed.
//!
//! This crate names no format. It is internal: only the `loreport` crate has a stable interface.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod book;
mod cell;
mod columns;
mod contents;
mod dotted;
mod export;
mod files;
mod folder;
mod grid;
mod header;
mod headings;
mod hidden;
mod import;
mod kinds;
mod look;
mod meanings;
mod nested;
pub mod notation;
mod open;
mod outline;
mod place;
mod prints;
mod row;
mod stamping;
mod stamps;
mod standalone;
mod table;
mod translator;
mod upgrade;

pub use book::Book;
pub use cell::is_error_value;
pub use export::{Choices, Export};
pub use files::{Origins, is_workbook, write_delimited, write_report_xlsx, write_xlsx};
pub use folder::{FolderPart, write_folder_xlsx};
pub use grid::TableMark;
pub use grid::{Cell, Grid, Matched, Row};
pub use header::{Fit, SEARCHED_KINDS};
pub use headings::Headings;
pub use hidden::{Hidden, identified};
pub use import::ids::new_id;
pub use import::{Import, Imported, Since, Stale};
pub use kinds::{kind_named, kinds_of};
pub use look::{Look, parse_range};
pub use place::{Places, letters};
pub use stamping::{Baseline, Comment};
pub use stamps::{LastImport, Roster, Stamp, Stamps, Start, Typed};
pub use table::Table;
