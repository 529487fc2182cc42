//! Errors and findings as the library's users see them.

use std::fmt;

use loreport_ir::{Diagnostic, Severity};

use crate::Colour;

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job was not done. No file has changed.
#[derive(Clone, Debug)]
pub struct Error(loreport_ir::Error);

impl Error {
    /// The problems. There is at least one.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.0.diagnostics.iter().map(Finding)
    }

    /// Whether the job ran and what it found in the data stopped the write, as a conflict does.
    /// The program then exits with 1, and otherwise with 2.
    pub fn is_verdict(&self) -> bool {
        self.0.is_verdict
    }

    /// The problems with their source snippets.
    pub fn to_text(&self, colour: Colour) -> String {
        loreport_report::findings_text(&self.0.diagnostics, colour.into())
    }

    /// The error for a front end that has only the flags which `has_flag` accepts by name.
    #[must_use]
    pub fn for_flags(mut self, has_flag: impl Fn(&str) -> bool) -> Self {
        self.0
            .diagnostics
            .iter_mut()
            .for_each(|problem| problem.remedies.retain(|remedy| remedy.suits(&has_flag)));
        self
    }

    pub(crate) fn into_inner(self) -> loreport_ir::Error {
        self.0
    }

    pub(crate) fn new(error: impl Into<loreport_ir::Error>) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

/// Runs the body of a public function, keeping the internal error type out of its signature.
pub(crate) fn public<T>(body: impl FnOnce() -> loreport_ir::Result<T>) -> Result<T> {
    body().map_err(Error::new)
}

/// One problem or remark.
#[derive(Clone, Copy, Debug)]
pub struct Finding<'a>(pub(crate) &'a Diagnostic);

impl<'a> Finding<'a> {
    /// A stable name such as `duplicate-id`.
    pub fn code(self) -> &'a str {
        self.0.code
    }

    /// How much it matters.
    pub fn severity(self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(self) -> &'a str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(self) -> Option<&'a str> {
        self.0.help.as_deref()
    }

    /// The options that would help, by their names on the command line, such as `force`.
    pub fn flags(self) -> impl Iterator<Item = &'static str> {
        self.0.remedies.iter().filter_map(|remedy| Some(remedy.flag()?.name()))
    }

    /// The name of the field concerned.
    pub fn field(self) -> Option<&'a str> {
        self.0.field.as_deref()
    }

    /// The values or names that are at fault.
    pub fn arguments(self) -> impl Iterator<Item = &'a str> {
        self.0.arguments.iter().map(|argument| argument.as_str())
    }

    /// The cell concerned, as `mentors!F12`.
    pub fn cell(self) -> Option<&'a str> {
        self.0.cell.as_deref()
    }

    /// The file concerned.
    pub fn file(self) -> Option<&'a str> {
        self.0.file.as_deref()
    }

    /// The line in that file, counted from 1.
    pub fn line(self) -> Option<usize> {
        self.0.location.as_ref().map(|location| location.line)
    }

    /// How many later findings with this code, in the same dataset, were counted and not kept.
    pub fn more(self) -> usize {
        self.0.more
    }

    /// The label of the record concerned.
    pub fn record(self) -> Option<&'a str> {
        self.0.record.as_deref()
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&loreport_report::printable(&self.0.to_string()))
    }
}
