//! The cells of one sheet, and the limits on how many there may be.

use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Diagnostic, Document, Error, Node, Result, Syntax, Value, limits};
use loreport_syntax::table;

use crate::Look;
use crate::columns::{CONTINUED, MARK};
use crate::place::{Places, cell_span};

/// The columns that a sheet has.
pub(crate) const MAX_COLUMNS: u32 = limits::MAX_COLUMNS as u32;

/// The index of a sheet's last row.
const LAST_ROW: u32 = 1_048_575;

/// What importing one row costs, beside its cells: measured on a sheet of one column.
const MEMORY_PER_ROW: u64 = 2500;

/// One sheet. Only the cells that hold something are kept, so a stray one costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Its name.
    pub name: String,
    /// From top to bottom.
    pub rows: Vec<Row>,
    /// What it shows and hides.
    pub look: Look,
    /// Whether it is csv or tsv, where a delimiter in a text shifts the rest of its row.
    pub is_delimited: bool,
    /// Whether it was made from whole records, so that a field without a column is in none of them.
    pub is_whole: bool,
    /// What it holds, once its columns have been matched.
    pub matched: Option<Matched>,
}

/// A grid that is one table, with its header in the first row.
#[derive(Clone, Debug, Default)]
pub struct Matched {
    /// The kind of its records.
    pub kind: String,
    /// The position of the sheet that its cells stand on, if that is not its own.
    pub sheet: Option<usize>,
    /// Each column that the sheet lacks, with the one that its values were taken from.
    pub added_columns: Vec<(u32, u32)>,
    /// Whether it is someone's own, where a blank cell says nothing and only a name finds a record.
    pub is_foreign: bool,
    /// The row and the field of each blank cell that takes its field away all the same.
    pub emptied: Vec<(u32, String)>,
}

/// The cells of a row that hold something.
#[derive(Clone, Debug)]
pub struct Row {
    /// Counted from 0, as the columns are.
    pub index: u32,
    /// Each with its column.
    pub cells: Vec<(u32, Cell)>,
}

/// What a cell holds.
#[derive(Clone, Debug)]
pub enum Cell {
    /// Text, or a number or a boolean as it reads.
    Text(String),
    /// What is there in place of the text that was typed, such as "a date".
    Unusable(String),
}

impl Grid {
    /// The position of the row that says what the sheet holds, and the kind that it names.
    pub fn marked_kind(&self) -> Option<(usize, &str)> {
        crate::grid::mark_of(self).map(|(row, mark)| (row, mark.kind))
    }

    /// The column that a message about the cells in `column` names.
    pub(crate) fn shown_column(&self, column: u32) -> u32 {
        let mut added = self.matched.iter().flat_map(|matched| &matched.added_columns);
        added.find(|(added, _)| *added == column).map_or(column, |(_, source)| *source)
    }
    /// The texts under one of our own headings, each with the pieces that continue it.
    pub(crate) fn column(&self, heading: &str) -> Vec<String> {
        let columns = |row: &Row| -> Vec<_> {
            row.texts()
                .filter(|(_, text)| text.strip_suffix(CONTINUED).unwrap_or(text) == heading)
                .map(|(column, _)| column)
                .collect()
        };
        let Some(header) =
            self.rows.iter().take(SEARCHED_ROWS).position(|row| !columns(row).is_empty())
        else {
            return Vec::new();
        };
        let columns = columns(&self.rows[header]);
        let text = |row: &Row| {
            row.texts()
                .filter(|(column, _)| columns.contains(column))
                .map(|(_, text)| text)
                .collect::<String>()
        };
        self.rows[header + 1..].iter().map(text).filter(|text| !text.is_empty()).collect()
    }
    pub(crate) fn as_table(&self, sheet: usize, rows: usize) -> Document {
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
    pub fn texts(&self) -> impl Iterator<Item = (u32, &str)> {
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

    /// The look of the sheet that was started last.
    pub(crate) fn look(&mut self) -> &mut Look {
        &mut self.grids.last_mut().expect("a sheet has been started").look
    }

    /// Adds the sheets of `later`, whose cells count towards the limits too.
    pub(crate) fn append(&mut self, mut later: Self) -> Result<()> {
        let rows = later.grids.iter().flat_map(|grid| &grid.rows);
        self.count(later.bytes, rows.map(|row| row.cells.len()).sum())?;
        self.grids.append(&mut later.grids);
        Ok(())
    }

    fn count(&mut self, bytes: u64, cells: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > limits::MAX_FILE_BYTES {
            return Err(too_many_cells());
        }
        self.values.add(cells)
    }

    pub(crate) fn add(&mut self, row: u32, column: u32, mut cell: Cell) -> Result<()> {
        let (Cell::Text(text) | Cell::Unusable(text)) = &mut cell;
        if text.is_empty() {
            return Ok(());
        }
        // A carriage return that is data is escaped, so this one is the spreadsheet's.
        if text.contains('\r') {
            *text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.count((text.len() + size_of::<(u32, Cell)>()) as u64, 1)?;
        let Some(grid) = self.grids.last_mut() else { return Ok(()) };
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
pub(crate) fn require_memory(grids: &[Grid]) -> Result<()> {
    limits::require_memory(grids.iter().map(|grid| grid.rows.len() as u64 * MEMORY_PER_ROW).sum())
}

pub(crate) fn too_many_cells() -> Error {
    let limit = limits::MAX_FILE_BYTES >> 20;
    let message = format!("the cells hold more than the limit of {limit} MiB");
    Diagnostic { message, ..limits::too_large() }.into()
}

/// What a table says of itself, in a heading such as `#table chummer:sr4 mentor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableMark<'a> {
    /// `FORMAT:DIALECT`.
    pub choice: &'a str,
    /// The kind of record.
    pub kind: &'a str,
}

/// The row of the sheet's mark, and what that says.
pub(crate) fn mark_of(grid: &Grid) -> Option<(usize, TableMark<'_>)> {
    grid.rows.iter().take(SEARCHED_ROWS).enumerate().find_map(|(position, row)| {
        let mark = row.texts().find_map(|(_, text)| text.trim().strip_prefix(MARK))?;
        let (choice, kind) = mark.split_once(' ')?;
        Some((position, TableMark { choice, kind }))
    })
}
