//! `diff` as a table.

use super::mentors;
use crate::support::workbook::Workbook;

#[test]
fn each_changed_value_has_a_row() {
    let scratch = mentors();
    scratch.write(
        "new.xml",
        scratch
            .read("mentors.xml")
            .replace(">14<", ">11.9<")
            .replace("All: +2 dice for Diving tests.", "=1+1"),
    );
    for output in ["changes.xlsx", "changes.csv", "changes.xlsx"] {
        scratch.run(&["diff", "mentors.xml", "new.xml", "-o", output]).exits(1);
    }
    let rows = &Workbook::read(&scratch.bytes("changes.xlsx")).rows;
    assert_eq!(rows[0][..7], ["file", "kind", "record", "field", "old", "new", "difference"]);
    assert_eq!(rows[1], ["new.xml", "mentor", "Heron", "page", "14", "11.9", "-2.1", "changed"]);
    assert_eq!((rows.len(), &*rows[2][5]), (3, "=1+1"));
    assert!(scratch.read("changes.csv").contains(",'=1+1,"));

    scratch
        .run(&["diff", "mentors.xml", "new.xml", "--only", "page", "-o", "changes.csv"])
        .exits(1);
    assert_eq!(scratch.read("changes.csv").lines().count(), 2);
    scratch
        .run(&["diff", "mentors.xml", "new.xml", "-o", "book.xlsx"])
        .exits(2)
        .says("would overwrite");
}
