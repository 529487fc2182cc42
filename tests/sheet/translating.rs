//! Language files beside their originals: what is missing, and the translator's workbook.

use super::edit;
use crate::support::workbook::{Sheet, Workbook};
use crate::support::{Scratch, changed_lines, corpus, fixture};

const FILE: &str = "de-de_data.xml";
const EXPORT: [&str; 5] = ["convert", FILE, "book.xlsx", "--base", "data"];
const IMPORT: [&str; 3] = ["convert", "book.xlsx", FILE];

const SKILLS: &str = "<chummer><categories><category>Fen</category></categories><skills><skill>\
    <id>7c1d2e30-5a41-4b52-8c63-9d74e5f6a801</id><name>Poling</name><specs><spec>Punts</spec>\
    </specs></skill></skills></chummer>";

fn translation() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("translation"), ".");
    scratch
}

/// Types the translation of one part of a record.
fn translate(sheet: &mut Sheet, record: &str, part: &str, text: &str) {
    let row = sheet.rows.iter().position(|row| row[1] == record && row[2] == part).unwrap();
    let column = sheet.column("translation");
    *sheet.at(row, column) = text.to_owned();
}

#[test]
fn check_lists_what_is_untranslated_or_orphaned() {
    translation()
        .ok(&["check", FILE, "--base", "data"])
        .says("mentor \"Newt\" of mentors.xml has no translation\n")
        .says("mentor \"Crake\" of mentors.xml has no translation of the disadvantage \"Slow.\"")
        .says("mentor \"Gone\" of mentors.xml is gone or renamed")
        .says("mentors.xml, mentors: 0 of 2 translated, 1 partly, 1 untranslated, 1 orphaned")
        .says("3 warnings and 1 note");
}

#[test]
fn a_base_without_the_originals_is_refused() {
    let scratch = translation();
    scratch.write("other/empty/readme.md", "");
    scratch.run(&["check", FILE, "--base", "other/empty"]).exits(2).says("not-a-base");
}

#[test]
fn the_workbook_has_the_original_beside_each_translation() {
    let scratch = translation();
    scratch.ok(&EXPORT);
    let book = Workbook::read(&scratch.bytes("book.xlsx"));
    let shown: Vec<_> = book.rows.iter().map(|row| row[1..6].join("|")).collect();
    assert_eq!(
        shown[..6],
        [
            "record|part|original|translation|status",
            "Crake|name|Crake|Ralle|",
            "Crake|advantage|Sharp eyes.|Scharfe Augen.|",
            "Crake|disadvantage|Slow.||missing",
            "Crake|page|1||",
            "Crake|choice|Wade|Waten|",
        ]
    );
    assert_eq!(
        (&*shown[6], &*shown[10]),
        ("Newt|name|Newt||missing", "Gone|name|Gone|Fort|orphaned")
    );
    edit(&scratch, |book| book.sort_by("original"));
    scratch.ok(&IMPORT).says("up to date");
}

#[test]
fn a_filled_row_adds_its_entry_and_clearing_it_takes_that_back() {
    let scratch = translation();
    let before = scratch.read(FILE);
    scratch.ok(&EXPORT);
    edit(&scratch, |book| translate(book, "Newt", "name", "Molch"));
    scratch.run(&EXPORT).exits(2).says("never imported");
    scratch.ok(&IMPORT).says("1 added, 0 removed, 0 changed");
    assert_eq!(changed_lines(&before, &scratch.read(FILE)), (0, 5));
    scratch.ok(&IMPORT).says("up to date");
    edit(&scratch, |book| translate(book, "Newt", "name", ""));
    scratch.ok(&IMPORT);
    assert_eq!(scratch.read(FILE), before);
}

#[test]
fn a_table_that_the_language_lacks_is_added_with_its_first_text() {
    let scratch = translation();
    scratch.write("data/skills.xml", SKILLS);
    scratch.ok(&EXPORT);
    scratch.replace(FILE, "Ralle", "Wiesenralle");
    edit(&scratch, |book| {
        translate(book.sheet("skills"), "Fen", "category", "Moor");
        translate(book.sheet("skills"), "Poling", "spec", "Kähne");
    });
    scratch.ok(&IMPORT);
    let written = scratch.read(FILE);
    for expected in [
        "Wiesenralle",
        "<chummer file=\"skills.xml\">",
        "<category translate=\"Moor\">Fen</category>",
        "<spec translate=\"Kähne\">Punts</spec>",
    ] {
        assert!(written.contains(expected), "{written}");
    }
    scratch
        .ok(&["check", FILE, "--base", "data"])
        .says("skills.xml, skills: 0 of 1 translated, 1 partly");
}

