//! The cells of a spreadsheet as they were read, before anything is known of their meaning.

use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Diagnostic, Document, Error, FindingList, Node, Result, Syntax, Value, limits};
use loreport_syntax::{Source, table};

use crate::baseline::{self, Baseline};
use crate::place::{Places, cell_span};
use crate::{cell, files, header};

/// The columns that a sheet has.
pub(crate) const MAX_COLUMNS: u32 = limits::MAX_COLUMNS as u32;

/// The index of a sheet's last row.
const LAST_ROW: u32 = 1_048_575;

/// What importing one row costs, beside its cells: measured on a sheet of one column.
const MEMORY_PER_ROW: u64 = 2500;

/// A workbook, or a table as a workbook of one sheet.
#[derive(Clone, Debug, Default)]
pub struct Book {
    pub(crate) grids: Vec<Grid>,
    pub(crate) has_cell_notes: bool,
    /// Whether it is a workbook of version 1, whose filters end at the last exported column.
    pub(crate) has_narrow_filters: bool,
    /// The baseline of each dataset, if it is the workbook of a folder.
    pub(crate) parts: Vec<Baseline>,
    /// Whether it was split from the workbook of a folder.
    pub(crate) is_part: bool,
    /// The sheets of that workbook that belong to none of its datasets.
    pub(crate) unclaimed_sheets: Vec<String>,
}

/// One sheet. Only the cells that hold something are kept, so a stray one costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
    /// Whether it is csv or tsv, where a delimiter in a text shifts the rest of its row.
    pub(crate) is_delimited: bool,
    /// The position of its header and the kind of its records, once its columns have been matched.
    pub(crate) matched: Option<(usize, String)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// Counted from 0, as the columns are.
    pub(crate) index: u32,
    pub(crate) cells: Vec<(u32, Cell)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    /// Text, or a number or a boolean as it reads.
    Text(String),
    /// What is there in place of the text that was typed, such as "a date".
    Unusable(String),
}

impl Book {
    /// Reads an xlsx, xlsb, xls or ods file, and its hidden sheet if it has one.
    pub fn from_workbook(bytes: &[u8]) -> Result<(Self, Option<Baseline>)> {
        let mut grids = files::read_workbook(bytes)?;
        let hidden = grids.iter().position(baseline::is_in).map(|index| grids.remove(index));
        grids.retain(|grid| !files::is_help(grid));
        require_memory(&grids)?;
        grids.iter_mut().for_each(header::restore_case);
        let has_narrow_filters = hidden.as_ref().map(baseline::version).transpose()? == Some(1);
        let mut parts = hidden.as_ref().map(Baseline::read_all).transpose()?.unwrap_or_default();
        let sole = parts.pop_if(|baseline| baseline.file.is_none());
        let has_cell_notes = files::has_cell_notes(bytes);
        Ok((Self { grids, has_cell_notes, has_narrow_filters, parts, ..Self::default() }, sole))
    }

    /// Reads delimited text. `name` stands in for the name of its sheet.
    pub fn from_text(name: &str, source: Source) -> Result<Self> {
        let mut grid = files::read_delimited(name, source)?;
        require_memory(std::slice::from_ref(&grid))?;
        header::restore_case(&mut grid);
        Ok(Self { grids: vec![grid], ..Self::default() })
    }

    /// The first sheet that is `wanted`, as the tree that a csv of it would have, for a format
    /// whose own files are tables. `wanted` sees only the first rows.
    pub fn as_table(&self, wanted: impl Fn(&Document) -> bool) -> Result<Option<Document>> {
        let mut sheets = self.grids.iter().enumerate();
        let found = sheets.find(|(sheet, grid)| wanted(&grid.as_table(*sheet, SEARCHED_ROWS)));
        found.map(|(sheet, _)| self.whole_table(sheet)).transpose()
    }

