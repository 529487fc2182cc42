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

use std::path::Path;

pub use self::drivers::Drivers;
pub(crate) use self::repository::Repository;
pub(crate) use self::revision::InRevision;
pub(crate) use self::rewound::Rewound;
pub(crate) use self::snapshot::Snapshot;
use crate::{Colour, Outcome, Result};

/// [`Drivers::setup`] for the games' own files.
pub fn setup(program: impl AsRef<Path>) -> Result<Outcome> {
    Drivers::default().setup(program)
}

/// [`Drivers::diff`] for the games' own files.
pub fn diff_driver(
    names: [&Path; 2],
    copies: [&Path; 2],
    modes: [&str; 2],
    colour: Colour,
) -> Result<Outcome> {
    Drivers::default().diff(names, copies, modes, colour)
}

/// [`Drivers::merge`] for the games' own files.
pub fn merge_driver(name: &Path, base: &Path, ours: &Path, theirs: &Path) -> Result<Outcome> {
    Drivers::default().merge(name, base, ours, theirs)
}
