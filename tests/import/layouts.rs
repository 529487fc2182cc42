//! Which cells of someone's sheet are records, and law 5 for all the others.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rust_xlsxwriter::{FilterCondition, Format};

use super::{rows_of, with_table, write_workbook};
use crate::support::Scratch;
use crate::support::laws::seeded;

const GUNS: &str = "custom_weapons.xml";

#[test]
fn tables_stand_under_and_beside_each_other() {
    let scratch = Scratch::new();
    let rows = "Name|Damage|Cost||Weapon|Price\nGaff|9P|700||Sling|5\nFlare|7P|300\n\nClubs\nName|Reach|Damage\nBoat Hook|2|6P";
    write_workbook(&scratch, "gm.xlsx", &[("Sheet", rows)], |_| {});
    scratch.ok(&["convert", "gm.xlsx", GUNS, "--strict", "--write-map", "map.toml"]);
    let expected = ["Gaff||9P||700", "Flare||7P||300", "Boat Hook|Clubs|6P|2|", "Sling||||5"];
    assert_eq!(rows_of(&scratch, GUNS, &["name", "category", "damage", "reach", "cost"]), expected);
    scratch.ok(&["convert", "gm.xlsx", GUNS, "--strict", "--map", "map.toml"]).says("up to date");
}

#[test]
fn a_caption_is_the_category_of_the_rows_below_it() {
    let scratch = with_table(
        "Weapon,DV,Price\nHEAVY PISTOLS\nGaff,9P,700\nEel Spears\nLeister,5P,20\n* Prices are those of the fens.\n",
    );
    scratch.ok(&["convert", "in.csv", GUNS]).says("titles and notes");
    assert_eq!(
        rows_of(&scratch, GUNS, &["name", "category"]),
        ["Gaff|Heavy Pistols", "Leister|Eel Spears"]
    );
    super::assert_holds(
        &scratch,
        GUNS,
        &["<categories><category>Eel Spears</category></categories>"],
    );
}

#[test]
fn a_row_is_a_total_only_if_its_numbers_are() {
    let scratch = with_table("Name,Karma,Page\nAverage,5,12\nCount,3,4\nLucky,7,13\nTotal,15,\n");
    scratch.ok(&["convert", "in.csv", "custom_qualities.xml"]).says("1 dropped       totals");
    assert_eq!(rows_of(&scratch, "custom_qualities.xml", &["name"]), ["Average", "Count", "Lucky"]);
}

#[test]
fn a_header_may_have_two_rows_or_none() {
    let scratch = with_table("Name,Stats,,Cost\n,Damage,AP,\nGaff,9P,-1,700\n");
    scratch.ok(&["convert", "in.csv", GUNS]).says("titles and notes");
    assert_eq!(rows_of(&scratch, GUNS, &["name", "damage", "ap", "cost"]), ["Gaff|9P|-1|700"]);
    scratch.write("in.csv", "Mire;Combat;-3;SR5 28\nMist;Illusion;-1;SG 5\nMend;Health;0;SG 6\n");
    scratch.write("map.toml", "loreport = 1\n[fields]\ndv = '#3'\n");
    scratch.ok(&["convert", "in.csv", "custom_spells.xml", "--map", "map.toml"]);
    assert_eq!(
        rows_of(&scratch, "custom_spells.xml", &["name", "category", "dv", "source", "page"])[0],
        "Mire|Combat|-3|SR5|28"
    );
}

#[test]
fn a_broken_row_keeps_only_what_cannot_have_shifted() {
    let scratch = with_table(
        "Name,Cost,Effect,Notes\nRope,5,Binds,\nNet,7,Binds,drags,\nLamp,3,Shines,\nPole,1,200,Long,Ash\n",
    );
    scratch.ok(&["convert", "in.csv", "custom_gear.xml"]).says("broken rows");
    assert_eq!(
        rows_of(&scratch, "custom_gear.xml", &["name", "cost", "notes"]),
        ["Rope|5|", "Net|7|", "Lamp|3|"]
    );
}

