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
    /// The codes of the findings to leave out. An input that cannot be read is reported all the same.
    pub skip: Vec<String>,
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
            text => {
                let fixable =
                    match self.0.findings.iter().filter(|finding| finding.fix.is_some()).count() {
                        0 => String::new(),
                        number => format!("; --fix corrects {number}"),
                    };
                let codes = loreport_report::findings_by_code(&self.0.findings);
                format!("{text}\n{counts} in {checked}{fixable}\n{codes}")
            }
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

    /// These findings with each file named from the top of the git repository that it is in, as
    /// annotations need it. A file that is in none keeps its name.
    #[cfg(feature = "git")]
    #[must_use]
    pub fn with_repository_paths(&self) -> Self {
        let mut findings = self.clone();
        let mut tops = crate::git::Tops::default();
        for file in findings.0.findings.iter_mut().filter_map(|finding| finding.file.as_mut()) {
            if let Some(inside) = tops.path_of(file.as_ref()) {
                *file = inside;
            }
        }
        findings
    }

    /// Leaves out the findings that have one of these `codes`, other than on what was not checked.
    pub(crate) fn without(mut self, codes: &[String]) -> Self {
        let Checked { findings, unreadable, .. } = &mut self.0;
        findings.retain(|finding| {
            !codes.iter().any(|code| code.trim() == finding.code) || unreadable.contains(finding)
        });
        self
    }

    fn count(&self, severity: Severity) -> usize {
        let findings = self.0.findings.iter().filter(|finding| finding.severity == severity);
        findings.map(loreport_ir::Diagnostic::count).sum()
    }
}
