//! What a job that writes has to say for itself.

use std::path::{Path, PathBuf};

use loreport_ir::Diagnostic;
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

/// Saves a report at `path`, atomically, keeping the permissions of a file there and any link to
/// it. It refuses to replace one of `subjects`, the files that the report is about.
pub fn save_report(
    path: impl AsRef<Path>,
    text: String,
    subjects: &[PathBuf],
) -> crate::Result<Outcome> {
    let path = path.as_ref();
    public(|| {
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        if real.is_some() && subjects.iter().any(|subject| subject.canonicalize().ok() == real) {
            let problem =
                Diagnostic::error("same-file", "the report would overwrite its own input");
            return Err(problem.help("give -o another name").in_file(path.display()).into());
        }
        Plan::file(path, text.into_bytes()).commit()
    })
}
