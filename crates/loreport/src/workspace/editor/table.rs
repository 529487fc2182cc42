//! The records of one kind as a table, with a column for every field.

use std::path::PathBuf;

use loreport_ir::columns::{CellType, EMPTY, IdStyle};
use loreport_ir::{DOCUMENT, Node, Record, Value};
use loreport_shape::Field;
use serde::Serialize;

use super::form::{is_placement, title};
use super::guide::{Guide, address_of};
use super::words;
use crate::workspace::RecordId;
use crate::workspace::address::{Address, Step, extended, find};

/// How deep plain values get columns of their own, as `translations`, `en-US`, `name` does.
const DEEPEST: usize = 3;

/// A mapping with more keys than this is a list by name, whose keys would swamp the table.
const MOST_KEYS: usize = 40;

/// A cell sums up nested fields in at most this many bytes.
const MAX_SUMMARY: usize = 160;

/// The records of one kind in one dataset.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Table {
    /// The dataset's path.
    pub path: PathBuf,
    /// The kind.
    pub kind: String,
    /// The columns. The first has the names, if the records have any.
    pub columns: Vec<Column>,
    /// A row for each record.
    pub rows: Vec<Row>,
    /// What to ask before adding a record, unless none can be added or deleted.
    pub prompts: Option<Vec<Prompt>>,
}

/// One field of all the records of a table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Column {
    /// What to call it.
    pub label: String,
    /// Where it is in a record.
    pub address: Address,
}

/// One record of a table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Row {
    /// The record.
    pub record: RecordId,
    /// What to call it.
    pub label: String,
    /// A text for each column. It is blank for a field that the record lacks, and `(empty)` for an empty one.
    pub cells: Vec<String>,
    /// The cells that only sum up nested fields, and cannot be set.
    pub nested: Vec<usize>,
    /// The cells that differ from the version that the workspace is compared with.
    pub changed: Vec<usize>,
    /// Whether that version lacks the record.
    pub is_new: bool,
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

/// A record for a row, with what it was in the version compared with.
pub(crate) type Versions<'a> = (RecordId, &'a Record, Option<&'a Record>);

pub(super) fn table<'a>(guide: &Guide<'_>, records: impl Iterator<Item = Versions<'a>>) -> Table {
    let (editor, columns) = (guide.editor, columns(guide));
    let hold_fields: Vec<_> =
        columns.iter().map(|column| guide.holds_fields(&column.address)).collect();
    let row = |(id, record, earlier): Versions<'_>| {
        let shown = editor.shown(record);
        let before =
            earlier.filter(|earlier| *earlier != record).map(|earlier| editor.shown(earlier));
        let (cells, nested, changed) = Default::default();
        let mut row = Row {
            record: id,
            label: title(record),
            cells,
            nested,
            changed,
            is_new: earlier.is_none(),
        };
        for (position, Column { address, .. }) in columns.iter().enumerate() {
            let fields = namesakes(&shown, address);
            let text = plain_text(guide, address, &fields, hold_fields[position]);
            row.nested.extend(text.is_none().then_some(position));
            row.cells.push(text.unwrap_or_else(|| summary(guide, address, &fields)));
            row.changed.extend(
                before
                    .iter()
                    .filter(|before| namesakes(before, address) != fields)
                    .map(|_| position),
            );
        }
        row
    };
    Table {
        path: editor.input.path.clone(),
        kind: guide.kind.to_owned(),
        rows: records.map(row).collect(),
        prompts: (guide.kind != DOCUMENT).then(|| prompts(guide)),
        columns,
    }
}

/// Every field with the name that `address` ends in.
fn namesakes<'n>(fields: &'n Node, address: &[Step]) -> Vec<&'n Node> {
    let Some((step, parent)) = address.split_last() else { return Vec::new() };
    let siblings = find(fields, parent).map_or(&[][..], Node::children);
    siblings.iter().filter(|field| field.name == step.0).collect()
}

/// A column for each field that the records had when they were read, that the format expects, or that one has now.
fn columns(guide: &Guide<'_>) -> Vec<Column> {
    let mut addresses = Vec::from_iter(guide.name_address());
    if let Some(kind) = guide.shape(&[]) {
        add_learned(guide, &[], kind, &mut addresses);
    }
    let mut add = |address: Address| {
        let overlaps =
            |known: &Address| known.iter().zip(&address).all(|(one, other)| one == other);
        addresses.extend((!addresses.iter().any(overlaps)).then_some(address));
    };
    guide
        .columns
        .iter()
        .filter(|column| column.is_always_shown)
        .for_each(|column| add(address_of(column)));
    let mut seen = foldhash::HashSet::default();
    for record in guide.editor.dataset().of_kind(guide.kind) {
        let shown = guide.editor.shown(record);
        let is_new =
            |field: &&Node| guide.shape(&[]).is_none_or(|kind| kind.child(&field.name).is_none());
        shown
            .children()
            .iter()
            .filter(is_new)
            .filter(|field| seen.insert(field.name.clone()))
            .for_each(|field| add(vec![Step::first(&field.name)]));
    }
    let is_section = |address: &Address| {
        guide.kind == DOCUMENT
            && guide.shape(address).is_some_and(|field| {
                field.class() == loreport_shape::Class::Empty && field.children().is_empty()
            })
    };
    addresses.retain(|address| !is_placement(guide, address) && !is_section(address));
    // Nobody reads a GUID.
    addresses.sort_by_key(|address| {
        matches!(guide.column(address).and_then(|column| column.id), Some(IdStyle::Guid))
    });
    addresses
        .into_iter()
        .map(|address| Column { label: heading(guide, &address), address })
        .collect()
}

