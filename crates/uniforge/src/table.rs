//! A table as records, and back: a row for each metaphysic, under a row of headings.
//!
//! An empty cell is an absent field. The document record holds the headings, and any rows above.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use loreport_ir::limits::MAX_COLUMNS;
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Document, Error, Flag, Hints, Node, Result, Str, Value, headings,
};
use loreport_syntax::table::{self, TABBED, all_cells, row};

use crate::clues::clues;
use crate::field::Field;
use crate::mapping::{Mapping, Overrides, SourceGuess};
use crate::spellings::fold;
use crate::{CSV, Extracted, METAPHYSIC, TSV, values};

/// The document's fields: the rows above the headings, their cells, and the headings.
pub(crate) const TITLE: &str = "title";
pub(crate) const CELL: &str = "cell";
pub(crate) const COLUMN: &str = "column";

/// The document's mark for a csv with tabs, or a tsv without.
pub(crate) const OTHER_DELIMITER: &str = "#other-delimiter";

/// Rows are filled out with empty cells no further than this, lest one wide row multiply the rest.
const MAX_PADDING: usize = 256;

struct HeaderRow {
    /// The row's position.
    index: usize,
    columns: Vec<SourceGuess>,
    /// The fields that have a column.
    mapping: Mapping,
    /// The same, with any that a map named in vain.
    named: Mapping,
}

impl HeaderRow {
    /// The first of the rows that name the most fields, the metaphysic's name among them.
    fn find(table: &Node, overrides: &Overrides<'_>) -> Option<Self> {
        let clues: Vec<_> = clues().collect();
        let guess = |heading: &str| {
            let sure = clues.iter().filter_map(|(field, clue)| {
                let (sureness, rank) = clue.judge(heading)?;
                sureness.is_sure().then_some((*field, rank))
            });
            sure.min_by_key(|(_, rank)| *rank)
        };
        let (index, (columns, mapping, named)) = headings::find_header(table.children(), |row| {
            let sources = sources(all_cells(row).iter().map(Node::text)).into_iter();
            let columns: Vec<_> =
                sources.map(|source| SourceGuess { guess: guess(&source), source }).collect();
            let named = Mapping::fit(&columns, overrides);
            let mapping = named.present(&columns);
            let fields =
                if mapping.source(Field::Name).is_some() { mapping.iter().len() } else { 0 };
            (fields, (columns, mapping, named))
        })?;
        Some(Self { index, columns, mapping, named })
    }

    /// Whether the name is under the program's own label, as in no other game's table.
    fn is_evident(&self) -> bool {
        let name = fold(self.mapping.source(Field::Name).unwrap_or_default());
        name.starts_with(METAPHYSIC) && self.mapping.iter().len() > 1
    }

    fn record(&self, row: &Node) -> Node {
        let cells = table::cells(row).filter(|(_, cell)| !cell.text().trim().is_empty());
        let named = cells.map(|(index, cell)| {
            let name = self
                .columns
                .get(index)
                .map_or_else(|| by_number(index), |column| column.source.clone());
            Node { name, ..cell.clone() }
        });
        let mut fields = values::read(named, &self.mapping);
        fields.retain(|field| field.as_text() != Some(""));
        Node::element(METAPHYSIC, fields).at(row.span)
    }

    fn notes(&self, table: &Node) -> Vec<Diagnostic> {
        let cells = self.columns.iter().zip(all_cells(&table.children()[self.index]));
        let headed = cells.filter(|(_, cell)| !cell.text().trim().is_empty());
        let headed =
            headed.map(|(column, _)| SourceGuess { source: column.source.clone(), guess: None });
        let mut notes = self.named.notes(&headed.collect::<Vec<_>>());
        for row in &table.children()[self.index + 1..] {
            let cells = row.children().iter().map(Node::text);
            if headings::is_total(cells.clone()) {
                let label = cells.map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default();
                let message =
                    format!("the row `{label}` looks like a total, but is read as a metaphysic");
                notes.push(Diagnostic::note("read-as", message).help("delete it if it is none"));
            }
        }
        notes
    }
}

/// What each column is called. One whose heading will not do as a field's name goes by its number.
fn sources<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<Str> {
    let mut seen = HashSet::default();
    let sources = headings.enumerate().map(|(index, heading)| {
        let is_unfit = heading.trim().is_empty() || heading.starts_with('#');
        let is_usable = !is_unfit && numbered(heading).is_none() && seen.insert(heading);
        if is_usable { heading.into() } else { by_number(index) }
    });
    sources.collect()
}

fn by_number(index: usize) -> Str {
    format!("{COLUMN} {}", index + 1).into()
}

fn numbered(source: &str) -> Option<usize> {
    let number: usize = source.strip_prefix(COLUMN)?.strip_prefix(' ')?.parse().ok()?;
    number.checked_sub(1).filter(|index| *index < MAX_COLUMNS)
}

pub(crate) fn recognises(table: &Node) -> bool {
    HeaderRow::find(table, &Overrides::default()).is_some_and(|header| header.is_evident())
}

/// The dialect that a table's name says, or failing that its delimiter.
pub(crate) fn dialect(document: &Document, hints: &Hints) -> &'static str {
    let extension = document.path.extension().unwrap_or_default();
    let is_said = |name: &&str| hints.dialect == Some(*name);
    let is_named = |name: &&str| extension.eq_ignore_ascii_case(name);
    let stated = [CSV, TSV].into_iter().find(is_said).or([CSV, TSV].into_iter().find(is_named));
    stated.unwrap_or(if document.root.name == TABBED { TSV } else { CSV })
}

