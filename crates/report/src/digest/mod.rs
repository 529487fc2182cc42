//! A release as its reader thinks of it, before any report gives it a look.
//!
//! The diff says that a record left one file and that one like it came to another. The digest calls
//! that a move, leaves out what the reader did not ask for, and counts the rest.

pub(crate) mod groups;
mod moves;
mod selection;

use std::borrow::Cow;
use std::fmt;

use loreport_diff::{Change, Op};
use loreport_ir::wording::{count, series};
use loreport_ir::{DOCUMENT, Diagnostic, Schema};

pub use self::selection::Selection;
use crate::comparison::Presentation;
use crate::release::{DatasetChange, FileChange, Referrer, Release};
use crate::visible::printable;

/// What every report on a release is made from.
pub struct Digest<'a> {
    pub(crate) versions: [&'a str; 2],
    pub(crate) tables: Vec<TableChanges<'a>>,
    pub(crate) files: &'a [FileChange],
    pub(crate) findings: &'a [Diagnostic],
    /// How many records' changes the [`Selection`] left out, wholly or in part.
    pub(crate) left_out: usize,
    /// The words of the selection that match no change.
    pub unmatched: Vec<String>,
}

/// One dataset's changes.
pub(crate) struct TableChanges<'a> {
    /// Its printable path. `None` if it is what the user named.
    pub(crate) name: Option<String>,
    pub(crate) op: Op,
    /// Its printable path in the old release, if that is another.
    pub(crate) moved_from: Option<String>,
    pub(crate) schema: &'a dyn Schema,
    pub(crate) presentation: Cow<'a, Presentation>,
    pub(crate) entries: Vec<RecordChange<'a>>,
}

/// One record's change.
pub(crate) struct RecordChange<'a> {
    pub(crate) change: Cow<'a, Change>,
    /// The table that the record was in, if that is another.
    pub(crate) moved_from: Option<String>,
    /// What still refers to the record as it was.
    pub(crate) referrers: &'a [Referrer],
}

/// What became of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Added,
    Removed,
    Changed,
    Moved,
}

/// How many records met each [`Fate`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) added: usize,
    pub(crate) removed: usize,
    pub(crate) changed: usize,
    pub(crate) moved: usize,
}

impl<'a> Digest<'a> {
    /// The part of `release` that `selection` asks for.
    pub fn new(release: &Release<'a>, selection: &Selection) -> Self {
        let mut digest = Self {
            versions: release.versions,
            tables: release.datasets.iter().map(TableChanges::of).collect(),
            files: release.files,
            findings: release.findings,
            left_out: 0,
            unmatched: Vec::new(),
        };
        moves::find(&mut digest.tables);
        selection.apply(&mut digest);
        digest
    }

    /// Whether any record's change is left to report.
    pub fn has_changes(&self) -> bool {
        self.entries().next().is_some()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &RecordChange<'a>> {
        self.tables.iter().flat_map(|table| &table.entries)
    }

    /// The breaking changes to records that something still refers to, the most used first.
    pub(crate) fn still_in_use(&self) -> Vec<&RecordChange<'a>> {
        let mut entries: Vec<_> = self.entries().filter(|entry| entry.is_in_use()).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.referrers.len()));
        entries
    }

    /// The counts of each dataset, or of each kind of record if there is only one dataset.
    pub(crate) fn counts_by_table(&self) -> Vec<(String, Counts)> {
        let [table] = &self.tables[..] else {
            let row =
                |table: &TableChanges<'_>| (table.name.clone().unwrap_or_default(), table.counts());
            return self.tables.iter().map(row).collect();
        };
        let mut kinds = std::collections::BTreeMap::<_, Vec<_>>::new();
        for entry in &table.entries {
            kinds.entry(printable(&entry.change.kind).into_owned()).or_default().push(entry);
        }
        kinds.into_iter().map(|(kind, entries)| (kind, Counts::of(entries))).collect()
    }

    /// Whether this is one dataset and nothing else.
    pub(crate) fn is_plain(&self) -> bool {
        let has_names = self.tables.iter().any(|table| table.name.is_some());
        self.files.is_empty() && self.findings.is_empty() && !has_names
    }

    /// The counts: a line for the datasets and files if there are any to count, one for the records,
    /// and one for what was left out.
    pub(crate) fn verdict(&self) -> Vec<String> {
        let datasets = ["added", "removed", "moved", "changed"].map(|verb| {
            let named = self.tables.iter().filter(|table| table.name.is_some());
            (named.filter(|table| table.verb() == verb).count(), "dataset", verb)
        });
        let parts = datasets.into_iter().chain([(self.files.len(), "file", "not compared")]);
        let parts = parts.filter(|(number, ..)| *number > 0);
        let datasets = series(
            parts.map(|(number, noun, verb)| format!("{} {verb}", count(number, noun))),
            "and",
        );
        let is_untouched =
            |table: &TableChanges<'_>| table.presentation.is_empty() && table.name.is_none();
        let records = if self.has_changes() {
            let subject = if datasets.is_empty() { "" } else { "records: " };
            format!("{subject}{}", Counts::of(self.entries()))
        } else if self.left_out > 0 {
            "the data that was chosen is the same".to_owned()
        } else if !self.files.is_empty() {
            "the data that was compared is the same".to_owned()
        } else if self.tables.iter().all(is_untouched) {
            "no differences".to_owned()
        } else {
            "the data is the same".to_owned()
        };
        let mut lines = vec![datasets, records];
        if self.left_out > 0 {
            lines.push(format!("changes to {} are left out", count(self.left_out, "record")));
        }
        lines.retain(|line| !line.is_empty());
        lines
    }
}

