//! Reads Excel's three file types through calamine.
//!
//! xlsx and xlsb are read cell by cell, so that memory follows the cells that are filled and not
//! their extent.

use std::io::Cursor;

use calamine::{
    Data, DataRef, Reader, Sheet, SheetType, Style, Xls, XlsError, Xlsb, Xlsx, XlsxError,
};
use loreport_ir::{Diagnostic, Error, Result};

use super::percentages::{self, Percent, Percentages};
use super::{DATE, UNCALCULATED, boolean_text, number_text, unreadable};
use crate::grid::{Cell, Collector, Grid};

pub(super) fn read_xlsx(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut collector = Collector::default();
    for name in worksheet_names(workbook.sheets_metadata()) {
        collector.start_sheet(&name);
        let percentages = xlsx_percentages(&mut workbook, &name).map_err(unreadable)?;
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let content = match cell.value {
                DataRef::Empty if cell.formula.is_some() => Cell::Unusable(UNCALCULATED.into()),
                DataRef::Float(number) if cell.formula.is_some() => {
                    content(Data::Float(super::without_dust(number)), percentages.get(&cell.pos))
                }
                value => content(value.into(), percentages.get(&cell.pos)),
            };
            collector.add(cell.pos.0, cell.pos.1, content)?;
        }
    }
    Ok(collector.grids)
}

/// calamine gives a cell's formula or its style, but not both. So styles take a pass of their own,
/// which a workbook without a percent format is spared.
fn xlsx_percentages(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> std::result::Result<Percentages, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let percent = |style: &Style| Percent::in_format(&style.number_format.as_ref()?.format_code);
    let styles: Vec<_> = cells.styles().iter().map(percent).collect();
    let mut percentages = Percentages::default();
    if styles.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id()? {
            percentages.extend(styles[style].map(|percent| ((row, column), percent)));
        }
    }
    Ok(percentages)
}

pub(super) fn read_xlsb(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut collector = Collector::default();
    for name in worksheet_names(workbook.sheets_metadata()) {
        collector.start_sheet(&name);
        let percentages = percentages::in_xlsb(bytes, &name).unwrap_or_default();
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let value = cell.get_value().clone().into();
            collector.add(row, column, content(value, percentages.get(&(row, column))))?;
        }
    }
    Ok(collector.grids)
}

pub(super) fn read_xls(bytes: &[u8]) -> Result<Vec<Grid>> {
    // Excel keeps an encrypted xlsx file in the container of an xls file.
    let container = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(unreadable)?;
    if container.is_stream("EncryptedPackage") {
        return Err(has_password());
    }
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsError::Password => has_password(),
        other => unreadable(other),
    })?;
    let percentages = percentages::in_xls(container).unwrap_or_default();
    let mut collector = Collector::default();
    for (index, sheet) in workbook.sheets_metadata().to_vec().into_iter().enumerate() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        collector.start_sheet(&sheet.name);
        let range = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let percent = percentages.get(index).and_then(|cells| cells.get(&(row, column)));
            collector.add(row, column, content(value.clone(), percent))?;
        }
    }
    Ok(collector.grids)
}

fn has_password() -> Error {
    Diagnostic::error("unreadable-workbook", "this workbook has a password")
        .help("open it in a spreadsheet program, and save it without one")
        .into()
}

fn worksheet_names(sheets: &[Sheet]) -> Vec<String> {
    let worksheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets.map(|sheet| sheet.name.clone()).collect()
}

fn content(value: Data, percent: Option<&Percent>) -> Cell {
    Cell::Text(match (value, percent) {
        (Data::Empty, _) => String::new(),
        (Data::String(text), _) => text,
        (Data::Int(number), Some(percent)) => percent.text(number as f64),
        (Data::Int(number), None) => number.to_string(),
        (Data::Float(number), Some(percent)) => percent.text(number),
        (Data::Float(number), None) => number_text(number),
        (Data::Bool(is_true), _) => boolean_text(is_true),
        (Data::Error(error), _) => return Cell::Unusable(format!("the spreadsheet error {error}")),
        (Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_), _) => {
            return Cell::Unusable(DATE.into());
        }
    })
}
