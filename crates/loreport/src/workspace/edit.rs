//! The edits that a workspace takes, and how each changes its datasets.

use std::path::PathBuf;

use loreport_engine::check::catalog::name_in_catalog;
use loreport_engine::write::follow;
use loreport_ir::wording::series;
use loreport_ir::{Dataset, Diagnostic, Flag, Record, Rename, Result};
use serde::{Deserialize, Serialize};

use super::editor::names;
use super::{Address, RecordId, Workspace};

/// One change to the data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "camelCase", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Edit {
    /// Sets a field, which is made if it is missing. An empty text removes a field that most records have.
    Set { record: RecordId, address: Address, text: String },
    /// Adds an empty field called `name` under `parent`, after any of that name.
    AddField { record: RecordId, parent: Address, name: String },
    /// Removes a field, with all that it holds.
    RemoveField { record: RecordId, address: Address },
    /// Adds a record with these `entries` and a new id. It goes into the dataset at `path`, or that of the
    /// record `beside`, or else the one that has its `kind`.
    Add {
        kind: String,
        path: Option<PathBuf>,
        beside: Option<RecordId>,
        entries: Vec<(Address, String)>,
    },
    /// Adds a copy of a record, with these `entries` and a new id.
    Copy { record: RecordId, entries: Vec<(Address, String)> },
    /// Deletes a record, and those that belong to it.
    Delete { record: RecordId },
    /// Changes a record's `old` name or id to the `new` one, which no other of its kind may have.
    Rename { record: RecordId, old: String, new: String },
}

/// What a batch of edits did.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Applied {
    /// The new records, in the order of the edits.
    pub added: Vec<RecordId>,
    /// The records that differ now, by an edit or by following a rename.
    pub changed: Vec<RecordId>,
    /// The records that are gone.
    pub removed: Vec<RecordId>,
    /// The new fields, in the order of the edits.
    pub added_fields: Vec<Address>,
    /// The places that have followed a rename.
    pub followed: Vec<String>,
    /// The places that have an old name and may mean something else by it. They are as they were.
    pub not_followed: Vec<String>,
}

impl Workspace {
    pub(super) fn make(&mut self, edit: &Edit, applied: &mut Applied) -> Result<()> {
        match edit {
            Edit::Set { record, address, text } => {
                let (file, index, old) = self.place(*record)?;
                let new = self.editor(file).set(old, address, text)?;
                self.replace(file, index, new, applied);
            }
            Edit::AddField { record, parent, name } => {
                let (file, index, old) = self.place(*record)?;
                let (new, address) = self.editor(file).add_field(old, parent, name, "")?;
                applied.added_fields.push(address);
                self.replace(file, index, new, applied);
            }
            Edit::RemoveField { record, address } => {
                let (file, index, old) = self.place(*record)?;
                let new = self.editor(file).remove_field(old, address)?;
                self.replace(file, index, new, applied);
            }
            Edit::Add { kind, path, beside, entries } => {
                let beside = beside.map(|record| self.place(record)).transpose()?;
                let file = beside
                    .map_or_else(|| self.home_of(kind, path.as_ref()), |(file, ..)| Ok(file))?;
                let (index, new) =
                    self.editor(file).add(kind, beside.map(|(.., record)| record), entries)?;
                self.insert(file, index, new, applied);
            }
            Edit::Copy { record, entries } => {
                let (file, index, original) = self.place(*record)?;
                let new = self.editor(file).copy(original, entries)?;
                self.insert(file, index + 1, new, applied);
            }
            Edit::Delete { record } => {
                let (file, index, _) = self.place(*record)?;
                let records = self.editor(file).delete(index);
                let open = &mut self.open[file];
                open.ids.remove(index);
                open.input.dataset.records.remove(index);
                if records != open.input.dataset.records {
                    let pairing =
                        loreport_diff::align_records(&open.input.dataset.records, &records);
                    let ids = pairing
                        .old_of
                        .iter()
                        .map(|old| old.map_or_else(|| self.next_id.take(), |old| open.ids[old]));
                    (open.ids, open.input.dataset.records) = (ids.collect(), records);
                }
            }
            Edit::Rename { record, old, new } => {
                let (file, index, _) = self.place(*record)?;
                let renamed = self.renamed(file, index, [old, new], false)?;
                self.replace(file, index, renamed, applied);
            }
        }
        Ok(())
    }

