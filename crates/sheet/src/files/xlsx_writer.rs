//! Writes tables as a workbook that is pleasant to edit and to calculate in.

use loreport_ir::{Diagnostic, Result, limits};
use rayon::prelude::*;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, IgnoreError, Workbook, Worksheet, XlsxError};

use super::help;
use super::help::SheetListing;
use super::xlsx_guides::{write_contents, write_help};
use super::xlsx_lists::Lists;
use super::xlsx_styles::{LAST_ROW, MAX_LINES, Room, Styles, XlsxResult, fit_row};
use crate::cell::as_number;
use crate::columns::CONTINUED;
use crate::export::Export;
use crate::hidden;
use crate::hidden::Hidden;
use crate::table::{Heading, Table};

/// A cell holds 32,767 UTF-16 units, and a text never has more of those than it has bytes.
const CELL_BYTES: usize = 32_000;

/// The longest cell of a column that nobody edits, so that a sheet of them stays quick to scroll.
const BULKY_CELL_BYTES: usize = 2900;
/// The library starts a thread for each sheet, and panics if it cannot. Each has a stack, and the first
/// few an arena of the allocator's.
const MEMORY_PER_SHEET: u64 = 2 << 20;
const MEMORY_PER_ARENA: u64 = 64 << 20;
const ARENAS: u64 = 8;

/// The empty columns after the last heading that are ready for new fields.
const SPARE_COLUMNS: u16 = 26;

/// Column widths, in characters. Text that is longer than the widest wraps.
const NARROWEST: usize = 7;
const WIDEST: usize = 44;
const QUIET_WIDTH: usize = 10;

/// The columns up to the name stay in view, if they are no wider than this together.
const FROZEN_WIDTH: usize = 70;

/// A wide screen shows about this many characters. A cell further right gets fewer lines, or the
/// rows would be tall for no reason that the user can see.
const SCREEN_WIDTH: usize = 240;
const MAX_LINES_OFF_SCREEN: usize = 3;

/// The bytes of a workbook of `export`, with a help sheet that shows `examples`.
pub fn write(export: Export, examples: &[[&str; 3]], hidden: Option<&Hidden>) -> Result<Vec<u8>> {
    write_workbook(export, examples, hidden.as_slice(), &[])
}

/// As [`write`], for any number of datasets. A first sheet lists the `contents`, if there are any.
pub(crate) fn write_workbook(
    export: Export,
    examples: &[[&str; 3]],
    hidden: &[&Hidden],
    contents: &[SheetListing],
) -> Result<Vec<u8>> {
    let sheets = export.tables.len() as u64;
    if sheets > ARENAS && !cfg!(target_family = "wasm") {
        limits::require_memory(sheets * MEMORY_PER_SHEET + ARENAS * MEMORY_PER_ARENA)?;
    }
    build(&export, examples, hidden, contents).map_err(unwritable)
}

/// The bytes of a workbook of `table` alone.
pub fn write_report(table: &Table) -> Result<Vec<u8>> {
    table.require_fitting()?;
    let build = || {
        let mut workbook = new_workbook()?;
        write_table(workbook.add_worksheet(), table, &mut Needs::of(table), &Styles::new())?;
        workbook.save_to_buffer()
    };
    build().map_err(unwritable)
}

fn unwritable(error: XlsxError) -> loreport_ir::Error {
    Diagnostic::error("unwritable", format!("a workbook cannot hold this data: {error}")).into()
}

fn new_workbook() -> XlsxResult<Workbook> {
    let mut workbook = Workbook::new();
    // The date would otherwise be today's, and the bytes would differ on every run.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    // The default level took a sixth of the time of a large export.
    workbook.set_zip_compression_level(1);
    Ok(workbook)
}

fn build(
    export: &Export,
    examples: &[[&str; 3]],
    hidden: &[&Hidden],
    contents: &[SheetListing],
) -> XlsxResult<Vec<u8>> {
    let (mut workbook, styles, tables) = (new_workbook()?, Styles::new(), &export.tables);
    if !contents.is_empty() {
        write_contents(workbook.add_worksheet(), contents, &styles)?;
    }
    let instructions =
        if export.is_for_translator() { &help::TRANSLATING[..] } else { &help::EDITING };
    let mut needs: Vec<_> = tables.par_iter().map(Needs::of).collect();
    let starts: Vec<Vec<_>> =
        needs.iter().map(|needs| needs.iter().map(|needs| needs.start).collect()).collect();
    let mut lists = Lists::new(tables, &starts);
    let sheet_of = |(table, needs): (&Table, &mut Vec<Needs>)| -> XlsxResult<Worksheet> {
        let mut sheet = Worksheet::new();
        write_table(&mut sheet, table, needs, &styles)?;
        Ok(sheet)
    };
    let (sheets, hidden_rows) = rayon::join(
        || tables.par_iter().zip(&mut needs).map(sheet_of).collect::<Vec<_>>(),
        || Hidden::rows(hidden),
    );
    for (position, sheet) in sheets.into_iter().enumerate() {
        let mut sheet = sheet?;
        for (column, &start) in starts[position].iter().enumerate() {
            if let Some(list) = lists.of((position, column)) {
                sheet.add_data_validation(1, start, LAST_ROW, start, &list)?;
            }
        }
        workbook.push_worksheet(sheet);
    }
    write_help(
        workbook.add_worksheet(),
        instructions,
        &help::columns(tables, examples),
        &lists.hidden,
        &styles,
    )?;
    if !hidden.is_empty() {
        let sheet = workbook.add_worksheet().set_name(hidden::NAME)?.set_hidden(true);
        for (row, [key, value]) in (0..).zip(hidden_rows) {
            sheet.write_string_with_format(row, 0, key, &styles.unwrapped)?;
            sheet.write_string_with_format(row, 1, value, &styles.unwrapped)?;
        }
    }
    let bytes = workbook.save_to_buffer();
    // Nobody need wait for its cells to be freed, if there is another thread to do it.
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(workbook));
    }
    bytes
}

