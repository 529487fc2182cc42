//! Reads Excel's three file types through calamine.
//!
//! xlsx and xlsb are read cell by cell, so that memory follows the cells that are filled and not
//! their extent.

use std::io::Cursor;
use std::rc::Rc;

use calamine::{
    Data, DataRef, Dimensions, Reader, Sheet, SheetType, SheetVisible, Style, Xls, XlsError, Xlsb,
    Xlsx, XlsxError,
};
use foldhash::HashMap;
use loreport_ir::{Diagnostic, Error, Result};

use super::binary_styles::{self, SheetStyles};
use super::number_formats::{Percent, SHOWS_NOTHING};
use super::{DATE, UNCALCULATED, boolean_text, unreadable, xlsx_hidden};
use crate::Look;
use crate::cell::number_text;
use crate::grid::{Cell, Collector, Grid};
use crate::look::affixes;

/// From this many sheets, as a game's folder has, a second reader gains more than it costs to open.
const MANY_SHEETS: usize = 16;

pub(super) fn read_xlsx(bytes: &[u8]) -> Result<Vec<Grid>> {
    let open = || Xlsx::new(Cursor::new(bytes)).map_err(unreadable);
    let workbook = open()?;
    let sheets = worksheets(workbook.sheets_metadata());
    // The look of a workbook that we exported means nothing, and finding it takes two more passes.
    let needs_look = sheets.iter().all(|sheet| sheet.name != crate::hidden::NAME);
    let read = |workbook, sheets| read_sheets(bytes, workbook, sheets, needs_look);
    if sheets.len() < MANY_SHEETS || rayon::current_num_threads() == 1 {
        return Ok(read(workbook, &sheets)?.grids);
    }
    // The second reader starts late, so it gets fewer.
    let (first, second) = sheets.split_at(sheets.len() * 3 / 4);
    let (first, second) = rayon::join(|| read(workbook, first), || read(open()?, second));
    let mut collector = first?;
    collector.append(second?)?;
    Ok(collector.grids)
}

fn read_sheets(
    bytes: &[u8],
    mut workbook: Xlsx<Cursor<&[u8]>>,
    sheets: &[Sheet],
    needs_look: bool,
) -> Result<Collector> {
    let mut collector = Collector::default();
    for sheet in sheets {
        let name = &sheet.name;
        let merged = if needs_look {
            workbook.merge_cells_by_sheet_name(name).unwrap_or_default()
        } else {
            Vec::new()
        };
        start_sheet(&mut collector, sheet, &merged, Look::default());

        let styles = xlsx_styles(&mut workbook, name).map_err(unreadable)?;
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let style = styles.get(&cell.pos);
            let code = style.map_or("", |style| &style.number_format);
            let percent = Percent::in_format(code);
            let value = match cell.value {
                DataRef::Empty if cell.formula.is_some() => {
                    collector.add(cell.pos.0, cell.pos.1, Cell::Unusable(UNCALCULATED.into()))?;
                    continue;
                }
                DataRef::Float(number) if cell.formula.is_some() => {
                    Data::Float(super::without_dust(number))
                }
                value => value.into(),
            };
            if let Some(style) = style.filter(|_| needs_look) {
                collector.look().struck.extend(style.is_struck.then_some(cell.pos));
                collector.look().hidden_cells.extend((code == SHOWS_NOTHING).then_some(cell.pos));
            }
            add(&mut collector, cell.pos, value, percent.as_ref(), code)?;
        }
        if needs_look {
            xlsx_hidden::read(bytes, name, collector.look());
        }
    }
    Ok(collector)
}

/// What matters of a cell's style.
struct CellStyle {
    number_format: String,
    is_struck: bool,
}

/// The style of each cell that has one which matters. calamine gives a cell's formula or its style,
/// but not both. So styles take a pass of their own, which a workbook of plain ones is spared.
fn xlsx_styles(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> std::result::Result<HashMap<(u32, u32), Rc<CellStyle>>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let shown = |style: &Style| {
        let number_format =
            style.number_format.as_ref().map_or(String::new(), |format| format.format_code.clone());
        let is_struck = style.font.as_ref().is_some_and(|font| font.strikethrough);
        let matters = is_struck
            || number_format == SHOWS_NOTHING
            || number_format.contains('%')
            || affixes(&number_format, 1.0).concat() != "";
        matters.then(|| Rc::new(CellStyle { number_format, is_struck }))
    };
    let (styles, mut found): (Vec<_>, _) =
        (cells.styles().iter().map(shown).collect(), HashMap::default());
    if styles.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id()? {
            found.extend(styles[style].clone().map(|style| ((row, column), style)));
        }
    }
    Ok(found)
}

fn start_sheet(collector: &mut Collector, sheet: &Sheet, merged: &[Dimensions], look: Look) {
    collector.start_sheet(&sheet.name);
    let ranges = |cell: &Dimensions| {
        [cell.start.0..cell.end.0.saturating_add(1), cell.start.1..cell.end.1.saturating_add(1)]
    };
    *collector.look() = Look {
        is_hidden: sheet.visible != SheetVisible::Visible,
        merged: merged.iter().map(ranges).collect(),
        ..look
    };
}

/// Adds the cell at `place`, whose number format is `code` where that is known.
fn add(
    collector: &mut Collector,
    place: (u32, u32),
    value: Data,
    percent: Option<&Percent>,
    code: &str,
) -> Result<()> {
    if let (Data::Float(number), None) = (&value, percent)
        && (!code.is_empty() || number.fract() != 0.0)
    {
        collector.look().add_number(
            place,
            &number_text(*number),
            affixes(code, *number).each_ref().map(String::as_str),
        );
    }
    collector.add(place.0, place.1, content(value, percent))
}

pub(super) fn read_xlsb(bytes: &[u8]) -> Result<Vec<Grid>> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut collector = Collector::default();
    for sheet in worksheets(workbook.sheets_metadata()) {
        let name = &sheet.name;
        let SheetStyles { percentages, look } =
            binary_styles::in_xlsb(bytes, name).unwrap_or_default();
        let merged = workbook.merge_cells_by_sheet_name(name).unwrap_or_default();
        start_sheet(&mut collector, &sheet, &merged, look);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            let value = cell.get_value().clone().into();
            add(&mut collector, (row, column), value, percentages.get(&(row, column)), "")?;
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
    let mut styles = binary_styles::in_xls(container).unwrap_or_default().into_iter();
    let mut collector = Collector::default();
    for sheet in workbook.sheets_metadata().to_vec() {
        let SheetStyles { percentages, look } = styles.next().unwrap_or_default();
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let merged = workbook.merge_cells_by_sheet_name(&sheet.name).unwrap_or_default();
        start_sheet(&mut collector, &sheet, &merged, look);
        let range = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let percent = percentages.get(&(row, column));
            add(&mut collector, (row, column), value.clone(), percent, "")?;
        }
    }
    Ok(collector.grids)
}

fn has_password() -> Error {
    Diagnostic::error("unreadable-workbook", "this workbook has a password")
        .help("open it in a spreadsheet program, and save it without one")
        .into()
}

fn worksheets(sheets: &[Sheet]) -> Vec<Sheet> {
    sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect()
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
