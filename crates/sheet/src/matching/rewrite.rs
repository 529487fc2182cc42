//! Gives a matched book loreport's own headings and words, and takes out what is no data.

use foldhash::HashMap;
use loreport_ir::entry::Ledger;
use loreport_ir::headings::{Sureness, Values};
use loreport_ir::map::Map;
use loreport_ir::wording::fold;

use super::fields::{Fields, top_level};
use super::words::Rewording;
use super::{TableMatch, Target, rows};
use crate::book::Book;
use crate::columns::Address;
use crate::grid::{Cell, Grid, Row};
use crate::notation::quoting;

/// A book under loreport's own headings.
#[derive(Debug, Default)]
pub struct Rewritten {
    /// The cells, in the places that they had.
    pub book: Book,
    /// The cells of foreign sheets that are not in it.
    pub left_out: Vec<CellValue>,
    /// The words that the built-in map has replaced, with the field as their heading.
    pub translated: Vec<CellValue>,
    /// The headings of the columns that have become fields of their own name.
    pub new_fields: Vec<String>,
}

/// A value of a foreign sheet, and where it stands.
#[derive(Debug)]
pub struct CellValue {
    /// The name in its row.
    pub record: String,
    /// The column's heading.
    pub heading: String,
    /// The value.
    pub value: String,
}

impl Book {
    /// This book as `matches` say that it is to be read. Words that a field does not know go through
    /// the ledger's map and then the `built_in` one, and the rest become the ledger's questions.
    pub fn rewritten(
        &self,
        matches: &[TableMatch],
        target: Target<'_>,
        built_in: &Map,
        ledger: &mut Ledger<'_>,
    ) -> Rewritten {
        let schema = target.format.schema(target.model);
        let mut rewritten = Rewritten { book: self.clone(), ..Rewritten::default() };
        if matches.iter().any(|table| table.is_foreign) {
            for position in self.unmatched_sheets(matches) {
                rewritten.book.grids[position].rows.clear();
            }
        }
        for table in matches {
            let fields = &Fields::new(target, schema.as_ref(), &table.kind);
            let grid = &mut rewritten.book.grids[table.grid];
            let addresses = addresses(table, fields, &mut rewritten.new_fields);
            join(grid, table, &addresses, fields);
            if table.is_foreign {
                let mut body = grid.rows.split_off(table.header + 1);
                let header = &self.grids[table.grid].rows[table.header];
                let originals = &self.grids[table.grid].rows[table.header + 1..];
                let mut are_records = originals.iter().map(|row| {
                    !rows::is_new_total(row, target.model) && !rows::repeats(row, header)
                });
                body.retain(|_| are_records.next() == Some(true));
                grid.rows.extend(body);
                leave_out(grid, table, &addresses, fields, &mut rewritten.left_out);
                for row in &mut grid.rows[table.header + 1..] {
                    let (record, translated) =
                        (label(row, &addresses, fields), &mut rewritten.translated);
                    let mut rewording = Rewording { fields, built_in, ledger, record, translated };
                    for (column, cell) in &mut row.cells {
                        if let (Cell::Text(text), Some(address)) = (cell, addresses.get(column)) {
                            *text = rewording.cell(address, text);
                        }
                    }
                }
            }
            rename(grid, table, &addresses, fields);
        }
        rewritten
    }

    /// The sheets that hold something and are none of `matches`, each with its name as the heading
    /// and its first cells as the value.
    pub fn unread_sheets(&self, matches: &[TableMatch]) -> Vec<CellValue> {
        const SHOWN_CELLS: usize = 12;

        let grids = self.unmatched_sheets(matches).map(|position| &self.grids[position]);
        let summary = |grid: &Grid| {
            let cells = grid.rows.iter().flat_map(Row::texts).take(SHOWN_CELLS);
            let value = cells.map(|(_, text)| text).collect::<Vec<_>>().join(", ");
            CellValue { record: grid.name.clone(), heading: grid.name.clone(), value }
        };
        grids.map(summary).collect()
    }

    fn unmatched_sheets(&self, matches: &[TableMatch]) -> impl Iterator<Item = usize> {
        (0..self.grids.len()).filter(|&position| {
            !self.grids[position].rows.is_empty()
                && matches.iter().all(|table| table.grid != position)
        })
    }
}