impl<'a> TableChanges<'a> {
    fn of(dataset: &DatasetChange<'a>) -> Self {
        let shown = |name: &str| if name.is_empty() { ".".into() } else { printable(name).into() };
        let comparison = dataset.comparison;
        let entries =
            comparison.diff.changes.iter().enumerate().map(|(index, change)| RecordChange {
                change: Cow::Borrowed(change),
                moved_from: None,
                referrers: dataset.referrers.get(index).map_or(&[], Vec::as_slice),
            });
        // The frame of a dataset that comes or goes whole is no news.
        let is_news =
            |entry: &RecordChange<'_>| dataset.op == Op::Changed || entry.change.kind != DOCUMENT;
        Self {
            name: dataset.name.map(shown),
            op: dataset.op,
            moved_from: dataset.moved_from.map(shown),
            schema: comparison.schema.as_ref(),
            presentation: Cow::Borrowed(&comparison.presentation),
            entries: entries.filter(is_news).collect(),
        }
    }

    /// What happened to the dataset as a whole.
    pub(crate) fn verb(&self) -> &'static str {
        if self.moved_from.is_some() { "moved" } else { self.op.as_str() }
    }

    pub(crate) fn counts(&self) -> Counts {
        Counts::of(&self.entries)
    }

    pub(crate) fn with_fate(&self, fate: Fate) -> Vec<&RecordChange<'a>> {
        self.entries.iter().filter(|entry| entry.fate() == fate).collect()
    }

    /// What happened in it, in a few words.
    pub(crate) fn gist(&self) -> String {
        if self.op != Op::Changed {
            count(self.entries.len(), "record")
        } else if self.entries.is_empty() {
            "the data is the same".to_owned()
        } else {
            self.counts().to_string()
        }
    }
}

impl RecordChange<'_> {
    pub(crate) fn fate(&self) -> Fate {
        match self.change.op() {
            _ if self.moved_from.is_some() => Fate::Moved,
            Op::Added => Fate::Added,
            Op::Removed => Fate::Removed,
            _ => Fate::Changed,
        }
    }

    pub(crate) fn is_breaking(&self) -> bool {
        self.change.breaking.is_some()
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.is_breaking() && !self.referrers.is_empty()
    }

    /// Who still refers to the record, naming at most `limit` of them.
    pub(crate) fn users(&self, limit: usize) -> Option<String> {
        self.is_in_use().then(|| format!("still used by {}", first_of(self.referrers, limit)))
    }
}

impl Fate {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Moved => "moved",
        }
    }
}

impl Counts {
    pub(crate) fn of<'e, 'a: 'e>(entries: impl IntoIterator<Item = &'e RecordChange<'a>>) -> Self {
        let mut counts = Self::default();
        for entry in entries {
            match entry.fate() {
                Fate::Added => counts.added += 1,
                Fate::Removed => counts.removed += 1,
                Fate::Changed => counts.changed += 1,
                Fate::Moved => counts.moved += 1,
            }
        }
        counts
    }

    pub(crate) fn total(&self) -> usize {
        self.added + self.removed + self.changed + self.moved
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} added, {} removed, {} changed", self.added, self.removed, self.changed)?;
        if self.moved > 0 {
            write!(out, ", {} moved", self.moved)?;
        }
        Ok(())
    }
}

/// `3 weapons`, or `3 records` if they are of several kinds.
pub(crate) fn count_of(entries: &[&RecordChange<'_>]) -> String {
    let kind = entries.first().map_or(DOCUMENT, |entry| &entry.change.kind);
    let is_one_kind = kind != DOCUMENT && entries.iter().all(|entry| entry.change.kind == kind);
    count(entries.len(), &printable(if is_one_kind { kind } else { "record" }))
}

/// `a, b and 3 more`, with at most `limit` of `items` named.
pub(crate) fn first_of(items: &[impl ToString], limit: usize) -> String {
    let mut words: Vec<_> = items.iter().take(limit).map(ToString::to_string).collect();
    if items.len() > limit {
        words.push(format!("{} more", items.len() - limit));
    }
    series(words, "and")
}
