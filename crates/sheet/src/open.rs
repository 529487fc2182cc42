//! Makes a book from the bytes of a workbook, or from delimited text.

use loreport_ir::Result;
use loreport_syntax::Source;

use crate::book::Book;
use crate::grid::require_memory;
use crate::hidden::{self, Hidden};
use crate::{files, header};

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
        Ok((Self { grids, has_cell_notes, has_narrow_filters, parts, ..Self::default() }, sole))
    }

    /// Reads delimited text. `name` stands in for the name of its sheet.
    pub fn from_text(name: &str, source: Source) -> Result<Self> {
        let mut grid = files::read_delimited(name, source)?;
        require_memory(std::slice::from_ref(&grid))?;
        header::restore_case(&mut grid);
        Ok(Self { grids: vec![grid], ..Self::default() })
    }
}
