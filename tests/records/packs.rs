//! A folder of files that are one record each.

use super::{BIRDS, found};
use crate::support::Scratch;
use crate::support::workbook::Workbook;

fn id(at: usize) -> String {
    format!("k2Qz81LmP0aXw7{at:02}")
}

/// Writes twelve items to `folder`, in the files that `stem` makes of an id and a name.
fn write(scratch: &Scratch, folder: &str, stem: fn(&str, &str) -> String) {
    for (at, bird) in BIRDS.iter().take(12).enumerate() {
        let (id, name) = (id(at), format!("{bird} Charm"));
        let text =
            format!("name: {name}\n_id: {id}\nsystem:\n    cost: 10 # coins\n    weight: 1\n");
        scratch.write(&format!("{folder}/{}.yml", stem(&id, &name)), text);
    }
}

fn slug(_: &str, name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

/// The names of the files that differ between two folders, or that only one has.
fn differences(scratch: &Scratch, folders: [&str; 2]) -> Vec<String> {
    let [one, other] = folders.map(|folder| {
        let named = |(path, bytes): (String, Vec<u8>)| {
            (path.rsplit(['/', '\\']).next().unwrap().to_owned(), bytes)
        };
        scratch.snapshot(folder).into_iter().map(named).collect::<std::collections::BTreeSet<_>>()
    });
    let mut names: Vec<_> =
        one.symmetric_difference(&other).map(|(name, _)| name.clone()).collect();
    names.dedup();
    names
}

fn edited(stem: fn(&str, &str) -> String, edit: impl FnOnce(&mut Workbook)) -> Scratch {
    let scratch = Scratch::new();
    write(&scratch, "old", stem);
    write(&scratch, "pack", stem);
    scratch
        .ok(&["convert", "pack", "book.xlsx"])
        .says("12 items in a file each (key _id, label name)");
    scratch.edit_workbook("book.xlsx", edit);
    scratch
}

#[test]
fn a_cell_is_a_line_of_one_file_and_a_row_is_a_file() {
    let scratch = edited(slug, |book| {
        book.sheet("items").set("Eel Charm", "system.cost", "15");
        book.delete_row("Frog Charm");
        book.set("Ibis Charm", "#filename", "ibis");
    });
    scratch.ok(&["convert", "book.xlsx", "pack"]);
    assert_eq!(
        differences(&scratch, ["old", "pack"]),
        ["eel-charm.yml", "frog-charm.yml", "ibis-charm.yml", "ibis.yml"]
    );
    assert_eq!(
        scratch.read("pack/eel-charm.yml"),
        scratch.read("old/eel-charm.yml").replace(": 10", ": 15")
    );
    assert_eq!(scratch.read("pack/ibis.yml"), scratch.read("old/ibis-charm.yml"));
    scratch.ok(&["convert", "book.xlsx", "pack"]).says("up to date");
    scratch.ok(&["convert", "book.xlsx", "elsewhere"]);
    assert_eq!(differences(&scratch, ["pack", "elsewhere"]), [""; 0]);
}

#[test]
fn a_new_row_is_a_file_named_as_its_neighbours_are() {
    let rules: [fn(&str, &str) -> String; 4] = [
        slug,
        |id, _| id.to_owned(),
        |id, name| format!("{}_{id}", name.replace(' ', "_")),
        |_, name| name.split(' ').next().unwrap().to_lowercase(),
    ];
    for stem in rules {
        let scratch = edited(stem, |book| {
            book.add_row(&[
                ("_id", "N3wN3wN3wN3wN3w0"),
                ("name", "Teal Trap"),
                ("system.cost", "2"),
                ("system.weight", "3"),
            ])
        });
        scratch.ok(&["convert", "book.xlsx", "pack"]);
        let name = format!("{}.yml", stem("N3wN3wN3wN3wN3w0", "Teal Trap"));
        assert_eq!(
            scratch.read(&format!("pack/{name}")),
            "name: Teal Trap\n_id: N3wN3wN3wN3wN3w0\nsystem:\n    cost: 2\n    weight: 3\n"
        );
        assert_eq!(differences(&scratch, ["old", "pack"]), [name]);
    }
}

#[test]
fn a_copied_row_gets_an_id_and_a_file_of_its_own() {
    let scratch = edited(slug, |book| {
        book.add_row(&[
            ("name", "Eel Charm"),
            ("system.cost", "2"),
            ("#filename", "adder-charm.yml"),
        ])
    });
    scratch.ok(&["convert", "book.xlsx", "pack"]);
    assert_eq!(differences(&scratch, ["old", "pack"]), ["eel-charm-2.yml"]);
    let text = scratch.read("pack/eel-charm-2.yml");
    let id = text.lines().find_map(|line| line.strip_prefix("_id: ")).unwrap();
    assert_eq!(id.trim_matches(['\'', '"']).len(), 16);
    scratch.ok(&["convert", "book.xlsx", "pack"]).says("up to date");
}

#[test]
fn nothing_is_written_outside_the_pack_or_removed_beside_it() {
    let scratch = edited(slug, |book| book.set("Eel Charm", "#filename", "../eel.yml"));
    scratch.run(&["convert", "book.xlsx", "pack"]).exits(2).says("cannot have the file");
    assert_eq!(differences(&scratch, ["old", "pack"]), [""; 0]);
    scratch.run(&["convert", "pack", "one.yml"]).exits(2).says("name a folder");
    scratch.write("other/settings.yml", "width: 3\n");
    scratch.ok(&["convert", "pack", "other", "--force"]);
    assert_eq!(differences(&scratch, ["pack", "other"]), ["settings.yml"]);
}

#[test]
fn two_versions_are_compared_and_patched_as_one_table() {
    let scratch = Scratch::new();
    for folder in ["v1", "v2"] {
        write(&scratch, &format!("{folder}/items"), slug);
        scratch.write(&format!("{folder}/items/_folders.yml"), "- Charms\n");
    }
    std::fs::rename(scratch.path("v2/items/eel-charm.yml"), scratch.path("v2/items/eel.yml"))
        .unwrap();
    std::fs::remove_file(scratch.path("v2/items/frog-charm.yml")).unwrap();
    scratch.replace("v2/items/eel.yml", "cost: 10", "cost: 15");
    scratch.replace("v2/items/jack-charm.yml", "weight: 1", "weight: 2");
    scratch.replace("v2/items/_folders.yml", "Charms", "Amulets");
    let run = scratch.run(&["diff", "v1", "v2", "--only", "cost"]).exits(1);
    assert!(!run.says("changed item \"Eel Charm\"").says("cost: 10 -> 15").stdout.contains("Jack"));
    // One pack is new, and in another a file has only been renamed.
    write(&scratch, "v2/more", slug);
    write(&scratch, "v1/same", slug);
    write(&scratch, "v2/same", |id, name| slug(id, name).replace("eel", "elver"));
    scratch.run(&["diff", "v1", "v2", "-o", "fix.json"]).exits(1);
    scratch.ok(&["patch", "v1", "fix.json", "-o", "forth"]);
    assert_eq!(differences(&scratch, ["forth", "v2"]), [""; 0]);
    scratch.ok(&["patch", "forth", "fix.json", "--reverse", "-o", "forth"]);
    assert_eq!(differences(&scratch, ["forth", "v1"]), [""; 0]);
    assert_eq!(scratch.snapshot("forth").len(), scratch.snapshot("v1").len());
    scratch.ok(&["verify", "v1"]).says("12 records");
}

#[test]
fn a_folder_workbook_has_a_sheet_for_each_pack() {
    let scratch = Scratch::new();
    write(&scratch, "packs", slug);
    write(&scratch, "packs/charms", slug);
    scratch.ok(&["convert", "packs", "book.xlsx"]).says("24 records in 2 datasets");
    scratch.edit_workbook("book.xlsx", |book| {
        book.sheet("charms").set("Eel Charm", "system.cost", "15")
    });
    scratch.ok(&["convert", "book.xlsx", "packs"]);
    assert_eq!(
        scratch.read("packs/charms/eel-charm.yml"),
        scratch.read("packs/eel-charm.yml").replace(": 10", ": 15")
    );
}

#[test]
fn a_pack_is_checked_as_a_table_and_a_broken_file_hides_nothing() {
    let scratch = Scratch::new();
    write(&scratch, "pack", slug);
    scratch.replace("pack/heron-charm.yml", &id(7), &id(3));
    scratch.replace("pack/jack-charm.yml", "cost: 10", "cost: '10'");
    assert_eq!(found(&scratch, "pack"), ["duplicate-key Heron Charm", "not-a-number Jack Charm"]);
    scratch.ok(&["check", "pack", "--fix"]);
    assert!(scratch.read("pack/jack-charm.yml").contains("cost: 10 # coins"));
    scratch.write("pack/eel-charm.yml", "name: [");
    scratch.run(&["check", "pack"]).exits(2).says("eel-charm.yml").says("duplicate-key");
}

#[test]
fn files_of_tables_or_texts_are_no_pack() {
    let texts = |name: &str| format!(r#"{{"ok": "{name}", "quit": "Leave"}}"#);
    let table = |name: &str| {
        format!(r#"{{"name": "{name}", "rows": [{{"id": 1, "cost": 2}}, {{"id": 2, "cost": 3}}]}}"#)
    };
    for text in [&texts as &dyn Fn(&str) -> String, &table] {
        let scratch = Scratch::new();
        for name in ["de", "en", "fr"] {
            scratch.write(&format!("data/{name}.json"), text(name));
        }
        scratch.ok(&["check", "data"]).says("in 3 datasets");
    }
}

#[test]
fn files_that_are_only_named_as_a_games_are_a_pack() {
    let scratch = Scratch::new();
    for number in 1..4 {
        let text =
            format!("id: {number}\ncost: 4\ntranslations:\n  de-DE:\n    name: Irrlicht{number}\n");
        scratch.write(&format!("Spells/{number}_Irrlicht{number}.yml"), text);
    }
    scratch.ok(&["convert", "Spells", "book.xlsx"]).says("key id, label translations.de-DE.name");
    scratch.edit_workbook("book.xlsx", |book| {
        book.add_row(&[("cost", "1"), ("translations.de-DE.name", "Nebel")])
    });
    scratch.ok(&["convert", "book.xlsx", "Spells"]);
    assert_eq!(
        scratch.read("Spells/4_Nebel.yml"),
        "id: 4\ncost: 1\ntranslations:\n  de-DE:\n    name: Nebel\n"
    );
}

#[test]
fn no_record_takes_the_file_of_another() {
    let scratch = edited(slug, |book| book.set("Eel Charm", "#filename", "frog-charm.yml"));
    scratch.run(&["convert", "book.xlsx", "pack"]).exits(2).says("would have the file");
    write(&scratch, "new", slug);
    scratch.write("new/z.yml", "name: Teal Trap\n_id: N3wN3wN3wN3wN3w0\n");
    scratch.write("pack/z.yml", "name: Wren Whistle\n_id: M1neM1neM1neM1ne\n");
    scratch.run(&["diff", "old", "new", "-o", "fix.json"]).exits(1);
    scratch.run(&["patch", "pack", "fix.json", "-o", "pack"]).exits(2).says("would have the file");
    assert_eq!(differences(&scratch, ["old", "pack"]), ["z.yml"]);
}

#[test]
fn packs_are_merged_by_record() {
    let scratch = Scratch::new();
    write(&scratch, "base", slug);
    write(&scratch, "ours", slug);
    write(&scratch, "theirs", |id, name| slug(id, name).replace("eel", "elver"));
    scratch.replace("ours/eel-charm.yml", "cost: 10", "cost: 15");
    scratch.ok(&["merge", "base", "ours", "theirs", "-o", "both"]);
    assert_eq!(differences(&scratch, ["both", "theirs"]), ["elver-charm.yml"]);
    assert_eq!(scratch.read("both/elver-charm.yml"), scratch.read("ours/eel-charm.yml"));
    std::fs::remove_file(scratch.path("ours/eel-charm.yml")).unwrap();
    scratch.run(&["merge", "base", "ours", "theirs", "-o", "ours"]).exits(1);
}
