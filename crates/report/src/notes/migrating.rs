//! The notes of a conversion to another dialect or game.

use std::path::PathBuf;

use loreport_diff::Summary;
use loreport_ir::wording::{count, listed};
use loreport_ir::{Flag, Remedy};

use crate::losses::Losses;

/// How many guessed renames are listed for the user to confirm.
const MOST_RENAMES: usize = 10;

/// A note about a migration.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Migrating {
    /// What was approximated, dropped and filled.
    Losses(Losses),
    /// A caveat that a format's mapping attaches to the whole conversion.
    Caveat(&'static str),
    /// The built-in map of the target replaced each of these words with another.
    BuiltInWords(Vec<[String; 2]>),
    /// The target game has no skill or attribute of these names.
    UnknownNames(Vec<String>),
    /// The base at this path has no table that the output's name points to.
    NoBaseTable(PathBuf),
    /// The map changed this many values.
    Reworded(usize),
    /// A `key` of a map's `table` matches no word of the data, but is `near` one.
    UnusedKey { file: String, line: usize, table: &'static str, key: String, near: String },
    /// A map could decide this many values.
    OpenQuestions(usize),
    /// The residue at `path` leads to another `format` or `dialect` than the one wanted.
    ResidueNotUsed { path: PathBuf, format: &'static str, dialect: &'static str },
    /// The residue at this path does not belong to the new output.
    StaleResidue(PathBuf),
    /// The original came from the residue at this path, and got these edits.
    Restored(PathBuf, Summary),
    /// The old and new label of each record that was recognised by place or content alone.
    GuessedRenames(Vec<[String; 2]>),
    /// The output at this path has changes that the input lacks.
    NewerWorkStays(PathBuf),
    /// Without a residue, the input's comments are in no output.
    CommentsLost,
    /// A file is written along with the output.
    Saved(Companion, PathBuf),
}

/// A file that a migration writes besides its output.
#[derive(Clone, Copy, Debug)]
pub enum Companion {
    /// The residue.
    Residue,
    /// The loss report.
    Report,
    /// A starter map with this many open questions.
    Map(usize),
}

impl Migrating {
    pub(super) fn lines(&self) -> Vec<String> {
        let line = match self {
            Self::Losses(losses) => return losses.summary(),
            Self::Caveat(text) => (*text).to_owned(),
            Self::BuiltInWords(pairs) => {
                let pairs = pairs.iter().map(|[old, new]| format!("{old} to {new}"));
                format!("the built-in map turned {}", listed(pairs))
            }
            Self::UnknownNames(names) => {
                format!("names that the target game lacks: {}", listed(names.iter().cloned()))
            }
            Self::NoBaseTable(path) => {
                format!("{} has no table for this data, so it was not compared", path.display())
            }
            Self::Reworded(values) => format!("the map changed {}", count(*values, "value")),
            Self::UnusedKey { file, line, table, key, near } => format!(
                "{file}:{line}: `{key}` in [{table}] matches nothing; did you mean `{near}`?"
            ),
            Self::OpenQuestions(values) => {
                format!("a map could decide {}", count(*values, "value"))
            }
            Self::ResidueNotUsed { path, format, dialect } => {
                format!("{} is not used: it leads back to {format}:{dialect}", path.display())
            }
            Self::StaleResidue(path) => {
                format!("{} is from an earlier conversion; delete it", path.display())
            }
            Self::Restored(path, edits) if *edits == Summary::default() => {
                format!("restored the original from {}", path.display())
            }
            Self::Restored(path, edits) => format!(
                "restored the original from {}, with the edits made since ({edits})",
                path.display()
            ),
            Self::GuessedRenames(renames) => return rename_lines(renames),
            Self::NewerWorkStays(path) => {
                format!("kept the changes made in {} since", path.display())
            }
            Self::CommentsLost => "the input's comments are not carried over".to_owned(),
            Self::Saved(companion, path) => {
                let what = match companion {
                    Companion::Residue => "the residue, which converting back needs,".to_owned(),
                    Companion::Report => "the report".to_owned(),
                    Companion::Map(open) => {
                        format!("the map, with {} to decide,", count(*open, "value"))
                    }
                };
                format!("{what} is in {}", path.display())
            }
        };
        vec![line]
    }

    pub(super) fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Losses(losses) if losses.is_abridged() => {
                Some(Flag::Report.which("FILE lists all"))
            }
            Self::NoBaseTable(_) => Some(Flag::Base.which("takes the table's file too")),
            Self::OpenQuestions(_) => Some(Flag::WriteMap.which("FILE starts one")),
            Self::GuessedRenames(renames) if renames.len() > MOST_RENAMES => {
                Some(Flag::DryRun.which("shows all changes"))
            }
            _ => None,
        }
    }
}

fn rename_lines(renames: &[[String; 2]]) -> Vec<String> {
    let line = |[was, now]: &[String; 2]| format!("took \"{now}\" for \"{was}\" under a new name");
    let mut lines: Vec<_> = renames.iter().take(MOST_RENAMES).map(line).collect();
    if renames.len() > MOST_RENAMES {
        let more = renames.len() - MOST_RENAMES;
        lines.push(format!("and {more} more for renamed"));
    }
    lines
}
