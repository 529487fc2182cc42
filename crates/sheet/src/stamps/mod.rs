//! What an export knows of its rows, without holding any of their values.
//!
//! Each row has a stamp, which leads to its entry in a [`Roster`]: a fingerprint of each cell. From
//! these an import knows which record a row was, which cells were edited, and whether the file has
//! changed them since.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashSet;
use loreport_ir::{Dataset, Format};
use serde::{Deserialize, Serialize};

use crate::contents::Contents;
use crate::nested::NestedList;
use crate::prints::Print;

mod locate;
mod origin;
mod roster;
mod stored;
pub(crate) mod tally;
mod typed;

pub(crate) use self::locate::{Located, ValuesByPrint, locate};
pub use self::roster::Roster;
pub(crate) use self::roster::{ADDED, Held, Known, term};
pub use self::typed::{LastImport, Typed};

/// What a row carries, as `r12-9f3a1c2e`. No spreadsheet takes that for a number or a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// The row's key in the roster.
    pub(crate) key: u64,
    /// The sum of its cells' fingerprints. It tells this export's row from another's.
    pub(crate) sum: Print,
}

impl Stamp {
    /// The stamp that `text` spells, if it spells one.
    pub fn parse(text: &str) -> Option<Self> {
        let (key, sum) = text.trim().strip_prefix(['r', 'R'])?.split_once('-')?;
        Some(Self { key: key.parse().ok()?, sum: Print::from_str_radix(sum, 16).ok()? })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "r{}-{:08x}", self.key, self.sum)
    }
}

/// All that a workbook or an IR file remembers of its export.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamps {
    /// Tells this export from any other. The record of its imports is found by it.
    pub id: String,
    /// The rows as they were written.
    pub rows: Roster,
    /// What edits are counted from.
    pub start: Start,
    /// What the fields of each table hold.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) contents: BTreeMap<String, Contents>,
    /// The lines of the comments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) comments: Vec<Print>,
}

/// What an export's edits are counted from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// The rows as they were written, which is how a file has them.
    Rows,
    /// Nothing, since no file is known to have held the data. The cells simply win.
    Unknown,
    /// An earlier version, in which these rows were different: the export has edits already.
    Earlier(Roster),
    /// The data that the export's was derived from, as layered data is from the game's. A file may
    /// hold either.
    Source(Roster),
}

impl Stamps {
    /// The stamps of `dataset`, in which each of `lists` has rows of its own.
    pub(crate) fn new(format: &dyn Format, dataset: &Dataset, lists: &[NestedList]) -> Self {
        let (rows, id) =
            rayon::join(|| Roster::of(format, dataset, lists), || dataset.fingerprint());
        Self { id, rows, start: Start::Rows, contents: BTreeMap::new(), comments: Vec::new() }
    }

    /// The stamps of `dataset`, for a carrier that holds each record whole.
    pub fn of(format: &dyn Format, dataset: &Dataset) -> Self {
        Self::new(format, dataset, &[])
    }

    /// The rows that edits are counted from, if they go to `target`.
    pub fn starting_rows(
        &self,
        format: &dyn Format,
        target: Option<&Dataset>,
    ) -> Option<Cow<'_, Roster>> {
        let has_derived_rows = |source: &Roster| {
            let own: HashSet<_> =
                source.0.keys().filter_map(|key| self.rows.0.get(key)).map(Known::total).collect();
            target.is_some_and(|target| {
                Roster::of(format, target, &[]).0.values().any(|row| own.contains(&row.total()))
            })
        };
        match &self.start {
            Start::Unknown => None,
            Start::Rows => Some(Cow::Borrowed(&self.rows)),
            Start::Source(source) if has_derived_rows(source) => Some(Cow::Borrowed(&self.rows)),
            Start::Earlier(rows) | Start::Source(rows) => Some(Cow::Owned(self.rows.with(rows))),
        }
    }
}
