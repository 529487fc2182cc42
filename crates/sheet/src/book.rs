//! The cells of a spreadsheet as they were read, before anything is known of their meaning.

use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::{Document, Error, FindingList, Result};

use crate::baseline::Baseline;
use crate::cell;
use crate::grid::{Cell, Grid, Row};
use crate::place::{Places, cell_span};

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

impl Book {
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