#[test]
fn interface_strings_are_compared_with_the_english_ones() {
    let scratch = Scratch::new();
    let strings = |pairs: &[(&str, &str)]| {
        let string = |(key, text): &(&str, &str)| {
            format!("<string>\n  <key>{key}</key>\n  <text>{text}</text>\n</string>\n")
        };
        format!(
            "<chummer><name>x</name><strings>\n{}</strings></chummer>",
            pairs.iter().map(string).collect::<String>()
        )
    };
    scratch.write("lang/en-us.xml", strings(&[("Wait", "Wait?"), ("Go", "Go!")]));
    scratch.write("lang/de-de.xml", strings(&[("Wait", "Warten?"), ("Old", "Alt")]));
    scratch.write("data/readme.md", "");
    for base in ["lang/en-us.xml", "lang", "data"] {
        scratch
            .ok(&["check", "lang/de-de.xml", "--base", base])
            .says("1 of 2 translated, 1 untranslated, 1 orphaned");
    }
    scratch.ok(&["convert", "lang/de-de.xml", "book.xlsx", "--base", "lang"]);
    edit(&scratch, |book| {
        translate(book, "Go", "text", "Los!");
        translate(book, "Old", "text", "");
    });
    scratch.ok(&["convert", "book.xlsx", "lang/de-de.xml"]);
    assert_eq!(scratch.read("lang/de-de.xml"), strings(&[("Wait", "Warten?"), ("Go", "Los!")]));
}

#[test]
fn a_blank_cell_of_a_fresh_csv_removes_nothing() {
    let scratch = translation();
    scratch.ok(&["convert", FILE, "table.csv", "--base", "data", "--fresh"]);
    scratch.replace("table.csv", "Newt,,missing", "Newt,Molch,missing");
    scratch.replace("table.csv", "Ralle", "");
    scratch.ok(&["convert", "table.csv", FILE]).says("1 added, 0 removed, 0 changed");
}

#[test]
fn of_two_entries_the_one_that_chummer_uses_is_shown_and_edited() {
    let scratch = Scratch::new();
    let strings = |texts: [&str; 2]| {
        let entries =
            texts.map(|text| format!("<string><key>Go</key><text>{text}</text></string>"));
        format!("<chummer><name>Fen</name><strings>{}</strings></chummer>", entries.concat())
    };
    scratch.write("en-us.xml", strings(["Go", "Go"]));
    scratch.write("de-de.xml", strings(["Erstes", "Letztes"]));
    scratch
        .run(&["check", "de-de.xml", "--base", "en-us.xml"])
        .says("duplicate-translation")
        .says("Letztes");
    scratch.ok(&["convert", "de-de.xml", "book.xlsx", "--base", "en-us.xml"]);
    edit(&scratch, |book| book.set("Letztes", "translation", "Los"));
    scratch.ok(&["convert", "book.xlsx", "de-de.xml"]);
    assert_eq!(scratch.read("de-de.xml"), strings(["Erstes", "Los"]));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_language_file_gains_one_translation_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.copy(&corpus("releases/5.226.0/lang/de-de_data.xml"), FILE);
    let before = scratch.read(FILE);
    scratch.ok(&[
        "convert",
        FILE,
        "book.xlsx",
        "--base",
        &corpus("releases/5.226.0/data/weapons.xml"),
    ]);
    edit(&scratch, |book| {
        let weapons = book.sheet("weapons");
        let is_missing = |row: &Vec<String>| row[0] == "weapons" && row[5] == "missing";
        let row = weapons.rows.iter().position(is_missing).unwrap();
        *weapons.at(row, 4) = "Übersetzt".to_owned();
    });
    scratch.ok(&IMPORT).says("1 added, 0 removed, 0 changed");
    assert_eq!(changed_lines(&before, &scratch.read(FILE)), (0, 5));
}

#[test]
fn a_language_file_named_beside_the_data_is_compared_with_it() {
    translation().ok(&["check", "data", FILE]).says("\"Newt\" of mentors.xml has no translation");
}

#[test]
fn a_plain_table_of_translations_has_no_errors() {
    let table = translation().ok(&["convert", FILE, "-", "--to", "csv"]).stdout;
    assert!(table.contains("Ralle") && !table.contains("#known errors"), "{table}");
}