fn add_learned(guide: &Guide<'_>, parent: &[Step], shape: &Field, addresses: &mut Vec<Address>) {
    for field in shape.children() {
        let address = extended(parent, Step::first(field.name()));
        let is_mapping = !guide.is_markup()
            && field.form() == loreport_shape::Form::Nested
            && field.children().len() <= MOST_KEYS;
        if is_mapping && address.len() < DEEPEST && guide.column(&address).is_none() {
            add_learned(guide, &address, field, addresses);
        } else if !addresses.contains(&address) {
            addresses.push(address);
        }
    }
}

fn heading(guide: &Guide<'_>, address: &[Step]) -> String {
    let format = guide.format();
    match (guide.column(address), address) {
        (Some(column), [Step(name, _)]) if column.id.is_some() && name.starts_with('#') => {
            words::label(format, column.heading)
        }
        (Some(column), _) if column.path.contains(&loreport_ir::columns::HOLE) => {
            let key = column
                .path
                .iter()
                .zip(address)
                .find(|(part, _)| **part == loreport_ir::columns::HOLE);
            words::capitalised(&column.heading.replace(
                loreport_ir::columns::HOLE,
                &key.map_or_else(String::new, |(_, step)| format!("({})", step.0)),
            ))
        }
        _ => words::capitalised(
            &Vec::from_iter(address.iter().map(|step| words::noun(format, &step.0))).join(", "),
        ),
    }
}

/// The text that sets `fields` to what they are, if one does.
fn plain_text(
    guide: &Guide<'_>,
    address: &[Step],
    fields: &[&Node],
    usually_holds_fields: bool,
) -> Option<String> {
    let text = match fields {
        [] => return (!usually_holds_fields).then(String::new),
        [field] if usually_holds_fields && field.text().is_empty() => return None,
        [field] => guide.text(address, &field.value).or_else(|| {
            (guide.is_markup() && field.elements().next().is_none())
                .then(|| field.text().to_owned())
        })?,
        _ => return None,
    };
    Some(if text.is_empty() { EMPTY.to_owned() } else { text })
}

fn summary(guide: &Guide<'_>, address: &[Step], fields: &[&Node]) -> String {
    let (mut path, mut parts) = (guide.path(address), Vec::new());
    for field in fields {
        let own = values(guide, &mut path, field);
        if field.elements().next().is_none() || matches!(field.value, Value::List(_)) {
            parts.push(own);
            continue;
        }
        for child in field.elements() {
            path.push(&child.name);
            let (label, values) = (
                words::label_in(guide.format(), &field.name, &child.name),
                values(guide, &mut path, child),
            );
            parts.push(if values.is_empty() { label } else { format!("{label}: {values}") });
            path.pop();
        }
    }
    let mut text = parts.join("; ");
    text.truncate(text.floor_char_boundary(MAX_SUMMARY));
    text
}

/// The values in `field`, which is at `path`, as the reports word them.
pub(super) fn values<'n>(guide: &Guide<'_>, path: &mut Vec<&'n str>, field: &'n Node) -> String {
    let own = guide
        .editor
        .schema
        .describe(path, field)
        .or_else(|| field.value.scalar().map(str::to_owned));
    own.unwrap_or_else(|| {
        let mut parts = Vec::new();
        for child in field.children().iter().filter(|child| !child.is_placement()) {
            path.push(&child.name);
            parts.extend(Some(values(guide, path, child)).filter(|text| !text.is_empty()));
            path.pop();
        }
        parts.join(", ")
    })
}

/// The name, and whatever else an id is made from or stands in for.
pub(super) fn prompts(guide: &Guide<'_>) -> Vec<Prompt> {
    let Some(name) = guide.name_address() else { return Vec::new() };
    let mut prompts = vec![Prompt { label: "Name".to_owned(), address: name, choices: Vec::new() }];
    if let Some(key) = guide.shape(&[]).and_then(Field::key) {
        let address = vec![Step::first(key.name())];
        if guide.columns.is_empty() && address != prompts[0].address {
            prompts.push(Prompt {
                label: words::label(guide.format(), key.name()),
                address,
                choices: Vec::new(),
            });
        }
    }
    let is_id_derived =
        guide.columns.iter().any(|column| matches!(column.id, Some(IdStyle::Derived(_))));
    for column in &guide.columns {
        let is_choice = matches!(column.cell_type, CellType::Text) && !column.vocabulary.is_empty();
        if is_choice && column.is_always_shown && is_id_derived {
            let (label, choices) =
                (words::label(guide.format(), column.heading), column.vocabulary.clone());
            prompts.push(Prompt { label, address: address_of(column), choices });
        }
    }
    prompts
}
