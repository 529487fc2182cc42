//! The differences between two versions, as the library's users see them.

use std::fmt;
use std::path::PathBuf;

use loreport_diff::Summary;
use loreport_engine::compare::Differences;
use loreport_ir::Diagnostic;
use loreport_report::{self as report, Digest, FileChange, Release, Selection};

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

/// What to put in a [`Report`], and how to write it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// The format. JSON is a whole patch, and takes none of the choices below.
    pub format: DiffFormat,
    /// Whether text is coloured.
    pub colour: Colour,
    /// Give at most 200 lines: counts by table, what breaks, what is new, and the largest groups.
    pub summary: bool,
    /// Report only these. Each is a kind (`weapon`), a field (`cost`), a field of one kind
    /// (`weapon.cost`), or `added`, `removed`, `changed` or `moved`.
    pub only: Vec<String>,
    /// Leave these out.
    pub skip: Vec<String>,
}

/// A [`Diff`], written out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The report.
    pub text: String,
    /// As [`Diff::data_differs`], for the changes that were chosen.
    pub data_differs: bool,
    /// The words of `only` and `skip` that match no change, and so may be misspelt.
    pub unmatched: Vec<String>,
}

/// A [`Diff`] as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChangeTable {
    /// For each changed value: file, kind, record, field, old, new, their difference, and what happened.
    pub rows: Vec<Vec<String>>,
    /// As [`Report::data_differs`].
    pub data_differs: bool,
    /// As [`Report::unmatched`].
    pub unmatched: Vec<String>,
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
        self.changes().next().is_some() || self.other_files_may_be_data()
    }

    fn other_files_may_be_data(&self) -> bool {
        let may_be_data = |file: &FileChange| !self.found.is_one_dataset || file.problem.is_some();
        self.found.files.iter().any(may_be_data)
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

    /// The whole report. Only text is ever coloured.
    pub fn render(&self, format: DiffFormat, colour: Colour) -> crate::Result<String> {
        Ok(self.report(&ReportOptions { format, colour, ..ReportOptions::default() })?.text)
    }

    /// A report on some or all of the changes.
    pub fn report(&self, options: &ReportOptions) -> crate::Result<Report> {
        let (selection, digest) = self.digest(options);
        let (summary, paint) = (|| report::summary(&digest), options.colour.into());
        let text = match (options.format, options.summary) {
            (DiffFormat::Text, false) => report::release_text(&digest, paint),
            (DiffFormat::Text, true) => summary().text(paint),
            (DiffFormat::Markdown, false) => report::release_notes(&digest).markdown(),
            (DiffFormat::Markdown, true) => summary().markdown(),
            (DiffFormat::Html, false) => report::release_html(&digest),
            (DiffFormat::Html, true) => summary().html(),
            (DiffFormat::Json, false) if selection.is_empty() => {
                self.found.to_patch(&self.breakage).map_err(crate::Error::new)?
            }
            (DiffFormat::Json, _) => {
                let message = "the JSON diff is a patch, and so always holds every change";
                let help = "leave out --summary, --only and --skip, or choose another --format";
                return Err(crate::Error::new(
                    Diagnostic::error("whole-patch", message).help(help),
                ));
            }
        };
        Ok(Report {
            text,
            data_differs: self.chosen_data_differs(&selection, &digest),
            unmatched: digest.unmatched,
        })
    }

    /// A row for each changed value that `only` and `skip` choose, for [`Session::save_table`](crate::Session::save_table).
    pub fn table(&self, options: &ReportOptions) -> ChangeTable {
        let (selection, digest) = self.digest(options);
        ChangeTable {
            rows: report::changed_values(&digest),
            data_differs: self.chosen_data_differs(&selection, &digest),
            unmatched: digest.unmatched,
        }
    }

    fn digest(&self, options: &ReportOptions) -> (Selection, Digest<'_>) {
        let selection = Selection { only: options.only.clone(), skip: options.skip.clone() };
        let release = Release {
            versions: self.versions.each_ref().map(String::as_str),
            datasets: self.found.datasets(),
            files: &self.found.files,
            findings: &self.breakage,
        };
        let digest = Digest::new(&release, &selection);
        (selection, digest)
    }

    fn chosen_data_differs(&self, selection: &Selection, digest: &Digest<'_>) -> bool {
        if selection.is_empty() {
            self.data_differs()
        } else {
            digest.has_changes() || (selection.only.is_empty() && self.other_files_may_be_data())
        }
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Diff({:?}, {:?})", self.versions[0], self.versions[1])
    }
}
