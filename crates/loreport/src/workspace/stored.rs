//! A workspace as text: where it is, what its data was, and the edits since.

use std::path::PathBuf;

use loreport_ir::Diagnostic;
use loreport_ir::limits::{STORED_VERSION, require_known_version};
use serde::{Deserialize, Serialize};

use super::{Edit, OpenOptions, RecordId, Workspace};
use crate::error::public;
use crate::{Error, Files, ReadOptions, Result};

#[derive(Serialize, Deserialize)]
struct Stored {
    loreport: u64,
    path: PathBuf,
    layer: Option<PathBuf>,
    #[serde(default)]
    passes_over: bool,
    from: Option<String>,
    map: Option<PathBuf>,
    encoding: Option<String>,
    sheet: Option<String>,
    /// The fingerprint of each dataset as it was read, with the ids of its records.
    datasets: Vec<(String, Vec<RecordId>)>,
    next_id: RecordId,
    done: Vec<Vec<Edit>>,
    undone: Vec<Vec<Edit>>,
}

impl Workspace {
    /// The workspace as JSON, with its edits and its undo. The data itself stays in its files.
    pub fn to_json(&self) -> Result<String> {
        let ReadOptions { from, map, encoding, sheet, .. } = self.options.read.clone();
        let stored = Stored {
            loreport: STORED_VERSION,
            path: self.path.clone(),
            layer: self.options.layer.clone(),
            passes_over: self.options.passes_over,
            from,
            map,
            encoding,
            sheet,
            datasets: self
                .open
                .iter()
                .map(|open| (open.as_read.dataset.fingerprint(), open.first_ids.clone()))
                .collect(),
            next_id: self.done.first().map_or(self.next_id, |(_, state)| state.next_id),
            done: self.done.iter().map(|(edits, _)| edits.clone()).collect(),
            undone: self.undone.clone(),
        };
        serde_json::to_string(&stored).map_err(invalid)
    }

    /// The workspace that [`to_json`](Self::to_json) gave. It is an error if its data in `files` has changed since.
    pub fn from_json(files: impl Files + Send + 'static, json: &str) -> Result<Self> {
        let Stored {
            loreport,
            path,
            layer,
            passes_over,
            from,
            map,
            encoding,
            sheet,
            datasets,
            next_id,
            done,
            undone,
        } = serde_json::from_str(json).map_err(invalid)?;
        public(|| require_known_version("workspace", loreport))?;
        let mut read = ReadOptions::default();
        (read.from, read.map, read.encoding, read.sheet) = (from, map, encoding, sheet);
        let mut workspace = Self::open_in(files, &path, &OpenOptions { read, layer, passes_over })?;
        let now =
            workspace.open.iter().map(|open| (open.as_read.dataset.fingerprint(), open.ids.len()));
        if !now.eq(datasets.iter().map(|(fingerprint, ids)| (fingerprint.clone(), ids.len()))) {
            let problem = Diagnostic::error(
                "changed-meanwhile",
                "the data has changed since these edits were put aside",
            );
            return Err(Error::new(problem.in_file(path.display())));
        }
        for (open, (_, ids)) in workspace.open.iter_mut().zip(datasets) {
            (open.first_ids, open.ids) = (ids.clone(), ids);
        }
        workspace.next_id = next_id;
        done.into_iter().try_for_each(|edits| workspace.apply(edits).map(drop))?;
        workspace.undone = undone;
        Ok(workspace)
    }
}

fn invalid(error: serde_json::Error) -> Error {
    Error::new(Diagnostic::error("invalid-stored-file", format!("this is no workspace: {error}")))
}
