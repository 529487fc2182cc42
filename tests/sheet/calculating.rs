//! Numbers, formulas, and what a spreadsheet makes of text.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use super::other_programs::resave;
use super::{edit, edit_with_openpyxl};
use crate::support::{Scratch, changed_lines, corpus};

/// `gear.xml` with a record for each of `costs`, exported to `carrier`.
fn gear(costs: &[&str], carrier: &str) -> Scratch {
    let scratch = Scratch::new();
    let record = |(n, cost)| {
        format!(
            "<gear><id>0000abcd-0000-4000-8000-{n:012}</id><name>Item {n}</name><rating>{n}</rating><cost>{cost}</cost></gear>\n"
        )
    };
    scratch.write(
        "gear.xml",
        format!(
            "<chummer><gears>\n{}</gears></chummer>\n",
            String::from_iter((1..).zip(costs).map(record))
        ),
    );
    scratch.ok(&["convert", "gear.xml", carrier]);
    scratch
}

#[test]
fn only_what_comes_back_exactly_is_a_number() {
    let texts = ["01", "+2", "1.50", "{Rating}*50", "1234567890123456789"];
    let scratch = gear(&[&["5", "-3", "0.25", "100", "0"], &texts[..]].concat(), "book.xlsx");
    let cells = Xlsx::new(Cursor::new(scratch.bytes("book.xlsx")))
        .unwrap()
        .worksheet_range("gears")
        .unwrap();
    let costs: Vec<_> = cells.rows().skip(1).map(|row| row[3].clone()).collect();
    assert_eq!(
        costs,
        [
            [5.0, -3.0, 0.25, 100.0, 0.0].map(Data::Float),
            texts.map(|text| Data::String(text.into()))
        ]
        .concat()
    );
    scratch.ok(&["convert", "book.xlsx", "gear.xml"]).says("up to date");
}

#[test]
fn a_formula_stored_as_text_and_a_fraction_are_stopped_at_their_cells() {
    for (heading, text, code, cell) in [
        ("cost", "=D3*1.1", "unusable-cell", "gears!D2"),
        ("rating", "1.5", "not-whole", "gears!C2"),
    ] {
        let scratch = gear(&["5", "6"], "book.xlsx");
        edit(&scratch, |book| book.set("Item 1", heading, text));
        let before = scratch.snapshot("");
        scratch.run(&["convert", "book.xlsx", "gear.xml"]).says(code).says(cell);
        assert!(scratch.snapshot("") == before);
    }
}

#[test]
fn a_columns_type_decides_in_json() {
    let scratch = Scratch::new();
    let gear = r#"[{"id": 1, "name": "Rope", "price": "20", "weight": 3}, {"id": 2, "name": "Lamp", "price": "7", "weight": 1}]"#;
    scratch.write("gear.json", gear);
    scratch.ok(&["convert", "gear.json", "book.xlsx"]);
    edit(&scratch, |book| {
        book.set("Rope", "price", "25");
        book.set("Rope", "weight", "4");
        book.add_row(&[("name", "Pole"), ("price", "2")]);
    });
    scratch.ok(&["convert", "book.xlsx", "gear.json"]);
    let gear = scratch.json("gear.json");
    assert_eq!(gear[0], serde_json::json!({"id": 1, "name": "Rope", "price": "25", "weight": 4}));
    assert_eq!(gear[2], serde_json::json!({"id": 3, "name": "Pole", "price": "2"}));
}

#[test]
fn a_cell_that_a_spreadsheet_has_respelt_is_no_edit() {
    let scratch = gear(&["01", "1/2", "1.50", "7"], "gear.csv");
    let expected = scratch.read("gear.xml").replace(">7<", ">8<");
    for (old, new) in
        [(",01,", ",1,"), (",1/2,", ",01/02/26,"), (",1.50,", ",1.5,"), (",7,", ",8,")]
    {
        scratch.replace("gear.csv", old, new);
    }
    scratch.ok(&["convert", "gear.csv", "gear.xml"]).says("only respelt");
    assert_eq!(scratch.read("gear.xml"), expected);
}

#[test]
fn equal_numbers_in_other_spellings_that_go_round_are_a_slip() {
    let scratch = gear(&["1", "01", "001", "5"], "gear.csv");
    for (old, new) in [(",1,1,", ",1,01,"), (",2,01,", ",2,001,"), (",3,001,", ",3,1,")] {
        scratch.replace("gear.csv", old, new);
    }
    scratch.run(&["convert", "gear.csv", "gear.xml"]).exits(1).says("slipped-rows");
    scratch.ok(&["convert", "gear.csv", "gear.xml", "--allow-errors"]).says("3 changed");
}

#[test]
#[ignore = "needs the corpus, LibreOffice and openpyxl"]
fn a_formula_raises_the_real_weapons_costs_by_a_tenth() {
    let scratch = Scratch::new();
    scratch.copy(&corpus("releases/5.226.0/data/weapons.xml"), "weapons.xml");
    let before = scratch.read("weapons.xml");
    scratch.ok(&["convert", "weapons.xml", "book.xlsx"]);
    edit_with_openpyxl(
        &scratch,
        "for it in next(column for column in sheet.columns if column[0].value == 'cost')[1:]:
    assert it.number_format == 'General'
    if it.data_type == 'n' and it.value: it.value = f'={it.value}*1.1'",
    );
    scratch.run(&["convert", "book.xlsx", "weapons.xml"]).exits(2).says("never calculated");
    resave(&scratch, &["book.xlsx".to_owned()], "xlsx");
    scratch.ok(&["convert", "xlsx/book.xlsx", "weapons.xml"]);

    let after = scratch.read("weapons.xml");
    let cost = |line: &str| {
        line.trim().strip_prefix("<cost>")?.strip_suffix("</cost>")?.parse::<f64>().ok()
    };
    let changed: Vec<_> =
        before.lines().zip(after.lines()).filter(|(old, new)| old != new).collect();
    for (old, new) in &changed {
        assert_eq!(
            cost(new),
            cost(old).map(|cost| (cost * 1100.0).round() / 1000.0).or(Some(f64::NAN)),
            "{old}"
        );
    }
    assert!(
        changed.len() > 400 && changed_lines(&before, &after) == (changed.len(), changed.len())
    );
}
