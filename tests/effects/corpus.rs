//! The documented examples, and a real module of another ruleset.

use super::notation::spell;
use crate::support::{Scratch, changed_lines, corpus};

#[test]
#[ignore = "needs the corpus"]
fn all_documented_examples_are_typed_explained_and_sound() {
    let (scratch, path) = (Scratch::new(), corpus("effects/documented.txt"));
    scratch.ok(&["convert", &path, "list.lore.json"]);
    let (ir, text) = (scratch.json("list.lore.json"), scratch.read(&path));
    let records = ir["records"].as_array().unwrap();
    assert_eq!(records.len(), 57);
    for (record, line) in records.iter().zip(text.lines()) {
        let (name, brackets) = line.split_once(" [").unwrap();
        let typed = record["fields"]["expression"].as_array().unwrap().iter().map(spell);
        assert_eq!(record["fields"]["name"], name);
        assert_eq!(typed.collect::<Vec<_>>().join(",") + "]", brackets.replace(' ', ""));
    }
    let shown = scratch.ok(&["show", &path]).says("the Shooting die becomes d8").stdout;
    let mut expressions = shown.lines().filter(|line| line.contains("expression:"));
    assert!(expressions.all(|line| line.ends_with(')') && !line.contains("not a documented")));
    scratch.ok(&["check", &path]);
    assert!(scratch.findings(&path).iter().all(|finding| finding["code"] == "undefined-reference"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_come_back_whole_and_one_label_is_one_line() {
    for (path, out) in [("documented.txt", "out.txt"), ("module-5e/client.xml", "out.xml")] {
        let (scratch, path) = (Scratch::new(), corpus(&format!("effects/{path}")));
        scratch.ok(&["convert", &path, "in.lore.json"]);
        scratch.ok(&["convert", "in.lore.json", out]);
        assert!(scratch.bytes(out) == scratch.bytes(&path), "{path}");
        scratch.edit_json("in.lore.json", |ir| ir["records"][2]["fields"]["name"] = "New".into());
        let edited = format!("edited-{out}");
        scratch.ok(&["convert", "in.lore.json", &edited]);
        assert_eq!(changed_lines(&scratch.read(&path), &scratch.read(&edited)), (1, 1), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn another_rulesets_labels_are_no_mistake() {
    let findings = Scratch::new().findings(&corpus("effects/module-5e/client.xml"));
    // The learned checks find real slips in it, such as the alignment `Lawful Neutrl`.
    let learned = ["missing-field", "duplicate-key", "unknown-word", "not-a-number"];
    for finding in findings {
        assert!(learned.iter().any(|code| finding["code"] == *code), "{finding}");
        assert!(!finding["message"].as_str().unwrap().starts_with("`p`"), "{finding}");
    }
}
