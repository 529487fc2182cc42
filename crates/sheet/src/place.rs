//! Where in a book a node came from.
//!
//! Rules point at nodes, and a node has only a [`Span`] to say where it is. So the sheet, the row
//! and the column of a cell are packed into an empty span, in a file that no dataset has.

use loreport_ir::{Diagnostic, Span};

const FIRST_FILE: u32 = 1 << 31;
const ROW_BITS: u32 = 28;
const COLUMN_BITS: u32 = 16;

/// A cell, with each part counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellPlace {
    pub(crate) sheet: usize,
    pub(crate) row: u32,
    pub(crate) column: u32,
}

impl CellPlace {
    /// The cell that `span` stands for, if it stands for one.
    pub(crate) fn of(span: Span) -> Option<Self> {
        let packed = u64::from(span.file.checked_sub(FIRST_FILE)?) << 32 | u64::from(span.start);
        Some(Self {
            sheet: (packed >> (ROW_BITS + COLUMN_BITS)) as usize,
            row: (packed >> COLUMN_BITS) as u32 & mask(ROW_BITS),
            column: packed as u32 & mask(COLUMN_BITS),
        })
    }

    /// The span for this cell. Spans sort as their cells are read.
    pub(crate) fn span(self) -> Span {
        let packed = (self.sheet as u64) << (ROW_BITS + COLUMN_BITS)
            | u64::from(self.row.min(mask(ROW_BITS))) << COLUMN_BITS
            | u64::from(self.column.min(mask(COLUMN_BITS)));
        Span { file: FIRST_FILE | (packed >> 32) as u32, start: packed as u32, end: packed as u32 }
    }
}

fn mask(bits: u32) -> u32 {
    (1 << bits) - 1
}

pub(crate) fn cell_span(sheet: usize, row: u32, column: u32) -> Span {
    CellPlace { sheet, row, column }.span()
}

/// The sheet and the row of the cell that `span` stands for.
pub(crate) fn sheet_and_row(span: Span) -> Option<(usize, u32)> {
    CellPlace::of(span).map(|place| (place.sheet, place.row))
}

/// The names of a book's sheets, which turn the spans of imported data into cells.
#[derive(Clone, Debug, Default)]
pub struct Places(pub(crate) Vec<String>);

impl Places {
    /// The cell that `span` stands for, as `mentors!F12`.
    pub fn cell(&self, span: Span) -> Option<String> {
        let CellPlace { sheet, row, column } = CellPlace::of(span)?;
        Some(format!("{}!{}{}", self.0.get(sheet)?, letters(column), row + 1))
    }

    /// Gives `problem` the cell that it is about.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        Diagnostic { cell: self.cell(problem.span).or(problem.cell), ..problem }
    }
}

/// A column's name: `A`, `Z`, `AA`.
pub fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_names_its_cell() {
        let places = Places(vec!["first".into(), "second".into()]);
        assert_eq!(places.cell(cell_span(0, 11, 5)).unwrap(), "first!F12");
        assert_eq!(places.cell(cell_span(1, 1_048_575, 16_383)).unwrap(), "second!XFD1048576");
        assert_eq!(places.cell(Span::new(0, 11..15)), None);
    }
}
