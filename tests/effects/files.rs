//! Editing, comparing and converting both containers.

use serde_json::{Value, json};

use crate::support::{Scratch, changed_lines, fixture, record};

const CAMPAIGN: &str = "effects/campaign/db.xml";

/// The text of `path` after an edit to its IR file.
fn edited(scratch: &Scratch, path: &str, edit: impl FnOnce(&mut Value)) -> String {
    let out = format!("edited.{}", path.rsplit('.').next().unwrap());
    scratch.ok(&["convert", path, "work.lore.json"]);
    scratch.edit_json("work.lore.json", edit);
    scratch.ok(&["convert", "work.lore.json", &out]);
    scratch.read(&out)
}

#[test]
fn editing_one_expression_leaves_the_others_alone() {
    let scratch = Scratch::new();
    scratch.write("list.txt", "# mine\r\nOdd\t[ Pace =6 ,Run + 01d ,>AP+1 ]  \r\n");
    scratch.ok(&["convert", "list.txt", "list.lore.json"]);
    scratch.edit_json("list.lore.json", |ir| {
        let expressions = &mut record(ir, "Odd")["fields"]["expression"];
        expressions[0]["amount"] = "=8".into();
        expressions.as_array_mut().unwrap().push("Parry-1".into());
    });
    scratch.ok(&["convert", "list.lore.json", "list.txt"]);
    assert_eq!(
        scratch.read("list.txt"),
        "# mine\r\nOdd\t[ Pace =8 ,Run + 01d ,>AP+1 ,Parry -1 ]  \r\n"
    );
}

#[test]
fn an_effect_in_a_description_is_edited_in_place() {
    let (scratch, path) = (Scratch::new(), fixture(CAMPAIGN));
    let text = edited(&scratch, &path, |ir| {
        let effect = &mut record(ir, "Marsh Born")["fields"]["description"]["effect"];
        effect["expression"][0]["amount"] = 3.into();
    });
    assert_eq!(text, scratch.read(&path).replace("Athletics +2", "Athletics +3"));
    let run = scratch.run(&["diff", &path, "edited.xml"]).exits(1);
    run.says("changed edge \"Marsh Born\"").says("description > Athletics: +2 -> +3");
}

#[test]
fn new_and_copied_entries_take_the_next_free_ids() {
    let (scratch, path) = (Scratch::new(), fixture(CAMPAIGN));
    let text = edited(&scratch, &path, |ir| {
        let mut copy = record(ir, "Off Balance").clone();
        copy["fields"]["name"] = "Reeling".into();
        let new = json!({ "kind": "effect", "fields": { "name": "Glare [Notice -2]" } });
        ir["records"].as_array_mut().unwrap().extend([new, copy]);
    });
    assert!(text.contains("<id-00008>\n\t\t\t<label type=\"string\">Glare [Notice -2]</label>"));
    assert!(text.contains("Reeling [Parry -2]</label>\n\t\t</id-00009>"), "{text}");
    assert_eq!(changed_lines(&scratch.read(&path), &text), (0, 9));
}

#[test]
fn a_diff_goes_by_expression_and_respacing_is_presentation() {
    let scratch = Scratch::new();
    let [old, new] = ["v1", "v2"].map(|version| fixture(&format!("effects/{version}/effects.txt")));
    let run = scratch.run(&["diff", &old, &new]).exits(1).says("  Parry: -2 -> -1\n");
    assert!(!run.stdout.contains("Steady Hand"));
    scratch.write("other.txt", scratch.read(&old).replace("[Parry -2]", "[Pace -2]"));
    scratch.run(&["diff", &old, "other.txt"]).exits(1).says("Parry -2 -> Pace -2");
}

#[test]
fn a_list_and_a_master_list_convert_into_each_other() {
    let (scratch, list) = (Scratch::new(), fixture("effects/v1/effects.txt"));
    scratch.ok(&["convert", &list, "db.xml", "--no-residue"]);
    let xml = scratch.read("db.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let label = document.descendants().find(|node| node.has_tag_name("label")).unwrap();
    let path: Vec<_> = label.ancestors().map(|node| node.tag_name().name()).collect();
    assert_eq!(path, ["label", "id-00001", "effects", "root", ""]);
    assert_eq!(label.text(), Some("Off Balance [Parry -2]"));
    scratch.ok(&["convert", "db.xml", "back.txt", "--no-residue"]);
    scratch.ok(&["diff", &list, "back.txt"]);
}

#[test]
fn a_list_goes_into_a_campaign_without_harming_it() {
    let scratch = Scratch::new();
    scratch.copy(&fixture(CAMPAIGN), "db.xml");
    let before = scratch.read("db.xml");
    scratch.ok(&["convert", "db.xml", "list.txt", "--no-residue"]);
    scratch.replace(
        "list.txt",
        "Off Balance [Parry -2]",
        "Glare [Notice -2]\nOff Balance [Parry -1]",
    );
    scratch.ok(&["convert", "list.txt", "db.xml", "--no-residue"]);
    assert_eq!(changed_lines(&before, &scratch.read("db.xml")), (1, 4));
}

#[test]
fn a_fresh_list_of_bare_names_is_recognised_again() {
    let scratch = Scratch::new();
    let records = json!([{ "kind": "effect", "fields": { "name": "#1 Fan" } }]);
    let ir = json!({ "loreport": 1, "format": "effects", "dialect": "list", "records": records });
    scratch.write("in.lore.json", ir.to_string());
    scratch.ok(&["convert", "in.lore.json", "list.txt"]);
    assert_eq!(scratch.read("list.txt"), "# loreport: effects\n\\#1 Fan\n");
    scratch.ok(&["verify", "list.txt"]);
}

#[test]
fn prose_and_bad_fields_are_refused() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "Bring dice [1].\nAsk about the eels.\n");
    scratch.run(&["show", "notes.txt"]).exits(2).says("unrecognised");
    scratch.ok(&["convert", &fixture("effects/v1/effects.txt"), "list.lore.json"]);
    scratch.replace("list.lore.json", "\"-2\"", "\"lots\"");
    scratch.run(&["convert", "list.lore.json", "out.txt"]).exits(2).says("bad-expression");
    assert!(!scratch.path("out.txt").exists());
}

#[test]
fn the_frozen_sample_opens() {
    let scratch = Scratch::new();
    scratch.ok(&["convert", &fixture("frozen/v1/effects/db.lore.json"), "db.xml"]);
    assert_eq!(scratch.bytes("db.xml"), scratch.bytes(&fixture(CAMPAIGN)));
}

#[test]
fn entries_from_another_database_take_free_ids() {
    let scratch = Scratch::new();
    scratch.write("new.txt", "Blessed [Spirit +1]\nCursed [Trait -1]\nOff Balance [Parry -3]\n");
    scratch.ok(&["convert", "new.txt", "new.xml"]);
    scratch.copy(&fixture(CAMPAIGN), "db.xml");
    scratch.ok(&["convert", "new.xml", "db.xml", "--update"]).says("2 added, 0 removed, 1 changed");
    let changes = scratch.run(&["diff", &fixture(CAMPAIGN), "db.xml", "--format", "json"]).json();
    let changes = changes["changes"].as_array().unwrap();
    assert!(
        changes.iter().all(|change| change["kind"] == "effect" && change["old_key"].is_null()),
        "{changes:#?}"
    );
}
