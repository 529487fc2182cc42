//! Text files as trees: decode, parse with byte ranges, print fresh, and splice.
//!
//! Data decides what is written and a template decides how. [`write()`] keeps every byte of the
//! template that the data does not contradict, and parses its own output before returning it.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod encoding;
mod html;
mod json;
mod layout;
mod lines;
mod notation;
mod operations;
mod siblings;
mod source;
pub mod spelling;
mod style;
pub mod table;
mod xml;
mod yaml;

pub use encoding::Encoding;
pub use json::{parse_stored, parse_stored_part, print_stored};
pub use layout::{CommentLine, Layout};
pub use notation::Parsed;
pub use operations::{guess, opens_as_json, unwritable, write};
pub use source::{Source, not_text};
pub use style::Style;
pub use yaml::{Aliased, aliases, with_tags_of};

#[cfg(test)]
mod testing;
