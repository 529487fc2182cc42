//! One workbook for a whole folder of data files.

use super::edit;
use crate::support::workbook::Workbook;
use crate::support::{Scratch, fixture};

const IMPORT: [&str; 3] = ["convert", "book.xlsx", "data"];
const EXPORT: [&str; 3] = ["convert", "data", "book.xlsx"];

fn exported() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "data/mentors.xml");
    scratch.copy(&fixture("frozen/v1/tables/nested/old/metatypes.xml"), "data/metatypes.xml");
    scratch.write("data/readme.md", "Not data.");
    scratch.ok(&EXPORT).says("7 records in 2 datasets");
    scratch
}

fn edit_both(book: &mut Workbook) {
    book.sheet("mentors").set("Heron", "page", "16");
    book.sheet("metatypes_metavariants").set("Rushling", "karma", "31");
}

#[test]
fn a_folder_comes_back_with_the_same_bytes() {
    let scratch = exported();
    scratch.copy(&fixture("optolith/v2"), "data/aventuria");
    scratch.copy(&fixture("effects/v1/effects.txt"), "data/more/effects.txt");
    scratch.ok(&EXPORT);
    scratch.ok(&["convert", "book.xlsx", "back"]);
    std::fs::remove_file(scratch.path("data/readme.md")).unwrap();
    assert!(scratch.snapshot("back") == scratch.snapshot("data"));
    scratch.ok(&IMPORT).says("data is up to date");
    scratch.ok(&["verify", "book.xlsx"]);
}

#[test]
fn the_first_sheet_lists_the_others() {
    let book = Workbook::read(&exported().bytes("book.xlsx"));
    let listed: Vec<_> = book.rows[1..].iter().map(|row| row[0].as_str()).collect();
    let names: Vec<_> = book.sheets.iter().map(|sheet| sheet.name.as_str()).collect();
    assert_eq!([&["contents"], &listed[..], &["help", "loreport"]].concat(), names);
    assert_eq!(book.rows[4], ["metatypes_metavariants", "metatypes.xml", "metavariants", "2"]);
}

#[test]
fn each_file_gets_its_edits_and_keeps_newer_work() {
    let scratch = exported();
    scratch.replace("data/mentors.xml", ">15<", ">99<");
    let [mentors, metatypes] =
        ["data/mentors.xml", "data/metatypes.xml"].map(|file| scratch.read(file));
    edit(&scratch, edit_both);
    scratch.ok(&[&IMPORT[..], &["--dry-run"]].concat()).says("Heron").says("Rushling");
    assert_eq!(scratch.read("data/mentors.xml"), mentors);
    scratch.run(&EXPORT).exits(2).says("never imported");

    scratch.ok(&IMPORT);
    assert_eq!(scratch.read("data/mentors.xml"), mentors.replace(">14<", ">16<"));
    assert_eq!(scratch.read("data/metatypes.xml"), metatypes.replace(">30<", ">31<"));
    scratch.replace("data/metatypes.xml", ">31<", ">32<");
    scratch.ok(&IMPORT).says("data is up to date");
    scratch.ok(&EXPORT);
    assert_eq!(
        scratch.snapshot("").iter().filter(|(name, _)| name.ends_with(".loreport")).count(),
        1
    );
}

#[test]
fn a_problem_in_one_file_stops_them_all() {
    let scratch = exported();
    scratch.replace("data/metatypes.xml", ">30<", ">35<");
    edit(&scratch, edit_both);
    let before = scratch.snapshot("");
    scratch.run(&IMPORT).exits(1).says("conflict").says("Rushling");
    assert!(scratch.snapshot("") == before);

    edit(&scratch, |book| {
        book.delete_sheet("metatypes_metavariants");
        book.sheet("mentors").set("Heron", "bonus", "specificskil(name: Con, bonus: 2)");
    });
    scratch.run(&IMPORT).exits(1).says("mentors!E2");
    scratch.run(&["check", "book.xlsx"]).exits(1).says("mentors!E2");
}

#[test]
fn a_file_that_was_removed_since_stays_removed() {
    let scratch = exported();
    std::fs::remove_file(scratch.path("data/mentors.xml")).unwrap();
    scratch.ok(&IMPORT).says("is not there");
    assert!(!scratch.path("data/mentors.xml").exists());
}

#[test]
fn sheets_can_be_deleted_or_renamed() {
    let scratch = exported();
    edit(&scratch, |book| {
        book.sheet("mentors").name = "Spirits".into();
        book.sheet("Spirits").set("Heron", "page", "16");
    });
    scratch.ok(&IMPORT).says("1 changed");
    edit(&scratch, |book| book.sheets.retain(|sheet| !sheet.name.starts_with("metatypes")));
    scratch.ok(&IMPORT).says("data is up to date");
}

#[test]
fn it_is_not_taken_for_one_dataset() {
    let scratch = exported();
    scratch.run(&["convert", "book.xlsx", "data/mentors.xml"]).exits(2).says("name a folder");
    scratch.run(&["convert", "data/mentors.xml", "book.xlsx"]).exits(2).says("--force");
    scratch.run(&["convert", "data", "all.csv"]).exits(2).says(".xlsx");
    scratch.run(&["convert", "data", "new.xlsx", "--fresh"]).exits(2).says("leave out --fresh");
}

#[test]
fn a_layer_is_made_from_all_its_sheets() {
    let scratch = exported();
    edit(&scratch, edit_both);
    scratch.ok(&["layer", "make", "data", "book.xlsx", "-o", "House Rules"]);
    let files: Vec<_> = scratch.snapshot("House Rules").into_iter().map(|(name, _)| name).collect();
    assert_eq!(files, ["amend_mentors.xml", "amend_metatypes.xml", "manifest.xml"]);
    scratch.ok(&["layer", "apply", "data", "House Rules", "-o", "layered"]);
    scratch.ok(&IMPORT);
    for file in ["mentors.xml", "metatypes.xml"] {
        scratch.ok(&["diff", &format!("data/{file}"), &format!("layered/{file}")]);
    }
}

#[test]
fn no_layer_is_made_from_a_partial_sort() {
    let scratch = exported();
    edit(&scratch, |book| {
        let sheet = book.sheet("mentors");
        let ids: Vec<_> = sheet.rows.iter().map(|row| row[0].clone()).collect();
        sheet.sort_by("name");
        sheet.rows.iter_mut().zip(ids).for_each(|(row, id)| row[0] = id);
    });
    scratch
        .run(&["layer", "make", "data", "book.xlsx", "-o", "rules"])
        .exits(1)
        .says("slipped-rows");
}
