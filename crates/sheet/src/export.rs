//! A dataset as tables, one for each kind of record.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::columns::IdStyle;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, Record, Result, wording};
use rayon::prelude::*;

use crate::book::{Book, Cell, Grid, Row};
use crate::columns::{Address, Columns, KNOWN_ERRORS, MARK, MORE, ORDER, address_of, flatten};
use crate::header::group_by_kind;
use crate::import::{Import, print_names};
use crate::place::sheet_and_row;
use crate::row::Cells;

/// Excel's limit on the name of a sheet is 31, and this leaves room for a number.
const NAME_LENGTH: usize = 26;

/// A spreadsheet's limits, less the header, and less room for the columns that we add.
const MAX_ROWS: usize = 1_048_575;
const MAX_COLUMNS: usize = 16_000;

/// More than a screenful of the cell notation.
const BULK_BYTES: usize = 8000;

/// The records of one kind as rows.
#[derive(Debug)]
pub struct Table {
    /// The name of its sheet.
    pub name: String,
    /// The kind of its records.
    pub kind: String,
    pub(crate) headings: Vec<Heading>,
    /// For each record, the column and the text of each cell that is not blank, left to right.
    pub(crate) rows: Vec<Vec<(usize, String)>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    pub(crate) text: String,
    pub(crate) vocabulary: Vec<String>,
    /// Whether the cells are for the machine, as GUIDs are, and need little room.
    pub(crate) is_quiet: bool,
}

/// The kinds of record in `dataset`: the main one, the others, and last the documents.
pub fn kinds_of<'a>(format: &dyn Format, dataset: &'a Dataset) -> Vec<&'a str> {
    let usual = format.tabular().kinds(dataset.dialect);
    let mut groups = group_by_kind(dataset);
    if dataset.items().next().is_none() {
        groups.extend(usual.first().map(|kind| (*kind, Vec::new())));
    }
    let rank = |kind| usual.iter().position(|it| *it == kind).unwrap_or(usize::MAX);
    groups
        .sort_by_key(|(kind, all)| (*kind == DOCUMENT, rank(*kind), std::cmp::Reverse(all.len())));
    groups.into_iter().map(|(kind, _)| kind).collect()
}

/// Tables that are to be written.
#[derive(Debug)]
pub struct Export {
    /// The tables, in the order of their sheets.
    pub tables: Vec<Table>,
}

impl Export {
    /// A table for each of `kinds`.
    pub fn new(format: &dyn Format, dataset: &Dataset, kinds: &[&str]) -> Result<Self> {
        let schema = format.schema(dataset);
        let groups: HashMap<_, _> = group_by_kind(dataset).into_iter().collect();
        let mut names =
            ["help", "history", crate::baseline::NAME].map(String::from).into_iter().collect();
        let table = |&kind: &&str| {
            let positions = groups.get(kind).into_iter().flatten();
            let records: Vec<_> = positions.map(|&index| &dataset.records[index]).collect();
            // Told of no records, as a reader may be, so that a heading is clear by itself.
            let columns = Columns::new(format, dataset, schema.as_ref(), kind, []);
            let is_usual = format.tabular().kinds(dataset.dialect).contains(&kind);
            Table::new(sheet_name(kind, &mut names), &columns, &records, is_usual)
        };
        Ok(Self { tables: kinds.iter().map(table).collect::<Result<_>>()? })
    }

    /// The tables as a reader would find them.
    pub fn as_book(&self) -> Book {
        let grid = |table: &Table| {
            let header = table.headings.iter().map(|it| it.text.clone()).enumerate().collect();
            let rows =
                std::iter::once(&header).chain(&table.rows).zip(0..).map(|(cells, index)| {
                    let cells =
                        cells.iter().map(|(at, text)| (*at as u32, Cell::Text(text.clone())));
                    Row { index, cells: cells.collect() }
                });
            Grid { name: table.name.clone(), rows: rows.collect(), ..Grid::default() }
        };
        Book { grids: self.tables.iter().map(grid).collect(), ..Book::default() }
    }

