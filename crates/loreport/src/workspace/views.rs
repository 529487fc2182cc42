//! What a workspace shows of its data.

use loreport_engine::Input;
use loreport_engine::check::catalog::name_in_catalog;
use loreport_engine::compare::{Differences, Pair};
use loreport_ir::wording::series;
use loreport_ir::{Diagnostic, Record};

use super::editor::names;
use super::{Form, Open, RecordId, Step, Table, Workspace};
use crate::error::public;
use crate::{Diff, Result, Session};

/// How many namesakes an error spells out.
const MOST_LISTED: usize = 8;

/// The one record among `inputs` that has `name` as its id, or else as its name: its dataset's position and its own.
pub(crate) fn position_of(
    inputs: &[&Input],
    name: &str,
    kind: Option<&str>,
) -> loreport_ir::Result<(usize, usize)> {
    let mut found: Vec<(usize, usize, &Record)> = Vec::new();
    let is_of_kind = |record: &Record| kind.is_none_or(|kind| record.kind() == kind);
    for (file, input) in inputs.iter().enumerate() {
        let schema = input.schema();
        // The records of an amend or a language file only point at others.
        if inputs.len() == 1 || schema.has_whole_records() {
            let is_called = |record: &Record| {
                record.key() == name
                    || (!name.is_empty()
                        && names(record, schema.as_ref()).iter().any(|own| own == name))
            };
            let records = input
                .dataset
                .records
                .iter()
                .enumerate()
                .filter(|(_, record)| is_of_kind(record) && is_called(record));
            found.extend(records.map(|(index, record)| (file, index, record)));
        }
    }
    if found.iter().any(|(.., record)| record.identity.id == name) {
        found.retain(|(.., record)| record.identity.id == name);
    }
    let problem = match found[..] {
        [(file, index, _)] => return Ok((file, index)),
        [] => {
            let labels = inputs
                .iter()
                .flat_map(|input| input.dataset.items())
                .filter(|record| is_of_kind(record))
                .map(Record::label);
            Diagnostic::error(
                "not-found",
                format!("there is no {} \"{name}\"", kind.unwrap_or("record")),
            )
            .suggest(name, labels)
        }
        _ => {
            let each = found.iter().take(MOST_LISTED).map(|(file, _, record)| {
                let id = if record.identity.id.is_empty() {
                    String::new()
                } else {
                    format!(" {}", record.identity.id)
                };
                format!("the {}{id} in {}", record.kind(), inputs[*file].path.display())
            });
            let problem = Diagnostic::error(
                "ambiguous",
                format!("\"{name}\" is the name of {}", series(each, "and")),
            );
            problem.help("give its kind, its own file or its id")
        }
    };
    Err(problem.about([name]).into())
}

impl Workspace {
    /// Every record with its id and its dataset's path, in order.
    pub fn records(&self) -> impl Iterator<Item = (RecordId, &std::path::Path, crate::Record<'_>)> {
        self.open.iter().flat_map(|Open { input, ids, .. }| {
            ids.iter()
                .zip(&input.dataset.records)
                .map(|(id, record)| (*id, input.path.as_path(), crate::Record(record)))
        })
    }

