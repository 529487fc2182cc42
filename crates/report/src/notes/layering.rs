//! The notes of making and applying Chummer's custom data.

use std::path::{Path, PathBuf};

use loreport_diff::Summary;
use loreport_ir::Remedy;
use loreport_ir::wording::{count, series};

use super::{Difference, list};

/// A note about custom data. A table is named by its data file's stem.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Layering {
    /// Every folder in this collection was applied.
    AllEnabled(PathBuf),
    /// Each data file's name, and how many layer files were applied to it.
    Applied(Vec<(String, usize)>),
    /// Every layer file failed.
    AllFailed,
    /// No layer file is for the one table named, or for any table.
    NoLayerFile(Option<String>),
    /// The `folders` have `mistakes` that Chummer keeps quiet about when it applies them to `base`.
    QuietMistakes { mistakes: usize, folders: Vec<PathBuf>, base: PathBuf },
    /// The `changes` that a new layer makes to a `table`, and whether the copy `moved` records.
    Made { table: String, changes: Summary, moved: bool },
    /// The folder's earlier rules that the new layer lacks.
    RulesLost(Vec<Difference>),
    /// This many of the folder's rules are for records that the base lacks, and stay.
    RulesWithoutTarget(usize),
    /// Chummer has no table of this name.
    UnknownTable(String),

    /// The data is of the edition that has no amend files.
    OldEdition,
    /// The section with this tag is replaced whole.
    SectionReplaced(String),
    /// The copy changes the root's attributes, which no layer carries.
    RootAttributesLeftOut,
    /// The copy changes text between the records, which no layer carries.
    StrayTextLeftOut,
    /// These files were written in this folder.
    Wrote(Vec<PathBuf>, PathBuf),
    /// These `files` follow a release's renames, or would unless that `is_done`.
    Repaired { files: Vec<PathBuf>, is_done: bool },
    /// These files were removed from this folder.
    Removed(Vec<PathBuf>, PathBuf),
}

impl Layering {
    pub(super) fn lines(&self) -> Vec<String> {
        let line = match self {
            Self::AllEnabled(folder) => format!(
                "every folder in {} was enabled, in the order of their names",
                folder.display()
            ),
            Self::Applied(tables) => {
                let parts = tables.iter();
                let parts =
                    parts.map(|(name, files)| format!("{} to {name}", count(*files, "file")));
                format!("applied {}", series(parts, "and"))
            }
            Self::Repaired { files, .. } if files.is_empty() => {
                "nothing could be repaired".to_owned()
            }
            Self::Repaired { files, is_done } => {
                let verb = if *is_done { "repaired" } else { "would repair" };
                format!("{verb} {}", series(files.iter().map(|file| file.display()), "and"))
            }
            Self::AllFailed => "nothing applied".to_owned(),
            Self::NoLayerFile(Some(table)) => {
                format!("nothing applied: no layer file's name ends in _{table}.xml")
            }
            Self::NoLayerFile(None) => {
                "nothing applied: no layer file is for any of the data files".to_owned()
            }
            Self::QuietMistakes { mistakes, .. } => {
                format!("{} that Chummer would not mention", count(*mistakes, "likely mistake"))
            }
            Self::Made { table, changes, moved: false } => {
                format!("{table}.xml: {}", describe_changes(*changes))
            }
            Self::Made { table, changes, moved: true } => format!(
                "{table}.xml: {}; a layer cannot reorder records, which has no effect in Chummer",
                describe_changes(*changes)
            ),
            Self::RulesLost(rules) => {
                return list("your copy takes back these earlier rules:".to_owned(), rules);
            }
            Self::RulesWithoutTarget(rules) => {
                format!("kept {} for records that the base lacks", count(*rules, "earlier rule"))
            }
            Self::UnknownTable(table) => format!(
                "Chummer has no {table}.xml that loreport knows; give the base its usual name, or \
                 the layer may never load"
            ),

            Self::OldEdition => {
                "this is SR4 data, and only Chummer5a loads amend_ files".to_owned()
            }
            Self::SectionReplaced(tag) => {
                format!("`<{tag}>` is replaced whole, which undoes what earlier layers did to it")
            }
            Self::RootAttributesLeftOut => left_out("the attributes of `<chummer>`"),
            Self::StrayTextLeftOut => left_out("stray text between the records"),
            Self::Wrote(files, folder) => format!("wrote {}", in_folder(files, folder)),
            Self::Removed(files, folder) => format!("removed {}", in_folder(files, folder)),
        };
        vec![line]
    }

    pub(super) fn remedy(&self) -> Option<Remedy> {
        let Self::QuietMistakes { folders, base, .. } = self else { return None };
        let folders: String =
            folders.iter().map(|folder| format!("\"{}\" ", folder.display())).collect();
        Some(Remedy::Command(
            format!("check {folders}--base \"{}\"", base.display()),
            "lists them".to_owned(),
        ))
    }
}

fn describe_changes(changes: Summary) -> String {
    let counts =
        [(changes.added, "added"), (changes.changed, "changed"), (changes.removed, "removed")];
    let parts: Vec<_> = counts
        .into_iter()
        .filter(|(records, _)| *records > 0)
        .map(|(records, verb)| format!("{} {verb}", count(records, "record")))
        .collect();
    if parts.is_empty() { "no data differs".to_owned() } else { parts.join(", ") }
}

fn left_out(what: &str) -> String {
    format!("left out: the change to {what}, which Chummer never reads")
}

fn in_folder(files: &[PathBuf], folder: &Path) -> String {
    let names = files.iter().map(|file| file.file_name().unwrap_or_default().display());
    format!("{} in {}", series(names, "and"), folder.display())
}
