//! Checks the edits of all deliveries against the files as they will be.

use loreport_ir::{Diagnostic, Error, Flag, Result};
use loreport_report::notes::{Converting, Note};
use rayon::prelude::*;

use crate::files::{Context, Overlay, Reads};
use crate::write::edits::EditFindings;
use crate::write::{Destination, Writes};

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
        let mut total = EditFindings::default();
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