    pub(crate) fn whole_table(&self, sheet: usize) -> Result<Document> {
        let grid = &self.grids[sheet];
        let mut problems = FindingList::default();
        for Row { index, cells: row } in &grid.rows {
            problems.extend(row.iter().filter_map(|(column, cell)| match cell {
                Cell::Unusable(what) => {
                    Some(cell::unusable(what).at(cell_span(sheet, *index, *column)))
                }
                Cell::Text(_) => None,
            }));
        }
        let problems = problems.into_vec();
        if !problems.is_empty() {
            let places = self.places();
            return Err(Error::failure(problems).map(|problem| places.locate(problem)));
        }
        Ok(grid.as_table(sheet, grid.rows.len()))
    }

    /// What is needed to name the cells later.
    pub fn places(&self) -> Places {
        Places(self.grids.iter().map(|grid| grid.name.clone()).collect())
    }
}

impl Grid {
    fn as_table(&self, sheet: usize, rows: usize) -> Document {
        let rows = self.rows.iter().take(rows).filter_map(|row| {
            let span = |column: u32| cell_span(sheet, row.index, column);
            let texts = row.texts().filter(|(column, _)| *column < MAX_COLUMNS);
            let cell = |(column, text)| (column as usize, Node::leaf("", text).at(span(column)));
            let row = table::sparse_row(texts.map(cell)).at(span(0));
            (!row.children().is_empty()).then_some(row)
        });
        let root = Node::new("", Value::List(rows.collect()));
        Document { path: Default::default(), syntax: Syntax::Table, root }
    }
}

impl Row {
    /// The cells that hold text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (u32, &str)> {
        self.cells.iter().filter_map(|(column, cell)| match cell {
            Cell::Text(text) if !text.trim().is_empty() => Some((*column, text.as_str())),
            _ => None,
        })
    }
}

/// Collects the cells of a file, and refuses one whose repeats would fill the memory.
#[derive(Default)]
pub(crate) struct Collector {
    pub(crate) grids: Vec<Grid>,
    bytes: u64,
    values: limits::ValueCount,
}

impl Collector {
    pub(crate) fn start_sheet(&mut self, name: &str) {
        self.grids.push(Grid { name: name.to_owned(), ..Grid::default() });
    }

    pub(crate) fn add(&mut self, row: u32, column: u32, mut cell: Cell) -> Result<()> {
        let (Cell::Text(text) | Cell::Unusable(text)) = &mut cell;
        if text.is_empty() {
            return Ok(());
        }
        let Some(grid) = self.grids.last_mut() else { return Ok(()) };
        // A carriage return that is data is escaped, so this one is the spreadsheet's.
        if text.contains('\r') {
            *text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.bytes += (text.len() + size_of::<(u32, Cell)>()) as u64;
        if self.bytes > limits::MAX_FILE_BYTES {
            return Err(too_many_cells());
        }
        self.values.add(1)?;
        if row == LAST_ROW && grid.rows.len() > LAST_ROW as usize / 2 {
            return Err(filled_to_the_end(&grid.name, column));
        }
        match grid.rows.last_mut() {
            Some(last) if last.index == row => last.cells.push((column, cell)),
            _ => grid.rows.push(Row { index: row, cells: vec![(column, cell)] }),
        }
        Ok(())
    }
}

/// The refusal for what dragging a cell down a whole column leaves.
fn filled_to_the_end(sheet: &str, column: u32) -> Error {
    let message = "this column is filled down to the sheet's last row, which is the limit";
    let problem = Diagnostic::error("too-large", message).at(cell_span(0, LAST_ROW, column));
    Places(vec![sheet.to_owned()]).locate(problem.help("delete the rows below the data")).into()
}

/// Refuses sheets whose import would run out of memory.
fn require_memory(grids: &[Grid]) -> Result<()> {
    limits::require_memory(grids.iter().map(|grid| grid.rows.len() as u64 * MEMORY_PER_ROW).sum())
}

pub(crate) fn too_many_cells() -> Error {
    let limit = limits::MAX_FILE_BYTES >> 20;
    let message = format!("the cells hold more than the limit of {limit} MiB");
    Diagnostic { message, ..limits::too_large() }.into()
}
