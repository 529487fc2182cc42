//! Makes a book from the bytes of a workbook, or from delimited text.

use loreport_ir::Result;
use loreport_ir::headings::SEARCHED_ROWS;
use loreport_syntax::Source;

use crate::book::Book;
use crate::columns::STAMP;
use crate::grid::{Cell, Grid, require_memory};
use crate::hidden::Hidden;
use crate::stamps::tally::StampTotal;
use crate::{Stamp, files, header, hidden};

impl Book {
    /// Reads an xlsx, xlsb, xls or ods file, and its hidden sheet if it has one.
    pub fn from_workbook(bytes: &[u8]) -> Result<(Self, Option<Hidden>)> {
        let mut grids = files::read_workbook(bytes)?;
        let hidden = grids.iter().position(hidden::is_in).map(|index| grids.remove(index));
        grids.retain(|grid| !files::is_help(grid));
        require_memory(&grids)?;
        grids.iter_mut().for_each(header::restore_case);
        let has_narrow_filters = hidden.as_ref().map(hidden::version).transpose()? == Some(1);
        let mut parts = hidden.as_ref().map(Hidden::read_all).transpose()?.unwrap_or_default();
        let sole = parts.pop_if(|part| part.file.is_none());
        let has_cell_notes = files::has_cell_notes(bytes);
        let mut book = Self { grids, has_cell_notes, has_narrow_filters, parts, ..Self::default() };
        if sole.is_none() && book.tally().is_some() {
            book.grids.iter_mut().for_each(restore_table);
        }
        Ok((book, sole))
    }

    /// Reads delimited text. `name` stands in for the name of its sheet.
    pub fn from_text(name: &str, source: Source) -> Result<Self> {
        let mut grid = files::read_delimited(name, source)?;
        require_memory(std::slice::from_ref(&grid))?;
        header::restore_case(&mut grid);
        tally_stamps(&mut grid);
        Ok(Self { grids: vec![grid], ..Self::default() })
    }
}

/// Makes a csv of ours that a spreadsheet has saved as a workbook read as that csv.
fn restore_table(grid: &mut Grid) {
    grid.is_delimited = true;
    for (_, cell) in grid.rows.iter_mut().flat_map(|row| &mut row.cells) {
        if let Cell::Text(text) = cell {
            *text = loreport_syntax::table::unguard(text).to_owned();
        }
    }
}

/// Gives a sheet of our workbook that was saved as a csv the tally that the hidden sheet stood for.
fn tally_stamps(grid: &mut Grid) {
    let stamps: Vec<_> = grid.column(STAMP).iter().filter_map(|text| Stamp::parse(text)).collect();
    let headings = grid.rows.iter_mut().take(SEARCHED_ROWS).flat_map(|row| &mut row.cells);
    for (_, Cell::Text(heading) | Cell::Unusable(heading)) in
        headings.filter(|_| !stamps.is_empty())
    {
        if heading == STAMP {
            *heading = format!("{STAMP} {}", StampTotal::up_to_highest(&stamps));
        }
    }
}
