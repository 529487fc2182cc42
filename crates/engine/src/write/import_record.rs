//! What a sidecar is to say of one import, and what it said of the last.

use std::path::PathBuf;

use loreport_sheet::Roster;

use crate::stored::sidecar::ImportEntry;

/// An import that is to be put on record.
pub struct ImportRecord {
    pub(super) carrier: PathBuf,
    pub(super) export: String,
    pub(super) output: PathBuf,
    pub(super) rows: Roster,
    /// The last import from a carrier of this name to the data that these rows went into.
    pub(super) last: Option<FoundImport>,
    /// The sidecar that knows the export already, if one does.
    pub(super) sidecar: Option<PathBuf>,
    /// Whether it matters that there was an import, even of no edit.
    pub(super) is_first_time_special: bool,
    /// Whether it sets a value of the output back to what was exported.
    pub(super) takes_back: bool,
}

/// An entry, and the sidecar that has it.
#[derive(Clone)]
pub(super) struct FoundImport {
    pub(super) sidecar: PathBuf,
    pub(super) entry: ImportEntry,
}
