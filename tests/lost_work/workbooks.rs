//! A workbook against a file that has moved on, and against its own copies.

use super::{exported, file_of, mentor, new_row};
use crate::support::memory::{Memory, refusal};

fn import(memory: &mut Memory) -> loreport::Result<loreport::Outcome> {
    memory.try_convert("m.xlsx", "mentors.xml", |_| {})
}

#[test]
fn a_workbook_merges_however_much_the_file_has_changed() {
    let rewritten = (1..5).map(|n| mentor(n, &format!("New {n}"), "Other", "99"));
    let mostly_others = [1, 7, 8, 9, 10].map(|n| mentor(n, &format!("New {n}"), "Other", "99"));
    for newer in [file_of(rewritten), file_of(mostly_others)] {
        let mut memory = exported();
        memory.write("mentors.xml", newer.clone());
        memory.convert("m.xlsx", "mentors.xml");
        assert_eq!(memory.read("mentors.xml"), newer);
        memory.edit_workbook("m.xlsx", |book| book.set("Heron", "disadvantage", "Slow"));
        memory.convert("m.xlsx", "mentors.xml");
        assert_eq!(memory.read("mentors.xml"), newer.replacen("Bane 1", "Slow", 1));
    }
}

#[test]
fn what_is_too_different_to_merge_is_not_overwritten() {
    // The same words in the same places would let the differ pair these records.
    let lookalikes =
        (1..5).map(|n| mentor(n + 50, &format!("Other {n}"), &format!("Boon {n}"), "1"));
    let mut memory = exported();
    memory.write("mentors.xml", file_of(lookalikes));
    assert_eq!(refusal(import(&mut memory)), "needs-force");
    memory.try_convert("m.xlsx", "mentors.xml", |options| options.force = true).unwrap();
    assert!(memory.read("mentors.xml").contains("Heron"));
}

#[test]
fn a_stale_export_undoes_nothing_and_a_fresh_one_wins() {
    for (carrier, is_fresh) in [
        ("m.lore.json", false),
        ("m.csv", false),
        ("m.lore.json", true),
        ("m.csv", true),
        ("copy.xml", true),
    ] {
        let mut memory = exported();
        memory
            .try_convert("mentors.xml", carrier, |options| {
                options.fresh = is_fresh && carrier != "copy.xml"
            })
            .unwrap();
        memory.replace("mentors.xml", "Boon 2", "Newer");
        memory.replace(
            "mentors.xml",
            "</mentors>",
            &(super::mentor(9, "Newt", "Boon 9", "19") + "</mentors>"),
        );
        let expected = if is_fresh { super::mentors() } else { memory.read("mentors.xml") };
        memory.replace(carrier, "Boon 3", "Edited");
        memory.convert(carrier, "mentors.xml");
        assert_eq!(memory.read("mentors.xml"), expected.replace("Boon 3", "Edited"), "{carrier}");
    }
}

/// The first copy has set Otter's page and added Newt. The second is back in its place, unedited.
fn with_second_copy() -> Memory {
    let mut memory = exported();
    memory.copy("m.xlsx", "second.xlsx");
    memory.edit_workbook("m.xlsx", |book| {
        book.set("Otter", "page", "99");
        book.add_row(&new_row("Newt"));
    });
    memory.convert("m.xlsx", "mentors.xml");
    memory.copy("second.xlsx", "m.xlsx");
    memory
}

#[test]
fn a_second_copy_stops_and_names_both_choices() {
    let mut memory = with_second_copy();
    memory.edit_workbook("m.xlsx", |book| book.set("Heron", "page", "77"));
    let error = import(&mut memory).unwrap_err();
    let refusal = error.findings().next().unwrap();
    assert!(
        refusal.help().unwrap().contains("delete m.xlsx.loreport") && refusal.flags().eq(["force"]),
        "{error:?}"
    );

    let has = |memory: &Memory| {
        [">77<", ">99<", "Newt"].map(|text| memory.read("mentors.xml").contains(text))
    };
    let mut both = memory.clone();
    both.0.remove("m.xlsx.loreport");
    both.convert("m.xlsx", "mentors.xml");
    assert_eq!(has(&both), [true, true, true]);
    memory.try_convert("m.xlsx", "mentors.xml", |options| options.force = true).unwrap();
    assert_eq!(has(&memory), [true, false, false]);
}

#[test]
fn a_second_copy_cannot_pass_its_new_row_off_as_a_rename() {
    let mut memory = with_second_copy();
    memory.edit_workbook("m.xlsx", |book| {
        book.add_row(&new_row("Newt"));
        book.set("Newt", "name", "Salamander");
    });
    assert_eq!(refusal(import(&mut memory)), "needs-force");
}