    /// The record at `index` of `file` under its new name, which must be free unless it `may_be_taken`.
    pub(crate) fn renamed(
        &self,
        file: usize,
        index: usize,
        [old, new]: [&str; 2],
        may_be_taken: bool,
    ) -> Result<Record> {
        let input = &self.open[file].input;
        let (record, schema) = (&input.dataset.records[index], input.schema());
        let refusal =
            |code, message: String| Diagnostic::error(code, message).in_file(input.path.display());
        if new.trim().is_empty() || new.trim() != new || new.contains(char::is_control) {
            let problem = refusal("unwritable", format!("{new:?} cannot be a name"));
            return Err(problem.help("give one line of text, with no blank at either end").into());
        }
        let comparable = |name: &str| {
            input
                .format
                .renaming()
                .map_or_else(|| name.to_owned(), |own| own.comparable(name))
                .to_lowercase()
        };
        let is_holder = |other: &&Record| {
            !std::ptr::eq(*other, record)
                && names(other, schema.as_ref())
                    .iter()
                    .any(|name| comparable(name) == comparable(new))
        };
        let alike = self.open.iter().filter(|other| self.share_names(&other.input, input));
        if let Some(holder) = alike
            .flat_map(|open| open.input.dataset.of_kind(record.kind()))
            .find(is_holder)
            .filter(|_| !may_be_taken)
        {
            let problem =
                refusal("taken-name", format!("`{new}` is taken by the {}", holder.title()))
                    .help("choose another");
            return Err(problem
                .remedy(Flag::Force.which("renames anyway, and changes no reference"))
                .into());
        }
        let renamed = self.editor(file).renamed(record, old, new);
        Ok(renamed.ok_or_else(|| {
            refusal(
                "not-found",
                format!("the {} has no name or id `{old}` that can be changed", record.title()),
            )
        })?)
    }

    /// Whether a name in one of the two datasets is taken in the other: they are one, or files of one layer's table.
    fn share_names(&self, one: &loreport_engine::Input, other: &loreport_engine::Input) -> bool {
        let table = |input: &loreport_engine::Input| {
            loreport_chummer::layer::LayerName::parse(input.path.file_name()?.to_str()?)?.table()
        };
        one.path == other.path
            || (table(one).is_some()
                && table(one) == table(other)
                && one.schema().has_whole_records())
    }

    fn home_of(&self, kind: &str, path: Option<&PathBuf>) -> Result<usize> {
        let is_home = |&file: &usize| {
            let input = &self.open[file].input;
            path.map_or_else(
                || self.open.len() == 1 || input.dataset.of_kind(kind).next().is_some(),
                |path| input.path.ends_with(path),
            )
        };
        let homes: Vec<_> = (0..self.open.len()).filter(is_home).collect();
        let problem = match homes[..] {
            [only] => return Ok(only),
            [] => Diagnostic::error(
                "not-found",
                format!("no open dataset is the place for a new {kind}"),
            ),
            _ => {
                let paths = homes.iter().map(|&file| self.open[file].input.path.display());
                Diagnostic::error(
                    "ambiguous",
                    format!("a new {kind} could go into {}", series(paths, "or")),
                )
            }
        };
        Err(problem.help("name the dataset's path").into())
    }

    fn insert(&mut self, file: usize, index: usize, record: Record, applied: &mut Applied) {
        let (open, id) = (&mut self.open[file], self.next_id.take());
        open.input.dataset.records.insert(index, record);
        open.ids.insert(index, id);
        applied.added.push(id);
    }

    /// Puts `record` at `index` of `file`. If it has another name or id, what names it follows.
    pub(super) fn replace(
        &mut self,
        file: usize,
        index: usize,
        record: Record,
        applied: &mut Applied,
    ) {
        let (input, name) = (&self.open[file].input, name_in_catalog(&self.open[file].input));
        let (format, schema) = (input.format, input.schema());
        let is_renamed = names(&input.dataset.records[index], schema.as_ref())
            != names(&record, schema.as_ref());
        let before: Option<Dataset> = is_renamed.then(|| input.dataset.clone());
        self.open[file].input.dataset.records[index] = record;
        let Some(before) = before else { return };
        let after = &self.open[file].input.dataset;
        let renames =
            Rename::between([&before, after], [(index, index)].into_iter(), schema.as_ref());
        if renames.is_empty() {
            return;
        }
        self.revise_catalogs();
        let followed =
            follow(self.catalog(file), &name, (format, &self.open[file].input.dataset), &renames);
        applied.followed.extend(followed.changed.iter().map(ToString::to_string));
        applied.not_followed.extend(followed.unsure.iter().map(ToString::to_string));
        // The files that are not open follow when this is saved.
        for (name, dataset) in followed.datasets {
            if let Some(open) =
                self.open.iter_mut().find(|open| name_in_catalog(&open.input) == name)
            {
                open.input.dataset = dataset;
            }
        }
    }
}
