//! Edits made in a workbook.

use super::{DATASETS, all_text, edit, edit_with_openpyxl, exported, mentors};
use crate::support::workbook::Workbook;
use crate::support::{Run, Scratch, changed_lines};

const NEW_MENTOR: &[(&str, &str)] = &[
    ("name", "Eel"),
    ("advantage", "+2 dice"),
    ("disadvantage", "Slippery."),
    ("choice 1", "Adept: Glide"),
    ("source", "FEN"),
    ("page", "52"),
];

fn import(scratch: &Scratch) -> Run {
    scratch.run(&["convert", "book.xlsx", "mentors.xml"])
}

/// The lines that `change` removes from the mentors and adds to them.
#[track_caller]
fn effect_of(change: impl FnOnce(&mut Workbook)) -> (usize, usize) {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    edit(&scratch, change);
    import(&scratch).exits(0);
    changed_lines(&before, &scratch.read("mentors.xml"))
}

#[test]
fn one_edited_cell_is_one_changed_line_in_every_format() {
    let edits = [
        ("Heron", "bonus", "specificskill(name: Perception, bonus: 3)"),
        ("Bittern", "name", "Little Bittern"),
        ("Reed Otter", "skills", "Swimming, Body Control, Perception"),
        ("Reed Otter", "name de-DE", "Flussotter"),
        ("Reed Otter", "ae_cost", "6"),
        ("Ringstones", "name en", "Kingstones"),
        ("Off Balance", "expression", "Parry -3"),
        ("Fog", "expression", "Trait -1, @Ranged -4"),
        ("Cinder Ward", "prerequisites", "Ember Call,4&&Ash Sight,1"),
    ];
    for ((path, name), (label, heading, value)) in DATASETS.into_iter().zip(edits) {
        let scratch = exported(path, name);
        let before = all_text(&scratch, name);
        edit(&scratch, |book| book.set(label, heading, value));
        scratch.ok(&["convert", "book.xlsx", name]).says("0 added, 0 removed, 1 changed");
        assert_eq!(changed_lines(&before, &all_text(&scratch, name)), (1, 1), "{path}");
    }
}

#[test]
fn one_workbook_is_used_again_and_again() {
    let scratch = mentors();
    let original = scratch.read("mentors.xml");
    for page in ["16", "17", "14", "16"] {
        edit(&scratch, |book| book.set("Heron", "page", &format!("{page}.0")));
        import(&scratch).exits(0);
        assert_eq!(scratch.read("mentors.xml"), original.replace(">14<", &format!(">{page}<")));
    }
}

#[test]
fn each_kind_of_edit_changes_only_its_own_lines() {
    assert_eq!(effect_of(|book| book.sort_by("name")), (0, 0));
    assert_eq!(effect_of(|book| book.delete_column("page")), (0, 0));
    assert_eq!(effect_of(|book| book.name = "Mine".into()), (0, 0));
    assert_eq!(effect_of(|book| book.add_sheet("copy").rows = book.rows.clone()), (0, 0));
    assert_eq!(effect_of(|book| book.set("Heron", "// to do", "x")), (0, 0));
    assert_eq!(effect_of(|book| book.set("Heron", "name", "Grey Heron")), (1, 1));
    assert_eq!(effect_of(|book| book.set("Heron", "hide", "(empty)")), (0, 1));
    assert_eq!(effect_of(|book| book.set("Bog Oak", "required", "")), (5, 0));
    assert_eq!(effect_of(|book| book.set("Lantern Moth", "choice 7", "Adept: Glide")), (0, 3));
    assert_eq!(effect_of(|book| book.delete_row("Kingfisher")), (14, 0));
}

#[test]
fn a_new_row_gets_one_id_and_is_added_once() {
    let patron = &[("name en-US", "Eel"), ("category", "1"), ("skills", "Swimming, stealth, 10")];
    let place = &[
        ("name en", "the Eel Pool"),
        ("name de", "der Aalteich"),
        ("category", "terrain"),
        ("biome", "any"),
    ];
    for (dataset, row, id) in [
        (0, NEW_MENTOR, "<id>"),
        (2, patron, "id: 104"),
        (5, place, "terrain_eel_pool"),
        (7, &[("name", "Eel"), ("expression", "[Pace +2]")], "Eel [Pace +2]"),
    ] {
        let (path, name) = DATASETS[dataset];
        let [first, second] = [(); 2].map(|()| {
            let scratch = exported(path, name);
            edit(&scratch, |book| book.add_row(row));
            scratch.ok(&["convert", "book.xlsx", name]).says("1 added, 0 removed");
            scratch
        });
        let once = all_text(&first, name);
        assert!(once.contains(id) && once == all_text(&second, name), "{once}");
        let again = first.ok(&["convert", "book.xlsx", name]).says("up to date");
        assert!(!again.stderr.contains("has changed"), "{}", again.stderr);
        std::fs::remove_file(second.path("book.xlsx.loreport")).unwrap();
        second.ok(&["convert", "book.xlsx", name]).says("up to date");
        first.ok(&["check", name]);
    }
}

