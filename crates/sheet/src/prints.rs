//! The fingerprints of single cells.

use loreport_ir::{Value, short_fingerprint};

/// A fingerprint of a value or a text.
pub(crate) type Print = u32;

/// The fingerprint of a blank cell, which no value has.
pub(crate) const ABSENT: Print = 0;

pub(crate) fn print(value: &Value) -> Print {
    short_fingerprint(value).max(1)
}

pub(crate) fn print_of_text(text: &str) -> Print {
    if text.is_empty() { ABSENT } else { print(&text.into()) }
}
