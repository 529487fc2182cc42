//! Keeps the dataset that was asked about last, so that a request need not read it again.

use std::path::Path;
use std::sync::Arc;

use loreport::workspace::{Address, Applied, Edit, RecordId, SaveOptions};
use loreport::{MemoryFiles, Plan, Result, Workspace};
use serde::{Deserialize, Serialize};

use crate::reply::Refusal;

/// A change to the record that is shown, or beside it.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "camelCase")]
pub(crate) enum FormEdit {
    Set { address: Address, text: String },
    AddField { parent: Address, name: String },
    RemoveField { address: Address },
    Add { kind: String, entries: Vec<(Address, String)> },
    Copy { entries: Vec<(Address, String)> },
    Delete,
}

/// What to show after an edit.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Focus {
    /// The record's position in the files as they will be.
    record: Option<usize>,
    /// The field that was added.
    field: Option<Address>,
    /// How many records belonged to the one that was deleted, and went with it.
    also_deleted: usize,
}

/// The workspace of one dataset as the files hold it. The page undoes by going back to earlier files, so
/// this has no edits between requests, and a record's id is its position.
#[derive(Default)]
pub(crate) struct Open(Option<Workspace>);

impl Open {
    pub(crate) fn close(&mut self) {
        self.0 = None;
    }

    pub(crate) fn at(&mut self, files: &Arc<MemoryFiles>, path: &Path) -> Result<&mut Workspace> {
        let kept = self.0.take().filter(|workspace| workspace.path() == path);
        let workspace = kept
            .map_or_else(|| Workspace::open_in(Arc::clone(files), path, &Default::default()), Ok)?;
        Ok(self.0.insert(workspace))
    }

    /// The changes to `files` that `edit` makes, with the record `shown`.
    pub(crate) fn plan(
        &mut self,
        files: &Arc<MemoryFiles>,
        path: &Path,
        shown: Option<RecordId>,
        edit: FormEdit,
    ) -> std::result::Result<(Focus, Plan), Refusal> {
        let workspace = self.at(files, path)?;
        let record = shown.unwrap_or(RecordId(u32::MAX));
        let kind = workspace.record(record).map(|record| record.kind().to_owned()).ok();
        let Applied { added, removed, added_fields, .. } = workspace.apply(vec![match edit {
            FormEdit::Set { address, text } => Edit::Set { record, address, text },
            FormEdit::AddField { parent, name } => Edit::AddField { record, parent, name },
            FormEdit::RemoveField { address } => Edit::RemoveField { record, address },
            FormEdit::Add { kind: own, entries } => Edit::Add {
                kind: own,
                path: None,
                beside: shown.filter(|_| kind.is_some()),
                entries,
            },
            FormEdit::Copy { entries } => Edit::Copy { record, entries },
            FormEdit::Delete => Edit::Delete { record },
        }])?;
        let mut workspace = self.0.take().expect("it was just opened");
        let alike: Vec<_> = workspace
            .records()
            .filter(|(.., other)| Some(other.kind()) == kind.as_deref())
            .map(|(id, ..)| id)
            .collect();
        let next =
            added.first().or(alike.iter().find(|id| **id >= record)).or(alike.last()).copied();
        // The page shows errors beside their fields, and can undo any deletion.
        let mut options = SaveOptions::default();
        (options.force, options.allow_errors) = (true, true);
        let plan = workspace.plan(&options)?;
        // Files may hold the records in another order than the one that they were given in.
        let mut after = MemoryFiles::clone(files);
        plan.removals().for_each(|path| drop(after.remove(path)));
        plan.writes().for_each(|(path, bytes)| after.insert(path, bytes));
        let is_empty = workspace.records().all(|(.., record)| record.kind() == "document");
        match workspace.reload(after) {
            Err(_) if is_empty => {
                return Err(Refusal::of(
                    "unwritable",
                    "this is the last record, and the files cannot be without one",
                    Some("add another record first"),
                ));
            }
            reloaded => reloaded?,
        }
        let record = workspace.records().position(|(id, ..)| Some(id) == next);
        Ok((
            Focus {
                record,
                field: added_fields.into_iter().next(),
                also_deleted: removed.len().saturating_sub(1),
            },
            plan,
        ))
    }
}
