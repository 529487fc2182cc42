//! Everything that differs between two releases, each of which may be a single dataset.

use std::fmt;

use loreport_diff::Op;
use loreport_ir::Diagnostic;

use crate::comparison::Comparison;
use crate::visible::printable;

/// What a report on OLD and NEW draws on.
pub struct Release<'a> {
    /// OLD and NEW as the user wrote them.
    pub versions: [&'a str; 2],
    /// The datasets that differ, or the only one.
    pub datasets: Vec<DatasetChange<'a>>,
    /// The files that differ and could not be compared.
    pub files: &'a [FileChange],
    /// What the changes break in other files.
    pub findings: &'a [Diagnostic],
}

/// One dataset's share of a [`Release`].
pub struct DatasetChange<'a> {
    /// Its path within the release's folder. `None` if it is what the user named.
    pub name: Option<&'a str>,
    /// Its path in the old release, if that is another.
    pub moved_from: Option<&'a str>,
    /// Whether one release has it, or both.
    pub op: Op,
    /// If only one has it, its comparison with a dataset that has no records.
    pub comparison: &'a Comparison,
    /// For each change, what in the new release still refers to the old record. Empty if nobody looked.
    pub referrers: &'a [Vec<Referrer>],
}

/// A file that differs, of which no more can be said.
#[derive(Clone, Debug)]
pub struct FileChange {
    /// Its path within the release's folder.
    pub name: String,
    /// Whether one release has it, or both.
    pub op: Op,
    /// Why it could not be read, if it looks like data.
    pub problem: Option<Diagnostic>,
}

/// A record that refers to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Referrer {
    /// Its title, such as `quality "Shy"`.
    pub record: String,
    /// The name of its file, if that is not the other record's.
    pub file: Option<String>,
}

impl fmt::Display for Referrer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&printable(&self.record))?;
        self.file.iter().try_for_each(|file| write!(out, " in {}", printable(file)))
    }
}

impl FileChange {
    /// Why it was not compared, in printable words.
    pub(crate) fn remark(&self) -> String {
        match &self.problem {
            Some(problem) => format!("cannot be read: {}", printable(&problem.to_string())),
            None => "not data that loreport knows".to_owned(),
        }
    }
}
