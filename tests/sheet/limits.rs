//! Workbooks that are damaged, or too much.

use super::{edit, mentors};
use crate::support::Scratch;

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    // The unpacked size stands this far into each entry of an archive's directory.
    const SIZE: usize = 24;
    let scratch = mentors();
    let mut bytes = scratch.bytes("book.xlsx");
    let entry = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for (size, message) in [(2_000_000_000_u32, "1 GiB"), (10, "not a sound workbook")] {
        bytes[entry + SIZE..][..4].copy_from_slice(&size.to_le_bytes());
        scratch.write("book.xlsx", &bytes);
        scratch.run(&["convert", "book.xlsx", "out.xml"]).exits(2).says(message);
    }
}

#[test]
fn a_stray_cell_in_the_far_corner_is_only_mentioned() {
    let scratch = mentors();
    edit(&scratch, |book| *book.at(1_048_575, 16_383) = "stray".into());
    scratch.ok(&["convert", "book.xlsx", "mentors.xml"]).says("XFD1048576").says("up to date");
}

#[test]
fn a_cut_or_foreign_file_is_refused() {
    let scratch = mentors();
    scratch.write("cut.xlsx", &scratch.bytes("book.xlsx")[..3000]);
    scratch.run(&["check", "cut.xlsx"]).exits(2).says("unreadable-workbook");
    scratch.write("old.xls", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
    scratch.run(&["convert", "old.xls", "out.xml"]).exits(2).says("not a sound workbook");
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
fn a_hidden_sheet_that_is_newer_or_damaged_is_named() {
    let scratch = mentors();
    let import = || scratch.run(&["convert", "book.xlsx", "mentors.xml"]);
    edit(&scratch, |book| book.sheet("loreport").at(2, 1).truncate(100));
    import().exits(2).says("damaged-workbook");
    edit(&scratch, |book| *book.sheet("loreport").at(0, 1) = "99".into());
    import().exits(2).says("format version 99");
    edit(&scratch, |book| book.delete_sheet("loreport"));
    import().exits(0).says("up to date");
}

#[test]
fn no_cell_can_name_a_file_outside_the_output() {
    for (path, label, heading, text) in [
        ("optolith/v2", "Reed Otter", "#file", "../../../outside.yml"),
        ("optolith/v1", "Reed Otter", "translations", "(../../outside(name: x))"),
        ("poi/v2", "Ringstones", "name en-/../../../../../outside", "x"),
    ] {
        let scratch = super::exported(path, "data");
        edit(&scratch, |book| book.set(label, heading, text));
        scratch.run(&["convert", "book.xlsx", "a/b/c/out", "--allow-errors"]);
        let allowed = ["data/", "book.xlsx", "a/b/c/out/"];
        for (file, _) in scratch.snapshot("") {
            assert!(allowed.iter().any(|start| file.starts_with(start)), "{path} wrote {file}");
        }
    }
}
