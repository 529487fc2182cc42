//! The records of one kind as the rows of a table, and the order of its columns.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::columns::{CellType, EMPTY, IdStyle};
use loreport_ir::{DOCUMENT, Diagnostic, Model, Record, Result};
use loreport_shape::{Class, Field, Form};
use rayon::prelude::*;

use crate::cell::as_number;
use crate::columns::{Address, COMMENTS, Columns, MORE, PARENT, address_of};
use crate::contents::Contents;
use crate::nested::NestedList;
use crate::row::RecordCells;
use crate::{Stamp, cell, meanings};

/// A spreadsheet's limits, less the header, and less room for the columns that we add.
const MAX_ROWS: usize = 1_048_575;
const MAX_COLUMNS: usize = 16_000;

/// A field that a smaller share of the records have is rare, and its column comes late. Chummer's
/// weapons then start with the 20 or so columns that a rulebook prints.
const RARE: f64 = 0.2;

/// The records of one kind as rows.
#[derive(Debug)]
pub struct Table {
    /// The name of its sheet.
    pub name: String,
    /// The kind of its records. For nested ones it is their path: `metatype/metavariants`.
    pub kind: String,
    pub(crate) headings: Vec<Heading>,
    /// For each record, the column and the text of each cell that is not blank, left to right.
    pub(crate) rows: Vec<Vec<(usize, String)>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    pub(crate) text: String,
    /// The entries of its drop-down list, and where they are from.
    pub(crate) vocabulary: (Vec<String>, ListSource),
    pub(crate) numbers: Numbers,
    /// What it holds, for the help sheet.
    pub(crate) meaning: &'static str,
    /// Whether its cells are not for editing, and so may be cut into pieces that are easy to scroll past.
    pub(crate) is_bulky: bool,
    /// Whether the cells are for the machine, as GUIDs are, and need little room.
    pub(crate) is_quiet: bool,
}

/// Where the entries of a drop-down list are from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ListSource {
    /// The format.
    #[default]
    Fixed,
    /// Other files.
    Neighbours,
    /// The workbook's own data, of which it may hold no hidden copy.
    Own,
}

/// When a column is one of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numbers {
    #[default]
    Never,
    IfMost,
    Always,
}

/// What a table is made from.
pub(crate) struct TableSource<'a> {
    pub(crate) columns: &'a Columns<'a>,
    pub(crate) records: &'a [&'a Record],
    /// What is learned from the records, as their cells show them.
    pub(crate) shape: &'a Field,
    /// Whether the format declares the whole table, and not just a column or two.
    pub(crate) is_declared: bool,
    /// The lists that have sheets of their own, and so no columns here.
    pub(crate) elsewhere: &'a [NestedList],
    /// Whether some of these words are in the dataset's own text.
    pub(crate) is_own: &'a dyn Fn(&[String]) -> bool,
    /// What the fields hold, if the reader will know that too.
    pub(crate) contents: &'a Contents,
    /// The names that a field refers to, if it refers to other records.
    pub(crate) choices: &'a dyn Fn(&str) -> (Vec<String>, ListSource),
}