#[test]
fn a_new_row_keeps_its_id_when_it_is_renamed() {
    let scratch = mentors();
    edit(&scratch, |book| book.add_row(NEW_MENTOR));
    import(&scratch).exits(0);
    let before = scratch.read("mentors.xml");
    edit(&scratch, |book| book.set("Eel", "name", "Old Eel"));
    import(&scratch).exits(0);
    assert_eq!(scratch.read("mentors.xml"), before.replace(">Eel<", ">Old Eel<"));

    let scratch = exported("poi/v2", "game");
    edit(&scratch, |book| {
        book.add_row(&[("name en", "the pond"), ("category", "terrain"), ("biome", "forest")])
    });
    scratch.ok(&["convert", "book.xlsx", "game"]);
    let before = all_text(&scratch, "game");
    edit(&scratch, |book| book.set("the pond", "name en", "the lake"));
    scratch.ok(&["convert", "book.xlsx", "game"]);
    assert_eq!(all_text(&scratch, "game"), before.replace("the pond", "the lake"));
}

#[test]
fn deleting_a_column_or_restoring_a_row_takes_no_imported_edit_back() {
    let scratch = mentors();
    let expected = scratch.read("mentors.xml").replace(">14<", ">99<");
    edit(&scratch, |book| book.set("Heron", "page", "99"));
    scratch.copy("book.xlsx", "saved.xlsx");
    import(&scratch).exits(0);
    edit(&scratch, |book| book.delete_column("page"));
    import(&scratch).exits(0).says("up to date");
    edit(&scratch, |book| book.delete_row("Bog Oak"));
    import(&scratch).exits(0).says("1 removed");
    scratch.copy("saved.xlsx", "book.xlsx");
    import(&scratch).exits(0).says("1 added, 0 removed, 0 changed");
    assert_eq!(scratch.read("mentors.xml"), expected);
}

#[test]
fn a_cleared_cell_means_what_it_would_in_a_new_row() {
    let scratch = exported("optolith/v2", "data");
    edit(&scratch, |book| book.set("Ember Mother", "culture set", ""));
    scratch.ok(&["convert", "book.xlsx", "data"]).says("up to date");
}

#[test]
fn sorting_only_some_columns_is_refused() {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    scratch.copy("book.xlsx", "exported.xlsx");
    for left_behind in ["id", "page", "disadvantage"] {
        scratch.copy("exported.xlsx", "book.xlsx");
        edit(&scratch, |book| {
            let (column, unsorted) = (book.column(left_behind), book.rows.clone());
            book.sort_by("name");
            for (row, cells) in unsorted.iter().enumerate() {
                *book.at(row, column) = cells[column].clone();
            }
        });
        import(&scratch).exits(1).says("slipped-rows").says(&format!("`{left_behind}`"));
        assert_eq!(scratch.read("mentors.xml"), before);
    }
    scratch.ok(&["convert", "book.xlsx", "mentors.xml", "--allow-errors"]).says("changed");
}

#[test]
fn a_patrons_category_and_cultures_go_by_name() {
    let scratch = exported("optolith/v1", "data");
    edit(&scratch, |book| {
        book.sheet("patron_categories")
            .add_row(&[("name de-DE", "Nebelgeister"), ("primaryPatronCultures", "Mohas")]);
        book.set("Reed Otter", "category", "nebelgeister");
        book.set("Reed Otter", "limitedToCultures", "Nivesen, 77");
    });
    scratch.ok(&["convert", "book.xlsx", "data"]).says("1 added, 0 removed, 1 changed");
    scratch.ok(&["convert", "data", "again.xlsx"]);
    let mut book = Workbook::read(&scratch.bytes("again.xlsx"));
    assert!(book.cell("Reed Otter", "category").starts_with("Nebelgeister ("));
    assert_eq!(book.cell("Reed Otter", "limitedToCultures"), "Nivesen, 77");

    edit(&scratch, |book| book.set("Reed Otter", "category", "Nebelgeister (999)"));
    scratch.run(&["convert", "book.xlsx", "data"]).exits(2).says("is not that of Nebelgeister");
}

