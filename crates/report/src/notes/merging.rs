//! The notes of a patch or a merge.

use std::fmt;
use std::path::PathBuf;

use loreport_diff::{Conflict, Renumbered, Side, Summary};
use loreport_ir::wording::count;

/// A note about a patch or a merge.
#[derive(Clone, Debug)]
pub enum Merging {
    /// What a patch did to the dataset at this path.
    Patched(PathBuf, Patched),
    /// The file of this name differed between the versions, and the patch does not hold it.
    NotInPatch(String),
    /// A conflict, and the side that was taken.
    Settled(Conflict, Side),
    /// A conflict that is left for a person to decide.
    Open(Conflict),
    /// The file of this name is no data, and is now as their side has it.
    TookFile(String),
    /// This many conflicts are marked in the output.
    Marked(usize),
    /// Both sides added an entry under one id, and this one got another.
    Renumbered(Renumbered),
    /// Their side moved records, and the result does not.
    KeptOurOrder,
    /// How the result differs from our side, which is at this path.
    Merged(PathBuf, Summary),
}

/// What a patch did to one dataset.
#[derive(Clone, Copy, Debug)]
pub enum Patched {
    /// Nothing was left to do.
    Already,
    /// The dataset was removed.
    Removed,
    /// The result has the very bytes that the patch was made for.
    Exactly(Summary),
    /// The dataset differs from the patch's starting point, so it was patched by record.
    ByRecord {
        /// All of the patch's changes.
        changes: Summary,
        /// How many of them the dataset had already.
        already_made: usize,
        /// Whether the patch's changes to comments and spacing were left out.
        skips_presentation: bool,
    },
}

impl Merging {
    pub(super) fn line(&self) -> String {
        match self {
            Self::Patched(path, patched) => format!("{}: {patched}", path.display()),
            Self::NotInPatch(name) => format!("{name} differed too, but is not in the patch"),
            Self::Settled(conflict, side) => {
                let side = if *side == Side::Ours { "ours" } else { "theirs" };
                format!("took {side}: {}", conflict.message(["ours", "theirs"]))
            }
            Self::Open(conflict) => format!("conflict: {}", conflict.message(["ours", "theirs"])),
            Self::TookFile(name) => format!("{name} is as theirs has it"),
            Self::Marked(conflicts) => format!(
                "{} marked; the game cannot load the file until that is settled",
                count(*conflicts, "conflict")
            ),
            Self::Renumbered(Renumbered { label, old, new }) => {
                format!(
                    "both sides added an entry as {old}; kept both, and \"{label}\" is now {new}"
                )
            }
            Self::KeptOurOrder => {
                "theirs has the records in another order; the result keeps ours".to_owned()
            }
            Self::Merged(ours, summary) => {
                format!("merged; compared with {}: {summary}", ours.display())
            }
        }
    }
}

impl fmt::Display for Patched {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Already => out.write_str("the patch is already applied"),
            Self::Removed => out.write_str("removed"),
            Self::Exactly(changes) => changes.fmt(out),
            Self::ByRecord { changes, already_made, skips_presentation } => {
                if changes == Summary::default() {
                    out.write_str("the patch changes no data")?;
                } else {
                    changes.fmt(out)?;
                }
                if already_made > 0 {
                    write!(out, ", of which {} already made", count(already_made, "change"))?;
                }
                if skips_presentation {
                    out.write_str(
                        "; its changes to comments and spacing only fit the file that it was \
                         made from",
                    )?;
                }
                Ok(())
            }
        }
    }
}
