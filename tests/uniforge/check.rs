//! Each finding, and the sound entries that must not raise it.

use crate::support::{Scratch, fixture};

const HEADINGS: &str =
    "Metaphysic;Level;Prereqs;Min/Max Level;Cost;XP Cost;Rate;XP Rate;First XP;Page;Notes";

#[test]
fn mistakes_in_a_table() {
    let scratch = Scratch::new();
    for (rows, expected) in [
        ("A;1;Base,1&&Base,2||Base,1", "error mixed-operators"),
        ("A;1;Base", "error malformed-prerequisite"),
        ("A;1;Bass,1", "error unknown-prerequisite"),
        ("A;0;Bass,1", "warning unknown-prerequisite"),
        ("A;1;Base,3", "error unmet-prerequisite"),
        ("A;0;Base,3", ""),
        ("A;1;Base,3||base,2", ""),
        ("A;0;B,1\nB;0;A,1&&Base,1\nC;0;A,1", "error circular-prerequisite"),
        ("A;0;B,1\nB;0;A,1||Base,1", ""),
        ("A;-1", "error negative-level"),
        ("A;1;;2/5", "error level-out-of-range"),
        ("A;6;;2/5", "error level-out-of-range"),
        ("A;0;;2/5", ""),
        ("A;two", "error not-a-number"),
        ("A;7;;;8;19;2/5;3/8;6", ""),
        ("A;7;;;14;0;2/-;3;6", ""),
        ("A;7;;;8;20;2/5;3/8;6", "warning unexplained-cost"),
        ("A;1;;;;;;;;ZZ 4", "warning unknown-book"),
        ("A;1;;;;;;;;A4", ""),
        ("A;1;;;;;;;;;\"one\ntwo\"", "warning line-break-in-notes"),
        (";1", "warning missing-name"),
    ] {
        scratch.write("powers.csv", format!("{HEADINGS}\nBase;2\n{rows}\n"));
        let findings = scratch.findings("powers.csv").into_iter();
        let each = findings
            .map(|finding| format!("{} {}", finding["severity"], finding["code"]).replace('"', ""));
        assert_eq!(each.collect::<Vec<_>>().join(", "), expected, "{rows}");
    }
}

#[test]
fn show_spells_things_out() {
    (Scratch::new().ok(&["show", &fixture("uniforge/elements.xml")]))
        .says("\"Ember Call\"  (a power)")
        .says("\"Fear of Rain\"  (a vulnerability)")
        .says("BoH  (Book of Hod)")
        .says("needs Ash Sight at level 2 or Ember Call at level 5");
}
