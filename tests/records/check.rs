//! What `check` finds in files of records, what it leaves alone, and what `--fix` corrects.

use super::{BIRDS, found, list};
use crate::support::{Scratch, changed_lines};

/// The findings on a list whose records have the `usual` fields, but for Eel's, which are `odd`.
fn with_eel(usual: impl Fn(usize) -> String, odd: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let fields = |at, name: &str| if name == "Eel" { odd.to_owned() } else { usual(at) };
    scratch
        .write("a.json", list(|at, name| format!(r#"{{"name": "{name}", {}}}"#, fields(at, name))));
    found(&scratch, "a.json")
}

fn in_xml(record: impl Fn(usize, &str) -> String) -> Vec<String> {
    let scratch = Scratch::new();
    let records: String =
        BIRDS.iter().enumerate().map(|(at, name)| record(at, name) + "\n").collect();
    scratch.write("a.xml", format!("<all>\n{records}</all>"));
    found(&scratch, "a.xml")
}

#[test]
fn ids_addresses_dice_and_amounts_are_no_formulas() {
    let sound = |usual: fn(usize) -> String, odd: &str| {
        let found =
            with_eel(|at| format!(r#""it": "{}""#, usual(at)), &format!(r#""it": "{odd}""#));
        assert!(found.is_empty(), "{odd}: {found:?}");
    };
    sound(|at| format!("78{at:02}-9b49-34d2-0a{at:02}"), "bafa-a596-68c9-aa0f");
    sound(|at| format!("https://fen.example/{at}/map.png"), "https://bog.example/a?b#c");
    sound(|at| format!("icons/{at}.webp"), "icons/1/eel_trap.svg");
    sound(|at| format!("{}d6+{at}", at % 3 + 1), "2d8 fire");
    sound(|at| format!("{} lb", at % 2 + 45), "4.5 lb");
    sound(|at| format!("{}*", at % 3 + 1), "1-5*");
    sound(|at| ["fire", "cold"][at % 2].into(), "five");
    sound(|at| ["RES", "BOD"][at % 2].into(), "REA");
}

#[test]
fn values_are_pooled_only_with_their_like() {
    let spell = |odd: &'static str| {
        move |at: usize, name: &str| {
            let level = if name == "Eel" { odd.to_owned() } else { (at % 9).to_string() };
            let flags: String = ["sung", "danced", "costly"]
                .map(|flag| format!("<set name='{flag}'>true</set>"))
                .concat();
            format!(
                "<spell name='{name}'>{flags}<set name='needs'>a {name}'s skin</set><set name='level'>{level}</set></spell>"
            )
        }
    };
    assert_eq!(in_xml(spell("3")), [""; 0]);
    assert_eq!(in_xml(spell("three")), ["not-a-number Eel"]);

    let charm = |at| format!(r#""type": "charm", "weight": {at}, "cost": 1"#);
    assert_eq!(with_eel(charm, r#""type": "recipe", "weight": "light""#), [""; 0]);
    assert_eq!(
        with_eel(charm, r#""type": "charm", "weight": "light", "cost": 1"#),
        ["not-a-number Eel"]
    );
    assert_eq!(
        with_eel(charm, r#""type": "chram", "weight": 1, "cost": 1"#),
        ["unknown-word Eel `charm`?"]
    );
}

#[test]
fn the_items_of_lists_are_judged() {
    let types = |_| r#""types": ["hunting"]"#.to_owned();
    assert_eq!(with_eel(types, r#""types": ["hunt"]"#), ["unknown-word Eel `hunting`?"]);
    assert_eq!(with_eel(types, r#""types": ["training"]"#), ["unknown-word Eel"]);
    assert_eq!(with_eel(types, r#""types": ["hunting", "training"]"#), [""; 0]);
    let values = |_| r#""values": ["trust", "comfort"]"#.to_owned();
    assert_eq!(with_eel(values, r#""values": ["trust, comfort"]"#), ["unknown-word Eel"]);
    let outcome = r#"{"text": "Caught.", "exp": 10, "prey": 2}"#;
    let twice = format!(r#""outcomes": [{outcome}, {outcome}]"#);
    assert_eq!(with_eel(|_| format!(r#""outcomes": [{outcome}]"#), &twice), ["duplicate-item Eel"]);
    assert_eq!(with_eel(|_| twice.clone(), &twice), [""; 0]);
}

#[test]
fn a_field_twice_and_a_slip_in_a_nested_name_are_found() {
    let floor = |_, name: &str| {
        let more = if name == "Moth" { "<menu>Rugs</menu>" } else { "" };
        format!("<floor><defName>{name}</defName><menu>Mats</menu>{more}</floor>")
    };
    assert_eq!(in_xml(floor), ["repeated-field Moth"]);
    let skill = |at: usize| {
        format!(r#""about": "{0} lore", "defaults": [{{"about": "{0} lore"}}]"#, BIRDS[at])
    };
    let odd = r#""about": "Eel lore", "defaults": [{"about": "Bitern lore"}]"#;
    assert_eq!(with_eel(skill, odd), ["unknown-name Eel `Bittern lore`?"]);
}

#[test]
fn a_key_may_be_used_once_by_each_type() {
    let thing = |at, name: &str| {
        let (id, sort) = if at == 23 { ("Eel", "recipe") } else { (name, "charm") };
        format!(r#"{{"id": "{id}", "type": "{sort}", "name": "{id} thing"}}"#)
    };
    let scratch = Scratch::new();
    scratch.write("a.json", list(thing));
    assert_eq!(found(&scratch, "a.json"), [""; 0]);
    scratch.replace("a.json", "recipe", "charm");
    assert!(found(&scratch, "a.json").contains(&"duplicate-key Eel thing".to_owned()));
}

#[test]
fn fix_makes_only_the_certain_corrections_as_small_edits() {
    let scratch = Scratch::new();
    let text = list(|at, name| {
        format!(r#"{{"name": "{name}", "cost": {at},  "school": "marsh", "shift": "-{at}"}}"#)
    });
    let broken = |text: &str| text.replace(r#"20,  "school": "marsh"#, r#"20,  "school": "marsch"#);
    let spoilt = broken(&text)
        .replace(r#""cost": 4,"#, r#""cost": "4","#)
        .replace(r#"15,  "school": "marsh"#, r#"15,  "school": "Marsh"#)
        .replace(r#""cost": 6,"#, r#""Cost": 6,"#)
        .replace(r#""-7""#, r#""–7""#);
    scratch.write("a.json", &spoilt);
    scratch
        .ok(&["check", "a.json"])
        .says("--fix corrects 4\n  2 not-a-number\n  2 unknown-word\n  1 unknown-field\n");
    scratch.ok(&["check", "a.json", "--fix", "--dry-run"]).says("marsh");
    assert_eq!(scratch.read("a.json"), spoilt);
    scratch.ok(&["check", "a.json", "--fix", "--skip", "not-a-number,unknown-field"]);
    assert_eq!(changed_lines(&spoilt, &scratch.read("a.json")), (1, 1));
    scratch.ok(&["check", "a.json", "--fix"]).says("1 warning");
    assert_eq!(scratch.read("a.json"), broken(&text));
}

#[test]
fn a_file_that_is_not_text_or_is_a_zip_is_called_that() {
    let scratch = Scratch::new();
    for (name, bytes) in [
        ("a.json", &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..]),
        ("b.db", b"SQLite format 3\0\x10\0"),
        ("c.dat", b"\x01\0\x02\0\xff\xd8\0\xd8x"),
    ] {
        scratch.write(name, bytes);
        scratch.run(&["check", name]).exits(2).says("this is not a text file");
    }
    scratch.write("a.catz", crate::support::zipped(&[("a.cat", b"<a/>")]));
    scratch.run(&["check", "a.catz"]).exits(2).says("this is a zip archive");
}

#[test]
fn fix_leaves_alone_what_may_be_meant() {
    for (usual, odd) in [
        ("5", "&c '5'"),
        ("5", "'9007199254740993'"),
        ("mm", "Mm"),
        ("with", "' with '"),
        ("icons/a.png", "Icons/A.png"),
    ] {
        let scratch = Scratch::new();
        let record = |name: &&str| {
            format!("- name: {name}\n  it: {}\n", if *name == "Eel" { odd } else { usual })
        };
        let text: String = BIRDS.iter().map(record).collect();
        scratch.write("a.yml", &text);
        scratch.ok(&["check", "a.yml", "--fix"]).says("1 warning");
        assert_eq!(scratch.read("a.yml"), text);
    }
}
