//! The records of a homemade file as sheets, so that their fields are matched as columns are.
//!
//! Each kind is a sheet and each value a column. A value inside another is headed by both names,
//! as in `source.page`, and the items of a list share a cell.

use foldhash::HashMap;
use loreport_ir::columns::EMPTY;
use loreport_ir::headings::KEY_HEADING;
use loreport_ir::wording::plural;
use loreport_ir::{Dataset, Node, Result, Span, TEXT, Value};

use crate::book::Book;
use crate::grid::{Cell, Collector};
use crate::kinds::group_by_kind;
use crate::place::{CellPlace, cell_span};

/// Where in the file the cells came from.
#[derive(Debug, Default)]
pub struct Origins(HashMap<Span, Span>);

impl Origins {
    /// The span of the value in the cell that `span` stands for, or else that of its record.
    pub fn of(&self, span: Span) -> Option<Span> {
        let CellPlace { sheet, row, .. } = CellPlace::of(span)?;
        self.0.get(&span).or_else(|| self.0.get(&cell_span(sheet, row, WHOLE_ROW))).copied()
    }
}

/// A column past any that a sheet has.
const WHOLE_ROW: u32 = u16::MAX as u32;

impl Book {
    /// The records of `dataset` as sheets.
    pub fn from_records(dataset: &Dataset) -> Result<(Self, Origins)> {
        let (mut collector, mut origins) = (Collector::default(), Origins::default());
        for (sheet, (kind, positions)) in group_by_kind(dataset).into_iter().enumerate() {
            let records = positions.iter().map(|&position| &dataset.records[position].fields);
            let rows: Vec<_> = records.map(|record| (record.span, values(record))).collect();
            collector.start_sheet(kind);
            let mut columns = HashMap::default();
            for (heading, _) in rows.iter().flat_map(|(_, values)| values) {
                if !columns.contains_key(heading) {
                    collector.add(0, columns.len() as u32, Cell::Text(heading.clone()))?;
                    columns.insert(heading, columns.len() as u32);
                }
            }
            for (row, (span, values)) in (1..).zip(&rows) {
                origins.0.insert(cell_span(sheet, row, WHOLE_ROW), *span);
                let mut cells: Vec<_> =
                    values.iter().map(|(heading, value)| (columns[heading], *value)).collect();
                cells.sort_by_key(|(column, _)| *column);
                for items in cells.chunk_by(|a, b| a.0 == b.0) {
                    let (column, first) = items[0];
                    let texts: Vec<_> = items.iter().map(|(_, item)| item.text().trim()).collect();
                    origins.0.insert(cell_span(sheet, row, column), first.span);
                    if let ([text], Value::Number(_)) = (&texts[..], &first.value) {
                        collector.look().add_number((row, column), text, ["", ""]);
                    }
                    collector.add(row, column, Cell::Text(joined(&texts)))?;
                }
            }
        }
        Ok((Self { grids: collector.grids, ..Self::default() }, origins))
    }
}

/// Each value in `record` that is not blank, with its heading.
fn values(record: &Node) -> Vec<(String, &Node)> {
    let mut found = Vec::new();
    for field in record.children() {
        match field.name.as_str() {
            "#key" => collect(field, KEY_HEADING, &mut found),
            // A list of bare texts is a list of names.
            "#value" | TEXT if record.children().len() == 1 => {
                collect(field, KEY_HEADING, &mut found);
            }
            "#value" | TEXT => collect(field, "text", &mut found),
            // These say how the file is laid out.
            name if name.starts_with('#') && !name.starts_with("##") => {}
            name => collect(field, name.trim_start_matches(['@', '#']), &mut found),
        }
    }
    if record.children().is_empty() {
        collect(record, KEY_HEADING, &mut found);
    }
    found
}

fn collect<'a>(node: &'a Node, heading: &str, found: &mut Vec<(String, &'a Node)>) {
    if node.value.scalar().is_some_and(|text| !text.trim().is_empty()) && node.value != Value::Null
    {
        let heading = if heading.is_empty() { EMPTY } else { heading };
        found.push((heading.to_owned(), node));
    }
    for child in node.children() {
        let name = child.name.trim_start_matches('@');
        // `<skills><skill>` is a list, as `skills: []` is.
        let is_item = heading.rsplit('.').next().is_some_and(|last| last == plural(name));
        if name.is_empty() || name == TEXT || is_item {
            collect(child, heading, found);
        } else {
            collect(child, &format!("{heading}.{name}"), found);
        }
    }
}

/// Sentences follow each other, and other items get commas.
fn joined(items: &[&str]) -> String {
    let are_sentences = items.iter().all(|item| item.ends_with(['.', '!', '?']));
    items.join(if are_sentences { " " } else { ", " })
}
