//! Importing what loreport did not write: anyone's sheet, a file of records, an old custom file.

mod benchmark;
mod headings;
mod layouts;
mod legacy_sheets;
mod old_files;
mod records;
mod saving;
mod values;
mod whole;

use rust_xlsxwriter::Worksheet;

use crate::support::{Run, Scratch, corpus, fixture};

/// A scratch folder with `table` in `in.csv`.
fn with_table(table: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", table);
    scratch
}

/// Writes a workbook of these sheets, whose rows have `|` between their cells. `look` may add to the first.
fn write_workbook(
    scratch: &Scratch,
    path: &str,
    sheets: &[(&str, &str)],
    look: impl FnOnce(&mut Worksheet),
) {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(rows.lines()) {
            for (column, text) in (0..).zip(line.split('|')).filter(|(_, text)| !text.is_empty()) {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write_number(row, column, number).unwrap(),
                    Err(_) => sheet.write_string(row, column, text).unwrap(),
                };
            }
        }
    }
    look(book.worksheet_from_index(0).unwrap());
    scratch.write(path, book.save_to_buffer().unwrap());
}

/// The values of these `fields` in each record of a Chummer file, with `|` between them.
fn rows_of(scratch: &Scratch, path: &str, fields: &[&str]) -> Vec<String> {
    let text = scratch.read(path);
    let document = roxmltree::Document::parse(&text).unwrap();
    let row = |record: roxmltree::Node<'_, '_>| {
        let value = |name: &&str| {
            record
                .children()
                .find(|field| field.has_tag_name(*name))
                .and_then(|field| field.text())
                .unwrap_or_default()
        };
        fields.iter().map(value).collect::<Vec<_>>().join("|")
    };
    document
        .descendants()
        .filter(|node| node.children().any(|field| field.has_tag_name("id")))
        .map(row)
        .collect()
}

/// Asserts that the file at `path` holds each of `parts`, whatever its indentation and line breaks.
#[track_caller]
fn assert_holds(scratch: &Scratch, path: &str, parts: &[&str]) {
    let text = scratch.read(path);
    let joined: String = text.lines().map(str::trim).collect();
    for part in parts {
        assert!(joined.contains(part), "{path} lacks {part}:\n{text}");
    }
}
