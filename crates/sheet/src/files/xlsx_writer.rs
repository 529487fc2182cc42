//! Writes tables as a workbook that is pleasant to edit, and in which every cell is text.

use loreport_ir::{Diagnostic, Result};
use rust_xlsxwriter::{
    DataValidation, DataValidationErrorStyle, DocProperties, ExcelDateTime, Format, FormatAlign,
    FormatBorder, Formula, IgnoreError, Workbook, Worksheet, XlsxError,
};

use super::help::{self, Listing};
use super::xlsx_guides::{write_contents, write_help};
use crate::baseline::{self, Baseline};
use crate::columns::CONTINUED;
use crate::export::Export;
use crate::place::letters;
use crate::table::Table;

/// A cell holds 32,767 UTF-16 units, and a text never has more of those than it has bytes.
const CELL_BYTES: usize = 32_000;

const LAST_ROW: u32 = 1_048_575;

/// The empty columns after the last heading that are ready for new fields.
const SPARE_COLUMNS: u16 = 26;

/// Column widths, in characters. Text that is longer than the widest wraps.
const NARROWEST: usize = 7;
const WIDEST: usize = 44;
const QUIET_WIDTH: usize = 10;

/// The columns up to the name stay in view, if they are no wider than this together.
const FROZEN_WIDTH: usize = 70;

/// A line's height in points, and how many lines a row shows. A taller row is hard to scroll past.
const LINE_HEIGHT: usize = 15;
const MAX_LINES: usize = 16;

/// A wide screen shows about this many characters. A cell further right gets fewer lines, or the
/// rows would be tall for no reason that the user can see.
const SCREEN_WIDTH: usize = 240;
const MAX_LINES_OFF_SCREEN: usize = 3;

const INK: u32 = 0x2F_4858;
const FAINT: u32 = 0x80_8A91;
const RULE: u32 = 0xD5_DBDF;

/// Where the hidden columns of the help sheet start, which hold the drop-down lists.
pub(super) const FIRST_LIST_COLUMN: u16 = 4;

pub(super) type Written<T = ()> = std::result::Result<T, XlsxError>;

/// The bytes of a workbook of `export`, with a help sheet that shows `examples`.
pub fn write(
    export: Export,
    examples: &[[&str; 3]],
    baseline: Option<&Baseline>,
) -> Result<Vec<u8>> {
    write_workbook(export, examples, baseline.as_slice(), &[])
}

/// As [`write`], for any number of datasets. A first sheet lists the `contents`, if there are any.
pub(crate) fn write_workbook(
    export: Export,
    examples: &[[&str; 3]],
    baselines: &[&Baseline],
    contents: &[Listing],
) -> Result<Vec<u8>> {
    build(export, examples, baselines, contents).map_err(|error| {
        Diagnostic::error("unwritable", format!("a workbook cannot hold this data: {error}")).into()
    })
}

