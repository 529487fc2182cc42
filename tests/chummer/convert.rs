//! The IR file, and the rules for an output that exists.

use serde_json::{Value, json};

use super::{shuffled, with_mentors};
use crate::support::{Run, Scratch, changed_lines, fixture, record};

/// The text that `file` becomes when its IR file is edited.
fn edited(scratch: &Scratch, file: &str, edit: impl FnOnce(&mut Value)) -> String {
    scratch.ok(&["convert", file, "edit.lore.json", "--force"]);
    scratch.edit_json("edit.lore.json", edit);
    scratch.ok(&["convert", "edit.lore.json", "-"]).stdout
}

#[test]
fn a_new_field_takes_its_usual_place() {
    let scratch = with_mentors();
    let text =
        edited(&scratch, "mentors.xml", |ir| record(ir, "Otter")["fields"]["hide"] = json!(""));
    let expected =
        scratch.read("mentors.xml").replace("<name>Otter", "<hide />\n      <name>Otter");
    assert_eq!(text, expected);
}

#[test]
fn a_renamed_record_keeps_its_place_and_its_comment() {
    let scratch = with_mentors();
    let text = edited(&scratch, "mentors.xml", |ir| record(ir, "Moth")["fields"]["id"] = json!(7));
    assert_eq!(changed_lines(&scratch.read("mentors.xml"), &text), (1, 1));
}

#[test]
fn a_removed_record_takes_only_its_own_lines() {
    let scratch = with_mentors();
    let text = edited(&scratch, "mentors.xml", |ir| {
        ir["records"].as_array_mut().unwrap().retain(|record| record["label"] != "Leech");
    });
    assert_eq!(changed_lines(&scratch.read("mentors.xml"), &text), (14, 0));
}

#[test]
fn a_new_choice_with_nothing_to_grant_gets_selecttext_where_it_must() {
    let add_choice = |label: &'static str| {
        move |ir: &mut Value| {
            let choices = record(ir, label)["fields"]["choices"]["choice"].as_array_mut().unwrap();
            choices.push(json!({ "name": "Calm" }));
        }
    };
    let scratch = with_mentors();
    let sr4 = edited(&scratch, &fixture("chummer/sr4/mentors.xml"), add_choice("Bittern"));
    assert!(
        sr4.contains("Calm</name>\r\n\t\t\t\t\t<bonus>\r\n\t\t\t\t\t\t<selecttext />"),
        "{sr4}"
    );
    assert!(!edited(&scratch, "mentors.xml", add_choice("Heron")).contains("selecttext"));
    scratch.replace("mentors.xml", "Heron</name>", "Heron</name><category>Animal</category>");
    assert!(edited(&scratch, "mentors.xml", add_choice("Heron")).contains("selecttext"));
}

#[test]
fn a_file_that_breaks_the_rules_is_not_corrected() {
    let scratch = Scratch::new();
    let text = "<chummer><mentors><mentor><page>1</page><category>A</category>\
        <choices><choice><name>B</name></choice></choices><name>C</name></mentor></mentors></chummer>";
    scratch.write("odd.xml", text);
    assert_eq!(edited(&scratch, "odd.xml", |_| {}), text);
}

#[test]
fn an_ir_file_can_be_written_from_nothing() {
    let scratch = Scratch::new();
    let records = json!([{ "kind": "mentor", "fields": { "name": "Newt", "page": 3 } }]);
    scratch.write(
        "a.lore.json",
        json!({ "loreport": 1, "format": "chummer", "records": records }).to_string(),
    );
    let expected = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<chummer>\n  <mentors>\n    <mentor>\n      \
        <name>Newt</name>\n      <page>3</page>\n    </mentor>\n  </mentors>\n</chummer>\n";
    assert_eq!(scratch.ok(&["convert", "a.lore.json", "-"]).stdout, expected);
}

