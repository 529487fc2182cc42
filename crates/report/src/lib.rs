//! Diffs, findings and records, written for people.
//!
//! Users' text stays text: it reaches a terminal only through [`printable`], and a page only
//! escaped. This crate is internal: only the `loreport` crate has a stable interface.

mod arrivals;
mod changed_values;
mod comparison;
mod diff_html;
mod diff_markdown;
mod diff_text;
mod digest;
mod edit;
mod findings;
mod history;
pub mod losses;
mod markdown;
pub mod notes;
mod paint;
mod published;
mod records;
mod release;
mod summary;
mod summary_edits;
mod visible;
mod words;

pub use changed_values::{VALUE_HEADINGS, changed_values};
pub use comparison::{CommentChange, Comparison, Presentation};
pub use diff_html::release_html;
pub use diff_markdown::release_markdown;
pub use diff_text::{diff_text, release_text};
pub use digest::{Digest, Selection};
pub use findings::{findings_by_code, findings_github, findings_json, findings_text};
pub use history::{Commit, Event, history_text};
pub use paint::Paint;
pub use records::{one_line, record_text, uses_text};
pub use release::{DatasetChange, FileChange, Referrer, Release};
pub use summary::Summary;
pub use visible::{printable, printable_json};
