//! The small file beside a workbook that records what was last imported from it, and to where.
//!
//! The workbook is the user's and is never rewritten, so this is how the next import knows which
//! edits are new. The paths in it are only ever compared, never opened.

use std::path::{Path, PathBuf};

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Dataset, Diagnostic, Disk, Error, Format, Result, limits};
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::files::folder_of;
use crate::stored::pieces;
use crate::stored::pieces::Piece;
use crate::write::{Baseline, Writes};

/// How many imports before the last are remembered. Each holds every record edited until then, so
/// keeping all would make the file grow with the square of their number.
const MOST_EARLIER: usize = 8;

/// The imports of one workbook, or the conversions back with one residue.
pub(crate) struct Sidecar<'a> {
    context: Context<'a>,
    path: PathBuf,
    format: &'a dyn Format,
    /// The data that the workbook or the residue started from.
    exported: &'a Dataset,
    imports: Vec<LastImport>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    loreport: u64,
    /// The fingerprint of the data in the hidden sheet. A sidecar of another export is ignored.
    export: String,
    imports: Vec<LastImport>,
}

#[derive(Serialize, Deserialize)]
struct LastImport {
    /// The output, from the workbook's folder.
    to: String,
    records: Vec<Piece>,
    /// The records at the imports before this one, the latest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Vec<Piece>>,
}

impl<'a> Sidecar<'a> {
    /// Where the sidecar of `workbook` is.
    pub(crate) fn path_for(workbook: &Path) -> PathBuf {
        workbook.with_added_extension("loreport")
    }

    /// Whether `path` is the sidecar of `workbook`, or that of one of its parts.
    pub(crate) fn is_of(workbook: &Path, path: &Path) -> bool {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        folder_of(path) == folder_of(workbook)
            && name(path).starts_with(&(name(workbook) + "."))
            && name(path).ends_with(".loreport")
    }

    /// Adds the removal of the sidecars of a workbook that is replaced, which say nothing of the
    /// new one.
    pub(crate) fn remove_all(context: Context<'_>, workbook: &Path, writes: &mut Writes) {
        if context.is_stream(workbook) {
            return;
        }
        for found in context.list(folder_of(workbook)) {
            let path = workbook.with_file_name(found.file_name().unwrap_or_default());
            // `book.xlsx.old.xlsx.loreport` belongs to the workbook beside it.
            let has_own_file =
                path != Self::path_for(workbook) && context.is_file(&path.with_extension(""));
            if Self::is_of(workbook, &path) && !has_own_file {
                context.will_replace(&path);
                writes.remove(path);
            }
        }
    }

    /// The sidecar of `workbook`, which was made from `exported`. It need not exist.
    pub(crate) fn read(
        context: Context<'a>,
        workbook: &Path,
        format: &'a dyn Format,
        exported: &'a Dataset,
    ) -> Result<Self> {
        let path = Self::path_for(workbook);
        context.will_replace(&path);
        let mut sidecar = Self { context, path, format, exported, imports: Vec::new() };
        if context.is_stream(workbook) || !context.is_file(&sidecar.path) {
            return Ok(sidecar);
        }
        let bytes = context.read(&sidecar.path)?;
        let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        let json: serde_json::Value =
            serde_json::from_slice(json).map_err(|_| sidecar.damaged())?;
        let version = json["loreport"].as_u64().ok_or_else(|| sidecar.damaged())?;
        limits::require_known_version("sidecar", version)
            .map_err(|error| error.in_file(sidecar.path.display()))?;
        let stored: Stored = serde_json::from_value(json).map_err(|_| sidecar.damaged())?;
        if stored.export == exported.fingerprint() {
            sidecar.imports = stored.imports;
        }
        Ok(sidecar)
    }

    /// What the workbook and `output` last agreed on: its data at the last import, or as exported.
    pub(crate) fn baseline(&self, output: &Path) -> Result<Baseline> {
        let to = self.name_of(output);
        let Some(last) = self.imports.iter().find(|import| import.to == to) else {
            return Ok(Baseline::from(self.exported.clone()));
        };
        let earlier = last.earlier.iter().map(|pieces| self.dataset(pieces));
        let earlier = earlier.chain([Ok(self.exported.clone())]).collect::<Result<_>>()?;
        Ok(Baseline { dataset: self.dataset(&last.records)?, earlier })
    }

    /// The workbook's data at each of its last imports.
    pub(crate) fn all_imports(&self) -> Result<Vec<Dataset>> {
        self.imports.iter().map(|import| self.dataset(&import.records)).collect()
    }

    /// The writes which record that the workbook held `imported` when it went to `output`. A
    /// workbook without edits needs no sidecar.
    pub(crate) fn record(mut self, output: &Path, imported: &Dataset) -> Writes {
        let to = self.name_of(output);
        let last = self.imports.extract_if(.., |import| import.to == to).next();
        let mut writes = Writes::default();
        if imported != self.exported {
            let records = pieces::split(self.exported, imported);
            let mut earlier = Vec::new();
            if let Some(last) = last {
                earlier = last.earlier;
                // Importing the same cells again is no new step.
                if last.records != records {
                    earlier.insert(0, last.records);
                    earlier.truncate(MOST_EARLIER);
                }
            }
            self.imports.push(LastImport { to, records, earlier });
        } else if last.is_some() && self.imports.is_empty() {
            writes.remove(&self.path);
        }
        if !self.imports.is_empty() {
            self.imports.sort_by(|a, b| a.to.cmp(&b.to));
            let export = self.exported.fingerprint();
            let stored = Stored { loreport: STORED_VERSION, export, imports: self.imports };
            let json = serde_json::to_string_pretty(&stored).expect("a sidecar always serialises");
            writes.write(self.path, (json + "\n").into_bytes());
        }
        writes
    }

    fn dataset(&self, pieces: &[Piece]) -> Result<Dataset> {
        pieces::join(self.format, self.exported, pieces).ok_or_else(|| self.damaged())
    }

    /// `output` from the workbook's folder, so that the two can be moved together.
    fn name_of(&self, output: &Path) -> String {
        self.context.relative(folder_of(&self.path), output)
    }

    fn damaged(&self) -> Error {
        Diagnostic::error("damaged-sidecar", "this record of the last import is damaged")
            .help("delete it; every edit since the workbook was exported then counts as new")
            .in_file(self.path.display())
            .into()
    }
}
