//! The cells of a spreadsheet as they were read, before anything is known of their meaning.

use loreport_ir::{Diagnostic, Result, Span, limits};
use loreport_syntax::Source;

use crate::baseline::{self, Baseline};
use crate::files;

/// A workbook, or a table as a workbook of one sheet.
#[derive(Debug, Default)]
pub struct Book {
    pub(crate) grids: Vec<Grid>,
}

/// One sheet. Only the cells that hold something are kept, so a stray one costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
}

#[derive(Debug)]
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
    /// Reads an xlsx or ods file, and its hidden sheet if it has one.
    pub fn from_workbook(bytes: &[u8]) -> Result<(Self, Option<Baseline>)> {
        let mut grids = files::read_workbook(bytes)?;
        let hidden = grids.iter().position(baseline::is_in).map(|index| grids.remove(index));
        grids.retain(|grid| !files::is_help(grid));
        Ok((Self { grids }, hidden.as_ref().map(Baseline::read).transpose()?))
    }

    /// Reads delimited text. `name` stands in for the name of its sheet.
    pub fn from_text(name: &str, source: Source) -> Result<Self> {
        Ok(Self { grids: vec![files::read_delimited(name, source)?] })
    }

    /// What is needed to name the cells later.
    pub fn places(&self) -> Places {
        Places(self.grids.iter().map(|grid| grid.name.clone()).collect())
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
}

impl Collector {
    pub(crate) fn start_sheet(&mut self, name: &str) {
        self.grids.push(Grid { name: name.to_owned(), rows: Vec::new() });
    }

    pub(crate) fn add(&mut self, row: u32, column: u32, mut cell: Cell) -> Result<()> {
        let (Cell::Text(text) | Cell::Unusable(text)) = &mut cell;
        let Some(grid) = self.grids.last_mut().filter(|_| !text.is_empty()) else { return Ok(()) };
        // A carriage return that is data is escaped, so this one is the spreadsheet's.
        if text.contains('\r') {
            *text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.bytes += (text.len() + size_of::<(u32, Cell)>()) as u64;
        if self.bytes > limits::MAX_FILE_BYTES {
            let limit = limits::MAX_FILE_BYTES >> 20;
            let message = format!("the cells hold more than the limit of {limit} MiB");
            return Err(Diagnostic { message, ..limits::too_large() }.into());
        }
        match grid.rows.last_mut() {
            Some(last) if last.index == row => last.cells.push((column, cell)),
            _ => grid.rows.push(Row { index: row, cells: vec![(column, cell)] }),
        }
        Ok(())
    }
}

/// The file number of the first sheet in a span. No dataset has that many files.
const FIRST_SHEET: u32 = 1 << 31;

/// The span that stands for a cell: its sheet, its row and its column.
pub(crate) fn cell_span(sheet: usize, row: u32, column: u32) -> Span {
    Span { file: FIRST_SHEET + sheet as u32, start: row, end: column }
}

/// The sheet and the row of the cell that `span` stands for, if it stands for one.
pub(crate) fn sheet_and_row(span: Span) -> Option<(usize, u32)> {
    Some((span.file.checked_sub(FIRST_SHEET)? as usize, span.start))
}

/// The names of a book's sheets, which turn the spans of imported data into cells.
#[derive(Clone, Debug, Default)]
pub struct Places(Vec<String>);

impl Places {
    /// The cell that `span` stands for, as `mentors!F12`.
    pub fn cell(&self, span: Span) -> Option<String> {
        let (sheet, row) = sheet_and_row(span)?;
        Some(format!("{}!{}{}", self.0.get(sheet)?, letters(span.end), u64::from(row) + 1))
    }

    /// Gives `problem` the cell that it is about.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        Diagnostic { cell: self.cell(problem.span).or(problem.cell), ..problem }
    }
}

/// A column's name: `A`, `Z`, `AA`.
pub(crate) fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
