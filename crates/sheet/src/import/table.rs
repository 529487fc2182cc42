//! A sheet under its header: what each column means, and what each row says.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::columns::{CellType, EMPTY, bad_cell};
use loreport_ir::{Diagnostic, Model, Node, Record, Span, Str, Value};
use rayon::prelude::*;

use crate::columns::{Address, CONTINUED, ColumnRole, Columns, MORE, NthChild, PARENT};
use crate::grid::{Cell, Grid, Row};
use crate::place::{cell_span, letters};
use crate::prints::{Print, print};
use crate::row::{RecordEditor, parts};
use crate::stamps::{Held, term};
use crate::{Stamp, cell, notation};

/// The text of a row's cells that hold data, by position among the table's columns.
pub(crate) type Texts<'a> = Vec<(usize, Cow<'a, str>)>;

/// A row that is not blank.
pub(crate) struct ReadRow<'a> {
    pub(super) index: u32,
    pub(super) texts: Texts<'a>,
    /// The `#order` cell.
    pub(super) order: Vec<Str>,
    /// The `#known errors` cell.
    pub(super) known_errors: Vec<Str>,
    pub(super) stamp: Option<Stamp>,
    /// The fields that it gives, other than its parent.
    pub(super) given: Vec<Given>,
    /// The position of each column whose cell gives none, and what is wrong with it.
    pub(super) faults: Vec<(usize, Diagnostic)>,
}

impl ReadRow<'_> {
    /// The text in one column, which is empty for a blank cell.
    pub(super) fn text(&self, column: usize) -> &str {
        self.texts
            .binary_search_by_key(&column, |(column, _)| *column)
            .map_or("", |found| &self.texts[found].1)
    }

    /// As [`Known::total`].
    pub(super) fn total(&self) -> u64 {
        self.given
            .iter()
            .fold(0, |total, field| total.wrapping_add(term(&field.address, field.print)))
    }
}

/// A field that a row gives.
pub(super) struct Given {
    pub(super) address: Address,
    pub(super) value: Value,
    pub(super) print: Print,
    /// Its position among the table's columns.
    pub(super) column: usize,
}

pub(super) struct ReadTable<'a> {
    pub(super) sheet: usize,
    header_row: u32,
    /// Each column's place in the sheet, and its meaning.
    roles: Vec<(u32, ColumnRole)>,
    positions: HashMap<ColumnRole, usize>,
    /// The same for the columns of fields, which are looked up for every cell.
    field_positions: HashMap<Address, usize>,
    pub(super) columns: &'a Columns<'a>,
    pub(super) lines: Vec<ReadRow<'a>>,
    /// The first cell of each column that has no heading.
    pub(super) strays: Vec<Span>,
    /// Whether a column of remarks holds any.
    pub(super) has_remarks: bool,
    pub(super) has_faulty_heading: bool,

    /// Whether it is csv or tsv.
    pub(super) is_delimited: bool,
    /// Whether it has a column for every field, so that a record lacks those that it has none for.
    pub(super) is_whole: bool,
    /// See [`Matched::is_foreign`](crate::Matched::is_foreign).
    pub(super) is_foreign: bool,
    /// See [`Matched::emptied`](crate::Matched::emptied).
    pub(super) emptied: &'a [(u32, String)],
    /// For each column, whether a spreadsheet may have respelt it.
    pub(super) is_resaved: Vec<OnceLock<bool>>,
    /// The columns that are neither declared nor a field of any record.
    new_headings: Vec<(usize, &'a str)>,
}

