//! Diffs, findings and records, written for people.
//!
//! Users' text stays text: it reaches a terminal only through [`printable`], and a page only
//! escaped. This crate is internal: only the `loreport` crate has a stable interface.

mod comparison;
mod diff_text;
mod findings;
pub mod losses;
mod paint;
mod records;
mod visible;
mod words;

pub use comparison::{CommentChange, Comparison, Presentation};
pub use diff_text::diff_text;
pub use findings::{findings_json, findings_text};
pub use paint::Paint;
pub use records::record_text;
pub use visible::printable;
