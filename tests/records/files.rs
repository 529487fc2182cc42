//! Opening, editing and converting one file of records.

use crate::support::workbook::Workbook;
use crate::support::{Scratch, fixture};

const TOTEMS: &str = "records/v1/totems.json";

/// The text of the file `name` after an edit of its workbook.
fn edited(name: &str, text: &str, edit: impl FnOnce(&mut Workbook)) -> String {
    let scratch = Scratch::new();
    scratch.write(name, text);
    scratch.ok(&["convert", name, "book.xlsx"]).says("is read as `records`");
    scratch.edit_workbook("book.xlsx", edit);
    scratch.ok(&["convert", "book.xlsx", name]);
    scratch.read(name)
}

#[test]
fn rows_are_edited_added_and_removed_in_every_kind_of_section() {
    let list = "- id: a\n  page: 1 # kept\n- id: b\n  page: 2\n";
    let text = edited("list.yaml", list, |book| {
        book.set("a", "page", "7");
        book.delete_row("b");
        book.add_row(&[("id", "c"), ("page", "3")]);
    });
    assert_eq!(text, "- id: a\n  page: 7 # kept\n- id: c\n  page: 3\n");

    let texts = "{\n\t\"fog\": \"Hidden.\",\n\t\"#frost\": \"Ends.\"\n}";
    let text = edited("texts.json", texts, |book| {
        book.set("fog", "#key", "mist");
        book.set("#frost", "#value", "");
        book.add_row(&[("#key", "flood"), ("#value", "Returns.")]);
    });
    assert_eq!(
        text,
        "{\n\t\"mist\": \"Hidden.\",\n\t\"#frost\": \"\",\n\t\"flood\": \"Returns.\"\n}"
    );

    let xml =
        "<all>\n <totem id='1'>Heron</totem>\n <rule/>\n <totem id='2'>Otter</totem>\n</all>\n";
    let text = edited("totems.xml", xml, |book| book.set("Otter", "#text", "Eel & Co"));
    assert_eq!(text, xml.replace("Otter", "Eel &amp; Co"));
}

#[test]
fn no_well_formed_file_is_refused() {
    let scratch = Scratch::new();
    for (name, text) in [
        ("a.json", "[]"),
        ("b.json", "{}"),
        ("c.json", "null"),
        ("d.json", r##"[[1, 2], {}, "text", {"": 1, "#key": 2, "#value": 3, "@a": 4}]"##),
        ("e.json", r##"{"#records": 1, "a": {"x": 1}, "a": [{"id": 1}, {"id": 1}]}"##),
        ("f.json", r#"{"": {"n": 1}, "b": {"n": 2}, "c": {"n": 3}, "d": {"n": 4}, "note": "x"}"#),
        ("g.yaml", "# nothing but a comment\n"),
        ("h.yml", "base: &base {a: 1}\ncopy: *base\n"),
        ("i.xml", "<a/>"),
        ("j.xml", "<document>text<b/><b/></document>"),
        ("k.xml", "<a><b/><document>1</document><c><d/><d/></c><b/><document/></a>"),
    ] {
        scratch.write(name, text);
        scratch.ok(&["verify", name]).says("records:");
    }
}

#[test]
fn a_row_of_an_object_needs_its_key() {
    let scratch = Scratch::new();
    scratch.copy(&fixture(TOTEMS), "totems.json");
    scratch.ok(&["convert", "totems.json", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| book.sheet("omens").add_row(&[("#value", "New.")]));
    scratch.run(&["convert", "book.xlsx", "totems.json"]).exits(2).says("needs a `#key`");
    assert_eq!(scratch.bytes("totems.json"), scratch.bytes(&fixture(TOTEMS)));
}

#[test]
fn a_map_chooses_the_section_and_the_key() {
    let (scratch, path) = (Scratch::new(), fixture(TOTEMS));
    let convert = |map: &str| {
        scratch.write("map.toml", format!("loreport = 1\n{map}"));
        scratch.run(&["convert", &path, "-", "--to", "ir", "--map", "map.toml"])
    };
    let ir = convert("[records.spirit]\nat = '/totems'\nkey = 'page'").exits(0).json();
    let records = ir["records"].as_array().unwrap();
    assert_eq!([&records[0]["kind"], &records[0]["key"]], ["spirit", "12"]);
    assert_eq!(records[2]["fields"]["omens"]["fog"], "Something is hidden.");
    assert_eq!(convert("[records]\nlabel = 'page'").json()["records"][1]["label"], "13");
    convert("[records]\nat = '/totem'").exits(2).says("no records at `/totem`").says("map.toml:3");
    convert("[records]\nkey = 'nmae'").exits(2).says("no record has a field `nmae`");
}

#[test]
fn json_and_yaml_convert_into_each_other_and_not_into_xml() {
    let (scratch, path) = (Scratch::new(), fixture(TOTEMS));
    scratch.ok(&["convert", &path, "totems.yml", "--strict", "--no-residue"]);
    assert!(scratch.read("totems.yml").contains("\n  fog: Something is hidden.\n"));
    scratch.ok(&["diff", &path, "totems.yml"]);
    scratch.run(&["convert", &path, "totems.xml"]).exits(2).says("no exact form in XML");
}

#[test]
fn an_unrelated_file_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.write("totems.xml", "<all><totem id='1'/><totem id='2'/></all>");
    for (input, output, text) in [
        (fixture(TOTEMS), "injuries.json", r#"{"burn": {"days": 1}, "cut": {"days": 2}}"#),
        ("totems.xml".to_owned(), "settings.xml", "<settings><width>3</width></settings>"),
    ] {
        scratch.write(output, text);
        scratch.run(&["convert", &input, output]).exits(2).says("needs-force");
        scratch.ok(&["convert", &input, output, "--force"]);
    }
}

#[test]
fn a_folder_is_checked_as_records_only_on_request() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1"), "repo");
    scratch.write("repo/package.json", r#"{"scripts": {"a": "x", "b": "y", "a": "z"}}"#);
    assert!(!scratch.ok(&["verify", "repo"]).stdout.contains("package.json"));
    assert!(!scratch.ok(&["check", "repo"]).stdout.contains("package.json"));
    scratch.ok(&["verify", "repo", "--from", "records"]).says("package.json");
    scratch.ok(&["check", "repo", "--from", "records"]).says("duplicate-key");
    scratch.ok(&["check", "repo/package.json"]).says("duplicate-key");
}