#[test]
fn a_second_copy_is_known_by_the_imports_before_the_last() {
    let mut memory = exported();
    memory.copy("m.xlsx", "second.xlsx");
    for name in ["Otter", "Heron"] {
        memory.edit_workbook("m.xlsx", |book| book.set(name, "page", "99"));
        memory.convert("m.xlsx", "mentors.xml");
    }
    memory.copy("second.xlsx", "m.xlsx");
    memory.edit_workbook("m.xlsx", |book| book.set("Heron", "page", "77"));
    assert_eq!(refusal(import(&mut memory)), "needs-force");
}

#[test]
fn changing_a_cell_back_works() {
    let mut memory = exported();
    let mut set = |cells: &[(&str, &str)]| {
        memory.edit_workbook("m.xlsx", |book| {
            cells.iter().for_each(|(name, page)| book.set(name, "page", page))
        });
        (memory.convert("m.xlsx", "mentors.xml"), memory.read("mentors.xml"))
    };
    set(&[("Otter", "99")]);
    let (notes, file) = set(&[("Otter", "12")]);
    assert!(notes.contains("takes back all of its last import"), "{notes}");
    assert_eq!(file, super::mentors());
    set(&[("Otter", "99"), ("Moth", "98")]);
    let (_, file) = set(&[("Otter", "12"), ("Heron", "97")]);
    assert_eq!(file, super::mentors().replace(">13<", ">98<").replace(">11<", ">97<"));
}

#[test]
fn an_import_lists_the_cells_that_still_differ() {
    let mut memory = with_second_copy();
    memory.edit_workbook("second.xlsx", |book| book.add_row(&new_row("Eft")));
    let notes = memory.convert("second.xlsx", "mentors.xml");
    let page = r#"3: mentor "Otter", page: "12" in the workbook, "99" in the file"#;
    assert!(notes.contains(page) && notes.contains("mentors!"), "{notes}");
    assert!(
        notes.contains(r#"mentor "Newt": only in the file"#) && !notes.contains("\"Eft"),
        "{notes}"
    );
}

/// A ClanGen folder with one place, and an event that happens there.
fn game() -> Memory {
    Memory::with(&[
        (
            "game/resources/dicts/points_of_interest.json",
            r#"{"terrain_pond": {"category": "terrain", "biome": ["any"], "tags": ["rocks"]}}"#,
        ),
        (
            "game/resources/lang/en/points_of_interest.en.json",
            r#"{"en": {"terrain_pond": "the pond"}}"#,
        ),
    ])
}

#[test]
fn an_import_shows_the_warnings_that_it_introduces() {
    let mut memory = game();
    memory
        .write("new.csv", "id,category,biome,tags,name en\nterrain_bog,terrain,any,rocs,the bog\n");
    let import = |memory: &mut Memory| {
        let outcome = memory.try_convert("new.csv", "game", |options| options.update = true);
        crate::support::said(&outcome.unwrap().notes)
    };
    let notes = import(&mut memory);
    assert!(notes.contains("warning[unknown-tag]") && notes.contains("new!D2"), "{notes}");
    memory.replace("new.csv", "the bog", "the mire");
    assert!(!import(&mut memory).contains("warning"));
}

#[test]
fn a_map_that_introduces_errors_is_stopped() {
    let mut memory = game();
    memory.write("map.toml", "loreport = 1\n[categories]\nterrain = \"swamp\"\n");
    let convert = |memory: &mut Memory, allow_errors| {
        memory.try_convert("game", "game", |options| {
            options.read.map = Some("map.toml".into());
            options.allow_errors = allow_errors;
        })
    };
    let error = convert(&mut memory, false).unwrap_err();
    assert!(
        error.is_verdict() && error.to_string().contains("the map introduces errors"),
        "{error}"
    );
    assert_eq!(convert(&mut memory, true).unwrap().changed.len(), 1);
}

#[test]
fn a_block_of_blank_lines_is_left_as_it_is() {
    for after in ["", "other: 1\n", "# a comment\n"] {
        let patron = format!(
            "id: 1\nae_cost: 8\ncategory: {{id: {{tag: PatronCategory, patron_category: 1}}}}\n\
             skills: []\ntranslations: {{en-US: {{name: Otter}}}}\nnote: |+\n   \n{after}"
        );
        let table = "id,name en-US,ae_cost\n1,Otter,10\n";
        let mut memory = Memory::with(&[("1_Otter.yml", &patron), ("edit.csv", table)]);
        memory.convert("edit.csv", "1_Otter.yml");
        assert_eq!(memory.read("1_Otter.yml"), patron.replace(": 8", ": 10"));
    }
}