impl<'a> ReadTable<'a> {
    pub(super) fn read(
        (sheet, grid): (usize, &'a Grid),
        header: usize,
        columns: &'a Columns<'a>,
        problems: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut table = Self {
            sheet,
            header_row: grid.rows[header].index,
            roles: Vec::new(),
            positions: HashMap::new(),
            field_positions: HashMap::new(),
            columns,
            lines: Vec::new(),
            strays: Vec::new(),
            has_remarks: false,
            has_faulty_heading: false,
            is_resaved: vec![OnceLock::new(); grid.rows[header].cells.len()],
            is_delimited: grid.is_delimited,
            is_whole: grid.is_whole,
            is_foreign: grid.matched.as_ref().is_some_and(|matched| matched.is_foreign),
            emptied: grid.matched.as_ref().map_or(&[], |matched| &matched.emptied),
            new_headings: Vec::new(),
        };
        let (header, rows) = (&grid.rows[header], &grid.rows[header + 1..]);
        let mut places = table.read_header(header, problems);
        table.field_positions = table.fields().map(|(at, address)| (address.clone(), at)).collect();
        table.roles.iter_mut().for_each(|(column, _)| *column = grid.shown_column(*column));
        // Whoever pads the headings, as in `name, page`, pads the values too.
        let padded = header.texts().filter(|(_, text)| text.trim() != *text).count();
        let is_padded = padded > 0 && padded + 1 >= header.texts().count();
        table.has_faulty_heading = places.values().any(Option::is_none);
        // Tables that were pasted one under the other repeat their header.
        let is_header = |row: &&Row| row.cells.len() > 2 && row.texts().eq(header.texts());
        for row in rows.iter().filter(|row| !is_header(row)) {
            table.read_row(row, &mut places, is_padded, problems);
            if grid.is_delimited {
                problems.extend(
                    overflow(row, header)
                        .map(|column| shifted().at(cell_span(sheet, row.index, column))),
                );
            }
        }
        table
    }

    /// For each column of the sheet, its position among the roles. A faulty one has none.
    fn read_header(
        &mut self,
        header: &'a Row,
        problems: &mut Vec<Diagnostic>,
    ) -> HashMap<u32, Option<usize>> {
        let mut places = HashMap::new();
        for (column, heading) in header.texts() {
            let first_part = heading.strip_suffix(CONTINUED);
            let position = self.columns.role(first_part.unwrap_or(heading)).and_then(|role| {
                let Some(&earlier) = self.positions.get(&role) else {
                    self.positions.insert(role.clone(), self.roles.len());
                    self.roles.push((column, role));
                    if self.columns.known_role(heading).is_none() {
                        self.new_headings.push((self.roles.len() - 1, heading));
                    }
                    return Ok(self.roles.len() - 1);
                };
                if first_part.is_some() || role == ColumnRole::Remark {
                    return Ok(earlier);
                }
                let other = letters(self.roles[earlier].0);
                let message = format!("`{heading}` means the same field as column {other}");
                Err(Diagnostic::error("duplicate-heading", message).help("keep one of the two"))
            });
            let span = cell_span(self.sheet, header.index, column);
            places.insert(column, position.map_err(|problem| problems.push(problem.at(span))).ok());
        }
        places
    }

    fn read_row(
        &mut self,
        row: &'a Row,
        places: &mut HashMap<u32, Option<usize>>,
        is_padded: bool,
        problems: &mut Vec<Diagnostic>,
    ) {
        let mut texts: Texts<'a> = Vec::with_capacity(row.cells.len());
        for (column, cell) in &row.cells {
            let span = cell_span(self.sheet, row.index, *column);
            match (places.get(column), cell) {
                (Some(&Some(position)), _) if self.roles[position].1 == ColumnRole::Remark => {
                    self.has_remarks = true;
                }
                (Some(&Some(position)), Cell::Text(text)) => {
                    texts.push((position, if is_padded { text.trim() } else { text }.into()));
                }
                (Some(Some(_)), Cell::Unusable(what)) => {
                    problems.push(cell::unusable(what).at(span));
                }
                (None, Cell::Text(text)) if text.trim().is_empty() => {}
                (None, _) => {
                    self.strays.push(span);
                    places.insert(*column, None);
                }
                (Some(None), _) => {}
            }
        }
        texts.sort_by_key(|(position, _)| *position);
        texts.dedup_by(|(position, more), (earlier, text)| {
            (position == earlier).then(|| text.to_mut().push_str(more)).is_some()
        });
        let own = |role: ColumnRole| {
            texts
                .iter()
                .rfind(|(position, _)| self.roles[*position].1 == role)
                .map(|(_, text)| text)
        };
        let names = |role| own(role).map_or_else(Vec::new, |text| parse_names(text));
        let (order, known_errors) = (names(ColumnRole::Order), names(ColumnRole::KnownErrors));
        let stamp = own(ColumnRole::Stamp).and_then(|text| Stamp::parse(text));

        texts.retain(|(position, text)| {
            matches!(self.roles[*position].1, ColumnRole::Field(_) | ColumnRole::More)
                && !text.trim().is_empty()
        });
        if !texts.is_empty() {
            self.lines.push(ReadRow {
                index: row.index,
                texts,
                order,
                known_errors,
                stamp,
                given: Vec::new(),
                faults: Vec::new(),
            });
        }
    }

    /// The headings under which the rows bring a field that no record has had.
    pub(super) fn new_fields(&self) -> impl Iterator<Item = &str> {
        let filled: HashSet<_> =
            self.lines.iter().flat_map(|line| &line.texts).map(|cell| cell.0).collect();
        self.new_headings
            .iter()
            .filter(move |heading| filled.contains(&heading.0))
            .map(|heading| heading.1)
    }

    pub(super) fn span(&self, line: &ReadRow<'_>, position: usize) -> Span {
        cell_span(self.sheet, line.index, self.roles[position].0)
    }

    pub(super) fn heading_span(&self, position: usize) -> Span {
        cell_span(self.sheet, self.header_row, self.roles[position].0)
    }

    pub(super) fn heading(&self, column: usize) -> String {
        self.address(column)
            .map_or_else(|| MORE.to_owned(), |address| self.columns.heading(address))
    }

    /// The span of the first cell of `line`.
    pub(super) fn start(&self, line: &ReadRow<'_>) -> Span {
        self.span(line, line.texts[0].0)
    }

    /// The position of the first column that holds the top-level `field`, or a part of it.
    pub(super) fn column_of(&self, field: &str) -> Option<usize> {
        self.fields().find(|(_, address)| address[0].name == field).map(|(position, _)| position)
    }

    /// The position and the address of each column that holds a field.
    pub(super) fn fields(&self) -> impl Iterator<Item = (usize, &Address)> {
        (0..self.roles.len()).filter_map(|position| Some((position, self.address(position)?)))
    }

    pub(super) fn address(&self, position: usize) -> Option<&Address> {
        match &self.roles[position].1 {
            ColumnRole::Field(address) => Some(address),
            _ => None,
        }
    }

    pub(super) fn editor(&self) -> RecordEditor<'_> {
        let table_order = self.fields().map(|(_, address)| address[0].name.as_str()).collect();
        RecordEditor { columns: self.columns, table_order }
    }

