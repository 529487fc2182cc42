//! JSON Lines.

use crate::support::Scratch;

const CHARMS: &str = "{\"name\":\"Eel\",\"system\":{\"cost\":1.50}}\r\n\r\n{\"name\":\"Pike\", \"system\":{\"cost\":2}}\r\n{\"name\":\"Wren\",\"system\":{\"cost\":3}}\r\n";

#[test]
fn a_row_is_a_line_whatever_the_file_is_called() {
    for name in ["charms.db", "charms.jsonl", "charms.json"] {
        let scratch = Scratch::new();
        scratch.write(name, CHARMS);
        scratch.ok(&["verify", name]).says("records:jsonl, 3 records");
        scratch.ok(&["convert", name, "book.xlsx"]);
        scratch.edit_workbook("book.xlsx", |book| {
            book.set("Pike", "system.cost", "7");
            book.delete_row("Wren");
            book.add_row(&[("name", "Moth"), ("system.cost", "9"), ("system.weight", "1")]);
        });
        scratch.ok(&["convert", "book.xlsx", name]);
        let wanted =
            CHARMS.replace(":2", ":7").replace("Wren", "Moth").replace(":3", ":9,\"weight\":1");
        assert_eq!(scratch.read(name), wanted);
    }
}

#[test]
fn lines_convert_to_a_list_and_back() {
    let scratch = Scratch::new();
    scratch.write("charms.db", CHARMS);
    scratch.ok(&["convert", "charms.db", "list.json", "--no-residue"]);
    assert_eq!(scratch.json("list.json")[1]["system"]["cost"], 2);
    scratch.ok(&["convert", "list.json", "back.jsonl", "--no-residue"]);
    assert_eq!(scratch.read("back.jsonl").lines().count(), 3);
    scratch.write("map.json", r#"{"a": {"b": 1}, "c": {"b": 2}}"#);
    scratch.run(&["convert", "map.json", "map.jsonl"]).exits(2).says("holds one list");
}

#[test]
fn a_fault_is_reported_on_its_line() {
    let scratch = Scratch::new();
    scratch.write("charms.db", CHARMS.replace(":2}}", ":2}"));
    scratch.run(&["check", "charms.db"]).exits(2).says("charms.db:3:").says("the line ends");
}
