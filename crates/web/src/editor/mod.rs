//! One open dataset as tables and forms, and the edits made through them.

mod cache;
mod edit;
mod findings;
mod form;
mod guide;
mod table;

use std::path::Path;

use loreport::{ConvertOptions, MemoryFiles, Plan, ReadOptions, Session, internal};
use loreport_engine::Input;
use loreport_engine::check::catalog::{self, name_in_catalog};
use loreport_ir::{DOCUMENT, Diagnostic, Error, FieldPath, Format, Node, Record, Result, Schema};
use loreport_shape::{Catalog, Shape};
use serde::Serialize;

pub(crate) use self::cache::Cache;
pub(crate) use self::edit::Edit;
use self::edit::Edited;
use self::form::{Builder, Field};
use self::guide::Guide;
use self::table::Table;
use crate::address::Address;

/// A dataset, with all that has been worked out about it.
pub(crate) struct Editor {
    input: Input,
    schema: Box<dyn Schema>,
    /// Each record's fields in the form that suits inputs, such as an expression as its text.
    shown: Vec<Node>,
    /// Whether any of those differs from the record's own fields.
    is_flattened: bool,
    /// The shape of `shown`.
    shape: Shape,
    /// The dataset among the files beside it, whose names its fields may refer to.
    catalog: Catalog,
}

#[derive(Serialize)]
pub(crate) struct Form<'a> {
    record: usize,
    kind: &'a str,
    root: Field,
}

/// What to show after an edit.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Focus {
    record: Option<usize>,
    field: Option<Address>,
    /// How many records belonged to the one that was deleted, and went with it.
    also_deleted: usize,
}

impl Editor {
    fn open(session: &Session<'_>, path: &Path) -> Result<Self> {
        let input = read(session, path)?;
        let catalog = catalog::around(internal::context(session), &input);
        Ok(Self::new(input, catalog))
    }

    /// Reads the dataset again. The files around it, which may be many, have not changed.
    fn reopen(mut self, session: &Session<'_>) -> Result<Self> {
        let input = read(session, self.path())?;
        self.catalog.revise(&name_in_catalog(&input), input.dataset.clone());
        Ok(Self::new(input, self.catalog))
    }

    fn new(input: Input, catalog: Catalog) -> Self {
        let records = input.dataset.records.iter();
        let shown: Vec<_> = records.map(|record| flatten(input.format, &record.fields)).collect();
        let is_flattened = !input.dataset.records.iter().map(|record| &record.fields).eq(&shown);
        let shape = Shape::learn(&shown);
        Self { schema: input.schema(), shown, is_flattened, shape, catalog, input }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.input.path
    }

    /// A table for each kind of record, the largest first and what lies outside the records last.
    pub(crate) fn tables(&self) -> Vec<Table> {
        let dataset = &self.input.dataset;
        let mut kinds: Vec<_> = self.shape.kinds().iter().map(|kind| kind.name()).collect();
        kinds.retain(|kind| *kind != DOCUMENT);
        let declared = self.input.format.tabular().kinds(dataset.dialect);
        if kinds.is_empty() {
            kinds.extend(declared.first());
        }
        kinds.sort_by_cached_key(|kind| {
            (declared.first() != Some(kind), std::cmp::Reverse(dataset.of_kind(kind).count()))
        });
        let mut tables: Vec<_> =
            kinds.iter().map(|kind| table::table(&Guide::new(self, kind))).collect();

        let guide = Guide::new(self, DOCUMENT);
        let mut documents = table::table(&guide);
        let has_fields = |record| !Builder::new(&guide, record).root().children.is_empty();
        documents.rows.retain(|row| has_fields(&dataset.records[row.record]));
        if !documents.rows.is_empty() {
            tables.push(documents);
        }
        tables
    }

