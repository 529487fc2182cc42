//! Turns anyone's tables into rows under loreport's own headings.
//!
//! [`Recipe::propose`] does all the guessing: which cells are in sight (`view`), which of them form
//! tables (`regions`), each table's kind and the field of each column (`kinds`, `columns`), and what
//! each row is (`rows`). [`Recipe::apply`] then rewrites the cells, which keep their places so that
//! findings name them. Every cell that does not arrive as it stood is listed.
//!
//! A table with only loreport's own headings is *plain*: its values are taken as they are. Any other
//! is *foreign*. This crate names no format. It is internal: only the `loreport` crate has a stable
//! interface.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod applied;
mod apply;
mod columns;
mod defaults;
mod fields;
mod kinds;
mod matched_table;
mod numbers;
mod propose;
mod recipe;
mod references;
mod regions;
mod repair;
mod rewrite;
mod rows;
mod view;
mod words;

pub use self::applied::Remark;
pub use self::applied::Rewritten;
pub use self::defaults::{Supplied, supply_defaults};
pub use self::recipe::{ColumnMatch, Goal, HeadedBy, JOINER, Recipe, RowMatch, TableMatch};
