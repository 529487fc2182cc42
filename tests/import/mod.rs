//! Importing what loreport did not write: anyone's sheet, a file of records, an old custom file.

mod headings;
mod legacy_sheets;
mod old_files;
mod records;
mod saving;

use crate::support::{Run, Scratch, corpus, fixture};

/// A scratch folder with `table` in `in.csv`.
fn with_table(table: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.csv", table);
    scratch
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
