//! One dataset as tables and forms, and the edits made through them.

mod edit;
mod findings;
mod form;
mod guide;
mod rename;
mod table;

use loreport_engine::Input;
use loreport_engine::check::catalog::name_in_catalog;
use loreport_ir::{DOCUMENT, Dataset, FieldPath, Format, Node, Record, Schema};
use loreport_shape::{Catalog, Shape};

pub use self::findings::PlacedFinding;
use self::form::Builder;
pub use self::form::{Form, FormField, FormInput};
use self::guide::Guide;
pub(crate) use self::rename::names;
pub use self::table::{Prompt, Row, Table};
use super::RecordId;
use super::address::Step;

/// A dataset, with what is known of its fields.
pub(crate) struct Editor<'a> {
    pub(super) input: &'a Input,
    pub(super) schema: Box<dyn Schema>,
    /// The shape of the records as they are [shown](flatten).
    pub(super) shape: &'a Shape,
    /// The dataset among the files beside it, whose names its fields may refer to.
    pub(super) catalog: Option<&'a Catalog>,
}

/// The shape that an [`Editor`] of `input` works from.
pub(crate) fn shape_of(input: &Input) -> Shape {
    Shape::learn(&Vec::from_iter(
        input.dataset.records.iter().map(|record| flatten(input.format, &record.fields)),
    ))
}

impl<'a> Editor<'a> {
    pub(crate) fn new(input: &'a Input, shape: &'a Shape, catalog: Option<&'a Catalog>) -> Self {
        Self { input, schema: input.schema(), shape, catalog }
    }

    /// A table for each kind of record, the largest first and what lies outside the records last.
    pub(crate) fn tables(&self, ids: &[RecordId]) -> Vec<Table> {
        let dataset = &self.input.dataset;
        let mut kinds: Vec<_> = Vec::new();
        for record in dataset.items() {
            kinds.extend((!kinds.contains(&record.kind())).then(|| record.kind()));
        }
        let declared = self.input.format.tabular().kinds(dataset.dialect);
        if kinds.is_empty() {
            kinds.extend(declared.first());
        }
        kinds.sort_by_cached_key(|kind| {
            (declared.first() != Some(kind), std::cmp::Reverse(dataset.of_kind(kind).count()))
        });
        let mut tables: Vec<_> =
            kinds.iter().map(|kind| table::table(&Guide::new(self, kind), ids, |_| true)).collect();
        let guide = Guide::new(self, DOCUMENT);
        let documents = table::table(&guide, ids, |record| {
            !Builder::new(&guide, record).root().children.is_empty()
        });
        tables.extend((!documents.rows.is_empty()).then_some(documents));
        tables
    }

    pub(crate) fn form(&self, record: &Record, id: RecordId) -> Form {
        let root = Builder::new(&Guide::new(self, record.kind()), record).root();
        Form { record: id, kind: record.kind().to_owned(), root }
    }

    /// The field at `address` of `record` in plain words.
    pub(crate) fn hint(&self, record: &Record, address: &[Step]) -> Option<String> {
        Builder::new(&Guide::new(self, record.kind()), record).hint(address)
    }

    fn dataset(&self) -> &'a Dataset {
        &self.input.dataset
    }

    fn shown(&self, record: &Record) -> Node {
        flatten(self.input.format, &record.fields)
    }

    /// The shape to build the forms of `kind` from. A file that adds a few records to one of the
    /// game's tables takes after that table.
    fn shape_for(&self, kind: &str) -> &Shape {
        let size = |shape: &Shape| shape.kind(kind).map(|kind| kind.count());
        let is_flattened =
            || self.dataset().of_kind(kind).any(|record| self.shown(record) != record.fields);
        match self.catalog.and_then(|catalog| catalog.shape(&name_in_catalog(self.input))) {
            Some(base) if size(base) > size(self.shape) && !is_flattened() => base,
            _ => self.shape,
        }
    }

    /// The names in other tables that the field at `path` chooses from.
    fn referenced_names(&self, path: &FieldPath<'_>) -> Vec<&str> {
        self.catalog
            .map_or_else(Vec::new, |catalog| catalog.choices(&name_in_catalog(self.input), path))
    }
}

/// `fields` in the form that suits inputs, such as an expression as its text, if they can be had back from that.
fn flatten(format: &dyn Format, fields: &Node) -> Node {
    let tabular = format.tabular();
    let flat =
        tabular.flatten(fields).filter(|flat| tabular.unflatten(flat).as_ref() == Some(fields));
    flat.unwrap_or_else(|| fields.clone())
}
