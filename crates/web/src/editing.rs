//! The workspace, and the jobs on it.

use std::path::PathBuf;
use std::sync::Arc;

use loreport::describe::with_slashes;
use loreport::workspace::{Address, Edit, OpenOptions, RecordId, SaveOptions};
use loreport::{MemoryFiles, Workspace};
use serde::Deserialize;

use crate::Engine;
use crate::reply::{Refusal, Reply};

pub(crate) struct Open {
    workspace: Workspace,
    /// How many batches of edits it has.
    batches: usize,
    knows_earlier: bool,
}

impl Open {
    pub(crate) fn forget_earlier(&mut self) {
        self.workspace.compare_with(None::<MemoryFiles>);
        self.knows_earlier = false;
    }
}

/// The edits that the page has, told by how they differ from those that it sent before.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct State {
    /// The dataset or folder that is open, or nothing for all the files.
    path: PathBuf,
    /// How many of the earlier batches stand.
    kept: usize,
    /// The batches after those.
    batches: Vec<Vec<Edit>>,
}

impl State {
    pub(crate) fn reach(
        self,
        Engine { files, earlier, open, .. }: &mut Engine,
    ) -> Result<&mut Open, Refusal> {
        let mut now = match open.take().filter(|open| open.workspace.path() == self.path) {
            Some(open) => open,
            None => {
                let mut options = OpenOptions::default();
                options.passes_over = self.path.as_os_str().is_empty();
                Open {
                    workspace: Workspace::open_in(Arc::clone(files), &self.path, &options)?,
                    batches: 0,
                    knows_earlier: false,
                }
            }
        };
        if !std::mem::replace(&mut now.knows_earlier, true) {
            now.workspace.compare_with(earlier.iter().next().map(|_| Arc::clone(earlier)));
        }
        while now.batches > self.kept && now.workspace.undo() {
            now.batches -= 1;
        }
        if now.batches != self.kept {
            return Err(Refusal::of("crash", "the engine has lost track of the edits"));
        }
        for batch in self.batches {
            now.workspace.apply(batch)?;
            now.batches += 1;
        }
        Ok(open.insert(now))
    }
}

/// One table of the open data.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct TableName {
    path: PathBuf,
    kind: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "job", rename_all = "camelCase")]
pub(crate) enum DataJob {
    Datasets,
    PassedOver,
    Table {
        table: TableName,
    },
    Texts,
    Form {
        record: RecordId,
    },
    Uses {
        record: RecordId,
    },
    Explain {
        record: RecordId,
        address: Address,
        text: String,
    },
    Findings {
        path: PathBuf,
    },
    NewFindings {
        path: PathBuf,
    },
    /// The datasets that the workbook `name`, which has these bytes, may be an export of.
    Sources {
        name: PathBuf,
        bytes: Vec<u8>,
    },
    Reversal {
        label: String,
        path: Vec<String>,
    },
    /// Makes a batch of edits, and gives the rows of `table` that it has added or changed.
    Edit {
        edits: Vec<Edit>,
        table: TableName,
    },
    /// The changes to the files that hold the edits.
    Render,
}

impl DataJob {
    pub(crate) fn run(self, Open { workspace, batches, .. }: &mut Open) -> Result<Reply, Refusal> {
        Ok(match self {
            Self::Datasets => Reply::of(workspace.datasets()),
            Self::PassedOver => Reply::of(workspace.passed_over()),
            Self::Table { table } => Reply::of(workspace.table(&table.path, &table.kind, None)?),
            Self::Texts => Reply::of(Vec::from_iter(
                workspace.texts().map(|(path, kind, texts)| (with_slashes(path), kind, texts)),
            )),
            Self::Form { record } => Reply::of(workspace.form(record)?),
            Self::Uses { record } => Reply::of(workspace.uses(record)?),
            Self::Explain { record, address, text } => {
                Reply::of(workspace.explain(record, &address, &text)?)
            }
            Self::Findings { path } => Reply::of(workspace.findings_in(&path)?),
            Self::NewFindings { path } => Reply::of(workspace.new_findings(&path)?),
            Self::Sources { name, bytes } => {
                let mut files = MemoryFiles::new();
                files.insert(&name, bytes);
                Reply::of(Vec::from_iter(
                    workspace.sources_of(&files, &name)?.into_iter().map(with_slashes),
                ))
            }
            Self::Reversal { label, path } => Reply::of(
                workspace.reversal(&label, &Vec::from_iter(path.iter().map(String::as_str)))?,
            ),
            Self::Edit { edits, table } => {
                let applied = workspace.apply(edits)?;
                let touched = [&applied.added[..], &applied.changed].concat();
                let rows = workspace
                    .require_writable(&applied)
                    .and_then(|()| workspace.table(&table.path, &table.kind, Some(&touched)));
                let rows = rows.inspect_err(|_| _ = workspace.undo())?;
                *batches += 1;
                Reply::of((applied, rows))
            }
            Self::Render => Reply::of(()).with_plan(&workspace.plan(&unchecked(true))?),
        })
    }
}

/// The page shows errors beside their fields and lists them before saving, so they stop nothing.
pub(crate) fn unchecked(force: bool) -> SaveOptions {
    let mut options = SaveOptions::default();
    (options.force, options.allow_errors) = (force, true);
    options
}
