//! The records of one kind as a table to browse. It is an overview: only the form shows everything.

use crate::workspace::RecordId;
use loreport_ir::columns::{CellType, EMPTY};
use loreport_ir::{DOCUMENT, Node, Record, Value, wording};
use loreport_shape::{Class, Field};
use serde::Serialize;
use std::path::PathBuf;

use super::form::{label_of, title};
use super::guide::{Guide, address_of};
use crate::workspace::address::{Address, Step, find};

/// A field gets a column if this share of the records has it.
const COMMON: f64 = 0.3;

/// More columns would not fit a screen.
const MAX_COLUMNS: usize = 10;

const LONG_TABLE: usize = 20;

/// A cell shows at most this many bytes.
const MAX_CELL: usize = 120;

/// The records of one kind in one dataset.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Table {
    /// The dataset's path.
    pub path: PathBuf,
    /// The kind.
    pub kind: String,
    /// What to call the table.
    pub title: String,
    /// The headings.
    pub columns: Vec<String>,
    /// A row for each record.
    pub rows: Vec<Row>,
    /// What to ask before adding a record, unless none can be added or deleted.
    pub prompts: Option<Vec<Prompt>>,
}

/// One record of a table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Row {
    /// The record.
    pub record: RecordId,
    /// The first is its name.
    pub cells: Vec<String>,
    /// Every value in the record, for searching.
    pub text: String,
}

/// Something to ask before a record is added.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Prompt {
    /// What to call it.
    pub label: String,
    /// The field that gets the answer.
    pub address: Address,
    /// The answers to offer.
    pub choices: Vec<String>,
}

pub(super) fn table(
    guide: &Guide<'_>,
    ids: &[RecordId],
    is_shown: impl Fn(&Record) -> bool,
) -> Table {
    let editor = guide.editor;
    let records = editor
        .dataset()
        .records
        .iter()
        .zip(ids)
        .filter(|(record, _)| record.kind() == guide.kind && is_shown(record));
    let records: Vec<_> =
        records.map(|(record, id)| (*id, (record, editor.shown(record)))).collect();
    let mut columns = candidate_columns(guide);
    columns.retain(|address| {
        let cells =
            records.iter().map(|(_, (record, shown))| (record, cell(guide, shown, address)));
        let mut cells = cells.filter(|(record, cell)| !cell.is_empty() && cell != record.label());
        // In a long table, a column that says the same of every record only takes room.
        cells.next().is_some_and(|(_, first)| {
            records.len() < LONG_TABLE || cells.any(|(_, other)| other != first)
        })
    });
    columns.truncate(MAX_COLUMNS);

    // Such as whose an entry is, without which many would look alike.
    let remark = |record: &Record| editor.schema.explain(&[guide.kind], &record.fields);
    let has_remarks = records.iter().any(|(_, (record, _))| remark(record).is_some());

    let rows = records.iter().map(|(id, (record, shown))| {
        let cells = columns.iter().map(|address| cell(guide, shown, address));
        let cells =
            has_remarks.then(|| remark(record).unwrap_or_default()).into_iter().chain(cells);
        Row {
            record: *id,
            cells: [title(record)].into_iter().chain(cells).collect(),
            text: all_text(shown),
        }
    });
    let headings = columns.iter().map(|address| label_of(&address[0].0));
    let headings = has_remarks.then(|| "about".to_owned()).into_iter().chain(headings);
    let is_document = guide.kind == DOCUMENT;
    Table {
        path: editor.input.path.clone(),
        kind: guide.kind.to_owned(),
        title: if is_document {
            "other settings".to_owned()
        } else {
            label_of(&wording::plural(guide.kind))
        },
        columns: ["name".to_owned()].into_iter().chain(headings).collect(),
        rows: rows.collect(),
        prompts: (!is_document).then(|| prompts(guide)),
    }
}

/// The common top-level fields. An id that no person would read is left out.
fn candidate_columns(guide: &Guide<'_>) -> Vec<Address> {
    let fields = guide.shape(&[]).map_or(&[][..], Field::children).iter();
    let is_telling = |field: &&Field| {
        field.presence() >= COMMON && field.class() != Class::Guid && !field.name().starts_with('#')
    };
    let addresses = fields.filter(is_telling).map(|field| vec![Step::first(field.name())]);
    let name = guide.name_address();
    addresses.filter(|address| Some(address) != name.as_ref()).collect()
}

fn cell(guide: &Guide<'_>, fields: &Node, address: &[Step]) -> String {
    let Some(field) = find(fields, address) else { return String::new() };
    let mut text = match (guide.text(address, &field.value), &field.value) {
        (Some(text), _) if text == EMPTY => String::new(),
        (Some(text), _) => text,
        (None, Value::List(items)) => {
            items.iter().filter_map(|item| item.value.scalar()).collect::<Vec<_>>().join(", ")
        }
        (None, _) => field.text().to_owned(),
    };
    text.truncate(text.floor_char_boundary(MAX_CELL));
    text
}

fn all_text(fields: &Node) -> String {
    let mut text = String::new();
    fields.walk(&mut |node| {
        // An element may say all that it has to by its name, as many bonuses do.
        let word = node.value.scalar().filter(|value| !value.is_empty()).unwrap_or(&node.name);
        text.extend([word, " "]);
    });
    text
}

/// The name, and whatever else an id is made from or stands in for.
fn prompts(guide: &Guide<'_>) -> Vec<Prompt> {
    let Some(name) = guide.name_address() else { return Vec::new() };
    let mut prompts = vec![Prompt { label: "name".to_owned(), address: name, choices: Vec::new() }];
    let is_id_made = guide.columns.iter().any(|column| column.id.is_some());
    if let Some(key) = guide.shape(&[]).and_then(Field::key) {
        let address = vec![Step::first(key.name())];
        if !is_id_made && guide.columns.is_empty() && address != prompts[0].address {
            prompts.push(Prompt { label: label_of(key.name()), address, choices: Vec::new() });
        }
    }
    for column in &guide.columns {
        let is_choice = matches!(column.cell_type, CellType::Text) && !column.vocabulary.is_empty();
        if is_choice && column.is_always_shown && is_id_derived(guide) {
            let (label, choices) = (label_of(column.heading), column.vocabulary.clone());
            prompts.push(Prompt { label, address: address_of(column), choices });
        }
    }
    prompts
}

fn is_id_derived(guide: &Guide<'_>) -> bool {
    let mut styles = guide.columns.iter().filter_map(|column| column.id);
    styles.any(|style| matches!(style, loreport_ir::columns::IdStyle::Derived(_)))
}
