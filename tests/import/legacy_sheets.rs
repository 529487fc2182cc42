//! One sheet for each format, under its author's headings, with at most one edit of the starter map.

use super::*;

/// Imports the fixture `sheet` through a starter map, with one `edit` of that, and checks `output`.
#[track_caller]
fn import(sheet: &str, output: &str, format: &str, edit: Option<[&str; 2]>) -> (Scratch, Run) {
    let (scratch, sheet) = (Scratch::new(), fixture(&format!("import/{sheet}")));
    let convert = ["convert", &sheet, output, "--to", format];
    scratch.run(&[&convert[..], &["--write-map", "map.toml"]].concat()).says("is in map.toml");
    if let Some([old, new]) = edit {
        scratch.replace("map.toml", old, new);
    }
    let run = scratch.ok(&[&convert[..], &["--map", "map.toml"]].concat());
    scratch.ok(&["check", output]);
    (scratch, run)
}

#[test]
fn totems_become_mentors() {
    let edit = ["has none\nsource = \"\"", "has none\nsource = \"SG\""];
    let (scratch, run) = import("totems.csv", "custom_mentors.xml", "chummer", Some(edit));
    run.says("1 dropped       totals").says("not matched: `Played by`");
    let wren = "<name>Wren</name><advantage>+2 dice on Perception tests at dawn.</advantage>\
                <disadvantage>Must sing before any fight.</disadvantage><source>SG</source>\
                <page>12</page>";
    assert_holds(&scratch, "custom_mentors.xml", &[wren]);
    assert_eq!(scratch.read("custom_mentors.xml").matches("<mentor>").count(), 3);
}

#[test]
fn a_german_sheet_becomes_patrons() {
    let edit = ["Schleichen = \"\"", "Schleichen = \"Stealth\""];
    let (scratch, run) = import("schutzgeister.csv", "out", "optolith", Some(edit));
    run.says("read as Windows-1252").says("Sinnesschärfe to Perception");
    scratch.ok(&["convert", "out", "back.csv"]);
    let rows = ["name de-DE", "Nebelkrähe", "\"Swimming, Fishing, Stealth\",31,Intersection"];
    assert_holds(&scratch, "back.csv", &rows);
}

#[test]
fn places_become_points_of_interest() {
    let edit = ["Hills = \"\"", "Hills = \"mountainous\""];
    let (scratch, _) = import("places.tsv", "places.json", "poi", Some(edit));
    let places = scratch.json("places.json");
    assert_eq!(places["terrain_reed_bed"]["biome"], serde_json::json!(["wetlands", "forest"]));
    assert_eq!(places["gather_owl_stones"]["biome"][0], "mountainous");
    assert_eq!(scratch.json("places.en.json")["en"]["moon_pale_pool"], "the pale pool");
}

#[test]
fn conditions_become_effects() {
    let (scratch, _) = import("conditions.csv", "db.xml", "effects", None);
    let mired = [">Mired [Pace -2]<", "<duration type=\"number\">3<", "[Notice -2, Shooting -1]"];
    assert_holds(&scratch, "db.xml", &mired);
}

#[test]
fn an_xls_becomes_metaphysics() {
    let (scratch, run) = import("powers.xls", "powers.xml", "uniforge", None);
    run.says("1 dropped       totals");
    let ward = "<name>Cinder Ward</name><category>Fire</category><level>2</level><cost>4</cost>\
                <prerequisites>Ember Call,3</prerequisites>";
    assert_holds(&scratch, "powers.xml", &[ward]);
}
