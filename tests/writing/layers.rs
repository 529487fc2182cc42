//! A layer's earlier rules are work like any other.

use super::editions;
use crate::support::Scratch;

fn make(copy: &str) -> Vec<&str> {
    vec!["layer", "make", "old.xml", copy, "-o", "rules"]
}

fn with(copy: &'static str, flag: &'static str) -> Vec<&'static str> {
    [make(copy), vec![flag]].concat()
}

fn loaded(scratch: &Scratch) -> String {
    scratch.ok(&["layer", "apply", "old.xml", "rules"]).stdout
}

/// Saves the mentors as `copy`, with another page for Heron.
fn copy_with_page(scratch: &Scratch, copy: &str, page: &str) {
    if !scratch.path(copy).exists() {
        scratch.ok(&["convert", "old.xml", copy]);
    }
    if copy.ends_with(".xlsx") {
        scratch.edit_workbook(copy, |book| book.set("Heron", "page", page));
    } else {
        scratch.write(
            copy,
            scratch.read("old.xml").replacen("<page>12<", &format!("<page>{page}<"), 1),
        );
    }
}

#[test]
fn an_editor_changes_their_own_rule_and_clashes_with_anothers() {
    for [first, second] in [["first.xlsx", "second.xlsx"], ["first.xml", "second.xml"]] {
        let scratch = editions();
        for page in ["110", "111"] {
            copy_with_page(&scratch, first, page);
            scratch.ok(&make(first));
        }
        copy_with_page(&scratch, second, "999");
        scratch.run(&make(second)).exits(1).says("error[conflict]");
        scratch.run(&with(second, "--update")).exits(1).says("\"111\"");
        scratch.ok(&with(second, "--ours"));
        assert!(loaded(&scratch).contains("<page>111<"));
        copy_with_page(&scratch, second, "9999");
        scratch.ok(&with(second, "--force"));
        assert!(loaded(&scratch).contains("<page>9999<"));
    }
}

#[test]
fn a_copy_that_lacks_a_rule_loses_it_only_by_force() {
    let scratch = editions();
    copy_with_page(&scratch, "first.xml", "111");
    scratch.ok(&make("first.xml"));
    scratch.write("second.xml", scratch.read("old.xml").replace("Otter cannot", "Otter will not"));
    scratch
        .run(&make("second.xml"))
        .exits(2)
        .says("needs-force")
        .says("page: \"111\" in the folder");
    scratch.ok(&with("second.xml", "--update"));
    assert!(loaded(&scratch).contains("<page>111<") && loaded(&scratch).contains("will not pass"));
    scratch.run(&make("first.xml")).exits(2).says("needs-force");
    scratch.ok(&with("first.xml", "--force"));
    assert!(!loaded(&scratch).contains("will not pass"));
}

#[test]
fn a_rule_for_a_record_that_the_game_has_dropped_stays() {
    let scratch = editions();
    scratch.write("first.xml", scratch.read("old.xml").replace("<name>Leech", "<name>Great Leech"));
    scratch.ok(&make("first.xml"));
    scratch.copy("new.xml", "old.xml");
    scratch.ok(&["convert", "old.xml", "second.xlsx"]);
    scratch.edit_workbook("second.xlsx", |book| book.set("Otter", "page", "9"));
    for _ in 0..2 {
        scratch.ok(&make("second.xlsx")).says("Leech").says("kept 1 earlier rule");
        assert_eq!(scratch.read("rules/amend_mentors.xml").matches("Great Leech").count(), 1);
    }
}

#[test]
fn edited_cells_are_checked_as_in_an_import() {
    let scratch = editions();
    copy_with_page(&scratch, "book.xlsx", "two hundred");
    scratch.ok(&make("book.xlsx")).says("book.xlsx, mentors!R2");
    scratch.edit_workbook("book.xlsx", |book| book.set("Otter", "name", ""));
    scratch.run(&make("book.xlsx")).exits(1).says("edits-refused");
    scratch.ok(&with("book.xlsx", "--allow-errors"));
}
