//! The files of a repository: known by their content, and checked together.

use super::{BIRDS, found, list};
use crate::support::Scratch;

fn charms(prefix: &str) -> String {
    list(|_, name| format!(r#"{{"id": "{prefix}{name}", "type": "charm", "weight": 1}}"#))
}

#[test]
fn a_file_in_a_folder_is_known_by_its_content() {
    let scratch = Scratch::new();
    for (version, points) in [("v1", 5), ("v2", 6)] {
        let write = |name: &str, text: String| scratch.write(&format!("{version}/{name}"), text);
        write(
            "fen.cat",
            format!(
                "<all><unit name='Eel' points='{points}'/><unit name='Pike' points='1'/></all>"
            ),
        );
        write("fen.skl", format!(r#"[{{"name": "Lore", "points": {points}}}]"#));
        write("fen.skl.bak", r#"[{"name": "Lore"}]"#.to_owned());
        write("sheet.hbs", "<div>{{name}}</div>".to_owned());
        write("setup.cfg", "[tool]\nwidth = 1\n".to_owned());
    }
    for flags in [&[][..], &["--from", "records"]] {
        let run = |arguments: &[&str]| scratch.run(&[arguments, flags].concat());
        run(&["diff", "v1", "v2"]).exits(1).says("@points: 5 -> 6").says("2 datasets changed");
        run(&["check", "v2"]).exits(0).says("in 2 datasets");
        run(&["convert", "v1", "all.xlsx"]).exits(0).says("fen.cat").says("fen.skl");
    }
    scratch.replace("v2/fen.skl", "}]", "}");
    scratch.run(&["check", "v2"]).exits(2).says("malformed-json");
}

#[test]
fn a_key_that_two_files_have_is_found_unless_one_is_a_version_of_the_other() {
    let scratch = Scratch::new();
    scratch.write("mod/charms.json", charms(""));
    scratch.write("mod/old/charms.json", charms(""));
    scratch.write("mod/more/charms.json", charms("big "));
    assert_eq!(found(&scratch, "mod"), [""; 0]);
    scratch.replace("mod/more/charms.json", "big Eel", "Eel");
    assert_eq!(found(&scratch, "mod"), ["duplicate-key Eel"]);
    scratch.replace(
        "mod/more/charms.json",
        r#""Eel", "type": "charm"#,
        r#""Eel", "type": "recipe"#,
    );
    assert_eq!(found(&scratch, "mod"), [""; 0]);
}

#[test]
fn references_reach_other_files() {
    let scratch = Scratch::new();
    scratch.write("mod/charms.json", charms(""));
    scratch.write(
        "mod/recipes.json",
        list(|at, name| format!(r#"{{"id": "make {at}", "result": "{name}"}}"#)),
    );
    // All of these name a record of their own file, but for one that names a charm.
    let after =
        |at: usize| if at == 0 { "Wren".to_owned() } else { format!("big {}", BIRDS[at - 1]) };
    scratch.write(
        "mod/big.json",
        list(|at, name| format!(r#"{{"id": "big {name}", "after": "{}"}}"#, after(at))),
    );
    assert_eq!(found(&scratch, "mod/big.json"), ["unknown-name big Adder"]);
    assert_eq!(found(&scratch, "mod"), [""; 0]);
    scratch.replace("mod/recipes.json", "Bittern", "Bitern");
    assert_eq!(found(&scratch, "mod"), ["unknown-name make 1 `Bittern`?"]);
}

#[test]
fn the_files_of_a_game_share_their_names_and_may_not_share_an_id() {
    let scratch = Scratch::new();
    let layer = |first: usize| {
        let mentor = |at| {
            format!(
                "<mentor><id>00000000-0000-4000-8000-{at:012}</id><name>M{at}</name><advantage>a</advantage><disadvantage>b</disadvantage><source>SR5</source><page>1</page></mentor>\n"
            )
        };
        format!(
            "<chummer><mentors>\n{}</mentors></chummer>",
            (first..first + 6).map(mentor).collect::<String>()
        )
    };
    scratch.write("data/custom_a_mentors.xml", layer(0));
    scratch.write("data/custom_b_mentors.xml", layer(5));
    let findings = scratch.findings("data");
    assert_eq!(found(&scratch, "data"), ["duplicate-key M5"]);
    assert!(
        findings[0]["file"].as_str().unwrap().ends_with("custom_b_mentors.xml")
            && findings[0]["line"] == 2
    );
}

#[test]
fn a_fantasy_grounds_file_is_the_same_format_by_name_as_in_its_folder() {
    let scratch = Scratch::new();
    let spear = |name| {
        format!("<{name}><name type='string'>{name}</name><cost type='number'>lots</cost></{name}>")
    };
    scratch.write(
        "fen/db.xml",
        format!(
            "<root version='2.0'><reference><weapons>{}</weapons></reference></root>",
            ["eel", "pike"].map(spear).concat()
        ),
    );
    for path in ["fen", "fen/db.xml"] {
        scratch.ok(&["verify", path]).says("effects:xml");
        scratch.ok(&["check", path]).says("not-a-number");
    }

    // What was stored of it as `records` still goes back.
    let before = scratch.read("fen/db.xml");
    scratch.ok(&["convert", "fen/db.xml", "db.lore.json", "--from", "records", "--fresh"]);
    scratch.replace("db.lore.json", "lots", "7");
    scratch.ok(&["convert", "db.lore.json", "fen/db.xml"]);
    assert_eq!(scratch.read("fen/db.xml").replace('7', "lots"), before);
    assert!(scratch.read("fen/db.xml").contains(">7<"));
}
