//! How the cells and rows of a written workbook look.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Worksheet, XlsxError};

pub(super) const LAST_ROW: u32 = 1_048_575;

/// A line's height in points, and how many lines a row shows. A taller row is hard to scroll past.
const LINE_HEIGHT: usize = 15;

pub(super) const MAX_LINES: usize = 16;

pub(super) const INK: u32 = 0x2F_4858;

const FAINT: u32 = 0x80_8A91;

const RULE: u32 = 0xD5_DBDF;

pub(super) type XlsxResult<T = ()> = std::result::Result<T, XlsxError>;

pub(super) struct Styles {
    pub(super) heading: Format,
    pub(super) text: Format,
    pub(super) label: Format,
    pub(super) quiet: Format,
    /// For a column in which what is typed may be a number or a formula.
    pub(super) general: Format,
    /// For text in such a column, which is to stay text when it is edited.
    pub(super) quoted: Format,
    pub(super) unwrapped: Format,
}

impl Styles {
    pub(super) fn new() -> Self {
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
            general: text.clone().set_num_format("General"),
            quoted: text.clone().set_num_format("General").set_quote_prefix(),
            text,
            unwrapped,
        }
    }
}

/// What a column gives its cells: a width in characters, and the most lines.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) width: usize,
    pub(super) lines: usize,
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
) -> XlsxResult {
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
