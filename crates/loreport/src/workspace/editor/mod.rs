//! One dataset as tables and forms, and the edits made through them.

mod edit;
mod findings;
mod form;
mod guide;
mod rename;
mod table;
pub(crate) mod words;

use loreport_engine::Input;
use loreport_engine::check::catalog::name_in_catalog;
use loreport_ir::{DOCUMENT, Dataset, FieldPath, Format, Node, Record, Schema};
use loreport_shape::{Catalog, Shape};

pub use self::findings::PlacedFinding;
use self::form::Builder;
pub use self::form::{Addition, Form, FormField, FormInput, OwnList};
use self::guide::Guide;
pub(crate) use self::rename::names;
pub use self::table::{Column, Prompt, Row, Table};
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

/// The kinds of record that `input` has a table for: the main one, the others by their size, and then what
/// lies outside the records.
pub(crate) fn kinds(input: &Input) -> Vec<&str> {
    let dataset = &input.dataset;
    let mut kinds: Vec<_> = Vec::new();
    for record in dataset.items() {
        kinds.extend((!kinds.contains(&record.kind())).then(|| record.kind()));
    }
    let outside = || dataset.of_kind(DOCUMENT).flat_map(|document| document.fields.elements());
    let has_settings = outside().any(|field| field.as_text() != Some(""));
    let main = input.format.tabular().kinds(dataset.dialect).first().copied();
    // A file that holds only other things is no place for the format's main kind.
    let has_section =
        |kind: &&str| outside().any(|field| field.name == loreport_ir::wording::plural(kind));
    if kinds.is_empty() {
        kinds.extend(main.filter(|kind| {
            has_section(kind) || !outside().any(|field| field.elements().next().is_some())
        }));
    }
    kinds.sort_by_cached_key(|kind| {
        (main != Some(kind), std::cmp::Reverse(dataset.of_kind(kind).count()))
    });
    kinds.extend(has_settings.then_some(DOCUMENT));
    kinds
}

impl<'a> Editor<'a> {
    pub(crate) fn new(input: &'a Input, shape: &'a Shape, catalog: Option<&'a Catalog>) -> Self {
        Self { input, schema: input.schema(), shape, catalog }
    }

    /// The table of `kind`, with a row for each of `records`.
    pub(crate) fn table<'r>(
        &self,
        kind: &str,
        records: impl Iterator<Item = table::Versions<'r>>,
    ) -> Table {
        table::table(&Guide::new(self, kind), records)
    }

    /// All the values of each record of `kind`, to search in.
    pub(crate) fn texts(&self, kind: &str, ids: &[RecordId]) -> Vec<(RecordId, String)> {
        let guide = Guide::new(self, kind);
        let records =
            ids.iter().zip(&self.dataset().records).filter(|(_, record)| record.kind() == kind);
        let text = |record: &Record| {
            format!(
                "{} {}",
                record.identity.label(),
                table::values(&guide, &mut vec![kind], &record.fields)
            )
        };
        records.map(|(id, record)| (*id, text(record))).collect()
    }

    /// The form of the record at `index`. `ids` are those of all records.
    pub(crate) fn form(&self, index: usize, ids: &[RecordId]) -> Form {
        let (records, format) = (&self.dataset().records, self.dataset().format);
        let kind = records[index].kind();
        let mut root = Builder::new(&Guide::new(self, kind), &records[index]).root();
        for field in &mut root.children {
            let Some(list) = own_list(self.dataset(), index, &field.address[0].0) else { continue };
            let entries =
                list.entries.iter().map(|&entry| (ids[entry], form::title(&records[entry])));
            (field.input, field.additions, field.children) = Default::default();
            field.list = Some(OwnList {
                noun: words::noun(format, &list.kind),
                prompts: table::prompts(&Guide::new(self, &list.kind)),
                placement: list
                    .section
                    .map(|section| (vec![Step::first(loreport_ir::SECTION_FIELD)], section)),
                entries: entries.collect(),
                kind: list.kind.into(),
            });
        }
        Form { record: ids[index], kind: kind.to_owned(), root }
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

/// The list of other records that the field `name` of the record at `index` stands for, if it does.
pub(crate) fn own_list(
    dataset: &Dataset,
    index: usize,
    name: &str,
) -> Option<loreport_effects::OwnList> {
    (dataset.format == "effects")
        .then(|| loreport_effects::own_list(&dataset.records, index, name))?
}
