//! One command for a whole job: a workbook as custom data, a folder of old files, a module, any table.

use super::{assert_holds, rows_of, with_table, write_workbook};
use crate::support::{Scratch, fixture};

const WEAPONS: &str = "<chummer><weapons><weapon><id>00000000-0000-4000-8000-000000000001</id><name>Reed Pistol</name>\
    <damage>5P</damage><cost>1</cost></weapon></weapons><accessories><accessory><id>s</id><name>Sling</name></accessory></accessories></chummer>";

fn with_game() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "data/mentors.xml");
    scratch.write("data/weapons.xml", WEAPONS);
    scratch
}

#[test]
fn a_workbook_becomes_custom_data() {
    let scratch = with_game();
    let sheets = [
        ("Mentors", "Mentor|Boon|Bane|Source\nGull|Flies.|Greedy.|SG 1"),
        ("Guns", "Name|Damage\nGaff|9P"),
        ("To do", "Buy dice"),
    ];
    write_workbook(&scratch, "gm.xlsx", &sheets, |_| {});
    scratch.ok(&["layer", "make", "data", "gm.xlsx", "-o", "Rules"]).says("all of `To do`");
    let files: Vec<_> = scratch.snapshot("Rules").into_iter().map(|(name, _)| name).collect();
    assert_eq!(files.len(), 3, "{files:?}");
    for (table, name) in [("mentors.xml", "Gull"), ("weapons.xml", "Gaff")] {
        let file = files.iter().find(|file| file.ends_with(table)).unwrap();
        assert_eq!(rows_of(&scratch, &format!("Rules/{file}"), &["name"]), [name]);
    }
    scratch.ok(&["layer", "make", "data", "gm.xlsx", "-o", "Rules"]).says("up to date");
}

#[test]
fn a_new_row_changes_a_record_of_the_games_only_if_asked_to() {
    let scratch = with_game();
    scratch.write("gm.csv", "Weapon,Damage,Price\nReed Pistol,9P,\n");
    scratch
        .run(&["layer", "make", "data", "gm.csv", "-o", "Rules"])
        .exits(1)
        .says("taken-name")
        .says("gm!A2");
    scratch.ok(&["layer", "make", "data", "gm.csv", "-o", "Rules", "--update"]);
    scratch
        .ok(&["layer", "apply", "data/weapons.xml", "Rules"])
        .says("<damage>9P</damage><cost>1<");
}

#[test]
fn a_folder_of_old_files_migrates_in_one_run() {
    let scratch = with_game();
    let weapon = "<weapon><name>Bog Blaster</name><mods><mod>Strap</mod></mods><source>SR4</source></weapon>";
    scratch.write(
        "old/custom_weapons.xml",
        format!("<chummer><version>-1000</version><weapons>{weapon}</weapons></chummer>"),
    );
    scratch.copy(&fixture("chummer/sr4/mentors.xml"), "old/custom_mentors.xml");
    let convert = ["convert", "old", "new", "--base", "data"];
    scratch
        .ok(&[&convert[..], &["--write-map", "map.toml", "--report", "report.md"]].concat())
        .says("dangling");
    scratch.replace("map.toml", "Strap = \"\"", "Strap = \"Sling\"");
    scratch.ok(&[&convert[..], &["--map", "map.toml"]].concat());
    assert_holds(&scratch, "new/custom_weapons.xml", &["<id>", "<accessory><name>Sling<"]);
    assert_eq!(
        Vec::from_iter(scratch.snapshot("new").into_iter().map(|(name, _)| name)),
        ["custom_mentors.xml", "custom_weapons.xml"]
    );
}

#[test]
fn any_table_becomes_a_file_of_records() {
    let scratch = with_table("Name,Unit price,Code\nRope,5,007\nLamp,0.5,-\n");
    for output in ["out.json", "out.xml", "out.yaml"] {
        scratch.ok(&["convert", "in.csv", output, "--to", "records", "--strict"]);
    }
    let expected = serde_json::json!([{"Name": "Rope", "Unit price": 5, "Code": "007"}, {"Name": "Lamp", "Unit price": 0.5, "Code": "-"}]);
    assert_eq!(scratch.json("out.json"), expected);
    assert_holds(&scratch, "out.xml", &["<Name>Rope</Name><Unit_price>5<"]);
}

#[test]
fn a_module_from_a_table_has_what_real_ones_have() {
    let scratch = with_table("Edge,Summary\nBog Walker,Moves freely. [Pace +1]\n");
    let convert = ["convert", "in.csv", "fen/", "--to", "effects:xml", "--kind", "edge"];
    scratch.ok(&convert);
    scratch.ok(&convert).says("up to date");
    scratch.replace("in.csv", "+1", "+2");
    scratch.ok(&convert).says("2 changed");
    let expected = [
        "<effects><id-00001><label type=\"string\">Bog Walker [Pace +2]<",
        "<reference><edges>",
        "<benefit type=\"formattedtext\"><p>Moves",
        "<librarylink",
    ];
    assert_holds(&scratch, "fen/db.xml", &expected);
}

#[test]
fn a_module_from_another_game_still_leads_back() {
    let scratch = with_game();
    scratch.ok(&["convert", "data/mentors.xml", "fen/", "--to", "effects:xml"]);
    assert_holds(
        &scratch,
        "fen/db.xml",
        &["<label type=\"string\">Heron [Notice +2]<", "<library>"],
    );
    scratch.ok(&["convert", "fen/", "back.xml", "--to", "chummer", "--strict"]);
    assert!(scratch.bytes("back.xml") == scratch.bytes("data/mentors.xml"));
}

#[test]
fn uniforge_gets_its_own_headings_and_notation() {
    let scratch = with_table(
        "Power,Rank,Cost/level,Needs\nSalt Ward,1,2 pts,Tide Call 2\nTide Call,2,2 pts,\n",
    );
    scratch.ok(&["convert", "in.csv", "out.csv", "--to", "uniforge"]);
    assert_holds(&scratch, "out.csv", &["Metaphysic,Level", "\"Tide Call,2\""]);
    scratch.ok(&["check", "out.csv"]).says("nothing found");
}