#[test]
fn a_copied_id_is_caught() {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    edit(&scratch, |book| {
        book.rows.extend_from_within(1..2);
        *book.at(6, 1) = "Egret".into();
    });
    import(&scratch).exits(1).says("duplicate-id").says("mentors!A7").says("row 2");
    assert_eq!(scratch.read("mentors.xml"), before);
    edit(&scratch, |book| book.set("Egret", "id", ""));
    import(&scratch).exits(0).says("1 added, 0 removed, 0 changed");
}

#[test]
#[ignore = "needs openpyxl"]
fn every_problem_is_named_by_its_cell_and_nothing_is_written() {
    let scratch = mentors();
    edit_with_openpyxl(
        &scratch,
        "sheet['C2'] = datetime.date(2026, 1, 2); sheet['C2'].number_format = 'd/m/yy'
sheet['C3'] = '=A1'; sheet['D4'] = '#DIV/0!'; sheet['E5'] = 'skill(name: Con'
sheet['F1'] = 'choise 1'",
    );
    let before = scratch.snapshot("");
    let run = import(&scratch).exits(2).says("a date").says("never calculated").says("`choice 1`");
    ["F1", "C2", "C3", "D4", "E5"]
        .iter()
        .fold(run, |run, cell| run.says(&format!("mentors!{cell}")));
    assert!(scratch.snapshot("") == before);
}

#[test]
fn a_cell_that_cannot_be_read_does_not_hide_the_errors_of_other_rows() {
    let scratch = mentors();
    edit(&scratch, |book| {
        *book.at(1, 2) = "#REF!".into();
        *book.at(3, 0) = book.rows[2][0].clone();
        *book.at(4, 4) = "nosuch: 1".into();
    });
    let run = import(&scratch).exits(2).says("mentors!C2").says("mentors!A4").says("mentors!E5");
    assert_eq!(run.stderr.matches("error[").count(), 3, "{}", run.stderr);
}

#[test]
fn only_errors_that_an_edit_introduces_stop_the_write() {
    let scratch = mentors();
    edit(&scratch, |book| book.set("Heron", "bonus", "specificskil(name: Con, bonus: 2)"));
    scratch.run(&["check", "book.xlsx"]).exits(1).says("mentors!E2");
    import(&scratch).exits(1).says("mentors!E2").says("--allow-errors");
    scratch.ok(&["convert", "book.xlsx", "mentors.xml", "--allow-errors"]).says("1 error");
    edit(&scratch, |book| book.set("Heron", "name", "Grey Heron"));
    import(&scratch).exits(0).says("1 changed");
}

#[test]
#[ignore = "needs openpyxl"]
fn the_workbook_is_made_for_people() {
    let scratch = exported("chummer/sr4/mentors.xml", "mentors.xml");
    edit_with_openpyxl(
        &scratch,
        "assert book.sheetnames == ['mentors', 'document', 'help', 'loreport']
assert book['loreport'].sheet_state == 'hidden' and sheet.freeze_panes == 'B2'
assert [it.value for it in sheet[1]][:5] == ['name', 'category', 'advantage', 'disadvantage', 'bonus']
filled = [it for cells in sheet.iter_rows() for it in cells if it.value]
assert all(it.number_format == '@' and it.alignment.wrap_text for it in filled if it.column < 6)
assert sheet.cell(2, [it.value for it in sheet[1]].index('page') + 1).data_type == 'n'
assert openpyxl.utils.range_boundaries(sheet.auto_filter.ref)[2] > sheet.max_column + 20
assert sheet['C2'].value == '+2 dice for Illusion spells.'
assert [str(it.sqref) for it in sheet.data_validations.dataValidation] == ['B2:B1048576', 'J2:J1048576']",
    );
}

#[test]
fn a_drop_down_list_offers_the_names_in_a_neighbouring_file() {
    let scratch = crate::chummer::with_mentors();
    let book = |code| format!("<book><name>Book {code}</name><code>{code}</code></book>");
    scratch.write(
        "books.xml",
        format!("<chummer><books>{}{}</books></chummer>", book("FEN"), book("MIRE")),
    );
    scratch.ok(&["convert", "mentors.xml", "book.xlsx"]);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(scratch.path("book.xlsx")).unwrap()).unwrap();
    let mut part = |name| std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
    assert!(part("xl/worksheets/sheet1.xml").contains("<dataValidation "));
    assert!(
        String::from_iter(
            ["xl/worksheets/sheet1.xml", "xl/worksheets/sheet3.xml", "xl/sharedStrings.xml"]
                .map(part)
        )
        .contains("MIRE")
    );
}
