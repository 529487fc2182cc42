//! A dataset as tables, one for each kind of record.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::{DOCUMENT, Dataset, FieldPath, Format, Record, Result, Schema, wording};
use loreport_shape::Field;
use rayon::prelude::*;

use crate::Roster;
use crate::book::Book;
use crate::columns::{Columns, MARK, PARENT};
use crate::contents::Contents;
use crate::grid::{Cell, Grid, Row};
use crate::kinds::{group_by_kind, kinds_of};
use crate::nested::{NestedList, references};
use crate::table::{Heading, ListSource, Table, TableSource};

/// Excel's limit on the name of a sheet is 31, and this leaves room for a number.
const NAME_LENGTH: usize = 26;

/// Gives the names that the field at a path refers to, for its drop-down list.
pub type Choices<'a> = dyn Fn(&FieldPath<'_>) -> Vec<String> + Sync + 'a;

/// Tables that are to be written.
#[derive(Debug)]
pub struct Export {
    /// The tables, in the order of their sheets.
    pub tables: Vec<Table>,
    /// The lists that have tables of their own.
    pub(crate) lists: Vec<NestedList>,
    /// What the fields of each table hold, where its cells rely on that.
    pub(crate) contents: BTreeMap<String, Contents>,
}

impl Export {
    pub(crate) fn of(tables: Vec<Table>) -> Self {
        Self { tables, lists: Vec::new(), contents: BTreeMap::new() }
    }

    /// A table for each of `kinds`, which says all that its records hold.
    pub fn new(format: &dyn Format, dataset: &Dataset, kinds: &[&str]) -> Result<Self> {
        Self::of_any_size(format, dataset, kinds).fitting()
    }

    pub(crate) fn of_any_size(format: &dyn Format, dataset: &Dataset, kinds: &[&str]) -> Self {
        Exporter::new(format, dataset, format.schema(dataset).as_ref(), None, None).export(kinds)
    }

    fn fitting(self) -> Result<Self> {
        self.tables.iter().try_for_each(Table::require_fitting)?;
        Ok(self)
    }

    /// The tables of a workbook that has a hidden sheet. If it goes on from an `earlier` export, its
    /// nested rows are those which that had.
    pub fn for_workbook(
        format: &dyn Format,
        dataset: &Dataset,
        choices: &Choices<'_>,
        earlier: Option<&Roster>,
    ) -> Result<Self> {
        Exporter::new(format, dataset, format.schema(dataset).as_ref(), Some(choices), earlier)
            .export(&kinds_of(format, dataset))
            .fitting()
    }

