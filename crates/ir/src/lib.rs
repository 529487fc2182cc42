//! The intermediate representation that every other crate of loreport speaks.
//!
//! A file parses to a [`Document`], which is a tree of [`Node`]s. A [`Format`] regroups documents
//! as a [`Dataset`] of [`Record`]s, and back. Nothing here reads a file or knows a game.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod about;
pub mod columns;
mod dataset;
mod diagnostic;
mod document;
pub mod entry;
mod file_set;
mod finding_list;
mod fingerprint;
mod fix;
mod format;
mod grouping;
pub mod headings;
pub mod limits;

pub mod map;
mod matching;
mod node;
mod number;
pub mod outline;
pub mod pack;
mod record;
mod reference;
mod remedy;
mod renaming;
mod schema;
pub mod slips;
mod tag;
pub mod translation;
pub mod wording;

pub use about::About;
pub use dataset::Dataset;
pub use diagnostic::{Diagnostic, Error, Location, Result, Severity, all_or_errors};
pub use document::{Document, Syntax};
pub use file_set::{Disk, FileSet};
pub use finding_list::{FindingList, remove_known};
pub use fingerprint::{checksum, digest, fingerprint, short_fingerprint};
pub use fix::Fix;
pub use format::{Checker, Format, Hints, HouseStyle, Kept, Neighbour};
pub use grouping::Grouping;
pub use matching::Matching;
pub use node::{Children, DOCUMENT, Node, Span, Str, TAG, TEXT, VALUE, Value};
pub use number::Number;
pub use record::{FILE_NAME_FIELD, Identity, Record, SECTION_FIELD};
pub use reference::{NameList, Reference, Use};
pub use remedy::{Flag, Remedy};
pub use renaming::{Rename, Renaming};
pub use schema::{FieldPath, Model, Schema, Traits, place_new_fields, usual_position};
