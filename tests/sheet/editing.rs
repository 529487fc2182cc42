//! Edits made in a workbook, by a library that is not ours.

use super::{DATASETS, all_text, edit, exported, mentors};
use crate::support::{Run, Scratch, changed_lines};

const NEW_MENTOR: &str = "add(name='Eel', advantage='+2 dice', disadvantage='Slippery.', \
                          choice_1='Adept: Glide', source='FEN', page=52)";

fn import(scratch: &Scratch) -> Run {
    scratch.run(&["convert", "book.xlsx", "mentors.xml"])
}

/// The lines that `statements` remove from the mentors and add to them.
#[track_caller]
fn effect_of(statements: &str) -> (usize, usize) {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    edit(&scratch, statements);
    import(&scratch).exits(0);
    changed_lines(&before, &scratch.read("mentors.xml"))
}

#[test]
#[ignore = "needs openpyxl"]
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
        edit(&scratch, &format!("cell('{label}', '{heading}').value = '{value}'"));
        scratch.ok(&["convert", "book.xlsx", name]).says("0 added, 0 removed, 1 changed");
        assert_eq!(changed_lines(&before, &all_text(&scratch, name)), (1, 1), "{path}");
    }
}

#[test]
#[ignore = "needs openpyxl"]
fn one_workbook_is_used_again_and_again() {
    let scratch = mentors();
    let original = scratch.read("mentors.xml");
    for page in ["16", "17", "14", "16"] {
        edit(&scratch, &format!("cell('Heron', 'page').value = {page}.0"));
        import(&scratch).exits(0);
        assert_eq!(scratch.read("mentors.xml"), original.replace(">14<", &format!(">{page}<")));
    }
}

#[test]
#[ignore = "needs openpyxl"]
fn each_kind_of_edit_changes_only_its_own_lines() {
    let sort =
        "rows = sorted(list(sheet.values)[1:], key=lambda it: it[1]); sheet.delete_rows(2, 9)
for number, values in enumerate(rows, 2):
    for at, value in enumerate(values, 1): sheet.cell(number, at, value)";
    assert_eq!(effect_of(sort), (0, 0));
    assert_eq!(effect_of("sheet.delete_cols(column('page')); sheet.title = 'Mine'"), (0, 0));
    assert_eq!(
        effect_of("book.copy_worksheet(sheet); cell('Heron', '// to do').value = 'x'"),
        (0, 0)
    );
    assert_eq!(effect_of("cell('Heron', 'name').value = 'Grey Heron'"), (1, 1));
    assert_eq!(effect_of("cell('Heron', 'hide').value = '(empty)'"), (0, 1));
    assert_eq!(effect_of("cell('Bog Oak', 'required').value = None"), (5, 0));
    assert_eq!(effect_of("cell('Lantern Moth', 'choice 7').value = 'Adept: Glide'"), (0, 3));
    assert_eq!(effect_of("sheet.delete_rows(row('Kingfisher'))"), (14, 0));
}