    /// The position of the column that shows the part of a record at `address`, if one does.
    pub(super) fn column_for(&self, address: &[NthChild], is_in_more: bool) -> Option<usize> {
        let own = || self.field_positions.get(address);
        if is_in_more { self.positions.get(&ColumnRole::More).or_else(own) } else { own() }.copied()
    }

    pub(super) fn shows(&self, held: &Held) -> bool {
        self.is_whole || self.column_for(&held.address, held.is_in_more).is_some()
    }

    pub(super) fn has_stamps(&self) -> bool {
        self.positions.contains_key(&ColumnRole::Stamp)
    }

    /// The record that `line` is by itself.
    pub(super) fn record(&self, line: &ReadRow<'_>) -> Record {
        let edits: Vec<_> =
            line.given.iter().map(|field| (&field.address[..], Some(&field.value))).collect();
        Record::new(
            self.editor().apply(&Node::map(self.columns.kind, []), &edits, &line.order),
            self.columns.schema,
        )
    }

    /// `record` with only the parts that this table shows.
    pub(super) fn as_shown(&self, record: &Record) -> Record {
        let mut parts = parts(&record.fields, self.columns);
        parts.retain(|part| {
            part.address[0].name != PARENT
                && self.column_for(&part.address, part.is_in_more).is_some()
        });
        let edits: Vec<_> =
            parts.iter().map(|part| (&part.address[..], Some(&part.value))).collect();
        Record::new(
            self.editor().apply(&Node::map(self.columns.kind, []), &edits, &[]),
            self.columns.schema,
        )
    }

