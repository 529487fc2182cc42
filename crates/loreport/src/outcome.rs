//! What a job that writes has to say for itself.

use std::path::{Path, PathBuf};

use loreport_report::{Paint, printable};

use crate::commit::Plan;
use crate::error::public;

/// Whether text for a person is coloured with terminal escapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colour {
    /// Plain text.
    #[default]
    Off,
    /// ANSI colours.
    On,
}

impl Colour {
    pub(crate) fn paint(self) -> Paint {
        if self == Self::On { Paint::Colour } else { Paint::Plain }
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
    /// What was done and what the user should know, a line or paragraph each.
    pub notes: Vec<String>,
    /// Whether the output still needs a person, as conflict markers do.
    pub needs_attention: bool,
}

impl Outcome {
    pub(crate) fn note(&mut self, note: impl AsRef<str>) {
        self.notes.push(printable(note.as_ref()).into_owned());
    }
}

/// Replaces the file at `path` with `bytes`, atomically, keeping its permissions and any link to it.
pub fn save(path: impl AsRef<Path>, bytes: Vec<u8>) -> crate::Result<Outcome> {
    public(|| Plan::file(path.as_ref(), bytes).commit())
}
