//! Writes tables as a workbook that is pleasant to edit, and in which every cell is text.

use loreport_ir::{Diagnostic, Result};
use rust_xlsxwriter::{
    DataValidation, DataValidationErrorStyle, DocProperties, ExcelDateTime, Format, FormatAlign,
    FormatBorder, Formula, IgnoreError, Workbook, Worksheet, XlsxError,
};

use super::help;
use crate::baseline::{self, Baseline};
use crate::columns::CONTINUED;
use crate::export::{Export, Table};
use crate::place::letters;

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
const FROZEN_WIDTH: usize = 60;

/// A line's height in points, and how many lines a row shows. A taller row is hard to scroll past.
const LINE_HEIGHT: usize = 15;
const MAX_LINES: usize = 16;

const HELP_WIDTHS: [usize; 3] = [28, 66, 72];

const INK: u32 = 0x2F_4858;
const FAINT: u32 = 0x80_8A91;
const RULE: u32 = 0xD5_DBDF;

/// Where the hidden columns of the help sheet start, which hold the drop-down lists.
const FIRST_LIST_COLUMN: u16 = 4;

type Written<T = ()> = std::result::Result<T, XlsxError>;

/// The bytes of a workbook of `export`, with a help sheet that shows `examples`.
pub fn write(
    export: Export,
    examples: &[[&str; 3]],
    baseline: Option<&Baseline>,
) -> Result<Vec<u8>> {
    build(export, examples, baseline).map_err(|error| {
        Diagnostic::error("unwritable", format!("a workbook cannot hold this data: {error}")).into()
    })
}

fn build(export: Export, examples: &[[&str; 3]], baseline: Option<&Baseline>) -> Written<Vec<u8>> {
    let mut workbook = Workbook::new();
    // The date would otherwise be today's, and the bytes would differ on every run.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    // The default level took a sixth of the time of a large export.
    workbook.set_zip_compression_level(1);
    let styles = Styles::new();
    let mut lists = Vec::new();
    let (written, hidden_rows) = rayon::join(
        || {
            (export.tables.into_iter())
                .try_for_each(|it| write_table(workbook.add_worksheet(), &it, &styles, &mut lists))
        },
        || baseline.map(Baseline::rows),
    );
    written?;
    write_help(workbook.add_worksheet(), examples, &lists, &styles)?;
    if let Some(rows) = hidden_rows {
        let sheet = workbook.add_worksheet().set_name(baseline::NAME)?.set_hidden(true);
        for (row, [key, value]) in (0..).zip(rows) {
            sheet.write_string_with_format(row, 0, key, &styles.unwrapped)?;
            sheet.write_string_with_format(row, 1, value, &styles.unwrapped)?;
        }
    }
    let bytes = workbook.save_to_buffer();
    // Nobody need wait for its cells to be freed.
    rayon::spawn(move || drop(workbook));
    bytes
}

struct Styles {
    heading: Format,
    text: Format,
    label: Format,
    quiet: Format,
    unwrapped: Format,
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

    /// Wide enough for the heading with its filter button, and for nine cells in ten.
    fn width(&mut self, heading: &str) -> usize {
        self.lengths.sort_unstable();
        let usual = self.lengths.get(self.lengths.len() * 9 / 10).copied().unwrap_or(0);
        (usual + usual / 8 + 2).max(heading.chars().count() + 5).clamp(NARROWEST, WIDEST)
    }
}

fn write_table(
    sheet: &mut Worksheet,
    table: &Table,
    styles: &Styles,
    lists: &mut Vec<(String, Vec<String>)>,
) -> Written {
    sheet.set_name(&table.name)?.set_row_height(0, 22)?;
    let is_name = |text: &str| text.to_lowercase().starts_with("name");
    let label = table.headings.iter().take(3).position(|it| is_name(&it.text));
    let (mut starts, mut next, mut total_width, mut frozen) = (Vec::new(), 0_u16, 0, 0);
    for (index, (heading, mut needs)) in table.headings.iter().zip(Needs::of(table)).enumerate() {
        let (style, width) = match heading.is_quiet {
            true => (&styles.quiet, QUIET_WIDTH),
            false if label == Some(index) => (&styles.label, needs.width(&heading.text)),
            false => (&styles.text, needs.width(&heading.text)),
        };

        starts.push((next, if heading.is_quiet { usize::MAX } else { width }));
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

/// Makes a row tall enough for texts in columns of the given widths. LibreOffice would otherwise
/// show one line of each.
fn fit_row<'a>(
    sheet: &mut Worksheet,
    row: u32,
    cells: impl Iterator<Item = (&'a str, usize)>,
) -> Written {
    let lines = |(text, width): (&str, usize)| -> usize {
        // A width counts digits. Letters are narrower, by about what wrapping at words wastes.
        let wrapped = |line: &str| line.chars().count().div_ceil(width).max(1);
        text.lines().take(MAX_LINES).map(wrapped).sum()
    };
    if let Some(lines) = cells.map(lines).max().filter(|&lines| lines > 1) {
        sheet.set_row_height(row, (lines.min(MAX_LINES) * LINE_HEIGHT + 4) as f64)?;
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

fn write_help(
    sheet: &mut Worksheet,
    examples: &[[&str; 3]],
    lists: &[(String, Vec<String>)],
    styles: &Styles,
) -> Written {
    sheet
        .set_name("help")?
        .set_screen_gridlines(false)
        .set_landscape()
        .set_print_fit_to_pages(1, 0);
    for (column, width) in (0..).zip(HELP_WIDTHS) {
        sheet.set_column_width(column, width as f64)?;
    }
    let code = styles.text.clone().set_font_name("Consolas");
    let cells = [&styles.label, &code, &styles.text];

    let sections = [
        ([help::TITLE, "Example", "What to do"], &help::EDITING[..]),
        (["Column", "Example", "Meaning"], examples),
    ];
    let mut row = 0;
    for (headings, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        for (column, heading) in (0..).zip(headings) {
            sheet.set_row_height(row, 22)?.write_with_format(
                row,
                column,
                heading,
                &styles.heading,
            )?;
        }
        for line in lines {
            row += 1;
            fit_row(sheet, row, line.iter().copied().zip(HELP_WIDTHS))?;
            for ((column, text), style) in (0..).zip(line).zip(cells) {
                sheet.write_with_format(row, column, *text, style)?;
            }
        }
        row += 2;
    }
    for (column, (heading, words)) in (FIRST_LIST_COLUMN..).zip(lists) {
        sheet.set_column_hidden(column)?.write_string(0, column, heading)?;
        for (row, word) in (1..).zip(words) {
            sheet.write_string_with_format(row, column, word, &styles.unwrapped)?;
        }
    }
    Ok(())
}
