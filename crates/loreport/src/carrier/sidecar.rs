//! The small file beside a workbook that records what was last imported from it, and to where.
//!
//! The workbook is the user's and is never rewritten, so this is how the next import knows which
//! edits are new. The paths in it are only ever compared, never opened.

use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Dataset, Diagnostic, Error, Model, Record, Result, limits};
use loreport_sheet::notation;
use serde::{Deserialize, Serialize};

use super::Exported;
use crate::commit::Plan;
use crate::store::{FileSystem, Store, folder_of, is_standard_stream};

/// The imports of one workbook.
pub(crate) struct Sidecar<'a> {
    path: PathBuf,
    exported: &'a Exported,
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
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The exported records from the first position up to the second.
    Unchanged(usize, usize),
    /// One record in the cell notation.
    Edited(String),
}

impl<'a> Sidecar<'a> {
    /// Where the sidecar of `workbook` is.
    pub(crate) fn path_for(workbook: &Path) -> PathBuf {
        workbook.with_added_extension("loreport")
    }

    pub(crate) fn read(workbook: &Path, exported: &'a Exported) -> Result<Self> {
        let mut sidecar = Self { path: Self::path_for(workbook), exported, imports: Vec::new() };
        if is_standard_stream(workbook) || !sidecar.path.is_file() {
            return Ok(sidecar);
        }
        let bytes = FileSystem.read(&sidecar.path)?;
        let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        let json: serde_json::Value =
            serde_json::from_slice(json).map_err(|_| sidecar.damaged())?;
        let version = json["loreport"].as_u64().ok_or_else(|| sidecar.damaged())?;
        limits::require_known_version("sidecar", version)
            .map_err(|error| error.in_file(sidecar.path.display()))?;
        let stored: Stored = serde_json::from_value(json).map_err(|_| sidecar.damaged())?;
        if stored.export == exported.dataset.fingerprint() {
            sidecar.imports = stored.imports;
        }
        Ok(sidecar)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The workbook's data when it was last imported to `output`.
    pub(crate) fn last_import(&self, output: &Path) -> Result<Option<Dataset>> {
        let to = self.name_of(output);
        self.imports.iter().find(|it| it.to == to).map(|it| self.dataset(it)).transpose()
    }

    /// The workbook's data at each of its last imports.
    pub(crate) fn all_imports(&self) -> Result<Vec<Dataset>> {
        self.imports.iter().map(|import| self.dataset(import)).collect()
    }

    /// What records on disk that the workbook held `imported` when it went to `output`. A workbook
    /// without edits needs no sidecar.
    pub(crate) fn record(mut self, output: &Path, imported: &Dataset) -> Plan {
        let to = self.name_of(output);
        let had_imports = !self.imports.is_empty();
        self.imports.retain(|import| import.to != to);
        if *imported != self.exported.dataset {
            self.imports.push(LastImport { to, records: pieces(&self.exported.dataset, imported) });
        }
        if self.imports.is_empty() {
            return Plan {
                removals: had_imports.then_some(self.path).into_iter().collect(),
                ..Plan::default()
            };
        }
        self.imports.sort_by(|a, b| a.to.cmp(&b.to));
        let export = self.exported.dataset.fingerprint();
        let stored = Stored { loreport: STORED_VERSION, export, imports: self.imports };
        let json = serde_json::to_string_pretty(&stored).expect("a sidecar always serialises");
        Plan::file(&self.path, (json + "\n").into_bytes())
    }

    fn dataset(&self, import: &LastImport) -> Result<Dataset> {
        let Exported { format, dataset, .. } = self.exported;
        let schema = format.schema(dataset);
        let (mut records, mut unchanged) = (Vec::new(), 0);
        for piece in &import.records {
            match piece {
                Piece::Unchanged(from, to) => {
                    let run = dataset.records.get(*from..*to).ok_or_else(|| self.damaged())?;
                    unchanged += run.len();
                    if unchanged > dataset.records.len() {
                        return Err(self.damaged());
                    }
                    records.extend_from_slice(run);
                }
                Piece::Edited(text) => {
                    let fields = notation::parse_entries(text, Model::Typed);
                    let fields = fields.map_err(|_| self.damaged())?.into_iter();
                    records.extend(fields.map(|fields| Record::new(fields, schema.as_ref())));
                }
            }
        }
        Ok(dataset.with_records(records))
    }

    /// `output` from the workbook's folder, so that the two can be moved together.
    fn name_of(&self, output: &Path) -> String {
        let (from, to) = (resolved(folder_of(&self.path)), resolved(output));
        let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        let steps = up.chain(to.components().skip(shared));
        steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn damaged(&self) -> Error {
        Diagnostic::error("damaged-sidecar", "this record of the last import is damaged")
            .help("delete it; every edit since the workbook was exported then counts as new")
            .in_file(self.path.display())
            .into()
    }
}

/// `path` without links and dots, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => path.to_owned(),
    })
}

fn pieces(exported: &Dataset, imported: &Dataset) -> Vec<Piece> {
    let mut positions: HashMap<_, Vec<usize>> = HashMap::default();
    for (position, record) in exported.records.iter().enumerate().rev() {
        positions.entry(&record.fields).or_default().push(position);
    }
    let mut pieces = Vec::new();
    for Record { fields, .. } in &imported.records {
        match (positions.get_mut(fields).and_then(Vec::pop), pieces.last_mut()) {
            (Some(position), Some(Piece::Unchanged(_, end))) if *end == position => *end += 1,
            (Some(position), _) => pieces.push(Piece::Unchanged(position, position + 1)),
            (None, _) => pieces.push(Piece::Edited(notation::entries([fields], "", Model::Typed))),
        }
    }
    pieces
}