    /// Reads the cells of every line.
    pub(super) fn read_values(&mut self) {
        let values: Vec<_> = self.lines.par_iter().map(|line| self.values(line)).collect();
        for (line, (given, faults)) in self.lines.iter_mut().zip(values) {
            (line.given, line.faults) = (given, faults);
        }
    }

    /// The fields that `line` gives, and what is wrong with the cells that give none.
    fn values(&self, line: &ReadRow<'_>) -> (Vec<Given>, Vec<(usize, Diagnostic)>) {
        let mut given = Vec::with_capacity(line.texts.len());
        let (mut more, mut problems) = (Vec::new(), Vec::new());
        let model = self.columns.model();
        for &(column, ref text) in &line.texts {
            let read = match self.address(column) {
                Some(address) if address[0].name == PARENT => Ok(()),
                Some(address) => {
                    cell::read(text, self.columns.cell_type(address), model).map(|value| {
                        given.push(Given {
                            address: address.clone(),
                            print: print(&value),
                            value,
                            column,
                        })
                    })
                }
                None if text.trim() == EMPTY => Ok(()),
                None => notation::parse_entries(text, model)
                    .map(|fields| more.extend(fields.into_iter().map(|field| (column, field)))),
            };
            problems
                .extend(read.err().map(|problem| (column, problem.at(self.span(line, column)))));
        }
        // The fields in `#more` come after their namesakes in columns.
        let mut counts: HashMap<Str, usize> = HashMap::new();
        if !more.is_empty() {
            for NthChild { name, nth } in given.iter().map(|field| &field.address[0]) {
                let count = counts.entry(name.clone()).or_default();
                *count = (nth + 1).max(*count);
            }
        }
        for (column, Node { name, value, .. }) in more {
            let count = counts.entry(name.clone()).or_default();
            given.push(Given {
                address: vec![NthChild { name, nth: *count }],
                print: print(&value),
                value,
                column,
            });
            *count += 1;
        }
        (given, problems)
    }

    /// Explains why a cell that held nested data now reads as plain text, if it still looks meant
    /// to be nested.
    pub(super) fn broken_tree(
        &self,
        line: &ReadRow<'_>,
        old: &Value,
        new: &Given,
    ) -> Option<Diagnostic> {
        let Value::Text(text) = &new.value else { return None };
        let is_suspect = !self.is_whole
            && matches!(self.columns.cell_type(&new.address), CellType::Any)
            && !old.children().is_empty()
            && !line.texts.iter().any(|(column, cell)| *column == new.column && cell::is_raw(cell))
            && text.contains(['(', '[', ':']);
        let problem =
            notation::parse_value(text, self.columns.model()).err().unwrap_or_else(|| {
                bad_cell("this cell held a group of fields, and is now plain text")
                    .help("keep the brackets around the whole cell: (name: value, name: value)")
            });
        is_suspect.then(|| problem.at(self.span(line, new.column)))
    }
}

/// The first cell of a record's row that lies past the last heading.
fn overflow(row: &Row, header: &Row) -> Option<u32> {
    let last = header.cells.last()?.0;
    let mut columns = row.texts().map(|(column, _)| column);
    columns.next().filter(|first| *first <= last)?;
    columns.find(|column| *column > last)
}

fn shifted() -> Diagnostic {
    bad_cell("this row has more cells than the header, so its values may have shifted")
        .help("put text that holds the separator in double quotes, or give the column a heading")
}

/// A list of names with commas between them, as the `#order` cell holds it.
pub(crate) fn print_names<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let fields: Vec<_> = names.into_iter().map(|name| Node::leaf(name, "")).collect();
    notation::entries(&fields, ", ", Model::Markup)
}

fn parse_names(mut text: &str) -> Vec<Str> {
    let mut names = Vec::new();
    while let Some((name, rest)) = notation::parse_name(text.trim_start_matches([',', ' ', '\n'])) {
        names.push(name);
        text = rest;
    }
    names
}
