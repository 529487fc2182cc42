//! What a diff of two mentors files says.

use super::{shuffled, with_mentors};

/// The diff after one replacement in the fixture, and its exit code.
#[track_caller]
fn check(old: &str, new: &str, code: i32, expected: &str) {
    let scratch = with_mentors();
    scratch.copy("mentors.xml", "new.xml");
    scratch.replace("new.xml", old, new);
    scratch.run(&["diff", "mentors.xml", "new.xml"]).exits(code).says(expected);
    scratch.run(&["diff", "mentors.xml", "new.xml", "--exact"]).exits(1);
}

#[test]
fn a_path_names_the_choice() {
    let path = "choice \"Adept: free levels of Stillness\" > specificpower > val: 1 -> 3";
    check("<val>1</val>", "<val>3</val>", 1, path);
}

#[test]
fn an_inserted_choice_is_one_addition() {
    let expected = "changed mentor \"Heron\"\n  + choice \"Wade\": {name: Wade}\npresentation";
    check("<choice>", "<choice><name>Wade</name></choice><choice>", 1, expected);
}

#[test]
fn invisible_changes_are_data_and_are_shown() {
    check("<page>12<", "<page>12 <", 1, "page: \"12\" -> \"12 \"");
    check("–1 die", "−1 die", 1, "<U+2212>");
    check("<name>Heron", "<hide/><name>Heron", 1, "+ hide: (empty)");
}

#[test]
fn presentation_is_reported_and_is_no_data_change() {
    check("of the night", "of the dusk", 0, "comment changed");
    check(
        "<page>12</page>",
        "<page>&#49;2</page>",
        0,
        "1 line spaced, spelt or placed differently",
    );
    check("<?xml", "\u{FEFF}<?xml", 0, "encoding UTF-8 -> UTF-8 with BOM");
    check(
        "<source>FEN</source>\n      <page>12</page>",
        "<page>12</page>\n      <source>FEN</source>",
        0,
        "fields in another order",
    );
}

#[test]
fn a_shuffled_and_reindented_copy_is_summed_up() {
    let scratch = with_mentors();
    scratch.write("copy.xml", shuffled(&scratch.read("mentors.xml")));
    let run = scratch.ok(&["diff", "mentors.xml", "copy.xml"]).says("4 records moved");
    assert_eq!(run.says("indentation 2 spaces -> 1 tab").stdout.lines().count(), 2);
}

#[test]
fn what_a_file_name_says_is_data() {
    let scratch = with_mentors();
    scratch.copy("mentors.xml", "custom_mentors.xml");
    scratch.run(&["diff", "mentors.xml", "custom_mentors.xml"]).exits(1).says("custom_mentors.xml");
}

#[test]
fn order_is_data_in_an_amend_file() {
    let scratch = with_mentors();
    scratch.copy("mentors.xml", "old/amend_mentors.xml");
    scratch.write("new/amend_mentors.xml", shuffled(&scratch.read("mentors.xml")));
    scratch.run(&["diff", "old/amend_mentors.xml", "new/amend_mentors.xml"]).exits(1).says("moved");
}

#[test]
fn show_picks_by_name_and_suggests() {
    let scratch = with_mentors();
    let run = scratch.ok(&["show", "mentors.xml", "heron"]).says("Perception");
    assert!(!run.stdout.contains("Otter"));
    scratch.run(&["show", "mentors.xml", "Herron"]).exits(2).says("did you mean `Heron`?");
}
