//! A dataset as tables, one for each kind of record.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, FieldPath, Format, Record, Result, Schema, wording,
};
use loreport_shape::Field;
use rayon::prelude::*;

use crate::book::Book;
use crate::brackets::Contents;
use crate::columns::{Columns, KNOWN_ERRORS, MARK, ORDER, PARENT, flatten};
use crate::grid::{Cell, Grid, Row};
use crate::header::group_by_kind;
use crate::import::{Import, print_names};
use crate::nested::{NestedList, references};
use crate::place::sheet_and_row;
use crate::table::{Heading, Layout, Table};

/// Excel's limit on the name of a sheet is 31, and this leaves room for a number.
const NAME_LENGTH: usize = 26;

/// More than a screenful of the cell notation.
const BULK_BYTES: usize = 8000;

/// Gives the names that the field at a path refers to, for its drop-down list.
pub type Choices<'a> = dyn Fn(&FieldPath<'_>) -> Vec<String> + Sync + 'a;

/// The kinds of record in `dataset`: the main one, the others, and last the documents.
pub fn kinds_of<'a>(format: &dyn Format, dataset: &'a Dataset) -> Vec<&'a str> {
    let usual = format.tabular().kinds(dataset.dialect);
    let mut groups = group_by_kind(dataset);
    if dataset.items().next().is_none() {
        groups.extend(usual.first().map(|kind| (*kind, Vec::new())));
    }
    let rank = |kind| usual.iter().position(|known| *known == kind).unwrap_or(usize::MAX);
    groups
        .sort_by_key(|(kind, all)| (*kind == DOCUMENT, rank(*kind), std::cmp::Reverse(all.len())));
    groups.into_iter().map(|(kind, _)| kind).collect()
}

/// The kind of record that `name` is, in the singular or the plural.
pub fn kind_named<'a>(format: &dyn Format, dataset: &'a Dataset, name: &str) -> Option<&'a str> {
    let mut kinds = kinds_of(format, dataset)
        .into_iter()
        .chain(format.tabular().kinds(dataset.dialect).iter().copied());
    kinds.find(|kind| {
        [kind, &*wording::plural(kind)].iter().any(|form| form.eq_ignore_ascii_case(name))
    })
}

/// Tables that are to be written.
#[derive(Debug)]
pub struct Export {
    /// The tables, in the order of their sheets.
    pub tables: Vec<Table>,
}

impl Export {
    /// A table for each of `kinds`, which says all that its records hold.
    pub fn new(format: &dyn Format, dataset: &Dataset, kinds: &[&str]) -> Result<Self> {
        let (schema, taken) = (format.schema(dataset), reserved_names());
        Exporter { format, dataset, schema: schema.as_ref(), choices: None, taken }.export(kinds)
    }

    /// The tables of a workbook that has all of `dataset` in its hidden sheet.
    pub fn with_baseline(
        format: &dyn Format,
        dataset: &Dataset,
        choices: &Choices<'_>,
    ) -> Result<Self> {
        let (schema, taken) = (format.schema(dataset), reserved_names());
        let exporter =
            Exporter { format, dataset, schema: schema.as_ref(), choices: Some(choices), taken };
        let mut export = exporter.export(&kinds_of(format, dataset))?;
        export.leave_out_bulk();
        Ok(export)
    }

