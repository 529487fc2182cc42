//! The cells of a spreadsheet as they were read, before anything is known of their meaning.

use loreport_ir::Dataset;
use loreport_ir::columns::CellType;
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Diagnostic, Flag};
use loreport_ir::{Document, Error, FindingList, Model, Result};
use loreport_syntax::table::DELIMITERS;

use crate::columns::{COMMENTS, CONTINUED};
use crate::grid::{Cell, Grid, Row};
use crate::hidden::Hidden;
use crate::place::{Places, cell_span};
use crate::{Table, cell};

/// A workbook, or a table as a workbook of one sheet.
#[derive(Clone, Debug, Default)]
pub struct Book {
    pub(crate) grids: Vec<Grid>,
    pub(crate) has_cell_notes: bool,
    /// Whether it is a workbook of version 1, whose filters end at the last exported column.
    pub(crate) has_narrow_filters: bool,
    /// What the hidden sheet says of each dataset, if it is the workbook of a folder.
    pub(crate) parts: Vec<Hidden>,
    /// Whether it was split from the workbook of a folder.
    pub(crate) is_part: bool,
    /// The sheets of that workbook that belong to none of its datasets.
    pub(crate) unclaimed_sheets: Vec<String>,
}

impl Book {
    /// The sheets.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// This book with other sheets.
    #[must_use]
    pub fn with_grids(&self, grids: Vec<Grid>) -> Self {
        Self {
            grids,
            parts: self.parts.clone(),
            unclaimed_sheets: self.unclaimed_sheets.clone(),
            ..*self
        }
    }

    /// The rows that look like totals and are no record of `known`, each as its sheet's name and its number.
    pub fn totals(&self, known: &Dataset) -> Vec<(&str, u32)> {
        let is_total = |row: &&Row| {
            let texts = || row.texts().map(|(_, text)| text);
            loreport_ir::headings::is_total(texts())
                && !known.items().any(|record| texts().any(|text| text == record.label()))
        };
        let grids = self
            .grids
            .iter()
            .filter(|grid| grid.matched.as_ref().is_none_or(|matched| !matched.is_foreign));
        grids
            .flat_map(|grid| {
                grid.rows.iter().filter(is_total).map(|row| (grid.name.as_str(), row.index + 1))
            })
            .collect()
    }

    /// Refuses a table whose rows have each become one cell. That happens when a spreadsheet
    /// expects another separator than the csv has, and the user saves what it shows.
    pub fn require_split_rows(&self) -> Result<()> {
        let mut grids = self.grids.iter().enumerate().filter(|(_, grid)| !grid.rows.is_empty());
        let (Some((sheet, grid)), None) = (grids.next(), grids.next()) else { return Ok(()) };
        let has_whole_rows = |delimiter: &char| {
            let starts_with_list = |row: &Row| {
                row.texts().next().is_some_and(|(at, text)| at == 0 && text.contains(*delimiter))
            };
            grid.rows[0].texts().count() == 1
                && grid.rows.iter().take(SEARCHED_ROWS).all(starts_with_list)
        };
        let Some(delimiter) = DELIMITERS.into_iter().find(has_whole_rows) else { return Ok(()) };
        let separator =
            if delimiter == '\t' { "tabs".to_owned() } else { format!("`{delimiter}`") };
        let message = format!(
            "each row is all in column A, with {separator} between its values: a spreadsheet that \
         expects another separator has opened and saved this file"
        );
        let help = "make the edits in an .xlsx workbook, or split column A with the spreadsheet's Text to Columns";
        let problem = Diagnostic::error("unrecognised", message)
            .help(help)
            .remedy(Flag::Delimiter.which("\";\" exports a csv for such a spreadsheet"))
            .at(cell_span(sheet, grid.rows[0].index, 0));
        Err(self.places().locate(problem).into())
    }
    /// The first sheet that is `wanted`, as the tree that a csv of it would have, for a format
    /// whose own files are tables. `wanted` sees only the first rows.
    pub fn as_table(&self, wanted: impl Fn(&Document) -> bool) -> Result<Option<Document>> {
        let mut sheets = self.grids.iter().enumerate();
        let found = sheets.find(|(sheet, grid)| wanted(&grid.as_table(*sheet, SEARCHED_ROWS)));
        found.map(|(sheet, _)| self.whole_table(sheet)).transpose()
    }

    fn whole_table(&self, sheet: usize) -> Result<Document> {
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

    /// Whether the book has one sheet, and that has no other columns than those of `table`.
    pub fn is_only(&self, table: &Table) -> bool {
        let [Grid { rows, .. }] = &self.grids[..] else { return false };
        let has_headings = rows.first().is_some_and(|header| {
            header
                .texts()
                .map(|(_, text)| text)
                .filter(|text| !text.ends_with(CONTINUED))
                .eq(table.headings.iter().map(|heading| &heading.text))
        });
        has_headings
            && !self.has_cell_notes
            && rows
                .iter()
                .flat_map(Row::texts)
                .all(|(column, _)| (column as usize) < rows[0].cells.len())
    }

    /// The lines in the columns of comments.
    pub fn comments(&self) -> Vec<String> {
        let cells = self.grids.iter().flat_map(|grid| grid.column(COMMENTS));
        let texts = cells.filter_map(|text| cell::read(&text, &CellType::Text, Model::Markup).ok());
        texts
            .flat_map(|text| {
                text.scalar()
                    .unwrap_or_default()
                    .lines()
                    .map(|line| line.trim().to_owned())
                    .collect::<Vec<_>>()
            })
            .collect()
    }

    /// What is needed to name the cells later.
    pub fn places(&self) -> Places {
        Places(self.grids.iter().map(|grid| grid.name.clone()).collect())
    }
}
