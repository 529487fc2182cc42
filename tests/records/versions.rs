//! Several versions of a file are divided alike, whatever each would suggest alone.

use crate::support::laws::patches_both_ways;
use crate::support::{Scratch, fixture};

/// Alone, this is one record under each key.
const ALIKE: &str = r#"{"burn": {"a": 1, "b": 2, "c": 3}, "cut": {"a": 4, "b": 5, "c": 6}}"#;
/// Alone, this is two tables of numbers.
const UNLIKE: &str = r#"{"burn": {"a": 1, "b": 2, "c": 3}, "cut": {"a": 4, "x": 5, "y": 6}}"#;

#[test]
fn a_diff_shows_the_edit_and_not_the_division() {
    let scratch = Scratch::new();
    for (old, new, summary) in [
        (ALIKE, UNLIKE, "2 added, 2 removed, 0 changed"),
        (UNLIKE, ALIKE, "0 added, 0 removed, 1 changed"),
        ("[]", r#"[{"patrol_id": "a"}]"#, "1 added, 0 removed, 0 changed"),
        (r#"[{"patrol_id": "a"}]"#, "[]", "0 added, 1 removed, 0 changed"),
        ("<a><b>1</b></a>", "<a><b>1</b><b>2</b></a>", "1 added, 0 removed, 0 changed"),
        ("<a><b>1</b><b>2</b></a>", "<a><b>1</b></a>", "0 added, 1 removed, 0 changed"),
    ] {
        scratch.write("old.json", old);
        scratch.write("new.json", new);
        scratch.run(&["diff", "old.json", "new.json"]).exits(1).says(summary);
        patches_both_ways(&scratch, "old.json", "new.json");
    }
}

#[test]
fn a_patch_a_merge_and_a_workbook_reach_a_version_that_is_divided_otherwise() {
    let scratch = Scratch::new();
    let edit = |text: &str| text.replace("\"a\": 1", "\"a\": 9");
    scratch.write("base.json", ALIKE);
    scratch.write("ours.json", edit(ALIKE));
    scratch.write("theirs.json", UNLIKE);
    let merged = scratch.ok(&["merge", "base.json", "ours.json", "theirs.json"]).stdout;
    assert_eq!(merged, edit(UNLIKE));

    scratch.run(&["diff", "base.json", "ours.json", "--format", "json", "-o", "fix.json"]).exits(1);
    assert_eq!(scratch.ok(&["patch", "theirs.json", "fix.json"]).stdout, edit(UNLIKE));

    scratch.ok(&["convert", "base.json", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| book.set("burn", "a", "9"));
    scratch.ok(&["convert", "book.xlsx", "theirs.json"]);
    assert_eq!(scratch.read("theirs.json"), edit(UNLIKE));
}

#[test]
fn the_order_of_keyed_records_is_data() {
    let scratch = Scratch::new();
    scratch.write("old.yaml", "fog: Hidden.\nfrost: Ends.\n");
    scratch.write("new.yaml", "frost: Ends.\nfog: Hidden.\n");
    scratch.run(&["diff", "old.yaml", "new.yaml"]).exits(1).says("moved");
}

#[test]
fn a_folders_diff_and_patch_include_these_files() {
    let scratch = Scratch::new();
    for version in ["v1", "v2"] {
        scratch.copy(&fixture(&format!("poi/{version}")), version);
        scratch.copy(&fixture(&format!("records/{version}")), version);
    }
    scratch.write("v1/gone.yaml", "- id: a\n");
    scratch.write("v2/new.xml", "<a><b/><b/></a>");
    scratch.run(&["diff", "v1", "v2"]).exits(1).says("page: 13 -> 14");
    scratch.run(&["diff", "v1", "v2", "--format", "json", "-o", "fix.json"]).exits(1);
    scratch.ok(&["patch", "v1", "fix.json", "-o", "v1"]);
    assert_eq!(scratch.snapshot("v1"), scratch.snapshot("v2"));
}

#[test]
fn the_frozen_samples_open() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("frozen/v2/records"), ".");
    for carrier in ["totems.lore.json", "totems.xlsx"] {
        scratch.ok(&["convert", carrier, &format!("{carrier}.d/totems.json")]);
        assert_eq!(scratch.bytes(&format!("{carrier}.d/totems.json")), scratch.bytes("old.json"));
    }
    assert_eq!(scratch.ok(&["patch", "old.json", "patch.json"]).stdout, scratch.read("new.json"));
}
