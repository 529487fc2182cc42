//! Writes the sheets that hold no data: the help, and a folder's list of sheets.

use rust_xlsxwriter::{FormatUnderline, Url, Worksheet};

use super::help;
use super::help::SheetListing;
use super::xlsx_lists::FIRST_LIST_COLUMN;
use super::xlsx_styles::{Room, Styles, XlsxResult, fit_row};

const HELP_WIDTHS: [usize; 3] = [28, 66, 72];
const CONTENTS_WIDTHS: [f64; 4] = [34.0, 30.0, 28.0, 9.0];

const LINK: u32 = 0x1A_5FB4;

pub(super) fn write_help(
    sheet: &mut Worksheet,
    instructions: &[[&str; 3]],
    examples: &[[&str; 3]],
    lists: &[(&str, &[String])],
    styles: &Styles,
) -> XlsxResult {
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
        ([help::TITLE, "Example", "What to do"], instructions),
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
            fit_row(sheet, row, line.iter().copied().zip(HELP_WIDTHS.map(Room::of_width)))?;
            for ((column, text), style) in (0..).zip(line).zip(cells) {
                sheet.write_with_format(row, column, *text, style)?;
            }
        }
        row += 2;
    }
    for (column, (heading, words)) in (FIRST_LIST_COLUMN..).zip(lists) {
        sheet.set_column_hidden(column)?.write_string(0, column, *heading)?;
        for (row, word) in (1..).zip(*words) {
            sheet.write_string_with_format(row, column, word, &styles.unwrapped)?;
        }
    }
    Ok(())
}

pub(super) fn write_contents(
    sheet: &mut Worksheet,
    contents: &[SheetListing],
    styles: &Styles,
) -> XlsxResult {
    sheet
        .set_name(help::CONTENTS)?
        .set_screen_gridlines(false)
        .set_freeze_panes(1, 0)?
        .set_row_height(0, 22)?;
    for (column, (heading, width)) in
        (0..).zip(help::CONTENTS_HEADINGS.into_iter().zip(CONTENTS_WIDTHS))
    {
        sheet.set_column_width(column, width)?.write_with_format(
            0,
            column,
            heading,
            &styles.heading,
        )?;
    }
    let link = styles.text.clone().set_font_color(LINK).set_underline(FormatUnderline::Single);
    let number = styles.text.clone().set_num_format("0");
    for (row, listing) in (1..).zip(contents) {
        let target = Url::new(format!("internal:'{}'!A1", listing.sheet)).set_text(&listing.sheet);
        sheet
            .write_url_with_format(row, 0, target, &link)?
            .write_with_format(row, 1, &listing.file, &styles.text)?
            .write_with_format(row, 2, &listing.holds, &styles.text)?
            .write_with_format(row, 3, listing.rows as u32, &number)?;
    }
    Ok(())
}
