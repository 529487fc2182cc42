//! Rows and cells that hold no record and no value.

use loreport_ir::headings::{self, SEARCHED_ROWS};
use loreport_ir::{Dataset, Diagnostic, Flag, Result};
use loreport_syntax::table::DELIMITERS;

use super::TableMatch;
use crate::book::Book;
use crate::grid::{Grid, Row};
use crate::place::cell_span;

pub(super) fn is_total(row: &Row) -> bool {
    headings::is_total(row.texts().map(|(_, text)| text))
}

/// Whether `row` is a total, and not a record of `known` that happens to be called so.
pub(super) fn is_new_total(row: &Row, known: &Dataset) -> bool {
    is_total(row)
        && !known.items().any(|record| row.texts().any(|(_, text)| text == record.label()))
}

/// Whether `row` is the header again, as where tables were pasted one under the other.
pub(super) fn repeats(row: &Row, header: &Row) -> bool {
    row.cells.len() > 1 && row.texts().eq(header.texts())
}

/// Whether `text` is what people type for "none".
pub(super) fn is_dash(text: &str) -> bool {
    matches!(text.trim(), "-" | "--" | "\u{2013}" | "\u{2014}" | "n/a" | "N/A")
}

impl Book {
    /// The rows that look like totals, each as its sheet's name and its number, from 1.
    pub fn totals(&self, known: &Dataset) -> Vec<(&str, u32)> {
        let rows = self.grids.iter().flat_map(|grid| grid.rows.iter().map(move |row| (grid, row)));
        let totals = rows.filter(|(_, row)| is_new_total(row, known));
        totals.map(|(grid, row)| (grid.name.as_str(), row.index + 1)).collect()
    }

    /// The numbers, from 1, of the rows of `table` that have one cell where others have several, as
    /// a caption or a footnote has.
    pub fn lone_rows(&self, table: &TableMatch) -> Vec<u32> {
        let body = &self.grids[table.grid].rows[table.header + 1..];
        let full = body.iter().filter(|row| row.texts().count() >= 3).count();
        if 3 * full < body.len() {
            return Vec::new();
        }
        let lone = body.iter().filter(|row| row.texts().count() == 1 && !is_total(row));
        lone.map(|row| row.index + 1).collect()
    }

    /// Refuses a table whose rows have each become one cell. That happens when a spreadsheet
    /// expects another separator than the csv has, and the user saves what it shows.
    pub fn require_split_rows(&self) -> Result<()> {
        let mut grids = self.grids.iter().enumerate().filter(|(_, grid)| !grid.rows.is_empty());
        let (Some((sheet, grid)), None) = (grids.next(), grids.next()) else { return Ok(()) };
        let Some(delimiter) = DELIMITERS.into_iter().find(|&d| has_whole_rows(grid, d)) else {
            return Ok(());
        };
        let separator =
            if delimiter == '\t' { "tabs".to_owned() } else { format!("`{delimiter}`") };
        let message = format!(
            "each row is all in column A, with {separator} between its values: a spreadsheet that \
             expects another separator has opened and saved this file"
        );
        let help = "make the edits in an .xlsx workbook, or split column A with the spreadsheet's Text to Columns";
        let place = cell_span(sheet, grid.rows[0].index, 0);
        let problem = Diagnostic::error("unrecognised", message)
            .help(help)
            .remedy(Flag::Delimiter.which("\";\" exports a csv for such a spreadsheet"))
            .at(place);
        Err(self.places().locate(problem).into())
    }
}

fn has_whole_rows(grid: &Grid, delimiter: char) -> bool {
    let starts_with_list = |row: &Row| {
        row.texts().next().is_some_and(|(at, text)| at == 0 && text.contains(delimiter))
    };
    grid.rows[0].texts().count() == 1 && grid.rows.iter().take(SEARCHED_ROWS).all(starts_with_list)
}