/// The pieces of `text` that each fit a cell under `heading`. White space at a cut might be dropped.
fn pieces<'a>(mut text: &'a str, heading: &Heading) -> impl Iterator<Item = &'a str> + use<'a> {
    let room = if heading.is_bulky && text.len() < 100 * BULKY_CELL_BYTES {
        BULKY_CELL_BYTES
    } else {
        CELL_BYTES
    };
    std::iter::from_fn(move || {
        let is_safe = |&at: &usize| {
            at == text.len()
                || (text.is_char_boundary(at)
                    && !text.as_bytes()[at - 1..=at].iter().any(u8::is_ascii_whitespace))
        };
        let longest = text.floor_char_boundary(room);
        let piece;
        (piece, text) = text.split_at((1..=longest).rev().find(is_safe).unwrap_or(longest));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// What the cells of one column need.
#[derive(Clone, Default)]
struct Needs {
    /// The first of the sheet's columns that it takes.
    start: u16,
    /// How many of the sheet's columns its longest cell takes.
    pieces: usize,
    /// The length of the longest line of each cell.
    lengths: Vec<usize>,
}

impl Needs {
    fn of(table: &Table) -> Vec<Self> {
        let mut needs = vec![Self::default(); table.headings.len()];
        for (column, text) in table.rows.iter().flatten() {
            let needs = &mut needs[*column];
            needs.pieces = needs.pieces.max(pieces(text, &table.headings[*column]).count());
            needs.lengths.extend(text.lines().map(|line| line.chars().count()).max());
        }
        for column in 1..needs.len() {
            needs[column].start =
                needs[column - 1].start.saturating_add(needs[column - 1].pieces.max(1) as u16);
        }
        needs
    }

    /// Wide enough for the heading up to any bracket, with its filter button, and for nine cells in ten.
    fn width(&mut self, heading: &str) -> usize {
        self.lengths.sort_unstable();
        let usual = self.lengths.get(self.lengths.len() * 9 / 10).copied().unwrap_or(0);
        let heading = heading.split(" (").next().unwrap_or(heading);
        (usual + usual / 8 + 2).max(heading.chars().count() + 5).clamp(NARROWEST, WIDEST)
    }
}

fn write_table(
    sheet: &mut Worksheet,
    table: &Table,
    needs: &mut [Needs],
    styles: &Styles,
) -> XlsxResult {
    let is_tall = table.headings.iter().any(|heading| heading.text.contains(" ("));
    sheet.set_name(&table.name)?.set_row_height(0, if is_tall { 48 } else { 22 })?;
    let is_name = |text: &str| text.to_lowercase().starts_with("name") || text == "key";
    let label = table.headings.iter().take(3).position(|heading| is_name(&heading.text));
    let (mut starts, mut next, mut total_width, mut frozen) = (Vec::new(), 0_u16, 0, 0);
    for (index, (heading, needs)) in table.headings.iter().zip(needs).enumerate() {
        let has_numbers = table.has_numbers(index);
        let (style, width) = if heading.is_quiet {
            (&styles.quiet, QUIET_WIDTH)
        } else if has_numbers {
            (&styles.general, needs.width(&heading.text))
        } else {
            (
                if label == Some(index) { &styles.label } else { &styles.text },
                needs.width(&heading.text),
            )
        };

        let lines = if heading.is_quiet {
            1
        } else if total_width > SCREEN_WIDTH {
            MAX_LINES_OFF_SCREEN
        } else {
            MAX_LINES
        };
        starts.push((next, Room { width, lines }, has_numbers));
        for piece in 0..needs.pieces.max(1) {
            let text = [heading.text.as_str(), if piece == 0 { "" } else { CONTINUED }].concat();
            sheet.write_string_with_format(0, next, text, &styles.heading)?;
            sheet.set_column_width(next, width as f64)?.set_column_format(next, style)?;
            next += 1;
        }
        total_width += width;
        if label == Some(index) && total_width <= FROZEN_WIDTH {
            frozen = next;
        }
    }
    for (row, cells) in (1..).zip(&table.rows) {
        fit_row(sheet, row, cells.iter().map(|(column, text)| (text.as_str(), starts[*column].1)))?;
        for (column, text) in cells {
            let (start, _, has_numbers) = starts[*column];
            // A cell is saved with its column's format, which is quicker than giving it one.
            if has_numbers && let Some(number) = as_number(text) {
                sheet.write_number(row, start, number)?;
                continue;
            }
            for (column, piece) in (start..).zip(pieces(text, &table.headings[*column])) {
                if has_numbers {
                    sheet.write_string_with_format(row, column, piece, &styles.quoted)?
                } else {
                    sheet.write_string(row, column, piece)?
                };
            }
        }
    }
    // The filter buttons sort a column that the user adds with the others.
    let last = next + SPARE_COLUMNS - 1;
    sheet.set_column_range_format(next, last, &styles.general)?;
    sheet.set_column_range_width(next, last, 20)?;
    sheet.set_freeze_panes(1, frozen)?.autofilter(0, 0, table.rows.len() as u32, last)?;
    sheet.ignore_error_range(1, 0, LAST_ROW, last, IgnoreError::NumberStoredAsText)?;
    sheet.set_landscape().set_print_scale(70).set_repeat_rows(0, 0)?;
    Ok(())
}
