//! Checks what edits did, against all the files as they will be.

use std::path::PathBuf;

use loreport_ir::{Dataset, Diagnostic, Error, Flag, Format, Result, Severity, remove_known};
use loreport_report::notes::{Converting, Note};
use rayon::prelude::*;

use super::{Destination, Writes};
use crate::Input;
use crate::check::{Cells, new_findings};
use crate::files::{Context, Overlay, Reads};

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
struct Verdict {
    stopping: Vec<Diagnostic>,
    others: Vec<Diagnostic>,
}

impl Edits {
    fn judge(&self, contexts: [Context<'_>; 2]) -> Verdict {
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
        Verdict { stopping, others }
    }

    /// What introduces an error, and what is to be corrected.
    fn blame(&self) -> (&'static str, &'static str) {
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

impl Destination<'_> {
    /// Stops at the errors that the edits introduce, and gives the notes on their other findings.
    pub(super) fn check_edits(&self, writes: &Writes) -> Result<Vec<Note>> {
        let all: Vec<_> =
            self.deliveries.iter().filter_map(|delivery| delivery.edits.as_ref()).collect();
        let assumed =
            all.iter().filter_map(|edits| Some((&*edits.path, Some(edits.assumed.as_deref()?))));
        let files = Overlay::new(self.context.files, writes.contents().chain(assumed));
        let reads = Reads::default();
        let contexts = [self.context, Context { files: &files, reads: &reads, ..self.context }];
        let verdicts: Vec<_> = all.par_iter().map(|edits| edits.judge(contexts)).collect();
        let culprit = verdicts.iter().position(|verdict| !verdict.stopping.is_empty());
        let mut total = Verdict::default();
        for verdict in verdicts {
            total.stopping.extend(verdict.stopping);
            total.others.extend(verdict.others);
        }
        let mut notes = Vec::new();
        match culprit {
            Some(_) if self.settings.allow_errors => {
                notes.push(Converting::AllowedErrors(total.stopping.len()).into());
            }
            Some(culprit) => {
                let (cause, help) = all[culprit].blame();
                let message = format!("nothing was written, because {cause} errors");
                let refusal = Diagnostic::note("edits-refused", message).help(help);
                total.stopping.push(refusal.remedy(Flag::AllowErrors.which("writes anyway")));
                return Err(Error::verdict(total.stopping));
            }
            None => {}
        }
        notes.extend((!total.others.is_empty()).then_some(Note::Findings(total.others)));
        Ok(notes)
    }
}
