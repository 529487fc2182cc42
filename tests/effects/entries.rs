//! The entries of a database as records and as rows: their kinds, types and owners.

use crate::support::workbook::Workbook;
use crate::support::{Scratch, changed_lines, fixture};

const MODULE: &str = "effects/module/db.xml";

/// A copy of the module as `db.xml`, with its workbook.
fn exported() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture(MODULE), "db.xml");
    scratch.ok(&["convert", "db.xml", "db.xlsx"]);
    scratch
}

/// The module's text before and after an edit of its workbook.
fn edited(edit: impl FnOnce(&mut Workbook)) -> (String, String) {
    let scratch = exported();
    let before = scratch.read("db.xml");
    scratch.edit_workbook("db.xlsx", edit);
    scratch.ok(&["convert", "db.xlsx", "db.xml"]);
    let after = scratch.read("db.xml");
    scratch.ok(&["convert", "db.xlsx", "db.xml"]);
    assert_eq!(scratch.read("db.xml"), after, "a second import changed the file");
    (before, after)
}

/// `xml` without the white space between its tags.
fn compact(xml: &str) -> String {
    xml.lines().map(str::trim).collect()
}

#[test]
fn every_entry_of_every_list_is_a_record() {
    let scratch = exported();
    scratch.ok(&["convert", "db.xml", "db.lore.json"]);
    let ir = scratch.json("db.lore.json");
    let records = ir["records"].as_array().unwrap().iter();
    let records: Vec<_> =
        records.map(|record| format!("{} {}", record["kind"], record["key"])).collect();
    assert_eq!(
        records.join(", ").replace('"', ""),
        "item item/category[Tools]/id-00001, item item/category[Tools]/id-00002, \
         npc npc/id-00001, weapon npc/id-00001/weaponlist/id-00001, npc npc/id-00002, \
         spell reference/spells/marshlight, document document"
    );
    scratch.ok(&["verify", "db.xml"]);
    scratch.ok(&["show", "db.xml", "Claws"]).says("of Fen Stalker");
}

#[test]
fn cells_hold_plain_values() {
    let mut book = Workbook::read(&exported().bytes("db.xlsx"));
    assert_eq!(book.sheet("items").cell("Reed Shield", "weight"), "4");
    assert_eq!(book.sheet("items").cell("Reed Shield", "text"), "<b>Light.</b> [Parry +1]\nR&D");
    assert_eq!(book.sheet("npcs").cell("Fen Stalker", "weaponlist"), "(list)");
    let owner = book.sheet("weapons").cell("Claws", "#section");
    assert_eq!(owner, "Fen Stalker (npc/id-00001/weaponlist)");
}

#[test]
fn an_edit_keeps_the_type_and_changes_one_line() {
    for (label, heading, cell, old, new) in [
        ("Reed Shield", "weight", "6", "\"number\">4<", "\"number\">6<"),
        ("Reed Shield", "cost", "12", "\"string\">free<", "\"string\">12<"),
        ("Reed Shield", "text", "<b>Light.</b> [Parry +1]\na < b", "R&amp;D", "a &lt; b"),
    ] {
        let (before, after) = edited(|book| book.sheet("items").set(label, heading, cell));
        assert_eq!(after, before.replace(old, new));
    }
}

#[test]
fn new_values_are_given_a_type() {
    let (_, after) = edited(|book| {
        let cells = [("cost", "7"), ("text", "Dry.\nWarm."), ("rarity", "2"), ("maker", "Odile")];
        book.sheet("items").add_row(&[&[("name", "Bog Boots")], &cells[..]].concat());
        book.sheet("items").set("Peat Spade", "weight", "3");
    });
    for expected in [
        "<cost type=\"string\">7</cost>",
        "<text type=\"formattedtext\"><p>Dry.</p><p>Warm.</p></text>",
        "<rarity type=\"number\">2</rarity>",
        "<maker type=\"string\">Odile</maker>",
        "<weight type=\"number\">3</weight>",
        "</id-00003></category>",
    ] {
        assert!(compact(&after).contains(expected), "{expected} is not in {after}");
    }
}

#[test]
fn a_row_is_given_to_an_owner_by_name() {
    let (_, after) = edited(|book| {
        book.sheet("npcs").add_row(&[("name", "Heron")]);
        book.sheet("weapons").add_row(&[("name", "Beak"), ("#section", "heron")]);
        book.sheet("weapons").add_row(&[("name", "Bite"), ("#section", "Bog Hound")]);
    });
    for (owner, weapon) in [("Heron", "Beak"), ("Bog Hound", "Bite")] {
        let expected =
            format!("{owner}</name><weaponlist><id-00001><name type=\"string\">{weapon}</name>");
        assert!(compact(&after).contains(&expected), "{after}");
    }
}