    /// The record with this id, unless it has been deleted.
    pub fn record(&self, id: RecordId) -> Result<crate::Record<'_>> {
        public(|| Ok(crate::Record(self.place(id)?.2)))
    }

    /// The record that has `name` as its id or its name. It is an error if several do.
    pub fn find(&self, name: &str, kind: Option<&str>) -> Result<RecordId> {
        let inputs: Vec<_> = self.open.iter().map(|open| &open.input).collect();
        public(|| position_of(&inputs, name, kind)).map(|(file, index)| self.open[file].ids[index])
    }

    /// The records as programs read them, which is what `show --format json` prints.
    pub fn common(&self) -> crate::common::Records {
        crate::common::Records::of(self.open.iter().map(|open| &open.input), |_| true)
    }

    /// Each dataset in a few words.
    pub fn datasets(&self) -> Vec<crate::describe::Summary> {
        let summary = |(file, open): (usize, &Open)| {
            crate::describe::summary(&open.input, self.baseline(file) != Some(&open.input.dataset))
        };
        self.open.iter().enumerate().map(summary).collect()
    }

    /// A table for each kind of record in each dataset.
    pub fn tables(&self) -> Vec<Table> {
        self.kinds().map(|(file, kind)| self.table_of(file, kind, None)).collect()
    }

    /// The table of `kind` in the dataset at `path`, with all its rows or `only` some.
    pub fn table(
        &self,
        path: &std::path::Path,
        kind: &str,
        only: Option<&[RecordId]>,
    ) -> Result<Table> {
        Ok(self.table_of(public(|| self.file_at(path))?, kind, only))
    }

    /// The values of every record as one text, table by table, to search in.
    pub fn texts(&self) -> impl Iterator<Item = (&std::path::Path, &str, Vec<(RecordId, String)>)> {
        self.kinds().map(|(file, kind)| {
            (
                self.open[file].input.path.as_path(),
                kind,
                self.lone_editor(file).texts(kind, &self.open[file].ids),
            )
        })
    }

    fn kinds(&self) -> impl Iterator<Item = (usize, &str)> {
        let files = self.open.iter().enumerate();
        files.flat_map(|(file, open)| {
            super::editor::kinds(&open.input).into_iter().map(move |kind| (file, kind))
        })
    }

    fn table_of(&self, file: usize, kind: &str, only: Option<&[RecordId]>) -> Table {
        let (open, only) = (&self.open[file], only.map(foldhash::HashSet::from_iter));
        let records = open.ids.iter().zip(&open.input.dataset.records);
        let records = records.filter(|(id, record)| {
            record.kind() == kind && only.as_ref().is_none_or(|only| only.contains(id))
        });
        self.lone_editor(file)
            .table(kind, records.map(|(id, record)| (*id, record, self.origin(file, *id))))
    }

    /// The position of the dataset at `path`.
    pub(super) fn file_at(&self, path: &std::path::Path) -> loreport_ir::Result<usize> {
        let plain = loreport_engine::files::without_dots;
        let found = self.open.iter().position(|open| plain(&open.input.path) == plain(path));
        found.ok_or_else(|| {
            Diagnostic::error("not-found", "this is not open").in_file(path.display()).into()
        })
    }

    /// The paths of the datasets that the workbook or table at `path` among `files` may have been exported from.
    pub fn sources_of(
        &self,
        files: &dyn crate::Files,
        path: &std::path::Path,
    ) -> Result<Vec<&std::path::Path>> {
        let opened = public(|| {
            loreport_engine::read::open_any(
                Session::new(files).context(),
                path,
                &Default::default(),
            )
        })?;
        let loreport_engine::read::Opened::Sheet(sheet) = opened else { return Ok(Vec::new()) };
        let is_source = |open: &&Open| sheet.is_export_of(&open.input.dataset);
        Ok(self.open.iter().filter(is_source).map(|open| open.input.path.as_path()).collect())
    }

    /// All the fields of a record, and the usual ones that it lacks.
    pub fn form(&self, id: RecordId) -> Result<Form> {
        let (file, index, record) = public(|| self.place(id))?;
        let mut form = self.editor(file).form(index, &self.open[file].ids);
        if self.open[file].input.dataset.format == "optolith" {
            self.name_entities(&record.fields, &mut form.root);
        }
        Ok(form)
    }

    /// The field at `address` in plain words, were it set to `text`.
    pub fn explain(&self, id: RecordId, address: &[Step], text: &str) -> Result<Option<String>> {
        let (file, _, record) = public(|| self.place(id))?;
        let editor = self.editor(file);
        Ok(editor.hint(&public(|| editor.set(record, address, text))?, address))
    }

    /// The places that name a record, in the workspace and in the files around it.
    pub fn uses(&self, id: RecordId) -> Result<Vec<String>> {
        let (file, _, record) = public(|| self.place(id))?;
        let uses = self.catalog(file).uses(&name_in_catalog(&self.open[file].input), record);
        Ok(uses
            .iter()
            .map(|place| super::editor::words::mention(self.open[file].input.dataset.format, place))
            .collect())
    }

    /// What the edits have changed since the data was read or saved.
    pub fn changes(&self) -> Result<Diff> {
        let mut found = Differences::default();
        for open in self.open.iter().filter(|open| open.is_edited()) {
            let name = (self.open.len() > 1)
                .then(|| open.input.path.strip_prefix(&self.path).unwrap_or(&open.input.path));
            let name = name.map(|name| name.to_string_lossy().replace('\\', "/"));
            let edited = || crate::data::as_if_saved(&open.input);
            found
                .pairs
                .push(public(|| Pair::new(name, Some(open.as_read.clone()), Some(edited()?)))?);
        }
        found.is_one_dataset = self.open.len() == 1;
        Ok(Diff {
            versions: [self.path.display().to_string(), loreport_engine::save::EDITS.to_owned()],
            found,
            breakage: Vec::new(),
        })
    }
}