#[test]
fn a_bad_ir_file_is_refused_with_its_line() {
    let scratch = with_mentors();
    scratch.ok(&["convert", "mentors.xml", "good.lore.json"]);
    for (old, new, message) in [
        ("\"loreport\": 2", "\"loreport\": 3", "format version 3"),
        ("\"kind\": \"mentor\",", "", "bad.lore.json:6:5"),
        ("\"page\": \"12\"", "\"page\": \"\\u0002\"", "Heron: `page` holds the control character"),
        ("\"page\": \"12\"", "\"my page\": \"12\"", "`my page` is not a name"),
        ("\"template\":[", "\"template\":[7,", "delete `layout`"),
    ] {
        scratch.copy("good.lore.json", "bad.lore.json");
        scratch.replace("bad.lore.json", old, new);
        scratch.run(&["convert", "bad.lore.json", "out.xml"]).exits(2).says(message);
        assert!(!scratch.path("out.xml").exists());
    }
}

#[test]
fn utf16_comes_back_byte_for_byte() {
    let scratch = with_mentors();
    let text = format!("\u{FEFF}{}", scratch.read("mentors.xml").replace("utf-8", "utf-16"));
    scratch.write("wide.xml", text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    scratch.ok(&["convert", "wide.xml", "wide.lore.json"]);
    scratch.ok(&["convert", "wide.lore.json", "back.xml"]);
    assert_eq!(scratch.bytes("back.xml"), scratch.bytes("wide.xml"));
}

#[test]
fn an_existing_output_keeps_its_own_layout() {
    let scratch = with_mentors();
    scratch.write("theirs.xml", scratch.read("mentors.xml").replace("  ", "\t"));
    let new = fixture("chummer/v2/mentors.xml");
    scratch.ok(&["convert", &new, "theirs.xml", "--dry-run"]).says("page: 12 -> 14");
    assert!(scratch.read("theirs.xml").contains("Leech"));
    scratch.ok(&["convert", &new, "theirs.xml"]).says("1 added, 1 removed, 2 changed");
    assert_eq!(scratch.read("theirs.xml"), scratch.read(&new).replace("  ", "\t"));
    scratch.ok(&["convert", &new, "theirs.xml", "--fresh"]);
    assert!(!scratch.read("theirs.xml").contains("<!--"));
}

#[test]
fn update_removes_nothing() {
    let scratch = with_mentors();
    scratch.ok(&["convert", &fixture("chummer/v2/mentors.xml"), "mentors.xml", "--update"]);
    let run = scratch.run(&["diff", &fixture("chummer/v1/mentors.xml"), "mentors.xml"]);
    run.exits(1).says("1 added, 0 removed, 2 changed");
}

#[test]
fn what_looks_unrelated_needs_force() {
    let scratch = with_mentors();
    scratch.write("notes.xml", "<notes>my only copy</notes>");
    scratch.write("few.xml", "<chummer><mentors><mentor><id>1</id></mentor></mentors></chummer>");
    scratch.ok(&["convert", "mentors.xml", "edited.lore.json"]);
    scratch.replace("edited.lore.json", "\"page\": \"12\"", "\"page\": \"13\"");
    let sr4 = fixture("chummer/sr4/mentors.xml");
    for (input, output, reason) in [
        ("mentors.xml", "notes.xml", "it holds records data, not chummer"),
        ("mentors.xml", "edited.lore.json", "edited"),
        (sr4.as_str(), "mentors.xml", "dialect"),
        ("few.xml", "mentors.xml", "would lose 5 of its 5 records"),
    ] {
        let before = scratch.bytes(output);
        scratch.run(&["convert", input, output]).exits(2).says(reason).says("--force");
        assert_eq!(scratch.bytes(output), before);
        scratch.ok(&["convert", input, output, "--force"]);
        assert_ne!(scratch.bytes(output), before);
        scratch.write(output, before);
    }
}

#[test]
fn an_output_that_cannot_work_gets_the_command_that_would() {
    let run = with_mentors().run(&["convert", "mentors.xml", "mentors.json"]);
    run.exits(2).says("loreport convert \"mentors.xml\" \"mentors.lore.json\"");
}

#[test]
fn standard_input_is_read() {
    let scratch = with_mentors();
    scratch.write("shuffled.xml", shuffled(&scratch.read("mentors.xml")));
    let mut command = scratch.command(env!("CARGO_BIN_EXE_loreport"));
    command
        .args(["convert", "-", "-"])
        .stdin(std::fs::File::open(scratch.path("shuffled.xml")).unwrap());
    assert_eq!(Run::of(&mut command).exits(0).stdout, scratch.read("shuffled.xml"));
}
