//! What an operation has to tell the user.

use std::fmt;

use loreport_ir::Remedy;
use loreport_report::losses::Arrivals;
use loreport_report::notes::{Converting, Importing, Layering, Migrating};
use loreport_report::{notes, printable};

use crate::Finding;

/// One thing that was done, or that the user should know. It prints as the program says it.
#[derive(Clone, Debug)]
pub struct Note {
    note: notes::Note,
    remedy: Option<Remedy>,
}

/// One value that a conversion did not carry as it was.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Loss {
    /// The record's label.
    pub record: String,
    /// The field: the source's, or the target's if it was filled. Empty for a whole record.
    pub path: String,
    /// The heading that a summary counts it under.
    pub field: String,
    /// What became of it.
    #[cfg_attr(
        feature = "schemas",
        ts(type = r#""dropped" | "approximated" | "filled" | "missing" | "unknown" | "dangling""#)
    )]
    pub outcome: &'static str,
    /// Why.
    pub reason: String,
    /// The value, in words.
    pub value: String,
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

    /// The values that a conversion lost, if this is the note on those.
    pub fn losses(&self) -> Option<Vec<Loss>> {
        let notes::Note::Migrating(Migrating::Losses(losses)) = &self.note else { return None };
        let loss = |loss: &loreport_report::losses::Loss| Loss {
            record: loss.record.clone(),
            path: loss.path.clone(),
            field: loss.field.clone(),
            outcome: loss.outcome.word(),
            reason: loss.reason.clone(),
            value: loss.value.clone(),
        };
        Some(losses.items.iter().map(loss).collect())
    }

    /// What it says beyond a plan's files, its findings, its losses and the map, for a front end that shows those.
    pub fn remarks(&self) -> Vec<String> {
        match &self.note {
            notes::Note::Migrating(Migrating::Losses(losses)) => {
                losses.arrivals.iter().flat_map(Arrivals::lines).collect()
            }
            notes::Note::Converting(
                Converting::Wrote(..)
                | Converting::Removed(_)
                | Converting::UpToDate(_)
                | Converting::EarlierEditsSkipped(_),
            )
            | notes::Note::Migrating(
                Migrating::BuiltInWords(_) | Migrating::OpenQuestions(_) | Migrating::Saved(..),
            )
            | notes::Note::Importing(Importing::OnlyMap(_))
            | notes::Note::Layering(Layering::Wrote(..))
            | notes::Note::Findings(_) => Vec::new(),
            note => note.lines(),
        }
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