    /// Takes out the columns of the documents that are far too long to edit, such as the rest of a
    /// whole module. Only for a workbook whose hidden sheet has them.
    pub fn leave_out_bulk(&mut self) {
        for table in self.tables.iter_mut().filter(|table| table.kind == DOCUMENT) {
            let bulky = table.rows.iter().flatten().filter(|(_, text)| text.len() > BULK_BYTES);
            let bulky: BTreeSet<_> = bulky.map(|(column, _)| *column).collect();
            if bulky.len() == table.headings.len() {
                continue;
            }
            for row in &mut table.rows {
                row.retain(|(column, _)| !bulky.contains(column));
                row.iter_mut().for_each(|(column, _)| *column -= bulky.range(..*column).count());
            }
            bulky.iter().rev().for_each(|&column| drop(table.headings.remove(column)));
        }
    }

    /// Makes each table say what it holds, for when its headings would be taken for another's.
    pub fn mark(&mut self, dataset: &Dataset) {
        for table in &mut self.tables {
            let heading = format!("{MARK}{}:{} {}", dataset.format, dataset.dialect, table.kind);
            table.headings.push(Heading { text: heading, is_quiet: true, ..Heading::default() });
        }
    }

    /// Lists the fields of each record that would not come back the same from its cells alone:
    /// one whose order counts, or which lacks what a new record would be given.
    pub fn state_order(&mut self, format: &'static dyn Format, dataset: &Dataset) -> Result<()> {
        let schema = format.schema(dataset);
        let nothing = dataset.with_records(Vec::new());
        let back = Import::onto(format, &nothing).run(&self.as_book())?.dataset;
        let back: HashMap<_, _> =
            back.records.iter().map(|it| (sheet_and_row(it.fields.span), &it.fields)).collect();
        let groups: HashMap<_, _> = group_by_kind(dataset).into_iter().collect();
        for (sheet, table) in self.tables.iter_mut().enumerate() {
            let positions = groups.get(table.kind.as_str()).into_iter().flatten();
            let cells = positions.enumerate().filter_map(|(row, &index)| {
                let fields = &dataset.records[index].fields;
                let back = back.get(&Some((sheet, row as u32 + 1)))?;
                let flat = flatten(format, fields);
                let names = flat.children().iter().map(|field| field.name.as_str());
                (!loreport_diff::same_fields(fields, back, schema.as_ref()))
                    .then(|| (row, print_names(names)))
            });
            table.add_column(ORDER, cells.collect());
        }
        Ok(())
    }

    /// Lists beside each row the `errors` that it has already. They are findings on the data of
    /// [`as_book`](Self::as_book).
    pub fn state_errors(&mut self, errors: &[Diagnostic]) {
        let mut places: Vec<_> =
            errors.iter().filter_map(|it| Some((sheet_and_row(it.span)?, it.code))).collect();
        places.sort_unstable();
        places.dedup();
        for on_sheet in places.chunk_by(|a, b| a.0.0 == b.0.0) {
            let cells = on_sheet.chunk_by(|a, b| a.0 == b.0).map(|on_row| {
                (on_row[0].0.1 as usize - 1, print_names(on_row.iter().map(|(_, code)| *code)))
            });
            self.tables[on_sheet[0].0.0].add_column(KNOWN_ERRORS, cells.collect());
        }
    }
}

