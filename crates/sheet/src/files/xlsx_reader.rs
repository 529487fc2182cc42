//! Reads xlsx cell by cell, so that memory follows the cells that are filled and not their extent.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};
use loreport_ir::Result;

use super::{DATE, UNCALCULATED, boolean_text, number_text, unreadable};
use crate::book::{Cell, Collector, Grid};

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let names: Vec<_> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut collector = Collector::default();
    for name in names {
        collector.start_sheet(&name);
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let content = match cell.value {
                DataRef::Empty if cell.formula.is_some() => Cell::Unusable(UNCALCULATED.into()),
                DataRef::Empty => continue,
                DataRef::String(text) => Cell::Text(text),
                DataRef::SharedString(text) => Cell::Text(text.to_owned()),
                DataRef::Int(number) => Cell::Text(number.to_string()),
                DataRef::Float(number) => Cell::Text(number_text(number)),
                DataRef::Bool(is_true) => Cell::Text(boolean_text(is_true)),
                DataRef::Error(error) => Cell::Unusable(format!("the spreadsheet error {error}")),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
                    Cell::Unusable(DATE.into())
                }
            };
            collector.add(cell.pos.0, cell.pos.1, content)?;
        }
    }
    Ok(collector.grids)
}