#[test]
#[ignore = "needs openpyxl"]
fn a_new_row_gets_one_id_and_is_added_once() {
    let patron = "add(**{'name en-US': 'Eel'}, category=1, skills='Swimming, stealth, 10')";
    let place =
        "add(name_en='the Eel Pool', name_de='der Aalteich', category='terrain', biome='any')";
    for (dataset, row, id) in [
        (0, NEW_MENTOR, "<id>"),
        (2, patron, "id: 104"),
        (5, place, "terrain_eel_pool"),
        (7, "add(name='Eel', expression='[Pace +2]')", "Eel [Pace +2]"),
    ] {
        let (path, name) = DATASETS[dataset];
        let [first, second] = [(); 2].map(|()| {
            let scratch = exported(path, name);
            edit(&scratch, row);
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
#[ignore = "needs openpyxl"]
fn a_new_row_keeps_its_id_when_it_is_renamed() {
    let scratch = mentors();
    edit(&scratch, NEW_MENTOR);
    import(&scratch).exits(0);
    let before = scratch.read("mentors.xml");
    edit(&scratch, "cell('Eel', 'name').value = 'Old Eel'");
    import(&scratch).exits(0);
    assert_eq!(scratch.read("mentors.xml"), before.replace(">Eel<", ">Old Eel<"));

    let scratch = exported("poi/v2", "game");
    edit(&scratch, "add(name_en='the pond', category='terrain', biome='forest')");
    scratch.ok(&["convert", "book.xlsx", "game"]);
    let before = all_text(&scratch, "game");
    edit(&scratch, "cell('the pond', 'name en').value = 'the lake'");
    scratch.ok(&["convert", "book.xlsx", "game"]);
    assert_eq!(all_text(&scratch, "game"), before.replace("the pond", "the lake"));
}

#[test]
#[ignore = "needs openpyxl"]
fn deleting_a_column_or_restoring_a_row_takes_no_imported_edit_back() {
    let scratch = mentors();
    let expected = scratch.read("mentors.xml").replace(">14<", ">99<");
    edit(&scratch, "cell('Heron', 'page').value = '99'");
    scratch.copy("book.xlsx", "saved.xlsx");
    import(&scratch).exits(0);
    edit(&scratch, "sheet.delete_cols(column('page'))");
    import(&scratch).exits(0).says("up to date");
    edit(&scratch, "sheet.delete_rows(row('Bog Oak'))");
    import(&scratch).exits(0).says("1 removed");
    scratch.copy("saved.xlsx", "book.xlsx");
    import(&scratch).exits(0).says("1 added, 0 removed, 0 changed");
    assert_eq!(scratch.read("mentors.xml"), expected);
}

#[test]
#[ignore = "needs openpyxl"]
fn a_cleared_cell_means_what_it_would_in_a_new_row() {
    let scratch = exported("optolith/v2", "data");
    edit(&scratch, "cell('Ember Mother', 'culture set').value = None");
    scratch.ok(&["convert", "book.xlsx", "data"]).says("up to date");
}

#[test]
#[ignore = "needs openpyxl"]
fn a_copied_id_is_caught() {
    let scratch = mentors();
    let before = scratch.read("mentors.xml");
    edit(&scratch, "sheet.append([it.value for it in sheet[2]]); sheet['B7'] = 'Egret'");
    import(&scratch).exits(1).says("duplicate-id").says("mentors!A7").says("row 2");
    assert_eq!(scratch.read("mentors.xml"), before);
    edit(&scratch, "sheet['A7'] = None");
    import(&scratch).exits(0).says("1 added, 0 removed, 0 changed");
}

#[test]
#[ignore = "needs openpyxl"]
fn every_problem_is_named_by_its_cell_and_nothing_is_written() {
    let scratch = mentors();
    edit(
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
#[ignore = "needs openpyxl"]
fn a_cell_that_cannot_be_read_does_not_hide_the_errors_of_other_rows() {
    let scratch = mentors();
    edit(
        &scratch,
        "sheet['C2'] = '#REF!'; sheet['A4'] = sheet['A3'].value; sheet['E5'] = 'nosuch: 1'",
    );
    let run = import(&scratch).exits(2).says("mentors!C2").says("mentors!A4").says("mentors!E5");
    assert_eq!(run.stderr.matches("error[").count(), 3, "{}", run.stderr);
}

#[test]
#[ignore = "needs openpyxl"]
fn only_errors_that_an_edit_introduces_stop_the_write() {
    let scratch = mentors();
    edit(&scratch, "cell('Heron', 'bonus').value = 'specificskil(name: Con, bonus: 2)'");
    scratch.run(&["check", "book.xlsx"]).exits(1).says("mentors!E2");
    import(&scratch).exits(1).says("mentors!E2").says("--allow-errors");
    scratch.ok(&["convert", "book.xlsx", "mentors.xml", "--allow-errors"]).says("1 error");
    edit(&scratch, "cell('Heron', 'name').value = 'Grey Heron'");
    import(&scratch).exits(0).says("1 changed");
}

#[test]
#[ignore = "needs openpyxl"]
fn the_workbook_is_made_for_people() {
    let scratch = exported("chummer/sr4/mentors.xml", "mentors.xml");
    edit(
        &scratch,
        "assert book.sheetnames == ['mentors', 'document', 'help', 'loreport']
assert book['loreport'].sheet_state == 'hidden' and sheet.freeze_panes == 'B2'
assert [it.value for it in sheet[1]][:5] == ['name', 'category', 'advantage', 'disadvantage', 'bonus']
filled = [it for cells in sheet.iter_rows() for it in cells if it.value]
assert all(it.data_type == 's' and it.number_format == '@' and it.alignment.wrap_text for it in filled)
assert sheet['C2'].value == '+2 dice for Illusion spells.'
assert [str(it.sqref) for it in sheet.data_validations.dataValidation] == ['B2:B1048576']",
    );
}