fn with_secrets() -> Scratch {
    let scratch = Scratch::new();
    let rows =
        "Type|Name|Damage|AP|Notes\nTasers|Gaff||-1|Secret\n|Spy|1P|0\n|Gone|1P|0\n|Flare|7P|0";
    write_workbook(&scratch, "gm.xlsx", &[("Guns", rows)], |sheet| {
        sheet.merge_range(1, 0, 4, 0, "Tasers", &Format::new()).unwrap();
        sheet.write_number_with_format(1, 2, 4, &Format::new().set_num_format("0\"S\"")).unwrap();
        sheet
            .write_string_with_format(3, 1, "Gone", &Format::new().set_font_strikethrough())
            .unwrap();
        let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
        sheet.write_rich_string(4, 2, &[(&struck, "9P"), (&plain, " 7P")]).unwrap();
        sheet.write_number_with_format(4, 3, 77, &Format::new().set_num_format(";;;")).unwrap();
        sheet.set_row_hidden(2).unwrap().set_column_hidden(4).unwrap();
    });
    scratch
}

#[track_caller]
fn assert_shows_no_secret(scratch: &Scratch, book: &str) {
    scratch
        .ok(&["convert", book, GUNS])
        .says("hidden rows")
        .says("hidden columns")
        .says("struck-out");
    assert_eq!(
        rows_of(scratch, GUNS, &["name", "category", "damage", "ap", "notes"]),
        ["Gaff|Tasers|4S|-1|", "Flare|Tasers|7P||"]
    );
}

#[test]
fn what_is_hidden_or_struck_out_is_read_only_if_the_map_asks() {
    let scratch = with_secrets();
    assert_shows_no_secret(&scratch, "gm.xlsx");
    scratch.write("map.toml", "loreport = 1\n[[table]]\nhidden = true\nskip = [5]\n");
    scratch.ok(&["convert", "gm.xlsx", "all/custom_weapons.xml", "--map", "map.toml"]);
    assert_eq!(
        rows_of(&scratch, "all/custom_weapons.xml", &["name", "notes"]),
        ["Gaff|Secret", "Spy|", "Gone|"]
    );
}

#[test]
#[ignore = "needs LibreOffice"]
fn an_ods_file_hides_the_same() {
    let scratch = with_secrets();
    crate::sheet::other_programs::resave(&scratch, &["gm.xlsx".to_owned()], "ods");
    assert_shows_no_secret(&scratch, "ods/gm.ods");
}

#[test]
fn a_row_that_a_filter_hides_is_a_record() {
    let scratch = Scratch::new();
    write_workbook(&scratch, "gm.xlsx", &[("Guns", "Name|Damage\nGaff|9P\nFlare|7P")], |sheet| {
        sheet
            .autofilter(0, 0, 2, 1)
            .unwrap()
            .filter_column(0, &FilterCondition::new().add_list_filter("Gaff"))
            .unwrap();
    });
    scratch.ok(&["convert", "gm.xlsx", GUNS, "--strict"]);
    assert_eq!(rows_of(&scratch, GUNS, &["name"]), ["Gaff", "Flare"]);
}

#[test]
fn each_table_goes_only_into_its_own_file() {
    let scratch = Scratch::new();
    let sheets = [
        ("Totems", "Name|Boon|Bane\nGull|Flies.|Greedy."),
        ("Guns", "Name|Damage\nGaff|9P"),
        ("Spare", "Name|Damage\nFlare|7P"),
    ];
    write_workbook(&scratch, "gm.xlsx", &sheets, |_| {});
    scratch.ok(&["convert", "gm.xlsx", GUNS]).says("all of `Totems`");
    assert_eq!(rows_of(&scratch, GUNS, &["name"]), ["Gaff", "Flare"]);
    scratch.ok(&["convert", "gm.xlsx", "one/custom_weapons.xml", "--sheet", "spare"]);
    assert_eq!(rows_of(&scratch, "one/custom_weapons.xml", &["name"]), ["Flare"]);
    scratch
        .run(&["convert", "gm.xlsx", GUNS, "--sheet", "Gun"])
        .exits(2)
        .says("did you mean `Guns`");
    scratch
        .run(&["convert", "gm.xlsx", "custom_spells.xml", "--sheet", "Totems"])
        .exits(2)
        .says("custom_mentors.xml");
}