    /// The name and the kind of each table.
    pub fn sheets(&self) -> Vec<(String, String)> {
        self.tables.iter().map(|table| (table.name.clone(), table.kind.clone())).collect()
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

    /// Makes each table say what it holds, for when its headings would be taken for another's.
    pub fn mark(&mut self, dataset: &Dataset) {
        for table in &mut self.tables {
            let heading = format!("{MARK}{}:{} {}", dataset.format, dataset.dialect, table.kind);
            table.headings.push(Heading { text: heading, is_quiet: true, ..Heading::default() });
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
    earlier: Option<&'a Roster>,
    /// Every text in the dataset.
    texts: OnceCell<HashSet<&'a str>>,
    export: Export,
}

impl<'a> Exporter<'a> {
    fn new(
        format: &'a dyn Format,
        dataset: &'a Dataset,
        schema: &'a dyn Schema,
        choices: Option<&'a Choices<'a>>,
        earlier: Option<&'a Roster>,
    ) -> Self {
        Self {
            format,
            dataset,
            schema,
            choices,
            taken: reserved_names(),
            earlier,
            texts: OnceCell::new(),
            export: Export::of(Vec::new()),
        }
    }

    fn texts(&self) -> &HashSet<&'a str> {
        self.texts.get_or_init(|| {
            let mut texts = HashSet::default();
            self.dataset
                .records
                .iter()
                .for_each(|record| record.fields.walk(&mut |node| texts.extend(node.as_text())));
            texts
        })
    }
    fn export(mut self, kinds: &[&str]) -> Export {
        let groups: HashMap<_, _> = group_by_kind(self.dataset).into_iter().collect();
        // The kinds choose their names before any nested list does.
        let names: Vec<_> = kinds.iter().map(|kind| self.claim(&plural(kind))).collect();

        for (&kind, name) in kinds.iter().zip(names) {
            let positions = groups.get(kind).into_iter().flatten();
            let records: Vec<_> = positions.map(|&index| &self.dataset.records[index]).collect();
            // Told of no records, as a reader may be, so that a heading is clear by itself.
            let columns = Columns::new(self.format, self.dataset, self.schema, kind, []);
            let (shape, contents) = self.learn(&records, &columns);
            let mut lists = if self.choices.is_some() && kind != DOCUMENT {
                NestedList::find(&records, &shape, &columns)
            } else {
                Vec::new()
            };
            lists.retain(|list| self.earlier.is_none_or(|earlier| earlier.has_rows_for(list)));
            let layout = TableSource {
                is_own: &|words| words.iter().any(|word| self.texts().contains(word.as_str())),
                columns: &columns,
                records: &records,
                shape: &shape,
                is_declared: self.format.tabular().kinds(self.dataset.dialect).contains(&kind),
                elsewhere: &lists,
                contents: &contents,
                choices: &|field| self.choices_for(&[kind, field]),
            };
            let table = layout.table(name);
            self.add(table, contents);
            for list in &lists {
                self.add_nested(list, &records);
            }
            self.export.lists.extend(lists);
        }
        self.export
    }

    fn add(&mut self, table: Table, contents: Contents) {
        self.export.contents.insert(table.kind.clone(), contents);
        self.export.tables.push(table);
    }

    fn add_nested(&mut self, list: &NestedList, parents: &[&Record]) {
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
        let columns = Columns::new(self.format, self.dataset, self.schema, list.kind(), [])
            .under_parent(list.heading());
        let (shape, contents) = self.learn(&records, &columns);
        let layout = TableSource {
            columns: &columns,
            records: &records,
            shape: &shape,
            is_declared: false,
            is_own: &|_| true,
            elsewhere: &[],
            contents: &contents,
            choices: &|field| match field {
                PARENT => (references.clone(), ListSource::Own),
                _ => self.choices_for(&[&list.parent, &list.field, &list.item, field]),
            },
        };
        let table = Table { kind: list.table(), ..layout.table(name) };
        self.add(table, contents);
    }

    fn learn(&self, records: &[&Record], columns: &Columns<'_>) -> (Field, Contents) {
        let flat: Vec<_> =
            records.par_iter().map(|record| columns.flatten(&record.fields)).collect();
        let has_contents = self.choices.is_some() && columns.kind != DOCUMENT;
        let known = if has_contents { &flat[..] } else { &[] };
        let model = columns.model();
        rayon::join(|| Field::learn(&flat), || Contents::learn(known, model))
    }

    /// The names for the field at `path`. A list from other files leaves out the records of this one.
    fn choices_for(&self, path: &FieldPath<'_>) -> (Vec<String>, ListSource) {
        let mut words = self.choices.map_or_else(Vec::new, |choices| choices(path));
        let are_own = words.iter().all(|word| self.texts().contains(word.as_str()));
        if !are_own {
            let labels: HashSet<_> = self.dataset.items().map(Record::label).collect();
            words.retain(|word| !labels.contains(word.as_str()));
        }
        (words, if are_own { ListSource::Own } else { ListSource::Neighbours })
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
    ["help", "history", crate::hidden::NAME].map(String::from).into_iter().collect()
}

/// `wanted` as a name that a sheet can have and that is not `taken`.
pub(crate) fn sheet_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let stem: String = wanted.chars().take(NAME_LENGTH).map(safe).collect();
    let names =
        (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}{number}") });
    names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or(stem.clone())
}
