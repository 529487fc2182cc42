//! loreport as git's diff and merge driver.
//!
//! git hands a driver temporary copies, so each is read under the file's real name. Whatever
//! loreport cannot read is left to git's own diff and merge.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this runs git")]

mod attributes;
mod drivers;
mod line_diff;
mod program;
mod repository;
mod revision;
mod rewound;
mod setup;
mod snapshot;
mod tops;

pub use self::drivers::Drivers;
pub(crate) use self::repository::Repository;
pub(crate) use self::revision::InRevision;
pub(crate) use self::rewound::Rewound;
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::tops::Tops;
