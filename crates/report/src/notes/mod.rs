//! What an operation has to tell the user. The engine returns these values, and only this module
//! words them. Each topic has a file of its own.

mod converting;
mod importing;
mod layering;
mod merging;
mod migrating;
mod repository;
mod risk;

use std::fmt;

use loreport_ir::wording::MOST_LISTED;
use loreport_ir::{Diagnostic, Remedy};

pub use self::converting::{Converting, Difference, Written};
pub use self::importing::Importing;
pub use self::layering::Layering;
pub use self::merging::{Merging, Patched};
pub use self::migrating::{Companion, Migrating};
pub use self::repository::Repository;
pub use self::risk::Risk;
use crate::{Paint, findings_text, printable};

/// One thing that was done, or that the user should know.
#[derive(Clone, Debug)]
pub enum Note {
    /// How an input was understood.
    Reading(Diagnostic),
    /// Findings that did not stop the operation.
    Findings(Vec<Diagnostic>),
    /// About a conversion and the files that it writes.
    Converting(Converting),
    /// About a sheet or a file that loreport did not write.
    Importing(Importing),
    /// About a conversion to another dialect or game.
    Migrating(Migrating),
    /// About a patch or a merge.
    Merging(Merging),
    /// About custom data.
    Layering(Layering),
    /// About a git repository.
    Repository(Repository),
}

impl Note {
    /// The note for a person, a line or a paragraph each. Control characters are spelt out.
    pub fn lines(&self) -> Vec<String> {
        let lines = match self {
            Self::Findings(findings) => return vec![findings_text(findings, Paint::Plain)],
            Self::Reading(note) => {
                let cell = note.cell.as_ref().map(|cell| format!("{cell}: ")).unwrap_or_default();
                let help = note.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
                vec![format!("{cell}{}{help}", note.message)]
            }
            Self::Converting(note) => note.lines(),
            Self::Importing(note) => vec![note.line()],
            Self::Migrating(note) => note.lines(),
            Self::Merging(note) => vec![note.line()],
            Self::Layering(note) => note.lines(),
            Self::Repository(note) => vec![note.line()],
        };
        lines.iter().map(|line| printable(line).into_owned()).collect()
    }

    /// The flag or the command that goes with the note.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Reading(note) => note.remedies.first().cloned(),
            Self::Converting(note) => note.remedy(),
            Self::Importing(note) => note.remedy(),
            Self::Migrating(note) => note.remedy(),
            Self::Layering(note) => note.remedy(),
            Self::Findings(_) | Self::Merging(_) | Self::Repository(_) => None,
        }
    }

    /// Whether the note says that a file was written or removed, which a dry run does not do.
    pub fn reports_a_write(&self) -> bool {
        use Converting::{MadeUp, ReferencesFollow, Removed};
        matches!(
            self,
            Self::Converting(Removed(_) | MadeUp { .. } | ReferencesFollow { .. })
                | Self::Migrating(Migrating::Saved(..))
                | Self::Layering(Layering::Wrote(..) | Layering::Removed(..))
        )
    }
}

impl From<Converting> for Note {
    fn from(note: Converting) -> Self {
        Self::Converting(note)
    }
}

impl From<Importing> for Note {
    fn from(note: Importing) -> Self {
        Self::Importing(note)
    }
}

impl From<Migrating> for Note {
    fn from(note: Migrating) -> Self {
        Self::Migrating(note)
    }
}

impl From<Merging> for Note {
    fn from(note: Merging) -> Self {
        Self::Merging(note)
    }
}

impl From<Layering> for Note {
    fn from(note: Layering) -> Self {
        Self::Layering(note)
    }
}

impl From<Repository> for Note {
    fn from(note: Repository) -> Self {
        Self::Repository(note)
    }
}

/// A heading with its items indented under it.
fn list(heading: String, items: &[impl fmt::Display]) -> Vec<String> {
    let mut lines = vec![heading];
    lines.extend(items.iter().take(MOST_LISTED).map(|item| format!("  {item}")));
    if items.len() > MOST_LISTED {
        lines.push(format!("  and {} more", items.len() - MOST_LISTED));
    }
    lines
}