#[test]
fn an_owner_that_is_not_there_is_refused() {
    let scratch = exported();
    scratch
        .edit_workbook("db.xlsx", |book| book.sheet("weapons").set("Claws", "#section", "Nobody"));
    scratch.run(&["convert", "db.xlsx", "db.xml"]).exits(2).says("no list `Nobody`");
    assert_eq!(scratch.bytes("db.xml"), scratch.bytes(&fixture(MODULE)));
}

#[test]
fn an_owner_is_renamed_alone_and_deleted_with_what_it_has() {
    let (before, after) = edited(|book| book.sheet("npcs").set("Fen Stalker", "name", "Lurker"));
    assert_eq!(after, before.replace("Fen Stalker", "Lurker"));
    let (before, after) = edited(|book| book.sheet("npcs").delete_row("Fen Stalker"));
    assert!(!after.contains("Claws") && after.contains("Bog Hound"), "{after}");
    assert_eq!(changed_lines(&before, &after).1, 0);
}

#[test]
fn an_owner_that_moves_takes_its_entries_along() {
    let (_, after) =
        edited(|book| book.sheet("npcs").set("Fen Stalker", "#section", "npc/category[Bosses]"));
    let (_, bosses) = after.split_once("<category name=\"Bosses\">").unwrap();
    assert!(bosses.contains("Fen Stalker") && bosses.contains("Claws"), "{after}");
}

#[test]
fn one_bracket_is_one_change_and_merges_with_any_other() {
    let scratch = Scratch::new();
    let module = scratch.read(&fixture(MODULE));
    scratch.write("base.xml", module.replace(" [Parry +1]", ""));
    scratch.write("ours.xml", &module);
    scratch.write("theirs.xml", scratch.read("base.xml").replace("Digs.", "Digs deep."));
    scratch.run(&["diff", "ours.xml", "base.xml"]).exits(1).says("0 added, 0 removed, 1 changed");
    scratch.ok(&["merge", "base.xml", "ours.xml", "theirs.xml", "-o", "merged.xml"]);
    assert_eq!(scratch.read("merged.xml"), module.replace("Digs.", "Digs deep."));
}

#[test]
fn another_modules_npc_brings_its_own_weapons() {
    let scratch = exported();
    let before = scratch.read("db.xml");
    scratch.write("other.xml", before.replace("Fen Stalker", "Heron").replace("Wise", "Born"));
    scratch.ok(&["convert", "other.xml", "db.xml", "--update"]);
    let after = scratch.read("db.xml");
    assert_eq!(changed_lines(&before, &after).0, 0, "{after}");
    assert_eq!(after.matches("Claws").count(), 2, "{after}");
}

#[test]
fn mistakes_in_values_and_in_an_npcs_strings() {
    let scratch = Scratch::new();
    for (old, new, expected) in [
        ("Notice +2", "Notice \u{2013}2", &["look-alike-minus"][..]),
        ("Toughness -1", "Toughness 1", &["missing-sign"]),
        ("<weight type=\"number\">", "<weight>", &["missing-type"]),
        (">4<", ">four<", &["not-a-number"]),
        ("R&amp;D", "&lt;b>open", &["unpaired-tag"]),
        (">4<", ">0.5<", &[]),
    ] {
        scratch.write("db.xml", scratch.read(&fixture(MODULE)).replace(old, new));
        let codes: Vec<_> =
            scratch.findings("db.xml").iter().map(|finding| finding["code"].clone()).collect();
        assert_eq!(codes, expected, "{new}");
    }
}

#[test]
fn workbooks_of_the_first_release_keep_types_and_lists() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("frozen/v1/effects/workbooks"), ".");
    scratch.ok(&["convert", "typed-over.xlsx", "typed-over.xml"]);
    let xml = scratch.read("typed-over.xml");
    assert!(
        ["6", "3"].iter().all(|weight| xml.contains(&format!("<weight type=\"number\">{weight}<")))
    );

    let before = scratch.read("last-effect.xml");
    scratch.ok(&["convert", "last-effect.xlsx", "last-effect.xml"]);
    assert_eq!(scratch.read("last-effect.xml"), before.replace(" [Parry +1]", ""));
}

#[test]
fn no_column_of_an_unedited_workbook_is_called_new() {
    let scratch = exported();
    scratch.ok(&["convert", "db.xml", "bare.xlsx", "--fresh"]);
    for workbook in ["db.xlsx", "bare.xlsx"] {
        let run = scratch.ok(&["convert", workbook, "db.xml"]).says("is up to date");
        assert!(!run.stderr.contains("new field"), "{workbook}: {}", run.stderr);
    }
}
