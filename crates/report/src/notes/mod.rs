//! What an operation has to tell the user. The engine returns these values, and only this module
//! words them. Each topic has a file of its own.

mod converting;
mod importing;
mod layering;
mod merging;
mod migrating;
mod risk;

use std::fmt;

use loreport_ir::Diagnostic;

pub use self::converting::{Converting, Difference, Written};
pub use self::importing::Importing;
pub use self::layering::Layering;
pub use self::merging::{Merging, Patched, Resolution};
pub use self::migrating::{Companion, Migrating};
pub use self::risk::Risk;
use crate::lists::MOST_LISTED;
use crate::{Paint, findings_text, printable};

/// One thing that was done, or that the user should know.
#[derive(Clone, Debug)]
pub enum Note {
    /// How an input was understood.
    Reading(String),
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
}

impl Note {
    /// The note for a person, a line or a paragraph each. Control characters are spelt out.
    pub fn lines(&self) -> Vec<String> {
        let lines = match self {
            Self::Findings(findings) => return vec![findings_text(findings, Paint::Plain)],
            Self::Reading(text) => vec![text.clone()],
            Self::Converting(note) => note.lines(),
            Self::Importing(note) => vec![note.line()],
            Self::Migrating(note) => note.lines(),
            Self::Merging(note) => vec![note.line()],
            Self::Layering(note) => note.lines(),
        };
        lines.iter().map(|line| printable(line).into_owned()).collect()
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

/// A heading with its items indented under it.
fn list(heading: String, items: &[impl fmt::Display]) -> Vec<String> {
    let mut lines = vec![heading];
    lines.extend(items.iter().take(MOST_LISTED).map(|item| format!("  {item}")));
    if items.len() > MOST_LISTED {
        lines.push(format!("  and {} more", items.len() - MOST_LISTED));
    }
    lines
}
