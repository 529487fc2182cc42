//! Diffs, findings and records, written for people.
//!
//! Users' text stays text: it reaches a terminal only through [`printable`], and a page only
//! escaped. This crate is internal: only the `loreport` crate has a stable interface.

mod arrivals;
mod blocks;
mod changed_values;
mod comparison;
mod diff_html;
mod diff_text;
mod digest;
mod edit;
mod findings;
mod history;
pub mod losses;
pub mod notes;
mod paint;
mod published;
mod records;
mod release;
mod release_notes;
mod summary;
mod visible;
mod words;

pub use blocks::Page;
pub use changed_values::{VALUE_HEADINGS, changed_values};
pub use comparison::{CommentChange, Comparison, Presentation};
pub use diff_html::release_html;
pub use diff_text::{diff_text, release_text};
pub use digest::{Digest, Selection};
pub use findings::{findings_by_code, findings_github, findings_json, findings_text};
pub use history::{Commit, Event, history_text};
pub use paint::Paint;
pub use records::{one_line, record_text, uses_text};
pub use release::{DatasetChange, FileChange, Referrer, Release};
pub use release_notes::release_notes;
pub use summary::summary;
pub use visible::{printable, printable_json};
