//! The words of the help sheet.

use loreport_ir::columns::EMPTY;

use crate::book::Grid;

pub(super) const TITLE: &str = "How to edit this workbook";

pub(super) const EDITING: [[&str; 3]; 10] = [
    [
        "Bring your edits back",
        "loreport convert WORKBOOK FILE",
        "Save this workbook, and run that. Add --dry-run to see the changes first.",
    ],
    [
        "Change a value",
        "",
        "Type in its cell. Only the cells that you change are changed in the file.",
    ],
    ["Add a record", "", "Fill in a new row. Leave the id blank, and it gets one."],
    ["Remove a record", "", "Delete its row. Sorting and filtering are safe, and change nothing."],
    ["Add a field", "", "Add a column, with the field's name in row 1."],
    ["Leave a field out", "", "Clear its cell."],
    ["Keep a field, but empty", EMPTY, "The field is there, with nothing in it."],
    ["Keep notes of your own", "// to do", "A column whose heading starts with // is not read."],
    [
        "Write fields in a cell",
        "name: value\nname(part: value, part: \"a, b\")",
        "One a line. Brackets hold a field's parts, and a value with a comma goes in quotes. A \
         cell that starts with (raw) holds a value that is unusual for its column.",
    ],
    [
        "What to leave alone",
        "#section",
        "A heading with #, and the sheet \"document\", hold where things stand in the file.",
    ],
];

/// Whether `grid` is the help sheet, under whatever name.
pub(crate) fn is_help(grid: &Grid) -> bool {
    grid.rows.first().and_then(|row| row.texts().next()).is_some_and(|(_, text)| text == TITLE)
}