impl TableSource<'_> {
    pub(crate) fn table(&self, name: String) -> Table {
        let Self { columns, records, elsewhere, contents, .. } = *self;
        let cells_of = |record: &&Record| {
            let mut cells = RecordCells::of(&record.fields, columns);
            cells.shown.retain(|cell| !is_elsewhere(&cell.address, elsewhere));
            for cell in &mut cells.shown {
                if columns.position(&cell.address).is_none()
                    && let Some(content) = contents.of(&cell.address[0].name)
                    && let Some(text) = content.without_signs(&cell.value, columns.model())
                {
                    cell.text = text;
                }
            }
            cells
        };
        let cells: Vec<_> = records.par_iter().map(cells_of).collect();
        let addresses = self.addresses(&cells);

        let positions: HashMap<_, _> = addresses.iter().zip(0..).collect();
        let more = cells.iter().enumerate();
        let more = more.filter_map(|(row, cells)| Some((row, cells.more_text(columns.model())?)));
        let more = more.collect();
        let rows = cells.into_iter().map(|cells| {
            let row = cells.shown.into_iter().map(|cell| (positions[&cell.address], cell.text));
            let mut row: Vec<_> = row.collect();
            row.sort_by_key(|(column, _)| *column);
            row
        });
        let headings = addresses.iter().map(|address| self.heading(address)).collect();
        let mut table =
            Table { name, kind: columns.kind.to_owned(), headings, rows: rows.collect() };
        table.add_column(MORE, more);
        table
    }

    fn heading(&self, address: &Address) -> Heading {
        let (columns, cell_type) = (self.columns, self.columns.cell_type(address));
        let column = columns.position(address).map(|index| &columns.declared[index]);
        let vocabulary = match column
            .map(|column| &column.vocabulary)
            .filter(|words| !words.is_empty())
        {
            Some(words) if matches!(cell_type, CellType::Spelled(_)) && (self.is_own)(words) => {
                (words.clone(), ListSource::Own)
            }
            Some(words) => (words.clone(), ListSource::Fixed),
            None => self.suggestions(address),
        };
        let is_nested =
            self.shape.child(&address[0].name).is_some_and(|field| field.form() != Form::Scalar)
                && column.is_none();
        let (numbers, meaning) = match cell_type {
            _ if column.is_some_and(|column| column.id.is_some()) => {
                (Numbers::IfMost, meanings::ID)
            }
            _ if address[0].name == PARENT => (Numbers::Never, meanings::PARENT),
            _ if address[0].name.starts_with('#') || columns.kind == DOCUMENT => {
                (Numbers::Never, meanings::PLACE)
            }
            CellType::Count => (Numbers::Always, meanings::TEXT),
            CellType::List => (Numbers::Never, meanings::LIST),
            CellType::Fields => (Numbers::Never, meanings::FIELDS),
            CellType::Spelled(_) => (Numbers::Never, meanings::TEXT),
            _ => (Numbers::IfMost, if is_nested { meanings::FIELDS } else { meanings::TEXT }),
        };
        Heading {
            text: columns.heading(address),
            vocabulary,
            numbers,
            meaning,
            is_bulky: columns.kind == DOCUMENT,
            is_quiet: column.is_some_and(|column| matches!(column.id, Some(IdStyle::Guid))),
        }
    }

    /// The cells to offer in a column: the names that it refers to, or else the words that it uses.
    fn suggestions(&self, address: &Address) -> (Vec<String>, ListSource) {
        let cell_type = self.columns.cell_type(address);
        let ([step], CellType::Any | CellType::Text) = (&address[..], cell_type) else {
            return Default::default();
        };
        let field = self.shape.child(&step.name).filter(|field| field.form() == Form::Scalar);
        let Some(field) = field else { return Default::default() };
        let (mut words, mut source) = (self.choices)(&step.name);
        if words.is_empty() {
            source = ListSource::Own;
            words = match field.class() {
                // The field is a mark, which works by being there.
                Class::Empty => return (vec![EMPTY.to_owned()], ListSource::Fixed),
                Class::Boolean if field.is_typed() => {
                    return (vec!["true".into(), "false".into()], ListSource::Fixed);
                }
                _ => field.vocabulary().into_iter().map(str::to_owned).collect(),
            };
        }
        let spell =
            |word: &String| cell::write(&word.as_str().into(), cell_type, self.columns.model());
        (words.iter().map(spell).collect(), source)
    }

    /// The columns that `cells` need. The parent, the id and the name come first. The rest follow
    /// the declared order, or else the usual order of the file with the rare fields last.
    fn addresses(&self, cells: &[RecordCells]) -> Vec<Address> {
        let columns = self.columns;
        let shown = cells.iter().flat_map(|cells| &cells.shown);
        let used: HashSet<&Address> = shown.map(|cell| &cell.address).collect();
        let in_use: HashSet<_> =
            used.iter().filter_map(|address| columns.position(address)).collect();
        let unused = columns.declared.iter().enumerate().filter(|(index, column)| {
            self.is_declared && column.is_always_shown && !in_use.contains(index)
        });
        let unused = unused.filter_map(|(_, column)| address_of(column, column.usual_key));
        let mut addresses: Vec<_> = used.into_iter().cloned().chain(unused).collect();
        addresses.retain(|address| !is_elsewhere(address, self.elsewhere));

        let usual: HashMap<_, _> = self.shape.children().iter().map(Field::name).zip(0..).collect();
        let identifying =
            [self.shape.key(), self.shape.label()].map(|field| field.map(Field::name));
        addresses.sort_by_cached_key(|address| {
            let name = address[0].name.as_str();
            let is_ours = name.starts_with('#');
            let declared = columns.declared.iter().position(|column| column.path[0] == name);
            let declared = declared.filter(|&index| {
                (self.is_declared && !is_ours) || columns.declared[index].is_always_shown
            });
            let is_rare = self.shape.child(name).is_none_or(|field| field.presence() < RARE);
            let group = match (declared, identifying.iter().position(|key| *key == Some(name))) {
                _ if name == PARENT => ColumnBand::Parent,
                (Some(index), _) => ColumnBand::Declared(index),
                (None, Some(index)) => ColumnBand::Identifying(index),
                _ if is_ours => ColumnBand::Bookkeeping,
                _ if is_rare || address[0].nth > 0 && is_rare_repeat(address, cells) => {
                    ColumnBand::Rare
                }
                _ => ColumnBand::Common,
            };
            let numbers: Vec<_> = address.iter().map(|step| step.nth).collect();
            let position = columns.position(address);
            let usual_key = position.map(|index| columns.declared[index].usual_key);
            let has_other_key = address.iter().all(|step| Some(&*step.name) != usual_key);
            let within_field = (address.len() == 1, numbers, position, has_other_key);
            let place = usual.get(name).copied().unwrap_or(usize::MAX);
            (group, place, address[0].clone(), within_field, address.clone())
        });
        addresses
    }
}

