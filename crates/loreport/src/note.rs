//! What an operation has to tell the user.

use std::fmt;

use loreport_ir::Remedy;
use loreport_report::{notes, printable};

use crate::Finding;

/// One thing that was done, or that the user should know. It prints as the program says it.
#[derive(Clone, Debug)]
pub struct Note {
    note: notes::Note,
    remedy: Option<Remedy>,
}

/// What a [`Note`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// How an input was understood.
    Reading,
    /// Findings that did not stop the operation.
    Findings,
    /// What was written, and what was kept.
    Writing,
    /// A conversion to another dialect or game.
    Migration,
    /// A patch or a merge.
    Merge,
    /// Chummer's custom data.
    Layer,
    /// A git repository.
    Git,
}

impl Note {
    pub(crate) fn new(note: impl Into<notes::Note>) -> Self {
        let note = note.into();
        Self { remedy: note.remedy(), note }
    }

    /// What it is about.
    pub fn topic(&self) -> Topic {
        match self.note {
            notes::Note::Reading(_) | notes::Note::Importing(_) => Topic::Reading,
            notes::Note::Findings(_) => Topic::Findings,
            notes::Note::Converting(_) => Topic::Writing,
            notes::Note::Migrating(_) => Topic::Migration,
            notes::Note::Merging(_) => Topic::Merge,
            notes::Note::Layering(_) => Topic::Layer,
            notes::Note::Repository(_) => Topic::Git,
        }
    }

    /// The findings that it reports, such as the warnings on edited cells.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        let findings = match &self.note {
            notes::Note::Findings(findings) => &findings[..],
            notes::Note::Reading(finding) => std::slice::from_ref(finding),
            _ => &[],
        };
        findings.iter().map(Finding)
    }

    /// The note for a front end that has only the flags which `has_flag` accepts by name.
    #[must_use]
    pub fn for_flags(mut self, has_flag: impl Fn(&str) -> bool) -> Self {
        self.remedy.take_if(|remedy| !remedy.suits(&has_flag));
        if let notes::Note::Findings(findings) = &mut self.note {
            findings
                .iter_mut()
                .for_each(|finding| finding.remedies.retain(|remedy| remedy.suits(&has_flag)));
        }
        self
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.note.lines().join("\n"))?;
        self.remedy
            .iter()
            .try_for_each(|remedy| write!(out, "; {}", printable(&remedy.to_string())))
    }
}
