//! Law 9: what a user deletes from a workbook or an IR file is gone from it.

use std::io::Read;

use base64::Engine;

use super::edit;
use crate::support::workbook::Workbook;
use crate::support::{Scratch, record, unzipped};

/// Each secret stands with the record Warden, and is spelt in a way that the layout must keep.
const SAMPLES: [(&str, &str); 5] = [
    (
        "db.xml",
        "<root version=\"4\"><npc>\n<!-- secret plan -->\n<id-00001><name type=\"string\">Warden</name>\n   <notes  type='string'>secret &#38; lair</notes></id-00001>\n<id-00002><name type=\"string\">Cook</name><notes type=\"string\">soup</notes></id-00002></npc></root>",
    ),
    (
        "gear.xml",
        "<chummer><gears><gear><name>Warden</name><!-- secret plan --><notes><![CDATA[secret lair]]></notes></gear>\n<gear><name>Cook</name><notes>soup</notes></gear></gears></chummer>",
    ),
    (
        "npcs.yaml",
        "- name: Cook\n  notes: soup\n# secret plan\n- name: Warden # secret too\n  notes: >\n    secret\n    lair\n",
    ),
    (
        "npcs.json",
        r#"{"secret key": {"name":"Warden",  "notes": "secret\u0020lair"}, "cook": {"name": "Cook", "notes": "soup"}}"#,
    ),
    ("effects.txt", "Cook [Pace +1]\n# secret plan\nWarden\t[ secret  +2 ]\n"),
];

/// All the text of a workbook, with its hidden sheet unpacked.
fn everything_in(bytes: Vec<u8>) -> String {
    let mut book = Workbook::read(&bytes);
    let pieces = book
        .sheet("loreport")
        .rows
        .iter()
        .filter(|row| row[0] == "data")
        .map(|row| row[1].as_str());
    let packed = base64::engine::general_purpose::STANDARD_NO_PAD
        .decode(pieces.collect::<String>())
        .unwrap();
    let mut text: String = unzipped(bytes)
        .iter()
        .map(|(_, part)| String::from_utf8_lossy(part).into_owned())
        .collect();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_deleted_record_leaves_no_value_and_no_comment() {
    for (name, text) in SAMPLES {
        let scratch = Scratch::new();
        scratch.write(name, text);
        for carrier in ["book.xlsx", "data.lore.json"] {
            scratch.ok(&["convert", name, carrier]);
            assert_eq!(scratch.ok(&["convert", carrier, "-"]).stdout, text);
        }
        assert!(everything_in(scratch.bytes("book.xlsx")).contains("secret"));
        edit(&scratch, |book| book.delete_row("Warden"));
        scratch.edit_json("data.lore.json", |ir| {
            let warden = record(ir, "Warden").clone();
            ir["records"].as_array_mut().unwrap().retain(|record| *record != warden);
        });
        let outputs = ["book.xlsx", "data.lore.json"]
            .map(|carrier| scratch.ok(&["convert", carrier, "-"]).stdout);
        for left in [everything_in(scratch.bytes("book.xlsx")), scratch.read("data.lore.json")]
            .iter()
            .chain(&outputs)
        {
            assert!(
                left.contains("Cook") && !left.contains("secret") && !left.contains("Warden"),
                "{name}: {left}"
            );
        }
    }
}

#[test]
fn a_blanked_cell_is_gone_though_its_column_has_a_list() {
    let scratch = Scratch::new();
    let gear = |n: usize| {
        format!(
            "<gear><name>Item {n}</name><faction>{}</faction></gear>",
            if n < 2 { "secret" } else { ["Fen", "Moor"][n % 2] }
        )
    };
    scratch.write(
        "gear.xml",
        format!("<chummer><gears>{}</gears></chummer>", String::from_iter((0..40).map(gear))),
    );
    scratch.ok(&["convert", "gear.xml", "book.xlsx"]);
    assert!(everything_in(scratch.bytes("book.xlsx")).contains("<dataValidation "));
    edit(&scratch, |book| {
        ["Item 0", "Item 1"].iter().for_each(|name| book.set(name, "faction", ""))
    });
    assert!(!everything_in(scratch.bytes("book.xlsx")).contains("secret"));
}
