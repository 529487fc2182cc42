//! The rules for an output that exists already.

use super::{edit, edit_with_openpyxl, mentors};
use crate::support::fixture;
use crate::support::workbook::Workbook;

const IMPORT: [&str; 3] = ["convert", "book.xlsx", "mentors.xml"];
const EXPORT: [&str; 3] = ["convert", "mentors.xml", "book.xlsx"];

fn change_page(book: &mut Workbook) {
    book.set("Heron", "page", "16");
}

fn with<'a>(command: [&'a str; 3], options: &[&'a str]) -> Vec<&'a str> {
    [&command, options].concat()
}

#[test]
fn a_stale_workbook_never_undoes_newer_work() {
    let scratch = mentors();
    scratch.replace("mentors.xml", "<page>15</page>", "<page>99</page><!-- moved -->");
    let newer = scratch.read("mentors.xml");
    edit(&scratch, change_page);
    scratch.ok(&IMPORT).says("those changes stay");
    assert_eq!(scratch.read("mentors.xml"), newer.replace(">14<", ">16<"));

    // The edit has been imported, so it is not made again over later work on the same value.
    scratch.replace("mentors.xml", ">16<", ">61<");
    scratch.ok(&IMPORT).says("up to date");
    assert_eq!(scratch.read("mentors.xml"), newer.replace(">14<", ">61<"));
}

#[test]
fn edits_that_collide_are_a_conflict() {
    let scratch = mentors();
    scratch.replace("mentors.xml", ">14<", ">61<");
    edit(&scratch, change_page);
    let before = scratch.snapshot("");
    scratch.run(&IMPORT).exits(1).says("conflict").says("mentors!R2").says("\"61\"").says("\"16\"");
    assert!(scratch.snapshot("") == before);
}

#[test]
fn each_output_has_its_own_last_import() {
    let scratch = mentors();
    scratch.copy("mentors.xml", "other/mentors.xml");
    edit(&scratch, change_page);
    scratch.ok(&IMPORT);
    scratch.ok(&["convert", "book.xlsx", "other/mentors.xml"]).says("1 changed");
    let sidecar = scratch.json("book.xlsx.loreport");
    assert_eq!(sidecar["loreport"], 2);
    assert_eq!(sidecar["stamped"][1]["to"], "other/mentors.xml");

    scratch.edit_json("book.xlsx.loreport", |sidecar| sidecar["loreport"] = 3.into());
    scratch.run(&IMPORT).exits(2).says("format version 3");
    scratch.write("book.xlsx.loreport", "{");
    scratch.run(&IMPORT).exits(2).says("damaged-sidecar");
}

#[test]
fn exporting_never_overwrites_edits_that_are_saved_nowhere_else() {
    let scratch = mentors();
    scratch.replace("mentors.xml", ">15<", ">99<");
    scratch.ok(&EXPORT).says("1 changed");
    edit(&scratch, change_page);
    let edited = scratch.bytes("book.xlsx");
    scratch.run(&EXPORT).exits(2).says("never imported").says("--force");
    assert!(scratch.bytes("book.xlsx") == edited);
    scratch.ok(&IMPORT);
    scratch.replace("mentors.xml", ">16<", ">61<");
    scratch.ok(&EXPORT);
    scratch.write("old copy.xlsx", edited);
    scratch.ok(&["convert", "old copy.xlsx", "mentors.xml"]).says("up to date");

    edit(&scratch, |book| *book.add_sheet("ideas").at(0, 0) = "Eel?".into());
    scratch.run(&EXPORT).exits(2).says("of your own");
    scratch.ok(&with(EXPORT, &["--force"]));
}

#[test]
#[ignore = "needs openpyxl"]
fn exporting_never_overwrites_a_note_on_a_cell() {
    let scratch = mentors();
    edit_with_openpyxl(&scratch, "sheet['B2'].comment = openpyxl.comments.Comment('ask', 'me')");
    scratch.run(&EXPORT).exits(2).says("of your own");
}

#[test]
fn options_decide_what_is_written() {
    let scratch = mentors();
    let original = scratch.read("mentors.xml");
    edit(&scratch, change_page);
    edit(&scratch, |book| book.delete_row("Otter"));
    let before = scratch.snapshot("");
    scratch.ok(&with(IMPORT, &["--dry-run"])).says("Heron").says("Otter");
    assert!(scratch.snapshot("") == before);

    scratch.ok(&["convert", "book.xlsx", "copy.xml", "--onto", "mentors.xml", "--update"]);
    assert_eq!(scratch.read("copy.xml"), original.replace(">14<", ">16<"));
    scratch.ok(&with(IMPORT, &["--update"])).says("0 removed, 1 changed");
    scratch.ok(&with(IMPORT, &["--fresh"])).says("1 removed, 0 changed");
    assert!(!scratch.read("mentors.xml").contains("<!--"));
}

#[test]
fn a_workbook_does_not_overwrite_a_stranger() {
    let scratch = mentors();
    let strangers =
        ["chummer/sr4/mentors.xml", "effects/campaign/db.xml", "layer/Old Rules/custom_mentor.xml"];
    for stranger in strangers {
        scratch.copy(&fixture(stranger), "other.xml");
        scratch.run(&["convert", "book.xlsx", "other.xml"]).exits(2).says("--force");
        scratch.ok(&["convert", "book.xlsx", "other.xml", "--force"]);
        scratch.ok(&["diff", "mentors.xml", "other.xml"]);
    }
}
