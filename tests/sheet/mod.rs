//! Workbooks and tables.

mod calculating;
mod carrying;
mod changes;
mod editing;
mod existing;
mod folder;
mod hiding;
mod limits;
mod nested;
pub(crate) mod other_programs;
mod scratch;
mod stamps;
mod table;
mod translating;

use crate::support::workbook::Workbook;
use crate::support::{Scratch, fixture};

/// A dataset of each format, and the name to give a copy of it.
const DATASETS: [(&str, &str); 9] = [
    ("chummer/v2/mentors.xml", "mentors.xml"),
    ("chummer/sr4/mentors.xml", "mentors.xml"),
    ("optolith/v2", "data"),
    ("optolith/v1", "data"),
    ("optolith/tsondb", "data"),
    ("poi/v2", "game"),
    ("effects/v1/effects.txt", "effects.txt"),
    ("effects/campaign/db.xml", "db.xml"),
    ("uniforge/elements.xml", "powers.xml"),
];

/// A folder with a copy of a fixture under `name`, and with `book.xlsx` exported from that.
fn exported(path: &str, name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture(path), name);
    scratch.ok(&["convert", name, "book.xlsx"]);
    scratch
}

fn mentors() -> Scratch {
    exported("chummer/v2/mentors.xml", "mentors.xml")
}

#[track_caller]
fn edit(scratch: &Scratch, edit: impl FnOnce(&mut Workbook)) {
    scratch.edit_workbook("book.xlsx", edit);
}

/// Runs Python statements on `book.xlsx` with openpyxl, and saves it. This is for what [`edit`]
/// cannot do: formats, dates, formulas and notes. `book` is the workbook, `sheet` its first sheet,
/// and `cell(text, heading)` the cell under a heading in the row that holds a text.
#[track_caller]
fn edit_with_openpyxl(scratch: &Scratch, statements: &str) {
    let program = format!(
        "import datetime, openpyxl
book = openpyxl.load_workbook('book.xlsx')
sheet = book.worksheets[0]
def cell(text, heading):
    row = next(it.row for cells in sheet.iter_rows(min_row=2) for it in cells if it.value == text)
    return sheet.cell(row, [it.value for it in sheet[1]].index(heading) + 1)
{statements}
book.save('book.xlsx')"
    );
    crate::support::Run::of(scratch.command("python3").args(["-c", &program])).exits(0);
}

/// The files at or under `path`, less a game's events, which are no part of its places.
fn own_files(scratch: &Scratch, path: &str) -> Vec<(String, Vec<u8>)> {
    let mut files = scratch.snapshot(path);
    files.retain(|(name, _)| !name.contains("/events/") && !name.contains("/patrols/"));
    files
}

/// The text of every file at or under `path`.
fn all_text(scratch: &Scratch, path: &str) -> String {
    let files = scratch.snapshot(path).into_iter();
    files.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned() + "\n").collect()
}
