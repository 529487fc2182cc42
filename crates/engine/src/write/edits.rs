//! Checks what edits did, against all the files as they will be.

use std::path::PathBuf;

use loreport_ir::{Dataset, Diagnostic, Format, Severity, remove_known};

use crate::Input;
use crate::check::{Cells, new_findings};
use crate::files::Context;

/// Some edits to one dataset.
pub struct Edits {
    /// The format.
    pub format: &'static dyn Format,
    /// The file that the data is judged as.
    pub path: PathBuf,
    /// The data before them, if there was any.
    pub before: Option<Dataset>,
    /// The data after them.
    pub after: Dataset,
    /// Who made them.
    pub author: Author,
    /// The bytes that other edits are to find at `path`, if no write puts them there.
    pub assumed: Option<Vec<u8>>,
}

/// Who answers for some edits.
pub enum Author {
    /// The cells of a sheet.
    Sheet(Box<Cells>),
    /// Someone who edited this copy.
    Copy(Box<Input>),
    /// A map.
    Map,
    /// A program or a page, through a workspace.
    Editor,
    /// A patch.
    Patch,
    /// A merge or a patch that brings in this version. Its own errors are warned of, and stop nothing.
    Version(Dataset),
}

/// The findings on some edits.
#[derive(Default)]
pub(super) struct EditFindings {
    pub(super) stopping: Vec<Diagnostic>,
    pub(super) others: Vec<Diagnostic>,
}

impl Edits {
    pub(super) fn judge(&self, contexts: [Context<'_>; 2]) -> EditFindings {
        let Self { format, path, before, after, .. } = self;
        let findings = |version| new_findings(contexts, *format, before.as_ref(), version, path);
        let found = match &self.author {
            Author::Sheet(cells) => cells.place(findings(after), before.is_none()),
            Author::Copy(copy) => {
                let (own_file, is_as_read) =
                    (path.display().to_string(), copy.dataset.records == after.records);
                let in_copy = |mut finding: Diagnostic| {
                    finding.file.take_if(|file| *file == own_file);
                    if is_as_read {
                        copy.locate(finding)
                    } else {
                        finding.in_file(copy.path.display())
                    }
                };
                findings(after).into_iter().map(in_copy).collect()
            }
            _ => findings(after),
        };
        let (errors, mut others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|finding| finding.severity == Severity::Error);
        let mut stopping = errors.clone();
        if let Author::Version(version) = &self.author
            && !stopping.is_empty()
        {
            remove_known(&mut stopping, &findings(version), &|_| None);
            let inherited = errors.into_iter().filter(|error| !stopping.contains(error));
            others.splice(
                ..0,
                inherited.map(|error| Diagnostic { severity: Severity::Warning, ..error }),
            );
        }
        EditFindings { stopping, others }
    }

    /// What introduces an error, and what is to be corrected.
    pub(super) fn blame(&self) -> (&'static str, &'static str) {
        match self.author {
            Author::Sheet(_) => ("the edits introduce", "correct the cells, and try again"),
            Author::Copy(_) | Author::Editor => {
                ("the edits introduce", "correct them, and try again")
            }
            Author::Map => ("the map introduces", "correct the map, and try again"),
            Author::Patch => ("the patch introduces", "correct the file or the patch"),
            Author::Version(_) => {
                ("the two sides together have", "correct one side, and try again")
            }
        }
    }
}