/// What may stand on a sheet, from top to bottom.
#[derive(Clone, Copy, Debug)]
enum Part {
    Blank,
    Title,
    Header(usize),
    Record,
    Nameless,
    Note,
    Stray,
    Hidden,
}

#[test]
fn every_cell_is_in_the_output_or_in_the_report() {
    const HEADERS: [&str; 4] =
        ["Name|Damage|Notes", "Weapon|Owner|DV", "|Name|Damage|Mode", "Totem|Boon|Bane"];
    let part = prop_oneof![
        2 => Just(Part::Blank), 2 => Just(Part::Title), 2 => (0..HEADERS.len()).prop_map(Part::Header), 8 => Just(Part::Record),
        1 => Just(Part::Nameless), 1 => Just(Part::Note), 1 => Just(Part::Stray), 1 => Just(Part::Hidden),
    ];
    let result = TestRunner::new(seeded(150)).run(&prop::collection::vec(part, 0..14), |parts| {
        let (mut tokens, mut indent) = (Vec::new(), "");
        let mut token = || {
            let letters = [tokens.len() / 26, tokens.len() % 26]
                .map(|letter| char::from(b'a' + letter as u8));
            tokens.push(format!("Zq{}x", String::from_iter(letters)));
            tokens.last().unwrap().clone()
        };
        let mut rows = vec![HEADERS[0].to_owned(), format!("{}|9P", token())];
        for part in &parts {
            rows.push(match part {
                Part::Blank => String::new(),
                Part::Title => token(),
                Part::Header(which) => {
                    indent = if HEADERS[*which].starts_with('|') { "|" } else { "" };
                    HEADERS[*which].to_owned()
                }
                Part::Record | Part::Hidden => {
                    format!("{indent}{}|{} 4|{}", token(), token(), token())
                }
                Part::Nameless => format!("{indent}|{}|{}", token(), token()),
                Part::Note => format!("* {} is not for sale.", token()),
                Part::Stray => format!("{indent}{}|5P||||{}", token(), token()),
            });
        }
        let (scratch, hidden) = (Scratch::new(), || {
            (2..).zip(&parts).filter(|(_, part)| matches!(part, Part::Hidden)).map(|(row, _)| row)
        });
        write_workbook(&scratch, "gm.xlsx", &[("Sheet", &rows.join("\n"))], |sheet| {
            hidden().for_each(|row| _ = sheet.set_row_hidden(row))
        });
        scratch.ok(&["convert", "gm.xlsx", GUNS, "--report", "report.json"]);
        let (output, report) = (scratch.read(GUNS), scratch.read("report.json"));
        for token in &tokens {
            prop_assert!(
                output.contains(token) || report.contains(token),
                "{token} is lost from\n{}",
                rows.join("\n")
            );
            prop_assert!(
                !(output.contains(token) && hidden().any(|row| rows[row as usize].contains(token))),
                "{token} was hidden"
            );
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_maps_words_and_new_names_are_for_the_sheets_rows_alone() {
    let scratch = Scratch::new();
    let gaff = "<weapon><id>5b0e6c1a-77d2-4f0b-9c53-2a41d8e7f610</id><name>Gaff</name>\
                <category>Blades</category><damage>3P</damage></weapon>";
    scratch.write("weapons.xml", format!("<chummer><weapons>{gaff}</weapons></chummer>"));
    scratch.write("mine.csv", "Name,Category,Damage\nGaff,Blades,9P\n");
    let map = "loreport = 1\n[categories]\nBlades = \"Clubs\"\n[[table]]\nrename = { Gaff = \"Boat Hook\" }\n";
    scratch.write("map.toml", map);
    scratch.ok(&["convert", "mine.csv", "weapons.xml", "--update", "--map", "map.toml"]);
    assert_eq!(
        rows_of(&scratch, "weapons.xml", &["name", "category", "damage"]),
        ["Gaff|Blades|3P", "Boat Hook|Clubs|9P"]
    );
}