pub(crate) fn read(
    table: &Node,
    dialect: &'static str,
    overrides: &Overrides<'_>,
) -> Result<Extracted> {
    let header = HeaderRow::find(table, overrides).ok_or_else(no_header)?;
    let rows = table.children();
    let titles = rows[..header.index].iter().map(|row| Node::map(TITLE, renamed(row, CELL)));
    let mut document: Vec<_> = titles.chain(renamed(&rows[header.index], COLUMN)).collect();
    document.push(header.mapping.to_node());
    let is_unusual = (table.name == TABBED) != (dialect == TSV);
    document.extend(is_unusual.then(|| Node::leaf(OTHER_DELIMITER, "")));
    let records = rows[header.index + 1..].iter().map(|row| header.record(row));
    let records = records.chain([Node::map(DOCUMENT, document)]).collect();
    Ok(Extracted { dialect, records, notes: header.notes(table) })
}

/// The rows of every table on a page that has a Metaphysic column, or failing that of the first
/// one with any column of names. The rest of the page is not data.
pub(crate) fn import(page: &Node, overrides: &Overrides<'_>) -> Result<Extracted> {
    let headed = page
        .children()
        .iter()
        .filter_map(|table| Some((table, HeaderRow::find(table, overrides)?)));
    let (mut tables, others): (Vec<_>, Vec<_>) =
        headed.partition(|(_, header)| header.is_evident());
    if tables.is_empty() {
        tables.push(others.into_iter().next().ok_or_else(no_header)?);
    }
    let mut reading = Extracted { dialect: CSV, records: Vec::new(), notes: Vec::new() };
    for (table, header) in &tables {
        let rows = &table.children()[header.index..];
        reading
            .records
            .extend(rows.iter().filter(|row| **row != rows[0]).map(|row| header.record(row)));
        reading.notes.extend(header.notes(table));
    }
    reading.notes.dedup();
    // The result is the fresh table of these rows, so it has that table's headings.
    let rows = crate::dataset(CSV, reading.records.clone());
    let headings = renamed(&write(&rows)?.children()[0], COLUMN);
    let document = headings.into_iter().chain([Mapping::for_writing(&rows).to_node()]);
    reading.records.push(Node::map(DOCUMENT, document));
    Ok(reading)
}

fn renamed(row: &Node, name: &str) -> Vec<Node> {
    all_cells(row).into_iter().map(|cell| Node { name: name.into(), ..cell }).collect()
}

fn no_header() -> Error {
    Diagnostic::error("no-metaphysics", "no table here has a column of names headed `Metaphysic`")
        .remedy(Flag::Map.which("can name another heading, with name = \"HEADING\" under [fields]"))
        .into()
}

pub(crate) fn write(dataset: &Dataset) -> Result<Node> {
    let document = dataset.document().map(|document| document.fields.clone()).unwrap_or_default();
    let mapping = Mapping::for_writing(dataset);
    let rows = dataset.items().map(|record| values::write(record.fields.children(), &mapping));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    let last_headless = rows.iter().flatten().filter_map(|value| numbered(&value.name)).max();
    let headings = document.all(COLUMN).cloned().collect();
    let mut columns = HeadingRow::new(headings, last_headless.map_or(0, |last| last + 1));
    for (_, source) in mapping.iter() {
        columns.position(source);
    }
    let mut body = Vec::new();
    for values in rows {
        let mut cells = BTreeMap::new();
        for value in values {
            if value.as_text().is_none() || value.name.starts_with('#') {
                return Err(values::unwritable(&value, "cannot be a cell of a table"));
            }
            cells.insert(columns.position(&value.name), value);
        }
        body.push(Vec::from_iter(cells));
    }
    let width = columns.headings.len().min(MAX_PADDING);
    let body = body.into_iter().map(|mut cells| {
        if cells.last().map_or(0, |(position, _)| position + 1) < width {
            cells.push((width - 1, Node::leaf("", "")));
        }
        table::sparse_row(cells)
    });
    let titles = document.all(TITLE).map(|title| title.all(CELL).cloned().collect());
    let rows = titles.chain([columns.headings]).map(row).chain(body);
    let has_tabs = (dataset.dialect == TSV) != document.child(OTHER_DELIMITER).is_some();
    Ok(Node::new(if has_tabs { TABBED } else { "" }, Value::List(rows.collect())))
}

struct HeadingRow {
    headings: Vec<Node>,
    positions: HashMap<Str, usize>,
    /// How far the cells that have no heading reach.
    occupied: usize,
}

impl HeadingRow {
    fn new(headings: Vec<Node>, occupied: usize) -> Self {
        let positions = sources(headings.iter().map(Node::text)).into_iter().zip(0..).collect();
        Self { headings, positions, occupied }
    }

    /// Where `source` stands. A new one gets a column at the end.
    fn position(&mut self, source: &str) -> usize {
        self.positions.get(source).copied().or_else(|| numbered(source)).unwrap_or_else(|| {
            self.headings.resize(self.headings.len().max(self.occupied), Node::leaf("", ""));
            self.positions.insert(source.into(), self.headings.len());
            self.headings.push(Node::leaf("", source));
            self.headings.len() - 1
        })
    }
}
