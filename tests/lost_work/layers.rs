//! `layer make` takes a workbook's edits and not its age, and names the rules that it drops.

use loreport::layer::MakeOptions;
use loreport::{Outcome, Result};

use super::{exported, mentor, mentors, new_row};
use crate::support::memory::{Memory, options, refusal};

fn make(
    memory: &mut Memory,
    edited: &str,
    change: impl FnOnce(&mut MakeOptions),
) -> Result<Outcome> {
    memory.run(|session| session.make_layer("mentors.xml", edited, "rules", &options(change)))
}

/// Sets a mentor's page in a workbook, and makes the layer from that. Returns the notes.
fn make_with_page(
    memory: &mut Memory,
    workbook: &str,
    [name, page]: [&str; 2],
    update: bool,
) -> String {
    memory.edit_workbook(workbook, |book| book.set(name, "page", page));
    crate::support::said(&make(memory, workbook, |options| options.update = update).unwrap().notes)
}

fn apply(memory: &mut Memory, output: &str) -> Outcome {
    let apply = |session: loreport::Session<'_>| {
        session.apply_layers("mentors.xml", &["rules"], output, &Default::default())
    };
    memory.run(apply).unwrap()
}

/// What Chummer would load.
fn loaded(memory: &mut Memory) -> String {
    String::from_utf8(apply(memory, "-").output).unwrap()
}

/// Changes a mentor and adds one, as an update of the game does. Returns the new text.
fn update_the_game(memory: &mut Memory) -> String {
    memory.replace("mentors.xml", "Boon 3", "Errata");
    memory.replace(
        "mentors.xml",
        "</mentors>",
        &(mentor(5, "Wren", "Boon 5", "15") + "</mentors>"),
    );
    memory.read("mentors.xml")
}

#[test]
fn a_stale_workbook_gives_only_its_edits() {
    let mut memory = exported();
    let updated = update_the_game(&mut memory);
    let notes = make_with_page(&mut memory, "m.xlsx", ["Heron", "77"], false);
    assert_eq!(loaded(&mut memory), updated.replace(">11<", ">77<"));
    assert!(notes.contains(r#"mentor "Wren": only in the file"#), "{notes}");
}

#[test]
fn an_edit_that_the_game_has_overtaken_is_a_conflict() {
    let mut memory = exported();
    update_the_game(&mut memory);
    memory.edit_workbook("m.xlsx", |book| book.set("Moth", "advantage", "Mine"));
    assert_eq!(refusal(make(&mut memory, "m.xlsx", |_| {})), "conflict");
}

#[test]
fn a_workbook_from_layer_apply_keeps_the_rules_across_an_update() {
    let mut memory = exported();
    memory.edit_workbook("m.xlsx", |book| {
        book.add_row(&new_row("Newt"));
        book.delete_row("Leech");
    });
    make_with_page(&mut memory, "m.xlsx", ["Heron", "77"], false);
    apply(&mut memory, "layered.xlsx");
    update_the_game(&mut memory);
    let before = loaded(&mut memory);
    for page in ["88", "89"] {
        let notes = make_with_page(&mut memory, "layered.xlsx", ["Otter", page], false);
        assert_eq!(loaded(&mut memory), before.replace(">12<", &format!(">{page}<")));
        assert!(!notes.contains("lost"), "{notes}");
    }
    assert!(before.contains("Newt") && before.contains("Errata") && !before.contains("Leech"));
}

#[test]
fn an_earlier_rule_that_a_workbook_did_not_edit_stays() {
    let mut memory = exported();
    memory.copy("m.xlsx", "march.xlsx");
    make_with_page(&mut memory, "m.xlsx", ["Heron", "77"], false);

    let mut updated = memory.clone();
    assert!(!make_with_page(&mut updated, "march.xlsx", ["Otter", "88"], true).contains("lost"));
    assert_eq!(loaded(&mut updated), mentors().replace(">11<", ">77<").replace(">12<", ">88<"));

    let notes = make_with_page(&mut memory, "march.xlsx", ["Otter", "88"], false);
    assert!(
        notes.contains(r#"mentor "Heron", page: "11" in the workbook, "77" in the file"#),
        "{notes}"
    );
    assert_eq!(loaded(&mut memory), loaded(&mut updated));
}

#[test]
fn a_partial_copy_removes_nothing_unless_forced() {
    let table = "name,advantage,disadvantage,source,page\nNewt,Swims,Dries out,SR5,7\nHeron,Wades,Shy,SR5,11\n";
    let file = super::file_of([mentor(9, "Newt", "Swims", "7")]);
    for (name, text) in [("new.csv", table), ("new.xml", &file)] {
        let mut memory = Memory::with(&[("mentors.xml", &mentors()), (name, text)]);
        assert_eq!(refusal(make(&mut memory, name, |_| {})), "needs-force");
        make(&mut memory, name, |options| options.update = true).unwrap();
        assert_eq!(loaded(&mut memory).matches("<mentor>").count(), 5);
        make(&mut memory, name, |options| options.force = true).unwrap();
        assert!(!loaded(&mut memory).contains("Leech"));
    }
}

#[test]
fn a_dry_run_shows_the_change_and_writes_nothing() {
    let mut memory = exported();
    memory.edit_workbook("m.xlsx", |book| book.set("Heron", "page", "77"));
    let before = memory.clone();
    let outcome = make(&mut memory, "m.xlsx", |options| options.dry_run = true).unwrap();
    assert!(String::from_utf8(outcome.output).unwrap().contains("page: 11 -> 77"));
    assert!(outcome.changed.is_empty() && memory == before);
}

#[test]
fn a_workbook_from_layer_apply_brings_its_rules_to_a_new_folder() {
    let mut memory = exported();
    make_with_page(&mut memory, "m.xlsx", ["Heron", "77"], false);
    apply(&mut memory, "layered.xlsx");
    let updated = update_the_game(&mut memory);
    let options = MakeOptions::default();
    memory
        .run(|session| session.make_layer("mentors.xml", "layered.xlsx", "new", &options))
        .unwrap();
    let applied = memory
        .run(|session| session.apply_layers("mentors.xml", &["new"], "-", &Default::default()));
    assert_eq!(
        String::from_utf8(applied.unwrap().output).unwrap(),
        updated.replace(">11<", ">77<")
    );
}

#[test]
fn a_table_of_only_new_rows_adds_them() {
    let table = "name,advantage,disadvantage,source,page\nNewt,Swims,Dries out,SR5,7\n";
    let mut memory = Memory::with(&[("mentors.xml", &mentors()), ("new.csv", table)]);
    make(&mut memory, "new.csv", |_| {}).unwrap();
    assert_eq!(loaded(&mut memory).matches("<mentor>").count(), 5);
}