    /// The tables as a reader would find them.
    pub fn as_book(&self) -> Book {
        let grid = |table: &Table| {
            let header =
                table.headings.iter().map(|heading| heading.text.clone()).enumerate().collect();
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
    /// whole module.
    fn leave_out_bulk(&mut self) {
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
        let back: HashMap<_, _> = back
            .records
            .iter()
            .map(|record| (sheet_and_row(record.fields.span), &record.fields))
            .collect();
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
        let mut places: Vec<_> = errors
            .iter()
            .filter_map(|error| Some((sheet_and_row(error.span)?, error.code)))
            .collect();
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

/// Makes the tables of one dataset.
struct Exporter<'a> {
    format: &'a dyn Format,
    dataset: &'a Dataset,
    schema: &'a dyn Schema,
    /// The source of drop-down lists, for a workbook with a hidden sheet. Only such a workbook
    /// gets nested sheets and cells without outer brackets, which lean on that sheet.
    choices: Option<&'a Choices<'a>>,
    /// The sheet names in use, in lower case.
    taken: HashSet<String>,
}

impl Exporter<'_> {
    fn export(mut self, kinds: &[&str]) -> Result<Export> {
        let groups: HashMap<_, _> = group_by_kind(self.dataset).into_iter().collect();
        // The kinds choose their names before any nested list does.
        let names: Vec<_> = kinds.iter().map(|kind| self.claim(&plural(kind))).collect();
        let mut tables = Vec::new();
        for (&kind, name) in kinds.iter().zip(names) {
            let positions = groups.get(kind).into_iter().flatten();
            let records: Vec<_> = positions.map(|&index| &self.dataset.records[index]).collect();
            // Told of no records, as a reader may be, so that a heading is clear by itself.
            let columns = Columns::new(self.format, self.dataset, self.schema, kind, []);
            let (shape, contents) = self.learn(&records, &columns);
            let lists = if self.choices.is_some() && kind != DOCUMENT {
                NestedList::find(&records, &shape, &columns)
            } else {
                Vec::new()
            };
            let layout = Layout {
                columns: &columns,
                records: &records,
                shape: &shape,
                is_declared: self.format.tabular().kinds(self.dataset.dialect).contains(&kind),
                elsewhere: &lists,
                contents: &contents,
                choices: &|field| self.choices_for(&[kind, field]),
            };
            tables.push(layout.table(name)?);
            for list in &lists {
                tables.push(self.nested_table(list, &records)?);
            }
        }
        Ok(Export { tables })
    }

    fn nested_table(&mut self, list: &NestedList, parents: &[&Record]) -> Result<Table> {
        let name = if self.taken.contains(&list.field.to_lowercase().to_string()) {
            self.claim(&format!("{}_{}", list.parent, list.field))
        } else {
            self.claim(&list.field)
        };
        let references = references(parents.iter().map(|parent| &parent.identity));
        let rows = parents.iter().zip(&references);
        let rows = rows.flat_map(|(parent, name)| list.rows(&parent.fields, name, self.schema));
        let rows: Vec<_> = rows.collect();
        let records: Vec<_> = rows.iter().collect();
        let columns = Columns::of_list(
            self.format,
            self.dataset,
            self.schema,
            list.kind(),
            list.heading(),
            &[],
        );
        let (shape, contents) = self.learn(&records, &columns);
        let layout = Layout {
            columns: &columns,
            records: &records,
            shape: &shape,
            is_declared: false,
            elsewhere: &[],
            contents: &contents,
            choices: &|field| match field {
                PARENT => references.clone(),
                _ => self.choices_for(&[&list.parent, &list.field, &list.item, field]),
            },
        };
        Ok(Table { kind: format!("{}/{}", list.parent, list.field), ..layout.table(name)? })
    }

    fn learn(&self, records: &[&Record], columns: &Columns<'_>) -> (Field, Contents) {
        let flat: Vec<_> =
            records.par_iter().map(|record| columns.flatten(&record.fields)).collect();
        let has_contents = self.choices.is_some() && columns.kind != DOCUMENT;
        let known = if has_contents { &flat[..] } else { &[] };
        let model = columns.model();
        rayon::join(|| Field::learn(&flat), || Contents::learn(known, model))
    }

    fn choices_for(&self, path: &FieldPath<'_>) -> Vec<String> {
        self.choices.map_or_else(Vec::new, |choices| choices(path))
    }

    fn claim(&mut self, name: &str) -> String {
        sheet_name(name, &mut self.taken)
    }
}

fn plural(kind: &str) -> String {
    if kind == DOCUMENT { kind.to_owned() } else { wording::plural(kind) }
}

/// The sheet names that no table may have, in lower case. Excel keeps `history` for itself.
pub(crate) fn reserved_names() -> HashSet<String> {
    ["help", "history", crate::baseline::NAME].map(String::from).into_iter().collect()
}

/// `wanted` as a name that a sheet can have and that is not `taken`.
pub(crate) fn sheet_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let stem: String = wanted.chars().take(NAME_LENGTH).map(safe).collect();
    let names =
        (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}{number}") });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or(stem.clone())
}
