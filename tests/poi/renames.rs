//! A place's new id is carried into the events, patrols and thoughts that name it.

use crate::support::Scratch;

const DICT: &str = "game/resources/dicts/points_of_interest.json";
const NAMES: &str = "game/resources/lang/en/points_of_interest.en.json";

/// Each file that names the place, with `@` for its id. The other mentions are no references.
const REFERRERS: [(&str, &str); 3] = [
    (
        "game/resources/lang/en/events/misc.json",
        "[{\"event_id\": \"moon_hollow\",\r\n  \"poi\": { \"name\":[\"moon_pool\",  \"@\"] },\r\n\
         \t\"text\": \"Caf\\u00e9 moon_hollow {POI/NAME/moon_pool,@/CAP}.\"}]",
    ),
    (
        "game/resources/lang/de/patrols/plains/any.json",
        r#"[{"patrol_id": "a", "outcomes": [{"poi": {"name": ["@"]}, "text": "{POI/name/@}"}]}]"#,
    ),
    ("game/resources/lang/en/thoughts/warrior.json", r#"[{"id": "b", "poi": {"name": ["@"]}}]"#),
];

fn game() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        DICT,
        r#"{"moon_hollow": {"category": "moonplace", "biome": ["any"], "tags": ["cave"]},
            "moon_pool": {"category": "moonplace", "biome": ["any"], "tags": ["water:still"]}}"#,
    );
    scratch.write(NAMES, r#"{"en": {"moon_hollow": "the Hollow", "moon_pool": "the Pool"}}"#);
    REFERRERS.iter().for_each(|(path, text)| scratch.write(path, text.replace('@', "moon_hollow")));
    scratch
}

#[track_caller]
fn assert_references_name(scratch: &Scratch, id: &str) {
    for (path, text) in REFERRERS {
        assert_eq!(scratch.read(path), text.replace('@', id));
    }
}

#[test]
fn references_follow_a_map() {
    let scratch = game();
    scratch.write("map.toml", "loreport = 1\n[ids]\nmoon_hollow = \"moon_grotto\"");
    let command = ["convert", "game", "game", "--map", "map.toml"];
    scratch.ok(&[&command[..], &["--dry-run"]].concat());
    assert_references_name(&scratch, "moon_hollow");
    scratch.ok(&command).says("moon_hollow to moon_grotto").says("warrior.json");
    assert_references_name(&scratch, "moon_grotto");
    scratch.ok(&["check", "game"]);
}

#[test]
fn references_follow_a_map_that_swaps_two_ids() {
    let scratch = game();
    scratch.write(
        "map.toml",
        "loreport = 1\n[ids]\nmoon_hollow = 'moon_pool'\nmoon_pool = 'moon_hollow'",
    );
    scratch.ok(&["convert", "game", "game", "--map", "map.toml"]);
    let (path, text) = REFERRERS[1];
    assert_eq!(scratch.read(path), text.replace('@', "moon_pool"));
}

#[test]
fn references_follow_a_workbook() {
    for output in ["game", DICT] {
        let scratch = game();
        scratch.ok(&["convert", "game", "places.xlsx"]);
        scratch.edit_workbook("places.xlsx", |book| {
            book.set("the Hollow", "id", "moon_grotto");
            *book.rows[1].iter_mut().find(|cell| *cell == "the Hollow").unwrap() =
                "the Grotto".into();
        });
        scratch.ok(&["convert", "places.xlsx", output]);
        assert_references_name(&scratch, "moon_grotto");
    }
}

#[test]
fn a_place_that_replaces_another_takes_over_no_references() {
    let scratch = game();
    scratch.ok(&["convert", "game", "places.xlsx"]);
    scratch.edit_workbook("places.xlsx", |book| {
        book.set("the Hollow", "id", "moon_oak");
        book.set("the Hollow", "tags", "trees");
        *book.rows[1].iter_mut().find(|cell| *cell == "the Hollow").unwrap() = "the Oak".into();
    });
    scratch.run(&["convert", "places.xlsx", "game"]).exits(1).says("unknown-place");
    assert_references_name(&scratch, "moon_hollow");
}

#[test]
fn nor_does_a_look_alike_that_is_added_while_its_row_is_deleted() {
    let scratch = game();
    scratch.ok(&["convert", "game", "places.xlsx"]);
    scratch.edit_workbook("places.xlsx", |book| {
        book.set("the Hollow", "#stamp", "");
        book.set("the Hollow", "id", "moon_grotto");
    });
    scratch.run(&["convert", "places.xlsx", "game"]).exits(1).says("unknown-place");
    assert_references_name(&scratch, "moon_hollow");
}

#[test]
fn a_malformed_file_that_names_the_place_stops_the_rename() {
    let scratch = game();
    scratch.write("map.toml", "loreport = 1\n[ids]\nmoon_hollow = \"moon_grotto\"");
    scratch.write(
        "game/resources/lang/en/events/broken.json",
        "[{\"poi\": {\"name\": [\"moon_hollow\"",
    );
    let before = scratch.snapshot("game");
    scratch.run(&["convert", "game", "game", "--map", "map.toml"]).exits(2).says("broken.json");
    assert_eq!(scratch.snapshot("game"), before);
}
