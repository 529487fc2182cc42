//! The words of the help sheet and of the list of sheets.

use foldhash::HashSet;
use loreport_ir::DOCUMENT;
use loreport_ir::columns::EMPTY;

use crate::Table;
use crate::grid::Grid;
use crate::meanings::{NUMBER, TEXT};

pub(super) const TITLE: &str = "How to edit this workbook";

/// The lines on the columns of `tables`: a format's own `examples`, or else what the column holds.
pub(super) fn columns<'a>(tables: &'a [Table], examples: &[[&'a str; 3]]) -> Vec<[&'a str; 3]> {
    let mut lines: Vec<[&str; 3]> = Vec::new();
    for table in tables.iter().filter(|table| table.kind != DOCUMENT) {
        for (column, heading) in
            table.headings.iter().enumerate().filter(|(_, heading)| !heading.meaning.is_empty())
        {
            let is_about_it = |example: &&[&str; 3]| {
                heading.text == example[0]
                    || heading
                        .text
                        .strip_prefix(example[0])
                        .is_some_and(|rest| rest.starts_with(" level"))
            };
            let before = lines.len();
            lines.extend(examples.iter().filter(is_about_it));
            if lines.len() == before {
                lines.push([
                    &heading.text,
                    "",
                    if heading.meaning == TEXT && table.has_numbers(column) {
                        NUMBER
                    } else {
                        heading.meaning
                    },
                ]);
            }
        }
    }
    let mut seen = HashSet::default();
    lines.retain(|line| seen.insert(*line));
    lines
}

pub(super) const EDITING: [[&str; 3]; 13] = [
    [
        "Bring your edits back, in the page",
        "",
        "Save this workbook. Drop it on loreport's page together with the file that it was made from, and save the result.",
    ],
    [
        "Bring them back with the command",
        "loreport convert WORKBOOK FILE",
        "Save this workbook, and run that. Add --dry-run to see the changes first.",
    ],
    [
        "Calculate",
        "=ROUND(E2*1.1, 0)",
        "Formulas work in columns of numbers and in the empty ones on the right. In a column of text, first give the cell the format General.",
    ],
    [
        "Change a value",
        "",
        "Type in its cell. Only the cells that you change are changed in the file.",
    ],
    ["Add a record", "", "Fill in a new row. Leave the id blank, and it gets one."],
    ["Remove a record", "", "Delete its row. Sorting whole rows and filtering change nothing."],
    [
        "Add a record inside another",
        "belongs to ...",
        "Nested records have a sheet of their own. Fill in a new row there, and pick its owner in the first column.",
    ],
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

pub(super) const TRANSLATING: [[&str; 3]; 7] = [
    EDITING[0],
    EDITING[1],
    [
        "Translate a text",
        "",
        "Type in the column \"translation\". Rows that you leave blank add nothing to the file.",
    ],
    [
        "Find what is left to do",
        "missing",
        "Filter the column \"status\". A page needs a translation only if it differs in your edition.",
    ],
    [
        "Remove a translation",
        "",
        "Clear its cell. Deleting a row, sorting whole rows and filtering change nothing.",
    ],
    [
        "Tidy up",
        "orphaned",
        "What this row translates is gone or renamed. Move its text to the right row, or clear it.",
    ],
    [
        "What to leave alone",
        "#address",
        "That column says where the translation goes. The other columns are not read.",
    ],
];

/// The name of the first sheet of a folder's workbook, and its headings.
pub(crate) const CONTENTS: &str = "contents";
pub(super) const CONTENTS_HEADINGS: [&str; 4] =
    ["Sheets of this workbook", "File", "Holds", "Rows"];

/// One line of the list of sheets.
pub(crate) struct SheetListing {
    pub(crate) sheet: String,
    pub(crate) file: String,
    pub(crate) holds: String,
    pub(crate) rows: usize,
}

/// Whether `grid` is the help sheet or the list of sheets, under whatever name.
pub(crate) fn is_help(grid: &Grid) -> bool {
    grid.rows
        .first()
        .and_then(|row| row.texts().next())
        .is_some_and(|(_, text)| [TITLE, CONTENTS_HEADINGS[0]].contains(&text))
}
