//! The differences between two versions, as the library's users see them.

use std::fmt;
use std::path::PathBuf;

use loreport_diff::Summary;
use loreport_engine::compare::Differences;
use loreport_ir::Diagnostic;
use loreport_report::{DatasetChange, FileChange, Release};

use crate::{Change, Colour, Counts, Finding, ReadOptions};

/// How to compare.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How to read both inputs.
    pub read: ReadOptions,
    /// Chummer custom data folders, to be told what the changes break in them.
    pub layers: Vec<PathBuf>,
    /// Chummer language files, to be told what the changes break in them.
    pub languages: Vec<PathBuf>,
}

/// A way to write a [`Diff`] out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffFormat {
    /// For a terminal.
    #[default]
    Text,
    /// For programs. It is also what `patch` applies.
    Json,
    /// Release notes.
    Markdown,
    /// One page that needs no other file.
    Html,
}

/// The differences between two versions.
pub struct Diff {
    /// The two versions as the user wrote them.
    pub(crate) versions: [String; 2],
    pub(crate) found: Differences,
    pub(crate) breakage: Vec<Diagnostic>,
}

impl Diff {
    /// Whether any data differs, or may: in a folder, a changed file that was not compared counts.
    pub fn data_differs(&self) -> bool {
        let may_be_data = |file: &FileChange| !self.found.is_one_dataset || file.problem.is_some();
        self.changes().next().is_some() || self.found.files.iter().any(may_be_data)
    }

    /// Whether comments, spacing, encoding or anything else that is not data differs.
    pub fn presentation_differs(&self) -> bool {
        (self.found.is_one_dataset && !self.found.files.is_empty())
            || self.found.pairs.iter().any(|pair| !pair.comparison.presentation.is_empty())
    }

    /// The records that differ, dataset by dataset: the removed, then the rest in their new order.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.found.pairs.iter().flat_map(|pair| {
            let dataset = pair.name.as_deref();
            pair.comparison.diff.changes.iter().map(move |inner| Change { dataset, inner })
        })
    }

    /// How many of the [`changes`](Self::changes) there are of each sort.
    pub fn counts(&self) -> Counts {
        let Summary { added, removed, changed, .. } =
            self.changes().map(|change| change.inner).collect();
        Counts { added, removed, changed }
    }

    /// For each file in a folder that differs and looks like data but cannot be read, the reason.
    pub fn unreadable(&self) -> impl Iterator<Item = Finding<'_>> {
        self.found.files.iter().filter_map(|file| file.problem.as_ref().map(Finding))
    }

    /// What the changes break in [`DiffOptions::layers`] and [`DiffOptions::languages`].
    pub fn breakage(&self) -> impl Iterator<Item = Finding<'_>> {
        self.breakage.iter().map(Finding)
    }

    /// The report. Only text is ever coloured.
    pub fn render(&self, format: DiffFormat, colour: Colour) -> crate::Result<String> {
        Ok(match format {
            DiffFormat::Text => loreport_report::release_text(&self.release(), colour.into()),
            DiffFormat::Json => self.found.to_patch(&self.breakage).map_err(crate::Error::new)?,
            DiffFormat::Markdown => loreport_report::release_markdown(&self.release()),
            DiffFormat::Html => loreport_report::release_html(&self.release()),
        })
    }

    fn release(&self) -> Release<'_> {
        let datasets = self.found.pairs.iter().map(|pair| DatasetChange {
            name: pair.name.as_deref(),
            op: pair.op(),
            comparison: &pair.comparison,
        });
        Release {
            versions: self.versions.each_ref().map(String::as_str),
            datasets: datasets.collect(),
            files: &self.found.files,
            findings: &self.breakage,
        }
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Diff({:?}, {:?})", self.versions[0], self.versions[1])
    }
}
