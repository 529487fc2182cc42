//! Workbooks that are damaged, or too much.

use super::{edit, mentors};
use crate::support::Scratch;

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    // The unpacked size stands this far into each entry of an archive's directory.
    const SIZE: usize = 24;
    let scratch = mentors();
    let mut bytes = scratch.bytes("book.xlsx");
    let entry = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    for (size, message) in [(2_000_000_000_u32, "1 GiB"), (10, "not a sound workbook")] {
        bytes[entry + SIZE..][..4].copy_from_slice(&size.to_le_bytes());
        scratch.write("book.xlsx", &bytes);
        scratch.run(&["convert", "book.xlsx", "out.xml"]).exits(2).says(message);
    }
}

#[test]
#[ignore = "needs openpyxl"]
fn a_stray_cell_in_the_far_corner_is_only_mentioned() {
    let scratch = mentors();
    edit(&scratch, "sheet['XFD1048576'] = 'stray'");
    scratch.ok(&["convert", "book.xlsx", "mentors.xml"]).says("XFD1048576").says("up to date");
}

#[test]
fn a_cut_or_foreign_file_is_refused() {
    let scratch = mentors();
    scratch.write("cut.xlsx", &scratch.bytes("book.xlsx")[..3000]);
    scratch.run(&["check", "cut.xlsx"]).exits(2).says("unreadable-workbook");
    scratch.write("old.xls", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
    scratch.run(&["convert", "old.xls", "out.xml"]).exits(2).says("save it as .xlsx");
}

#[test]
fn deep_cell_notation_is_refused() {
    let scratch = Scratch::new();
    let deep = "a(".repeat(100_000);
    scratch.write("deep.csv", format!("name,advantage,bonus,extra\nEel,x,{deep},({deep}\n"));
    let run = scratch.run(&["convert", "deep.csv", "out.xml"]).exits(2);
    run.says("too-deep").says("deep!C2").says("deep!D2");
}

#[test]
#[ignore = "needs openpyxl"]
fn a_hidden_sheet_that_is_newer_or_damaged_is_named() {
    let scratch = mentors();
    let import = || scratch.run(&["convert", "book.xlsx", "mentors.xml"]);
    edit(&scratch, "book['loreport']['B3'].value = book['loreport']['B3'].value[:-8]");
    import().exits(2).says("damaged-workbook");
    edit(&scratch, "book['loreport']['B1'] = '2'");
    import().exits(2).says("format version 2");
    edit(&scratch, "del book['loreport']");
    import().exits(0).says("up to date");
}

#[test]
#[ignore = "needs openpyxl"]
fn no_cell_can_name_a_file_outside_the_output() {
    for (path, statements) in [
        ("optolith/v2", "cell('Reed Otter', '#file').value = '../../../outside.yml'"),
        ("optolith/v1", "cell('Reed Otter', 'translations').value = '(../../outside(name: x))'"),
        ("poi/v2", "cell('Ringstones', 'name en-/../../../../../outside').value = 'x'"),
    ] {
        let scratch = super::exported(path, "data");
        edit(&scratch, statements);
        scratch.run(&["convert", "book.xlsx", "a/b/c/out", "--allow-errors"]);
        let allowed = ["data/", "book.xlsx", "a/b/c/out/"];
        for (file, _) in scratch.snapshot("") {
            assert!(allowed.iter().any(|start| file.starts_with(start)), "{path} wrote {file}");
        }
    }
}