/// The field of each column that is to get another heading, by the column's number. Where any name
/// may be a field, an unmatched column becomes one, and its heading is added to `new_fields`.
fn addresses(
    table: &TableMatch,
    fields: &Fields<'_>,
    new_fields: &mut Vec<String>,
) -> HashMap<u32, Address> {
    let mut addresses = HashMap::default();
    for column in &table.columns {
        if let Some((_, sureness)) = &column.guess
            && (*sureness == Sureness::Named || (!table.is_own && sureness.is_sure()))
        {
            addresses.insert(column.index, column.address.clone());
        }
    }
    if table.is_foreign && table.is_open {
        for column in table.columns.iter().filter(|column| column.field().is_none()) {
            let name = fold(&column.heading);
            let address = top_level(&name);
            let is_free = !addresses.values().any(|taken| *taken == address);
            if is_free && name.starts_with(char::is_alphabetic) && fields.at(&address).is_none() {
                addresses.insert(column.index, address);
                new_fields.push(column.heading.clone());
            }
        }
    }
    addresses
}

/// Moves the cells of the columns that hold one field together into the leftmost of them.
fn join(
    grid: &mut Grid,
    table: &TableMatch,
    addresses: &HashMap<u32, Address>,
    fields: &Fields<'_>,
) {
    let mut leftmost = HashMap::default();
    let mut targets = HashMap::default();
    for column in &table.columns {
        let Some(address) = addresses.get(&column.index) else { continue };
        let first = *leftmost.entry(address).or_insert(column.index);
        if first != column.index {
            let values = fields.at(address).map(|field| field.values());
            let is_text = matches!(values, Some(Values::Prose | Values::Names));
            targets.insert(column.index, (first, if is_text { " " } else { ", " }));
        }
    }
    if targets.is_empty() {
        return;
    }
    grid.rows[table.header].cells.retain(|(column, _)| !targets.contains_key(column));
    for row in &mut grid.rows[table.header + 1..] {
        let moved: Vec<_> =
            row.cells.extract_if(.., |(column, _)| targets.contains_key(column)).collect();
        for (column, cell) in moved {
            let (first, separator) = targets[&column];
            match row.cells.binary_search_by_key(&first, |(column, _)| *column) {
                Ok(position) => append(&mut row.cells[position].1, cell, separator),
                Err(position) => row.cells.insert(position, (first, cell)),
            }
        }
    }
}

/// A cell that cannot be read makes the whole unreadable, so that it is reported.
fn append(cell: &mut Cell, more: Cell, separator: &str) {
    let is_blank = |text: &str| text.trim().is_empty() || rows::is_dash(text);
    match (&mut *cell, more) {
        (Cell::Unusable(_), _) => {}
        (Cell::Text(_), Cell::Text(more)) if is_blank(&more) => {}
        (Cell::Text(text), Cell::Text(more)) if !is_blank(text) => {
            *text = [text.trim(), more.trim()].join(separator);
        }
        (Cell::Text(_), more) => *cell = more,
    }
}

/// Takes the columns that hold no field out of `grid`, and lists their values.
fn leave_out(
    grid: &mut Grid,
    table: &TableMatch,
    addresses: &HashMap<u32, Address>,
    fields: &Fields<'_>,
    left_out: &mut Vec<CellValue>,
) {
    let unread = table.columns.iter().filter(|column| !addresses.contains_key(&column.index));
    let headings: HashMap<_, _> = unread.map(|column| (column.index, &column.heading)).collect();
    for row in &grid.rows[table.header + 1..] {
        let record = label(row, addresses, fields);
        for (column, Cell::Text(value) | Cell::Unusable(value)) in &row.cells {
            if let Some(heading) = headings.get(column)
                && !value.trim().is_empty()
                && !rows::is_dash(value)
            {
                let (record, heading) = (record.clone(), (*heading).clone());
                left_out.push(CellValue { record, heading, value: value.trim().to_owned() });
            }
        }
    }
    for row in &mut grid.rows[table.header..] {
        row.cells.retain(|(column, _)| !headings.contains_key(column));
    }
}

/// The name in `row`, or else its number.
fn label(row: &Row, addresses: &HashMap<u32, Address>, fields: &Fields<'_>) -> String {
    let name = row.texts().find(|(column, _)| {
        let field = addresses.get(column).and_then(|address| fields.at(address));
        field.is_some_and(|field| matches!(field.values(), Values::Names))
    });
    name.map_or(format!("row {}", row.index + 1), |(_, name)| name.trim().to_owned())
}

fn rename(
    grid: &mut Grid,
    table: &TableMatch,
    addresses: &HashMap<u32, Address>,
    fields: &Fields<'_>,
) {
    for (column, cell) in &mut grid.rows[table.header].cells {
        let (Cell::Text(old), Some(address)) = (cell, addresses.get(column)) else { continue };
        // In quotes, a field that the output's records lack is not taken for a slip.
        let heading = match (&address[..], fields.columns.position(address)) {
            ([field], None) if field.nth == 0 => quoting::quote(&field.name),
            _ => fields.columns.heading(address),
        };
        // The blanks around a heading stay, since they show that the values are padded too.
        *old = old.replacen(old.trim(), &heading, 1);
    }
    if !table.is_own {
        grid.matched = Some((table.header, table.kind.clone()));
    }
}
