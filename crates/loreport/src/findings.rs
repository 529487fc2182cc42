//! What `check` finds, as the library's users see it.

use std::path::PathBuf;

use loreport_engine::check::Checked;
use loreport_ir::{Severity, wording};

use crate::{Colour, Finding, ReadOptions};

/// How to check.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How to read the inputs.
    pub read: ReadOptions,
    /// Chummer's own data file or folder. The inputs are then layers, and are tried on it.
    pub base: Option<PathBuf>,
}

/// What a check found.
#[derive(Clone, Debug, Default)]
pub struct Findings(pub(crate) Checked);

impl Findings {
    /// The findings, by file and line.
    pub fn iter(&self) -> impl Iterator<Item = Finding<'_>> {
        self.0.findings.iter().map(Finding)
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// For each input that could not be read, the first reason. These are findings too.
    pub fn unreadable(&self) -> impl Iterator<Item = Finding<'_>> {
        self.0.unreadable.iter().map(Finding)
    }

    /// The findings with their source snippets, and then the counts.
    pub fn to_text(&self, colour: Colour) -> String {
        let counts =
            [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")]
                .map(|(severity, noun)| (self.count(severity), noun));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts =
            wording::series(counts.map(|&(count, noun)| wording::count(count, noun)), "and");
        let checked = wording::count(self.0.datasets, "dataset");
        match loreport_report::findings_text(&self.0.findings, colour.into()) {
            text if text.is_empty() => format!("nothing found in {checked}\n"),
            text => format!("{text}\n{counts} in {checked}\n"),
        }
    }

    /// The findings in their stored JSON form.
    pub fn to_json(&self) -> String {
        loreport_report::findings_json(&self.0.findings)
    }

    /// The findings as annotations of a GitHub Actions workflow, a line each.
    pub fn to_github(&self) -> String {
        loreport_report::findings_github(&self.0.findings)
    }

    fn count(&self, severity: Severity) -> usize {
        let findings = self.0.findings.iter().filter(|finding| finding.severity == severity);
        findings.map(loreport_ir::Diagnostic::count).sum()
    }
}
