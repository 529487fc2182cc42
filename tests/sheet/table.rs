//! csv and tsv that we export.

use super::carrying::AWKWARD;
use super::mentors;
use crate::support::{Scratch, changed_lines, fixture};

#[test]
fn a_table_holds_one_kind_and_leaves_the_others_alone() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("optolith/v2"), "data");
    let before = scratch.snapshot("data");
    scratch.ok(&["convert", "data", "main.csv"]).says("2 patron_categories");
    scratch.ok(&["convert", "data", "other.tsv", "--kind", "patron_categories"]).says("3 patrons");
    assert!(scratch.read("main.csv").contains("\"Swimming, Body Control, Pickpocket\""));
    for table in ["main.csv", "other.tsv"] {
        scratch.ok(&["convert", table, "data"]).says("up to date");
    }
    assert!(scratch.snapshot("data") == before);
    scratch.run(&["convert", "data", "x.csv", "--kind", "mentor"]).exits(2).says("use patron");
}

#[test]
fn nothing_in_a_table_is_a_formula_and_the_text_returns() {
    let scratch = mentors();
    let original = scratch.read("mentors.xml");
    for text in ["+2 dice", "=2", "@Attack -2", "'quoted", "'=2", "01", "+2", "-x", "#N/A"] {
        let source = original.replace("All: +2 dice for Diving tests.", text);
        scratch.write("source.xml", &source);
        scratch.ok(&["convert", "source.xml", "table.tsv", "--force", "--fresh"]);
        let table = scratch.read("table.tsv");
        assert!(!table.split('\t').any(|cell| cell.starts_with(['=', '+', '-', '@'])), "{text}");
        scratch.ok(&["convert", "table.tsv", "mentors.xml"]);
        assert_eq!(scratch.read("mentors.xml"), source);
    }
}

#[test]
fn an_edited_table_is_not_overwritten_until_it_is_imported() {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    scratch.ok(&["convert", "mentors.xml", "table.csv"]);
    scratch.replace("table.csv", "FEN,14", "FEN,16.0");
    scratch.run(&["convert", "mentors.xml", "table.csv"]).exits(2).says("--force");
    scratch.ok(&["convert", "table.csv", "mentors.xml"]);
    assert_eq!(changed_lines(&before, &scratch.read("mentors.xml")), (1, 1));
    assert!(scratch.read("mentors.xml").contains("<page>16</page>"));
    scratch.ok(&["convert", "mentors.xml", "table.csv"]);
}

#[test]
fn errors_that_the_data_had_do_not_stop_a_table() {
    let scratch = Scratch::new();
    scratch.write("mentors.xml", AWKWARD);
    scratch.run(&["check", "mentors.xml"]).exits(1);
    scratch.ok(&["convert", "mentors.xml", "table.csv"]);
    scratch.ok(&["convert", "table.csv", "back.xml"]);
}

#[test]
fn rewriting_a_hand_made_table_with_its_own_records_reports_no_removal() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("sheet/new-mentors.csv"), "new.csv");
    scratch.ok(&["convert", "new.csv", "new.xlsx"]);
    let run = scratch.ok(&["convert", "new.xlsx", "new.csv"]).says("wrote new.csv");
    assert!(!run.stderr.contains("1 removed"), "{}", run.stderr);
    scratch.ok(&["diff", &fixture("sheet/new-mentors.csv"), "new.csv"]);
}
