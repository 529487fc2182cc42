//! Nested values as columns of their own.

use crate::support::Scratch;
use crate::support::workbook::Workbook;

const ITEMS: &str = r#"[
{"id": 1, "name": "Eel", "system": {"cost": 1, "range": {"max": 2}}, "a.b": 1, "owners": {"k2Qz81LmP0aXw7Tc": 3}},
{"id": 2, "name": "Pike", "system": {"range": {"max": 4}, "cost": 3}, "a.b": 2, "owners": {}}
]
"#;

fn exported(edit: impl FnOnce(&mut Workbook)) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("items.json", ITEMS);
    scratch.ok(&["convert", "items.json", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", edit);
    scratch
}

#[test]
fn a_nested_value_is_edited_added_and_removed_in_its_own_cell() {
    let scratch = exported(|book| {
        assert_eq!(book.cell("Eel", "owners"), "k2Qz81LmP0aXw7Tc: 3");
        book.set("Eel", "system.range.max", "");
        book.set("Pike", "system.cost", "30");
        book.set("Pike", "system.weight", "5");
        book.set("Pike", r"a\.b", "20");
    });
    // Another value of the same group has changed in the file meanwhile.
    scratch.replace("items.json", r#""max": 4"#, r#""max": 40"#);
    scratch.ok(&["convert", "book.xlsx", "items.json"]);
    let wanted = ITEMS
        .replace(r#", "range": {"max": 2}"#, "")
        .replace(r#"4}, "cost": 3}, "a.b": 2"#, r#"40}, "cost": 30, "weight": 5}, "a.b": 20"#);
    assert_eq!(scratch.read("items.json"), wanted);
    scratch.ok(&["verify", "items.json"]);
}

#[test]
fn a_table_may_have_a_group_in_one_cell() {
    let scratch = Scratch::new();
    scratch.write("items.json", ITEMS);
    scratch.write(
        "old.csv",
        "id,name,system,#table records:json record\n1,Eel,\"(cost: 9, range(max: 2))\"\n2,Pike,\n",
    );
    scratch.ok(&["convert", "old.csv", "items.json"]);
    let wanted = ITEMS
        .replace(r#""cost": 1"#, r#""cost": 9"#)
        .replace(r#" "system": {"range": {"max": 4}, "cost": 3},"#, "");
    assert_eq!(scratch.read("items.json"), wanted);
}

#[test]
fn a_group_is_not_given_both_whole_and_in_parts() {
    let scratch = exported(|book| book.set("Pike", "system.range", "far"));
    scratch.run(&["convert", "book.xlsx", "items.json"]).exits(2);
    let scratch = exported(|book| book.set("Pike", "system", "none"));
    scratch.run(&["convert", "book.xlsx", "items.json"]).exits(2).says("both whole and in parts");
    assert_eq!(scratch.read("items.json"), ITEMS);
}

#[test]
fn an_edit_never_lands_in_another_slot_of_a_list_of_numbers() {
    for slots in [["10, 20, 30", "20, 30, 40", "10, 25, 30"], ["0, 1, 0", "1, 0, 0", "0, 0, 1"]] {
        let scratch = Scratch::new();
        for (name, slots) in ["base.json", "ours.json", "theirs.json"].into_iter().zip(slots) {
            scratch.write(name, format!(r#"{{"id": "a", "name": "A", "slots": [{slots}]}}"#));
        }
        scratch.run(&["merge", "base.json", "ours.json", "theirs.json"]).exits(1);
        scratch.run(&["diff", "base.json", "theirs.json", "-o", "fix.json"]).exits(1);
        scratch.run(&["patch", "ours.json", "fix.json"]).exits(1).says("by position");
    }
}
