//! Everything that differs between two releases, each of which may be a single dataset.

use loreport_diff::{Change, Op, Summary};
use loreport_ir::wording::{count, series};
use loreport_ir::{DOCUMENT, Diagnostic};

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
    /// Whether one release has it, or both.
    pub op: Op,
    /// If only one has it, its comparison with a dataset that has no records.
    pub comparison: &'a Comparison,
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

impl Release<'_> {
    /// Every record's change.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.datasets.iter().flat_map(DatasetChange::changes)
    }

    /// Whether this is one dataset and nothing else.
    pub(crate) fn is_plain(&self) -> bool {
        let is_named = |dataset: &DatasetChange<'_>| dataset.name.is_some();
        self.files.is_empty() && self.findings.is_empty() && !self.datasets.iter().any(is_named)
    }

    /// The counts: a line for the datasets and files, if there are any to count, and one for the
    /// records.
    pub(crate) fn verdict(&self) -> Vec<String> {
        let datasets = [Op::Added, Op::Removed, Op::Changed].map(|op| {
            let named = self.datasets.iter().filter(|it| it.name.is_some() && it.op == op);
            (named.count(), "dataset", op.as_str())
        });
        let parts = datasets.into_iter().chain([(self.files.len(), "file", "not compared")]);
        let parts = parts
            .filter(|part| part.0 > 0)
            .map(|(n, noun, fate)| format!("{} {fate}", count(n, noun)));
        let whole = Some(series(parts, "and")).filter(|line| !line.is_empty());
        let records = match self.changes().next() {
            Some(_) if whole.is_some() => {
                format!("records: {}", self.changes().collect::<Summary>())
            }
            Some(_) => self.changes().collect::<Summary>().to_string(),
            None if !self.files.is_empty() => "the data that was compared is the same".to_owned(),
            None if self.datasets.iter().all(|it| it.comparison.is_empty()) => {
                "no differences".to_owned()
            }
            None => "the data is the same".to_owned(),
        };
        whole.into_iter().chain([records]).collect()
    }
}

impl DatasetChange<'_> {
    /// Its printable name, if it needs one.
    pub(crate) fn heading(&self) -> Option<String> {
        self.name.map(|name| if name.is_empty() { ".".into() } else { printable(name).into() })
    }

    /// Its records' changes. The frame of a dataset that comes or goes whole is no news.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        let all = self.comparison.diff.changes.iter();
        all.filter(|change| self.op == Op::Changed || change.kind != DOCUMENT)
    }

    /// What happened to it, in a few words.
    pub(crate) fn gist(&self) -> String {
        if self.op == Op::Changed {
            self.comparison.verdict()
        } else {
            count(self.changes().count(), "record")
        }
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

/// A finding on one printable line.
pub(crate) fn finding_line(finding: &Diagnostic) -> String {
    let help = finding.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    printable(&format!("{finding}{help}")).into_owned()
}
