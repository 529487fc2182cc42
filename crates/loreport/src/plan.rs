//! What an operation would write, and what it has to say once that is done.

use std::path::{Path, PathBuf};

use crate::{Error, MemoryFiles, Note, Result};

/// The files that an operation would write and remove. Nothing changes until it is committed.
///
/// A commit is refused if one of these files has changed since the plan was made. The plan of a
/// dry run lists its files too, and committing it changes none.
#[derive(Debug)]
#[must_use = "nothing is written until the plan is committed"]
pub struct Plan(pub(crate) loreport_engine::Plan);

impl Plan {
    /// Each file to write, with its bytes. One that holds them already is left out.
    pub fn writes(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.steps.iter().filter_map(|step| Some((step.path.as_path(), step.content.as_deref()?)))
    }

    /// Each file to remove.
    pub fn removals(&self) -> impl Iterator<Item = &Path> {
        self.0.steps.iter().filter(|step| step.content.is_none()).map(|step| step.path.as_path())
    }

    /// What belongs on standard output: the file if the output was `-`, or a dry run's diff.
    pub fn output(&self) -> &[u8] {
        &self.0.output
    }

    /// What the user should know.
    pub fn notes(&self) -> Vec<Note> {
        self.0.notes.iter().cloned().map(Note::new).collect()
    }

    /// Whether the result still needs a person, as conflict markers do.
    pub fn needs_attention(&self) -> bool {
        self.0.needs_attention
    }

    /// Makes the changes in `files`, which are those that the plan was made from.
    pub fn commit_to_memory(mut self, files: &mut MemoryFiles) -> Result<Outcome> {
        let outcome = self.outcome();
        if !self.0.is_dry_run {
            self.0.require_current(files).map_err(Error::new)?;
            for step in self.0.steps {
                match step.content {
                    Some(bytes) => files.insert(step.path, bytes),
                    None => drop(files.remove(step.path)),
                }
            }
        }
        Ok(outcome)
    }

    /// What there is to say if the commit succeeds.
    pub(crate) fn outcome(&mut self) -> Outcome {
        let steps = if self.0.is_dry_run { &[][..] } else { &self.0.steps };
        Outcome {
            changed: steps.iter().map(|step| step.path.clone()).collect(),
            notes: self.notes(),
            needs_attention: self.needs_attention(),
            output: std::mem::take(&mut self.0.output),
        }
    }
}

/// The result of a job that writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// What belongs on standard output: the file if the output was `-`, or a dry run's diff.
    pub output: Vec<u8>,
    /// The files that were written or removed. One that was right already is not touched.
    pub changed: Vec<PathBuf>,
    /// What was done and what the user should know.
    pub notes: Vec<Note>,
    /// Whether the output still needs a person, as conflict markers do.
    pub needs_attention: bool,
}