    pub(crate) fn form(&self, index: usize) -> Result<Form<'_>> {
        let record = self.record(index)?;
        let guide = Guide::new(self, record.kind());
        Ok(Form { record: index, kind: record.kind(), root: Builder::new(&guide, record).root() })
    }

    /// The field at `address` in plain words, were it set to `text`.
    pub(crate) fn explain(
        &self,
        index: usize,
        address: Address,
        text: String,
    ) -> Result<Option<String>> {
        let edited = self.apply(Some(index), &Edit::Set { address: address.clone(), text })?;
        let record = &edited.dataset.records[index];
        Ok(Builder::new(&Guide::new(self, record.kind()), record).hint(&address))
    }

    /// The places that name the record at `index`, here and in the files around.
    pub(crate) fn uses(&self, index: usize) -> Result<Vec<String>> {
        let uses = self.catalog.uses(&name_in_catalog(&self.input), self.record(index)?);
        Ok(uses.iter().map(ToString::to_string).collect())
    }

    /// The changes to `files` that `edit` makes, with the record at `index` being shown.
    pub(crate) fn plan(
        &self,
        files: &MemoryFiles,
        index: Option<usize>,
        edit: &Edit,
    ) -> Result<(Focus, Plan)> {
        let Edited { dataset, record, field } = self.apply(index, edit)?;
        let data = internal::data(Input { dataset: dataset.clone(), ..self.input.clone() });
        // The data is the file's own, so no guard against overwriting a wrong file applies.
        let mut options = ConvertOptions::default();
        options.force = true;
        options.no_residue = true;
        let plan = Session::new(files)
            .write(&data, self.path(), &options)
            .map_err(internal::diagnostics)?;

        // Files may hold the records in another order than the one that they were given in.
        let mut after = files.clone();
        plan.removals().for_each(|path| drop(after.remove(path)));
        plan.writes().for_each(|(path, bytes)| after.insert(path, bytes));
        let written = match read(&Session::new(&after), self.path()) {
            Err(_) if dataset.items().next().is_none() => return Err(nothing_left()),
            written => written?.dataset,
        };
        let pairing = loreport_diff::align_records(&dataset.records, &written.records);
        let record = pairing.pairs().find(|&(was, _)| Some(was) == record).map(|(_, now)| now);
        let also_deleted =
            self.input.dataset.items().count().saturating_sub(written.items().count() + 1);
        Ok((Focus { record, field, also_deleted }, plan))
    }

    fn record(&self, index: usize) -> Result<&Record> {
        let record = self.input.dataset.records.get(index);
        record
            .ok_or_else(|| Diagnostic::error("not-found", "this record is no longer there").into())
    }

    /// The shape to build the forms of `kind` from. A file that adds a few records to one of the
    /// game's tables takes after that table.
    fn shape_for(&self, kind: &str) -> &Shape {
        let size = |shape: &Shape| shape.kind(kind).map(|kind| kind.count());
        match self.catalog.shape(&name_in_catalog(&self.input)) {
            Some(base) if !self.is_flattened && size(base) > size(&self.shape) => base,
            _ => &self.shape,
        }
    }

    /// The names in other tables that the field at `path` chooses from.
    fn referenced_names(&self, path: &FieldPath<'_>) -> Vec<&str> {
        self.catalog.choices(&name_in_catalog(&self.input), path)
    }
}

/// `fields` in the form that suits inputs, if they can be had back from that.
fn flatten(format: &dyn Format, fields: &Node) -> Node {
    let tabular = format.tabular();
    let flat =
        tabular.flatten(fields).filter(|flat| tabular.unflatten(flat).as_ref() == Some(fields));
    flat.unwrap_or_else(|| fields.clone())
}

fn nothing_left() -> Error {
    let message = "this is the last record, and the files cannot be without one";
    Diagnostic::error("unwritable", message).help("add another record first").into()
}

fn read(session: &Session<'_>, path: &Path) -> Result<Input> {
    loreport_engine::read::open(internal::context(session), path, &ReadOptions::default())
}
