//! The map: within a format, between games, its starter and its mistakes.

use super::*;

#[test]
fn the_example_map_renames_the_danger_tags() {
    let (scratch, old) = (Scratch::new(), fixture("migrate/old-tags.json"));
    let map = fixture("migrate/danger-tags.toml");
    scratch.ok(&["convert", &old, "new.json", "--map", &map, "--strict"]).says("3 values");
    let expected = (scratch.read(&old))
        .replace("\"fall_risk\", \"unstable\"", "\"danger:fall_risk\", \"danger:unstable\"")
        .replace("\"tainted\", ", "");
    assert_eq!(scratch.read("new.json"), expected);
    assert!(!scratch.path("new.json.residue.json").exists());
}

#[test]
fn a_map_works_within_every_format() {
    let scratch = small();
    let map = "loreport = 1\n[skills]\nTracking = \"Survival\"\nClimbing = \"Athletics\"\n\
        [categories]\nAnimal = \"Beast\"\n[books]\nWC = \"MC\"\n[ids]\nculture.31 = 12\n";
    scratch.write("map.toml", map);
    for (path, changes) in [
        ("mentors.xml", &[("<name>Tracking", "<name>Survival"), ("Animal", "Beast")][..]),
        ("effects.txt", &[("Climbing", "Athletics")]),
        ("metaphysics.xml", &[("WC", "MC")]),
        ("optolith/Patrons/7_Reed-Crake.yml", &[("culture: 31", "culture: 12")]),
    ] {
        let expected =
            changes.iter().fold(scratch.read(path), |text, (old, new)| text.replace(old, new));
        scratch.ok(&["convert", path, path, "--map", "map.toml"]);
        assert_eq!(scratch.read(path), expected);
    }
}

#[test]
fn a_filled_starter_decides_what_it_listed() {
    let scratch = small();
    migrate(&scratch, "metaphysics.xml", &POI, &["--write-map", "map.toml"]);
    scratch.replace("map.toml", "Gifts = \"\"", "Gifts = \"gathering\"");
    scratch.replace("map.toml", "availability = []", "availability = [\"forest\", \"beach\"]");
    let again = ["--map", "map.toml", "--write-map", "map.toml", "--force"];
    migrate(&scratch, "metaphysics.xml", &POI, &again).says("0 values to decide");
    assert_holds(
        &scratch,
        "out.json",
        r#""gather_ember_call": {"category": "gathering","biome": ["forest", "beach"]"#,
    );
    assert_holds(&scratch, "map.toml", "Gifts = \"gathering\"");
}

#[test]
fn defaults_and_ids_supply_what_is_required() {
    let scratch = small();
    let id = "0f0e0d0c-0b0a-4908-8706-050403020100";
    scratch.write(
        "map.toml",
        format!(
            "loreport = 1\n[defaults]\nbook = \"SG\"\npage = 7\n[ids]\n\"Sure Foot\" = \"{id}\"\n"
        ),
    );
    migrate(&scratch, "effects.txt", &CHUMMER, &["--map", "map.toml"]);
    assert_holds(&scratch, "out.xml", "<source>SG</source><page>7</page>");
    assert_holds(&scratch, "out.xml", id);
}

#[test]
fn a_starter_does_not_overwrite_decisions() {
    let scratch = small();
    scratch.write("map.toml", "loreport = 1\n[skills]\nTracking = \"Notice\"\n");
    let arguments =
        ["convert", "mentors.xml", "out.txt", "--to", "effects", "--write-map", "map.toml"];
    scratch.run(&arguments).exits(2).says("needs-force");
    scratch.ok(&[&arguments[..], &["--map", "map.toml"]].concat());
    assert_holds(&scratch, "map.toml", "Tracking = \"Notice\"");
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (map, line, says) in [
        ("[tags]\na = \"b\"", 1, "lacks its version"),
        ("loreport = 2\n[future]", 1, "newer-version"),
        ("loreport = 1\n\n[skils]\na = \"b\"", 3, "did you mean `skills`?"),
        ("loreport = 1\n[tags]\na = b", 3, "not valid TOML"),
        ("loreport = 1\n[tags]\na = \"b\"\na = \"c\"", 4, "duplicate"),
        ("loreport = 1\n[tags]\na = true", 3, "not a word"),
        ("loreport = 1\nAnimal = \"x\"", 2, "outside any table"),
        ("loreport = 1\n[defaults]\ncatgory = \"x\"", 3, "did you mean `category`?"),
        ("loreport = 1\n[categories]\n\nAnimal = \"terain\"", 4, "gathering, moonplace or terrain"),
        ("loreport = 1\n[defaults]\navailability = [\"moor\"]", 3, "cannot take `moor`"),
    ] {
        let scratch = small();
        scratch.write("map.toml", map);
        let run = scratch.run(&[
            "convert",
            "mentors.xml",
            "out.json",
            "--to",
            "poi",
            "--map",
            "map.toml",
        ]);
        run.exits(2).says(&format!("map.toml:{line}:")).says(says);
        assert!(!scratch.path("out.json").exists());
    }
}

#[test]
fn a_key_that_nearly_matches_gets_a_note_with_its_line() {
    let scratch = Scratch::new();
    scratch.write(
        "map.toml",
        "loreport = 1\n[skills]\nperception = \"Notice\"\nPilot = \"Boating\"\n",
    );
    let run =
        migrate(&scratch, &fixture("chummer/v1/mentors.xml"), &EFFECTS, &["--map", "map.toml"]);
    assert!(!run.stderr.contains("Pilot"));
    run.says("map.toml:3: `perception` in [skills] matches nothing; did you mean `Perception`?");
}

#[test]
fn a_map_cannot_give_two_records_one_id() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1/resources/dicts/points_of_interest.json"), "places.json");
    scratch.write("map.toml", "loreport = 1\n[ids]\nterrain_scree = 'terrain_foxden'\n");
    let run = scratch.run(&["convert", "places.json", "out.json", "--map", "map.toml"]);
    run.exits(2).says("invalid-map").says("would both have the id `terrain_foxden`");
}