impl Table {
    fn new(
        name: String,
        columns: &Columns<'_>,
        records: &[&Record],
        is_usual: bool,
    ) -> Result<Self> {
        let cells: Vec<_> = records.par_iter().map(|it| Cells::of(&it.fields, columns)).collect();
        let addresses = addresses(&cells, columns, is_usual);
        if records.len() > MAX_ROWS || addresses.len() > MAX_COLUMNS {
            let message = format!(
                "the {name} need {} rows and {} columns, and the limits of a sheet are {MAX_ROWS} \
                 and {MAX_COLUMNS}",
                records.len(),
                addresses.len()
            );
            return Err(Diagnostic { message, ..loreport_ir::limits::too_large() }.into());
        }
        let heading = |address: &Address| {
            let column = columns.position(address).map(|index| &columns.declared[index]);
            Heading {
                text: columns.heading(address),
                vocabulary: column.map_or_else(Vec::new, |column| column.vocabulary.clone()),
                is_quiet: column.is_some_and(|column| matches!(column.id, Some(IdStyle::Guid))),
            }
        };
        let positions: HashMap<_, _> = addresses.iter().zip(0..).collect();
        let more = cells.iter().enumerate();
        let more =
            more.filter_map(|(row, it)| Some((row, it.more_text(columns.model())?))).collect();
        let rows = cells.into_iter().map(|cells| {
            let row = cells.shown.into_iter().map(|it| (positions[&it.address], it.text));
            let mut row: Vec<_> = row.collect();
            row.sort_by_key(|(column, _)| *column);
            row
        });
        let (headings, rows) = (addresses.iter().map(heading).collect(), rows.collect());
        let mut table = Self { name, kind: columns.kind.to_owned(), headings, rows };
        table.add_column(MORE, more);
        Ok(table)
    }

    /// Adds a column if any row has a cell in it.
    fn add_column(&mut self, heading: &str, cells: Vec<(usize, String)>) {
        if cells.is_empty() {
            return;
        }
        for (row, text) in cells {
            self.rows[row].push((self.headings.len(), text));
        }
        self.headings.push(Heading { text: heading.to_owned(), ..Heading::default() });
    }
}

/// The columns that `cells` need, in the declared order for a usual kind of record. For any other,
/// the order is that in which the records have their fields on average.
fn addresses(cells: &[Cells], columns: &Columns<'_>, is_usual: bool) -> Vec<Address> {
    let mut used: HashSet<&Address> = HashSet::default();
    let mut sums: HashMap<&str, (usize, usize)> = HashMap::new();
    for Cells { shown, .. } in cells {
        for (index, cell) in shown.iter().enumerate() {
            used.insert(&cell.address);
            let (sum, count) = sums.entry(&cell.address[0].name).or_default();
            (*sum, *count) = (*sum + 1000 * index / shown.len(), *count + 1);
        }
    }
    let in_use: HashSet<_> = used.iter().filter_map(|address| columns.position(address)).collect();
    let always =
        columns.declared.iter().enumerate().filter(|(index, column)| {
            is_usual && column.is_always_shown && !in_use.contains(index)
        });
    let always = always.filter_map(|(_, column)| address_of(column, column.usual_key));
    let mut addresses: Vec<_> = used.into_iter().cloned().chain(always).collect();
    addresses.sort_by_cached_key(|address| {
        let name = address[0].name.as_str();
        let declared = columns.declared.iter().position(|column| column.path[0] == name);
        // An id and a name come first in any kind.
        let rank = declared
            .filter(|&index| {
                (is_usual && !name.starts_with('#')) || columns.declared[index].is_always_shown
            })
            .unwrap_or(usize::MAX);
        let average = sums.get(name).map_or(0, |(sum, count)| sum / count);
        let numbers: Vec<_> = address.iter().map(|step| step.nth).collect();
        let position = columns.position(address);
        let usual_key = position.map(|index| columns.declared[index].usual_key);
        let has_other_key = address.iter().all(|step| Some(&*step.name) != usual_key);
        let own = (address.len() == 1, numbers, position, has_other_key, address.clone());
        (rank, average, address[0].clone(), own)
    });
    addresses
}

/// The plural of `kind`, as a name that a sheet can have and that is not `taken`.
fn sheet_name(kind: &str, taken: &mut HashSet<String>) -> String {
    let plural = if kind == DOCUMENT { kind.to_owned() } else { wording::plural(kind) };
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let stem: String = plural.chars().take(NAME_LENGTH).map(safe).collect();
    let names =
        (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}{number}") });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or(stem.clone())
}
