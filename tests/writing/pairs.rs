//! An edit follows only a pair that is sure, and YAML's tags and merge keys are data.

use crate::support::Scratch;

fn with(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    scratch
}

/// Three levels of two charms. `raise` is added to each cost and power.
fn charms(raise: u32, limited: Option<(&str, u32)>) -> String {
    let rows =
        ["Adder", "Bittern"].into_iter().flat_map(|name| (1..=3).map(move |level| (name, level)));
    let row = |(name, level)| {
        let (cost, power, limit) = (
            10 * (level + raise),
            level + raise,
            if limited == Some((name, level)) { 5 } else { 0 },
        );
        format!(
            r#"{{"name": "{name}", "level": {level}, "cost": {cost}, "power": {power}, "limit": {limit}}}"#
        )
    };
    format!("[\n{}\n]\n", rows.map(row).collect::<Vec<_>>().join(",\n"))
}

#[test]
fn a_key_of_two_fields_is_learned_or_given() {
    let limited = Some(("Adder", 3));
    let map = "loreport = 1\n[records]\nkey = ['name', 'level']\n";
    let scratch = with(&[
        ("base.json", &charms(0, None)),
        ("ours.json", &charms(1, None)),
        ("theirs.json", &charms(0, limited)),
        ("map.toml", map),
    ]);
    for flags in [&[][..], &["--map", "map.toml"]] {
        let merged =
            scratch.ok(&[&["merge", "base.json", "ours.json", "theirs.json"], flags].concat());
        assert_eq!(merged.stdout, charms(1, limited));
    }
    scratch.run(&["diff", "base.json", "theirs.json", "-o", "fix.json"]).exits(1);
    assert_eq!(scratch.ok(&["patch", "ours.json", "fix.json"]).stdout, charms(1, limited));
}

#[test]
fn an_edit_does_not_go_to_the_copy_of_a_renamed_record() {
    let table = |rows: &str| format!("Metaphysic,Level,Cost,Notes\n{rows}");
    let scratch = with(&[
        ("base.csv", &table("Ember Call,1,2,Lights lamps\nAsh Sight,2,4,\n")),
        (
            "ours.csv",
            &table("Spark,1,2,Lights lamps\nAsh Sight,2,4,\nGreater Ember Call,1,2,Lights lamps\n"),
        ),
        ("theirs.csv", &table("Ember Call,5,2,Lights lamps\nAsh Sight,2,4,\n")),
    ]);
    scratch.run(&["merge", "base.csv", "ours.csv", "theirs.csv"]).exits(1).says("merge-conflict");
}

#[test]
fn where_a_record_stands_is_no_value_to_conflict_over() {
    let strings = |keys: &[&str]| {
        let string = |key: &&str| match *key {
            "-" => "<note/>\n".to_owned(),
            key => format!("<string><key>{key}</key><text>Text of {key}</text></string>\n"),
        };
        format!(
            "<chummer><version>1</version><name>English</name><strings>\n{}</strings></chummer>\n",
            keys.iter().map(string).collect::<String>()
        )
    };
    let scratch = with(&[
        ("base/en-us.xml", &strings(&["A", "B", "-", "C"])),
        ("ours/en-us.xml", &strings(&["A", "X", "B", "-", "C"])),
        ("theirs/en-us.xml", &strings(&["Y", "Z", "A", "B", "-", "C"])),
    ]);
    let merged = scratch.ok(&["merge", "base/en-us.xml", "ours/en-us.xml", "theirs/en-us.xml"]);
    scratch.write("merged/en-us.xml", merged.stdout);
    scratch.write("wanted/en-us.xml", strings(&["Y", "Z", "A", "X", "B", "-", "C"]));
    scratch.ok(&["diff", "merged/en-us.xml", "wanted/en-us.xml"]);
}

const TAGGED: &str =
    "- id: eel\n  hp: !dice 2d6\n  size: 1\n- id: pike\n  hp: !dice 1d6\n  size: 2\n";

#[test]
fn a_tag_is_compared_merged_kept_and_reported() {
    let (ours, theirs) =
        (TAGGED.replace("size: 2", "size: 3"), TAGGED.replacen("!dice", "!best", 1));
    let scratch = with(&[("base.yaml", TAGGED), ("ours.yaml", &ours), ("theirs.yaml", &theirs)]);
    scratch.run(&["diff", "base.yaml", "theirs.yaml"]).exits(1).says("!dice -> !best");
    assert_eq!(
        scratch.ok(&["merge", "base.yaml", "ours.yaml", "theirs.yaml"]).stdout,
        ours.replacen("!dice", "!best", 1)
    );
    scratch.run(&["convert", "base.yaml", "out.json", "--strict"]).exits(1).says("lossy");

    scratch.ok(&["convert", "base.yaml", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| book.set("eel", "hp", "3d6"));
    scratch.ok(&["convert", "book.xlsx", "base.yaml"]);
    assert_eq!(scratch.read("base.yaml"), TAGGED.replace("2d6", "3d6"));
}

#[test]
fn a_merge_key_stays_one() {
    let text = "defaults: &usual\n  hp: 3\n  speed: 5\nbeasts:\n  - id: eel\n    <<: *usual\n  - id: pike\n    <<: *usual\n    hp: 4\n";
    let scratch = with(&[("beasts.yaml", text)]);
    scratch.ok(&["convert", "beasts.yaml", "out.json"]);
    assert_eq!(
        scratch.json("out.json")["beasts"][1],
        serde_json::json!({"id": "pike", "speed": 5, "hp": 4})
    );
    scratch.ok(&["convert", "beasts.yaml", "-", "--fresh"]).says("    <<:");

    scratch.ok(&["convert", "beasts.yaml", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| book.sheet("defaults").set("speed", "#value", "6"));
    scratch.ok(&["convert", "book.xlsx", "beasts.yaml"]);
    assert_eq!(scratch.read("beasts.yaml"), text.replace("speed: 5", "speed: 6"));
}

#[test]
fn an_alias_that_one_side_adds_follows_the_others_edit_of_its_anchor() {
    let base = "usual: &usual\n  hp: 10\nbeasts:\n- name: Rat\n  xp: 1\n- name: Bat\n  xp: 2\n";
    let theirs = format!("{base}- name: Elk\n  <<: *usual\n");
    let scratch = with(&[
        ("base.yml", base),
        ("ours.yml", &base.replace("10", "11")),
        ("theirs.yml", &theirs),
    ]);
    let merge = ["merge", "base.yml", "ours.yml", "theirs.yml"];
    assert!(!scratch.ok(&merge).stdout.contains("10"));
    scratch.run(&[&merge[..], &["-o", "out.json"]].concat()).exits(2).says("wrong-extension");
}

#[test]
fn a_tagged_text_under_a_key_goes_to_json() {
    let scratch = with(&[("omens.yml", "fog: !dice 2d6\nfrost: cold\nflood: wet\n")]);
    scratch.ok(&["convert", "omens.yml", "omens.json"]);
    assert_eq!(scratch.json("omens.json")["fog"], "2d6");
}