fn build(
    export: Export,
    examples: &[[&str; 3]],
    baselines: &[&Baseline],
    contents: &[Listing],
) -> Written<Vec<u8>> {
    let mut workbook = Workbook::new();
    // The date would otherwise be today's, and the bytes would differ on every run.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    // The default level took a sixth of the time of a large export.
    workbook.set_zip_compression_level(1);
    let styles = Styles::new();
    if !contents.is_empty() {
        write_contents(workbook.add_worksheet(), contents, &styles)?;
    }
    let instructions =
        if export.is_for_translator() { &help::TRANSLATING[..] } else { &help::EDITING };
    let mut lists = Vec::new();
    let (written, hidden_rows) = rayon::join(
        || {
            (export.tables.into_iter()).try_for_each(|table| {
                write_table(workbook.add_worksheet(), &table, &styles, &mut lists)
            })
        },
        || Baseline::rows(baselines),
    );
    written?;
    write_help(workbook.add_worksheet(), instructions, examples, &lists, &styles)?;
    if !baselines.is_empty() {
        let sheet = workbook.add_worksheet().set_name(baseline::NAME)?.set_hidden(true);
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

pub(super) struct Styles {
    pub(super) heading: Format,
    pub(super) text: Format,
    pub(super) label: Format,
    quiet: Format,
    pub(super) unwrapped: Format,
}

impl Styles {
    fn new() -> Self {
        let unwrapped = Format::new()
            .set_num_format("@")
            .set_align(FormatAlign::Top)
            .set_border(FormatBorder::Thin)
            .set_border_color(RULE);
        let text = unwrapped.clone().set_text_wrap();
        let heading = text.clone().set_bold().set_font_color(0xFF_FFFF).set_background_color(INK);
        Self {
            heading: heading.set_align(FormatAlign::VerticalCenter),
            label: text.clone().set_bold().set_font_color(INK),
            quiet: unwrapped.clone().set_font_color(FAINT).set_font_size(9),
            text,
            unwrapped,
        }
    }
}

/// The pieces of `text` that each fit a cell. A line break at a cut might be dropped.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_safe = |&at: &usize| {
            at == text.len()
                || (text.is_char_boundary(at) && !text.as_bytes()[at - 1..=at].contains(&b'\n'))
        };
        let longest = text.floor_char_boundary(CELL_BYTES);
        let piece;
        (piece, text) = text.split_at((1..=longest).rev().find(is_safe).unwrap_or(longest));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// What the cells of one column need.
#[derive(Clone, Default)]
struct Needs {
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
            needs.pieces = needs.pieces.max(pieces(text).count());
            needs.lengths.extend(text.lines().map(|line| line.chars().count()).max());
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
    styles: &Styles,
    lists: &mut Vec<(String, Vec<String>)>,
) -> Written {
    let is_tall = table.headings.iter().any(|heading| heading.text.contains(" ("));
    sheet.set_name(&table.name)?.set_row_height(0, if is_tall { 48 } else { 22 })?;
    let is_name = |text: &str| text.to_lowercase().starts_with("name") || text == "key";
    let label = table.headings.iter().take(3).position(|heading| is_name(&heading.text));
    let (mut starts, mut next, mut total_width, mut frozen) = (Vec::new(), 0_u16, 0, 0);
    for (index, (heading, mut needs)) in table.headings.iter().zip(Needs::of(table)).enumerate() {
        let (style, width) = if heading.is_quiet {
            (&styles.quiet, QUIET_WIDTH)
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
        starts.push((next, Room { width, lines }));
        if !heading.vocabulary.is_empty() {
            let validation = drop_down(&heading.text, &heading.vocabulary, lists);
            sheet.add_data_validation(1, next, LAST_ROW, next, &validation)?;
        }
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
            // A cell is saved with its column's format, which is quicker than giving it one.
            for (column, piece) in (starts[*column].0..).zip(pieces(text)) {
                sheet.write_string(row, column, piece)?;
            }
        }
    }
    // A column that the user adds is text too, and the filter buttons sort it with the others.
    let last = next + SPARE_COLUMNS - 1;
    sheet.set_column_range_format(next, last, &styles.text)?;
    sheet.set_column_range_width(next, last, 20)?;
    sheet.set_freeze_panes(1, frozen)?.autofilter(0, 0, table.rows.len() as u32, last)?;
    sheet.ignore_error_range(1, 0, LAST_ROW, last, IgnoreError::NumberStoredAsText)?;
    sheet.set_landscape().set_print_scale(70).set_repeat_rows(0, 0)?;
    Ok(())
}

/// What a column gives its cells: a width in characters, and the most lines.
#[derive(Clone, Copy)]
pub(super) struct Room {
    width: usize,
    lines: usize,
}

impl Room {
    pub(super) fn of_width(width: usize) -> Self {
        Self { width, lines: MAX_LINES }
    }
}

/// Makes a row tall enough for its texts. LibreOffice would otherwise
/// show one line of each.
pub(super) fn fit_row<'a>(
    sheet: &mut Worksheet,
    row: u32,
    cells: impl Iterator<Item = (&'a str, Room)>,
) -> Written {
    let lines = |(text, Room { width, lines }): (&str, Room)| -> usize {
        // A width counts digits. Letters are narrower, by about what wrapping at words wastes.
        let wrapped = |line: &str| line.chars().count().div_ceil(width).max(1);
        text.lines().take(lines).map(wrapped).sum::<usize>().min(lines)
    };
    if let Some(lines) = cells.map(lines).max().filter(|&lines| lines > 1) {
        sheet.set_row_height(row, (lines * LINE_HEIGHT + 4) as f64)?;
    }
    Ok(())
}

/// A list that warns of other values but allows them, as the data may hold some already. Its words
/// stand on the help sheet, since a list that is spelled out holds only 255 characters.
fn drop_down(
    heading: &str,
    words: &[String],
    lists: &mut Vec<(String, Vec<String>)>,
) -> DataValidation {
    let position = lists.iter().position(|(_, list)| list == words).unwrap_or_else(|| {
        lists.push((heading.to_owned(), words.to_vec()));
        lists.len() - 1
    });
    let column = letters(u32::from(FIRST_LIST_COLUMN) + position as u32);
    let range = format!("=help!${column}$2:${column}${}", words.len() + 1);
    let validation = DataValidation::new().allow_list_formula(Formula::new(range));
    validation.set_error_style(DataValidationErrorStyle::Warning)
}
