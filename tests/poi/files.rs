//! Finding a dataset's files, writing them, and comparing them.

use serde_json::json;

use super::{DICT, ENGLISH, GERMAN, game};
use crate::support::{changed_lines, fixture, record};

#[test]
fn the_dict_the_root_and_files_side_by_side_are_the_same_dataset() {
    let scratch = game();
    scratch.ok(&["convert", DICT, "x.json"]);
    for (copy, original) in [("x.json", DICT), ("x.en.json", ENGLISH), ("x.de.json", GERMAN)] {
        assert_eq!(scratch.read(copy), scratch.read(original));
    }
    scratch.copy("x.json", "x.old.json");
    scratch.ok(&["diff", "game", "x.json", "--exact"]);
    scratch.ok(&["convert", "x.json", "x.lore.json"]);
    assert_eq!(
        record(&mut scratch.json("x.lore.json"), "Ringstones")["fields"],
        json!({
            "id": "gather_ringstones", "category": "gathering", "biome": ["any"], "tags": ["rocks"],
            "names": { "de": "Ringsteine", "en": "Ringstones" }
        })
    );
}

#[test]
fn a_names_file_alone_comes_back_under_any_name() {
    let scratch = game();
    scratch.ok(&["convert", GERMAN, "names.lore.json"]);
    scratch.ok(&["convert", "names.lore.json", "out/back.json"]);
    assert_eq!(scratch.snapshot("out"), [("back.json".to_owned(), scratch.bytes(GERMAN))]);
    scratch.ok(&["diff", GERMAN, "out/back.json", "--exact"]);
}

#[test]
fn one_changed_value_rewrites_one_line_of_one_file() {
    for (pointer, value, file) in [("/names/en", "the fen", ENGLISH), ("/tags/0", "maze", DICT)] {
        let scratch = game();
        scratch.ok(&["convert", "game", "game.lore.json"]);
        scratch.edit_json("game.lore.json", |ir| {
            *record(ir, "the heron marsh")["fields"].pointer_mut(pointer).unwrap() = value.into();
        });
        let before = scratch.read(file);
        let others = || {
            let others = [DICT, ENGLISH, GERMAN].into_iter().filter(|other| *other != file);
            others
                .map(|other| scratch.path(other).metadata().unwrap().modified().unwrap())
                .collect()
        };
        let times: Vec<_> = others();
        scratch.ok(&["convert", "game.lore.json", "game"]);
        assert_eq!(changed_lines(&before, &scratch.read(file)), (1, 1));
        assert_eq!(others(), times);
    }
}

#[test]
fn a_renamed_id_keeps_its_line_in_each_file_and_breaks_saves() {
    let scratch = game();
    scratch.ok(&["convert", "game", "game.lore.json"]);
    scratch.edit_json("game.lore.json", |ir| {
        record(ir, "the old fox den")["fields"]["id"] = "terrain_earth".into();
    });
    let expected =
        [DICT, ENGLISH, GERMAN].map(|path| scratch.read(path).replace("_foxden", "_earth"));
    scratch.ok(&["convert", "game.lore.json", "game"]);
    assert_eq!([DICT, ENGLISH, GERMAN].map(|path| scratch.read(path)), expected);
    let run = scratch.run(&["diff", &fixture("poi/v1"), "game"]).exits(1);
    run.says("the id terrain_foxden is now terrain_earth, so saved games");
}

#[test]
fn a_removed_id_breaks_saves() {
    let run = game().run(&["diff", "game", &fixture("poi/v2")]).exits(1);
    run.says("the id gather_oldbarn is gone from the dict, so saved games");
}

#[test]
fn a_names_file_on_one_side_is_one_change() {
    let scratch = game();
    std::fs::remove_file(scratch.path(GERMAN)).unwrap();
    let whole = fixture("poi/v1");
    let run = scratch.run(&["diff", &whole, "game"]).exits(1).says("0 added, 1 removed, 0 changed");
    run.says("removed document \"de names\"");
    let run = scratch.run(&["diff", "game", &whole]).exits(1).says("1 added, 0 removed, 0 changed");
    run.says("Ringsteine");
}

#[test]
fn a_language_cannot_lead_outside_the_output() {
    let scratch = game();
    scratch.ok(&["convert", "game", "game.lore.json"]);
    let ir = scratch.read("game.lore.json");
    for language in ["../../../up", "..", "", r"a\\b", "C:"] {
        scratch.write("bad.lore.json", ir.replace("\"de\"", &format!("\"{language}\"")));
        let before = scratch.snapshot("");
        for out in ["deep/er/out", "deep/er/out.json"] {
            scratch.run(&["convert", "bad.lore.json", out]).exits(2).says("bad-language");
        }
        assert_eq!(scratch.snapshot(""), before);
    }
}

#[test]
fn a_made_up_language_is_found_again_beside_the_dict() {
    let scratch = game();
    let pirate = "game/resources/lang/pirate/points_of_interest.pirate.json";
    scratch.write(pirate, r#"{"pirate": {"terrain_scree": "the rubble, arr"}}"#);
    scratch.ok(&["convert", "game", "x.json"]);
    assert_eq!(scratch.read("x.lang-pirate.json"), scratch.read(pirate));
    scratch.ok(&["diff", "game", "x.json", "--exact"]);
}

#[test]
fn a_whole_dataset_is_not_written_under_the_name_of_a_names_file() {
    game().run(&["convert", "game", "x.en.json"]).exits(2).says("name a folder, or a dict");
}
