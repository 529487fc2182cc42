//! What a table's records show about its rules, the references between tables, and the checks that
//! follow from both.
//!
//! Nothing here knows a game. Where a format's [`Schema`](loreport_ir::Schema) declares something,
//! the declaration wins. This crate is internal: only the `loreport` crate has a stable interface.

pub mod across;
mod catalog;
mod class;
mod departures;
mod field;
mod key;
mod learn;
#[cfg(test)]
mod tests;

pub use self::catalog::{Catalog, Followed, Indexed};
pub use self::class::Class;
pub use self::field::{Field, Form, Shape};
pub use self::key::Keys;
