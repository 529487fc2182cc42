//! The small file beside a workbook or a residue that records what was last imported, and to where.
//!
//! A workbook is the user's and is never rewritten, so this is how the next import knows which
//! edits are new. The paths in it are never opened.

use std::path::{Path, PathBuf};

use loreport_ir::{Dataset, Diagnostic, Disk, Error, Format, Result, limits};
use loreport_sheet::{Roster, Typed};
use loreport_syntax::Source;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::files::Writes;
use crate::stored::pieces;
use crate::stored::pieces::RecordRun;

const VERSION: u64 = 2;
/// Ends a sidecar's name.
pub(crate) const EXTENSION: &str = "loreport";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sidecar {
    loreport: u64,
    /// The fingerprint of the data that `imports` started from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) export: String,
    /// The imports with a residue, or from a workbook by an earlier release.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) imports: Vec<Copied>,
    /// The imports from stamped carriers, the latest last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stamped: Vec<ImportEntry>,
}

/// The data of an import.
#[derive(Serialize, Deserialize)]
pub(crate) struct Copied {
    /// The output, from the sidecar's folder.
    pub(crate) to: String,
    pub(crate) records: Vec<RecordRun>,
    /// The records at the imports before this one, the latest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) earlier: Vec<Vec<RecordRun>>,
}

/// The fingerprints of what one carrier has brought to one output.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ImportEntry {
    /// The identity of the carrier's export.
    pub(crate) export: String,
    /// The carrier and the output, from the sidecar's folder.
    pub(crate) from: String,
    pub(crate) to: String,
    /// The rows that are no longer as they were exported.
    pub(crate) rows: Roster,
    /// The edits that the carrier had before its last import.
    #[serde(default, skip_serializing_if = "Typed::is_empty")]
    pub(crate) before: Typed,
}

impl Sidecar {
    /// Where a new sidecar of `carrier` goes.
    pub(crate) fn path_for(carrier: &Path) -> PathBuf {
        carrier.with_added_extension(EXTENSION)
    }

    /// The sidecar at `path`, which is about to be replaced. It need not exist.
    pub(crate) fn open(context: Context<'_>, path: &Path) -> Result<Self> {
        context.will_replace(path);
        if context.is_file(path) {
            Self::parse(&context.read(path)?, path)
        } else {
            Ok(Self::default())
        }
    }

    pub(crate) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let json: serde_json::Value =
            serde_json::from_str(&Source::decode(bytes.to_vec()).map_err(|_| damaged(path))?.text)
                .map_err(|_| damaged(path))?;
        let version = json["loreport"].as_u64().ok_or_else(|| damaged(path))?;
        limits::require_version("sidecar", version, VERSION)
            .map_err(|error| error.in_file(path.display()))?;
        serde_json::from_value(json).map_err(|_| damaged(path))
    }

    /// The writes that leave this at `path`. Where there is nothing to record, there is no sidecar.
    pub(crate) fn writes(mut self, path: &Path) -> Writes {
        let mut writes = Writes::default();
        self.loreport = if self.stamped.is_empty() { 1 } else { VERSION };
        if self.imports.is_empty() {
            self.export.clear();
        }
        if self.imports.is_empty() && self.stamped.is_empty() {
            writes.remove(path);
        } else {
            writes.write(
                path,
                (serde_json::to_string(&self).expect("a sidecar always serialises") + "\n")
                    .into_bytes(),
            );
        }
        writes
    }

    /// The data that a conversion back from `original` last gave the file `from`. The file `to` now gets `restored`.
    pub(crate) fn exchange(
        &mut self,
        format: &dyn Format,
        [original, restored]: [&Dataset; 2],
        [from, to]: [String; 2],
        path: &Path,
    ) -> Result<Dataset> {
        let export = original.fingerprint();
        self.imports.retain(|_| self.export == export);
        let last =
            self.imports.iter().find(|import| import.to == from).map(|last| {
                pieces::join(format, original, &last.records).ok_or_else(|| damaged(path))
            });
        self.imports.retain(|import| import.to != to);
        self.imports.extend((restored != original).then(|| Copied {
            to,
            records: pieces::split(original, restored),
            earlier: Vec::new(),
        }));
        self.imports.sort_by(|a, b| a.to.cmp(&b.to));
        self.export = export;
        last.unwrap_or_else(|| Ok(original.clone()))
    }
}

pub(crate) fn damaged(path: &Path) -> Error {
    let problem = Diagnostic::error("damaged-sidecar", "this record of the last import is damaged");
    problem
        .help("delete it; every edit since the workbook was exported then counts as new")
        .in_file(path.display())
        .into()
}
