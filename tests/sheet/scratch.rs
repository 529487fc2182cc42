//! Sheets that somebody typed from scratch.

use super::mentors;
use crate::support::{Run, Scratch, corpus, fixture};

const NEW_MENTORS: &str = "sheet/new-mentors.csv";

#[test]
fn seven_columns_become_a_custom_file_that_passes_check() {
    let scratch = Scratch::new();
    let command = ["convert", &fixture(NEW_MENTORS), "custom_mentors.xml"];
    scratch.ok(&command).says("2 records");
    scratch.ok(&["check", "custom_mentors.xml"]).says("nothing found");
    assert_eq!(scratch.read("custom_mentors.xml").matches("<id>").count(), 2);
    scratch.ok(&command).says("up to date");
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn an_sr4_file_from_a_sheet_fits_the_schema() {
    let scratch = Scratch::new();
    let table = "page,source,choice 1,name,disadvantage,advantage,category,bonus\n\
                 7,FEN,+2 dice for reed spirits,Eel,Slippery.,+2 dice,Animal,\
                 \"spellcategory(val: 2, name: Health)\nskillgroup(bonus: 1, name: Outdoors)\"\n";
    scratch.write("new.csv", table);
    for table in ["new.csv", &fixture(NEW_MENTORS)] {
        scratch.ok(&["convert", table, "mentors.xml", "--to", "chummer:sr4", "--update"]);
        let schema = corpus("chummer/sr4/mentors.xsd");
        Run::of(scratch.command("xmllint").args(["--noout", "--schema", &schema, "mentors.xml"]))
            .exits(0);
    }
    assert_eq!(scratch.read("mentors.xml").matches("<mentor>").count(), 3);
}

#[test]
fn a_table_is_read_as_people_save_it() {
    let rows = "name|advantage|disadvantage|source|page\nFée|+2 dice|Shy.|FEN|12\n";
    let with = |delimiter| rows.replace('|', delimiter);
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 8] = [
        with(",").into(),
        with(", ").into(),
        format!("\u{FEFF}sep=;\r\n{}", with(";").replace('\n', "\r\n")).into(),
        utf16(format!("\u{FEFF}{}", with("\t"))),
        with(";").chars().map(|letter| letter as u8).collect(),
        format!("My mentors,,\n\n{}\n,,,\n", with(",,").replace("12", "12.0")).into(),
        "PAGE,Source,Dis-advantage,Advantage ,Name\n12,FEN,Shy.,+2 dice,Fée".into(),
        with(",").replace("+2", "'+2").into(),
    ];
    let scratch = Scratch::new();
    let results = forms.map(|bytes| {
        scratch.write("Table.CSV", bytes);
        scratch.ok(&["convert", "Table.CSV", "-"]).stdout
    });
    assert!(results[0].contains("<name>Fée</name>") && results[0].contains("<page>12</page>"));
    results.iter().for_each(|result| assert_eq!(*result, results[0]));
}

#[test]
fn the_headings_tell_the_format() {
    let scratch = Scratch::new();
    for (table, output, expected) in [
        (
            "Name,Category,Biome,Tags\nthe Eel Pool,terrain,any,\"cave, rocks\"",
            "poi.json",
            "terrain_eel_pool",
        ),
        ("Name,Effect\nSlick,\"Parry +1, Pace -1\"", "effects.txt", "Slick [Parry +1, Pace -1]"),
        ("Name,Level,Cost,Rate\nSlick,1,2,2/5", "powers.xml", "Slick"),
        (
            "Name,Category,Skills,Cultures,Operation\nEel,1,\"Perception, Flying, Stealth\",4,Difference",
            "Patrons",
            "skill: 10",
        ),
    ] {
        scratch.write("table.csv", table);
        scratch.ok(&["convert", "table.csv", &format!("{expected}/{output}").replace(':', "")]);
        assert!(
            super::all_text(&scratch, &expected.replace(':', "")).contains(expected),
            "{output}"
        );
    }
    scratch.write("table.csv", "fruit,price\napple,2\n");
    scratch.run(&["convert", "table.csv", "out.xml"]).exits(2).says("--from");
}

#[test]
fn a_few_columns_change_only_those_fields() {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    let command = ["convert", &fixture("sheet/new-pages.csv"), "mentors.xml", "--update"];
    scratch.run(&command[..3]).exits(2).says("--update");
    scratch.ok(&command).says("0 added, 0 removed, 2 changed");
    assert_eq!(scratch.read("mentors.xml"), before.replace(">14<", ">16<").replace(">15<", ">17<"));
}

#[test]
fn rows_for_an_amend_file_are_not_completed() {
    let scratch = Scratch::new();
    let table = fixture("sheet/new-pages.csv");
    scratch.ok(&["convert", &table, "amend_mentors.xml", "--from", "chummer"]);
    let written = scratch.read("amend_mentors.xml");
    assert!(written.contains("<page>16</page>") && !written.contains("<id>"), "{written}");
}

#[test]
fn an_unquoted_comma_does_not_shift_a_row_unnoticed() {
    let scratch = Scratch::new();
    scratch.write("new.csv", "name,advantage,disadvantage,source,page\nEel,one, two,Shy.,FEN,1\n");
    scratch.run(&["convert", "new.csv", "out.xml"]).exits(2).says("new!F2").says("double quotes");
}

#[test]
fn a_row_that_breaks_the_rules_is_named() {
    let scratch = Scratch::new();
    scratch.write("new.csv", "Title\n\nname,advantage,disadvantage,source,page\nEel,a,d,,1\n");
    scratch.run(&["convert", "new.csv", "out.xml"]).exits(1).says("new!A4").says("`source`");
    assert!(!scratch.path("out.xml").exists());
}

#[test]
#[ignore = "needs openpyxl"]
fn a_workbook_with_uniforges_labels_reads_as_its_csv_does() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("uniforge/powers.csv"), "powers.csv");
    let program = "import csv, openpyxl
book = openpyxl.Workbook()
for row in csv.reader(open('powers.csv', encoding='utf-8')): book.active.append(row)
book.save('book.xlsx')";
    Run::of(scratch.command("python3").args(["-c", program])).exits(0);
    scratch.ok(&["diff", "powers.csv", "book.xlsx"]);
    super::edit(&scratch, |book| *book.at(1, 2) = "-1".into());
    scratch.run(&["check", "book.xlsx"]).exits(1).says("Sheet!C2");
}

#[test]
fn a_sheet_that_never_was_a_file_can_be_verified() {
    Scratch::new().ok(&["verify", &fixture("sheet/new-mentors.csv")]).says("2 records");
}
