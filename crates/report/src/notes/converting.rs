//! The notes of a conversion.

use std::fmt;
use std::path::PathBuf;

use loreport_diff::Summary;
use loreport_ir::wording::{count, listed, series, several, shorten};
use loreport_ir::{DOCUMENT, Flag, Kept, Node, Remedy};

use super::list;

/// A note about a conversion and the files that it writes.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Converting {
    /// The output was written.
    Wrote(PathBuf, Written),
    /// The output held the right bytes already.
    UpToDate(PathBuf),
    /// The output was not written, because this is a dry run.
    DryRun(PathBuf),
    /// A file of the dataset is no longer needed.
    Removed(PathBuf),
    /// Records got new names or ids, and the files that named the old ones were changed with them.
    ReferencesFollow {
        /// Each old id, and the new one.
        renames: Vec<(String, String)>,
        /// The files.
        files: Vec<PathBuf>,
    },
    /// These places have an old name, and may mean something else by it.
    ReferencesStay(Vec<loreport_ir::Use>),
    /// These members of a module, which are no data, were added or replaced.
    Packed(Vec<String>),
    /// These files of the folder stay out of the module.
    NotPacked(Vec<String>),
    /// A module needs this file, and the input has none.
    MadeUp { file: PathBuf, is_from_carrier: bool },
    /// This many YAML aliases no longer equal their anchors, and are written out.
    AliasesExpanded(usize),
    /// A removed file was a link.
    RemovedLink(PathBuf),
    /// An earlier run on this output was cut off, and has now been finished.
    Resumed(PathBuf),
    /// The output's file with this key has no counterpart in the input, and stays.
    KeptFile(String),
    /// A file of a folder's workbook is no longer in the folder, and has no edits to bring back.
    StaysRemoved(PathBuf),
    /// The output keeps what the input cannot express.
    Kept(Kept),
    /// The edits introduce this many errors, which the user allowed.
    AllowedErrors(usize),
    /// The `output` has changes that the `workbook` lacks. They date from after its last import
    /// if it `was_imported`, or else from after its export.
    NewerWorkStays { output: PathBuf, workbook: PathBuf, was_imported: bool },
    /// What a workbook shows that the output does not hold, after an import.
    StillDiffers(Vec<Difference>),
    /// The output is back at its exported state, and this sidecar keeps old edits from returning.
    EarlierEditsSkipped(PathBuf),
    /// The workbook takes back all of its last import.
    ImportTakenBack,
    /// The other kinds of record, with their counts, that a table of one kind leaves out.
    TableLeavesOut(Vec<(String, usize)>),
}

/// What an output got.
#[derive(Clone, Copy, Debug)]
pub enum Written {
    /// It is new, and has this many records.
    Records(usize),
    /// It holds the datasets of a folder.
    Datasets {
        /// How many datasets.
        datasets: usize,
        /// How many records they have.
        records: usize,
    },
    /// It differs in this way from what it held.
    Changes(Summary),
}

