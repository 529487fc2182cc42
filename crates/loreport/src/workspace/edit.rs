//! The edits that a workspace takes, and how each changes its datasets.

use std::path::PathBuf;

use foldhash::HashMap;
use loreport_ir::wording::series;
use loreport_ir::{Diagnostic, Flag, Record, Result};
use serde::{Deserialize, Serialize};

use super::editor::{names, own_list};
use super::{Address, RecordId, Workspace};

/// One change to the data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(tag = "action", rename_all = "camelCase", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Edit {
    /// Sets a field, which is made if it is missing. An empty text removes a field that most records have.
    Set { record: RecordId, address: Address, text: String },
    /// Sets a field as a cell of a table does: an empty text removes it, and `(empty)` empties it.
    SetCell { record: RecordId, address: Address, text: String },
    /// Replaces all the fields called `name` under `parent` by those that `fields` spells in a workbook's notation.
    SetFields { record: RecordId, parent: Address, name: String, fields: String },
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
    pub(super) fn make_all(&mut self, edits: &[Edit], applied: &mut Applied) -> Result<()> {
        let is_cell = |edit: &Edit| matches!(edit, Edit::SetCell { .. });
        edits.chunk_by(|one, next| is_cell(one) && is_cell(next)).try_for_each(|run| match run {
            [edit] => self.make(edit, applied),
            cells => self.set_cells(cells),
        })
    }

    /// Makes the [`Edit::SetCell`]s among `edits`. They share an editor, which costs more than a cell does.
    fn set_cells(&mut self, edits: &[Edit]) -> Result<()> {
        let (mut editors, mut edited) = (HashMap::default(), HashMap::<_, Record>::default());
        for edit in edits {
            let Edit::SetCell { record, address, text } = edit else { continue };
            let (file, index, old) = self.plain_field(*record, address)?;
            let editor = editors.entry(file).or_insert_with(|| self.editor(file));
            let new = editor.set_cell(edited.get(&(file, index)).unwrap_or(old), address, text)?;
            edited.insert((file, index), new);
        }
        drop(editors);
        for ((file, index), record) in edited {
            self.open[file].input.dataset.records[index] = record;
        }
        Ok(())
    }

    fn make(&mut self, edit: &Edit, applied: &mut Applied) -> Result<()> {
        match edit {
            Edit::Set { record, address, text } => {
                let (file, index, old) = self.plain_field(*record, address)?;
                self.open[file].input.dataset.records[index] =
                    self.editor(file).set(old, address, text)?;
            }
            Edit::SetCell { .. } => self.set_cells(std::slice::from_ref(edit))?,
            Edit::SetFields { record, parent, name, fields } => {
                let (file, index, old) = self.place(*record)?;
                let editor = self.editor(file);
                let fields =
                    loreport_sheet::notation::parse_entries(fields, editor.schema.model())?;
                let new = editor.set_fields(old, parent, name, fields)?;
                drop(editor);
                self.open[file].input.dataset.records[index] = new;
            }
            Edit::AddField { record, parent, name } => {
                let (file, index, old) = self.place(*record)?;
                let (new, address) = self.editor(file).add_field(old, parent, name, "")?;
                applied.added_fields.push(address);
                self.open[file].input.dataset.records[index] = new;
            }
            Edit::RemoveField { record, address } => {
                let (file, index, old) = self.place(*record)?;
                let new = self.editor(file).remove_field(old, address)?;
                self.open[file].input.dataset.records[index] = new;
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
                self.open[file].input.dataset.records[index] = renamed;
            }
        }
        Ok(())
    }

    /// As [`place`](Self::place), unless the field at `address` stands for a list of other records.
    fn plain_field(
        &self,
        record: RecordId,
        address: &[super::Step],
    ) -> Result<(usize, usize, &Record)> {
        let place @ (file, index, _) = self.place(record)?;
        if let [super::Step(name, _)] = address
            && own_list(&self.open[file].input.dataset, index, name).is_some()
        {
            let problem = Diagnostic::error(
                "unwritable",
                format!("`{name}` is a list, and so cannot be set to a text"),
            );
            return Err(problem.help("add an entry to it").into());
        }
        Ok(place)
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
}