/// Whether few records repeat a common field as often as `address` does.
fn is_rare_repeat(address: &Address, cells: &[RecordCells]) -> bool {
    let has_it = |cells: &&RecordCells| cells.shown.iter().any(|cell| cell.address == *address);
    (cells.iter().filter(has_it).count() as f64) < RARE * cells.len() as f64
}

/// The groups of columns, from left to right.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ColumnBand {
    Parent,
    Declared(usize),
    Identifying(usize),
    Common,
    Rare,
    Bookkeeping,
}

fn is_elsewhere(address: &Address, lists: &[NestedList]) -> bool {
    lists.iter().any(|list| list.field == address[0].name)
}

impl Table {
    /// A table of `rows` that holds no records. The columns whose headings come with `true` are of numbers.
    pub fn plain(
        name: &str,
        headings: &[(&str, bool)],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        let heading = |&(text, has_numbers): &(&str, bool)| Heading {
            text: text.to_owned(),
            numbers: if has_numbers { Numbers::Always } else { Numbers::Never },
            ..Heading::default()
        };
        let rows = rows
            .map(|row| row.into_iter().enumerate().filter(|(_, text)| !text.is_empty()).collect());
        Self {
            name: name.to_owned(),
            kind: String::new(),
            headings: headings.iter().map(heading).collect(),
            rows: rows.collect(),
        }
    }

    /// Whether `column` is one of numbers.
    pub(crate) fn has_numbers(&self, column: usize) -> bool {
        let cells = self
            .rows
            .iter()
            .filter_map(|row| Some(&row[row.binary_search_by_key(&column, |(at, _)| *at).ok()?].1));
        match self.headings[column].numbers {
            Numbers::IfMost => {
                let (numbers, all) = cells.fold((0, 0), |(numbers, all), text| {
                    (numbers + usize::from(as_number(text).is_some()), all + 1)
                });
                numbers > 0 && 2 * numbers >= all
            }
            numbers => numbers == Numbers::Always,
        }
    }

    /// Refuses a table that no spreadsheet could open.
    pub(crate) fn require_fitting(&self) -> Result<()> {
        let (name, rows, columns) = (&self.name, self.rows.len(), self.headings.len());
        if rows <= MAX_ROWS && columns <= MAX_COLUMNS {
            return Ok(());
        }
        let message = format!(
            "the {name} need {rows} rows and {columns} columns, and the limits of a sheet are {MAX_ROWS} and {MAX_COLUMNS}"
        );
        Err(Diagnostic { message, ..loreport_ir::limits::too_large() }.into())
    }

    /// Adds the column of comments, given each line and its row.
    pub(crate) fn add_comments<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a str)>) {
        let mut cells: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        lines.for_each(|(row, line)| cells.entry(row).or_default().push(line));
        let cell = |(row, lines): (usize, Vec<&str>)| {
            (row, cell::write(&lines.join("\n").as_str().into(), &CellType::Text, Model::Markup))
        };
        self.add_column(COMMENTS, cells.into_iter().map(cell).collect());
    }
    /// Adds the column of stamps, with one for each row that is to have one.
    pub(crate) fn add_stamps(
        &mut self,
        heading: String,
        stamps: impl Iterator<Item = Option<Stamp>>,
    ) {
        for (row, stamp) in self.rows.iter_mut().zip(stamps) {
            row.extend(stamp.map(|stamp| (self.headings.len(), stamp.to_string())));
        }
        self.headings.push(Heading {
            text: heading,
            is_quiet: true,
            meaning: meanings::STAMP,
            ..Heading::default()
        });
    }

    /// Adds a column if any row has a cell in it.
    pub(crate) fn add_column(&mut self, heading: &str, cells: Vec<(usize, String)>) {
        if cells.is_empty() {
            return;
        }
        for (row, text) in cells {
            self.rows[row].push((self.headings.len(), text));
        }
        let meaning = match heading {
            COMMENTS => meanings::COMMENTS,
            MORE => meanings::FIELDS,
            _ => meanings::PLACE,
        };
        self.headings.push(Heading {
            text: heading.to_owned(),
            is_bulky: heading == COMMENTS,
            meaning,
            ..Heading::default()
        });
    }
}