impl Converting {
    pub(super) fn lines(&self) -> Vec<String> {
        let line = match self {
            Self::Wrote(path, written) => format!("wrote {}: {written}", path.display()),
            Self::UpToDate(path) => format!("{} is up to date", path.display()),
            Self::DryRun(path) => format!("dry run: {} was not written", path.display()),
            Self::Removed(path) => format!("removed {}", path.display()),
            Self::ReferencesFollow { renames, files } => {
                let renames = renames.iter().map(|(old, new)| format!("{old} to {new}"));
                let files = series(files.iter().map(|file| file.display()), "and");
                format!("the references in {files} follow from {}", series(renames, "and"))
            }
            Self::ReferencesStay(places) => {
                let start = "these may mean something else by the old name, and stay as they are:"
                    .to_owned();
                return [start]
                    .into_iter()
                    .chain(places.iter().map(|place| format!("  {place}")))
                    .collect();
            }
            Self::Packed(names) => format!("also packed {}", listed(names.iter().cloned())),
            Self::NotPacked(names) => {
                format!("left out of the module: {}", listed(names.iter().cloned()))
            }
            Self::MadeUp { file, .. } => {
                format!("made up {}, which a module needs", file.display())
            }
            Self::AliasesExpanded(aliases) => format!(
                "{} written out in full, since the value is no longer that of its anchor",
                if *aliases == 1 {
                    "1 alias is".to_owned()
                } else {
                    format!("{aliases} aliases are")
                }
            ),
            Self::RemovedLink(path) => {
                format!("{} was a link; the file that it led to is as it was", path.display())
            }
            Self::Resumed(path) => format!("finished an interrupted run on {}", path.display()),
            Self::KeptFile(key) => {
                format!("kept the file `{key}`, which the input lacks")
            }
            Self::StaysRemoved(path) => format!(
                "{} is not there, and its sheets have no edits, so it is not written",
                path.display()
            ),
            Self::Kept(kept) => format!("kept {}", describe_kept(kept)),
            Self::AllowedErrors(errors) => {
                format!("the edits introduce {}", count(*errors, "error"))
            }
            Self::NewerWorkStays { output, workbook, was_imported } => format!(
                "{} has changed since {} was {}; those changes stay",
                output.display(),
                workbook.display(),
                if *was_imported { "last imported" } else { "exported" }
            ),
            Self::StillDiffers(differences) => {
                let heading = "it still differs from the file; export it again to \
                               edit these:";
                return list(heading.to_owned(), differences);
            }
            Self::EarlierEditsSkipped(sidecar) => {
                format!("to apply the earlier edits again, delete {}", sidecar.display())
            }
            Self::ImportTakenBack => "the workbook takes back all of its last import".to_owned(),
            Self::TableLeavesOut(kinds) => {
                let left_out = kinds.iter().map(|(kind, records)| match kind.as_str() {
                    DOCUMENT => "what lies outside the records".to_owned(),
                    kind => count(*records, kind),
                });
                let left_out = series(left_out.chain(["the layout".to_owned()]), "and");
                format!(
                    "a table holds one kind of record, and leaves out {left_out}; an .xlsx workbook holds everything"
                )
            }
        };
        vec![line]
    }

    pub(super) fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::AllowedErrors(_) => {
                Some(Remedy::Command("check".to_owned(), "lists them".to_owned()))
            }
            Self::MadeUp { is_from_carrier: true, .. } => Some(
                Flag::Onto.which("MODULE keeps that module's ruleset, images and other members"),
            ),
            Self::TableLeavesOut(_) => Some(Flag::Kind.which("picks another kind")),
            _ => None,
        }
    }
}

fn describe_kept(kept: &Kept) -> String {
    match kept {
        Kept::Kind(kind) => {
            format!("the {}, of which the input has none", several(kind).replace('_', " "))
        }
        Kept::Ids => "the file's own ids".to_owned(),
        Kept::NamesAndFields => {
            "the file's own names, and the fields that the input has no place for".to_owned()
        }
    }
}

impl Written {
    /// Whether the output's data stays as it is.
    pub fn is_nothing(self) -> bool {
        matches!(self, Self::Changes(summary) if summary == Summary::default())
    }
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Records(records) => out.write_str(&count(*records, "record")),
            Self::Datasets { datasets, records } => {
                write!(out, "{} in {}", count(*records, "record"), count(*datasets, "dataset"))
            }
            Self::Changes(_) if self.is_nothing() => out.write_str("the data is unchanged"),
            Self::Changes(summary) => summary.fmt(out),
        }
    }
}

/// A record or a field on which two versions disagree.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The cell that shows it, as `mentors!F12`.
    pub cell: Option<String>,
    /// The record, as `mentor "Heron"`.
    pub record: String,
    /// The field's path. It is empty for the record as a whole.
    pub path: String,
    /// What each version is called, and what it has there.
    pub sides: [(&'static str, Option<Node>); 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(cell) = &self.cell {
            write!(out, "{cell}: ")?;
        }
        out.write_str(&self.record)?;
        if !self.path.is_empty() {
            write!(out, ", {}", self.path)?;
        }
        match &self.sides {
            [(side, Some(_)), (_, None)] | [(_, None), (side, Some(_))] => {
                write!(out, ": only in {side}")
            }
            [(first, Some(one)), (second, Some(other))] => {
                match one.value.scalar().zip(other.value.scalar()) {
                    Some((one, other)) if one != other => {
                        let [one, other] = from_first_difference([one, other]);
                        write!(out, ": \"{one}\" in {first}, \"{other}\" in {second}")
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

/// Two long texts that start alike, cut down to the part where they begin to differ.
fn from_first_difference([one, other]: [&str; 2]) -> [String; 2] {
    // Enough of the shared start to find the place again.
    const CONTEXT: usize = 24;
    let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let start = one.floor_char_boundary(shared.saturating_sub(CONTEXT));
    let dots = if start > 0 { "..." } else { "" };
    [one, other].map(|text| format!("{dots}{}", shorten(&text[start..])))
}
