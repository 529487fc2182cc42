//! Records inside records, which have a sheet of their own, and nested data in cells.

use super::{edit, exported};
use crate::support::workbook::Workbook;
use crate::support::{Run, Scratch, changed_lines, corpus, files_under};

const FILE: &str = "metatypes.xml";
const PARENT: &str = "belongs to metatype (metavariants/metavariant)";

fn metatypes() -> Scratch {
    exported("frozen/v1/tables/nested/old/metatypes.xml", FILE)
}

fn import(scratch: &Scratch) -> Run {
    scratch.run(&["convert", "book.xlsx", FILE])
}

fn add_variant(book: &mut Workbook, parent: &str, name: &str) {
    let cells =
        [(PARENT, parent), ("name", name), ("karma", "5"), ("source", "FEN"), ("page", "9")];
    book.sheet("metavariants").add_row(&cells);
}

/// The lines that `change` removes from the file and adds to it. Importing again changes nothing.
#[track_caller]
fn effect_of(change: impl FnOnce(&mut Workbook)) -> (usize, usize) {
    let scratch = metatypes();
    let before = scratch.read(FILE);
    edit(&scratch, change);
    import(&scratch).exits(0);
    import(&scratch).exits(0).says("up to date");
    changed_lines(&before, &scratch.read(FILE))
}

#[test]
fn nested_records_are_rows_that_name_their_parent() {
    let mut book = Workbook::read(&metatypes().bytes("book.xlsx"));
    assert!(!book.rows[0].contains(&"metavariants".to_owned()));
    let variants = book.sheet("metavariants");
    assert_eq!(variants.rows[0][..4], [PARENT, "id", "name", "karma"]);
    assert_eq!(variants.cell("Rushling", PARENT), "Reedling");
    assert!(variants.cell("Sedgeling", "qualities").starts_with("positive(quality("));
}

#[test]
fn each_edit_of_a_nested_record_changes_only_its_own_lines() {
    assert_eq!(effect_of(|book| book.sheet("metavariants").set("Rushling", "karma", "31")), (1, 1));
    assert_eq!(
        effect_of(|book| book.sheet("metavariants").set("Rushling", "name", "Rush")),
        (1, 1)
    );
    assert_eq!(effect_of(|book| book.sheet("metavariants").sort_by("name")), (0, 0));
    assert_eq!(effect_of(|book| book.delete_sheet("metavariants")), (0, 0));
    assert_eq!(effect_of(|book| book.sheet("metavariants").delete_row("Sedgeling")), (13, 0));
    assert_eq!(effect_of(|book| add_variant(book, "Reedling", "Mossling")), (0, 7));
    assert_eq!(effect_of(|book| add_variant(book, "Bog Giant", "Peat Giant")), (0, 9));
    let renamed_sheet = |book: &mut Workbook| {
        book.sheet("metavariants").name = "Mine".into();
        book.sheet("Mine").set("Rushling", "karma", "31");
    };
    assert_eq!(effect_of(renamed_sheet), (1, 1));
}

#[test]
fn a_parent_can_be_renamed_with_or_without_its_rows() {
    assert_eq!(effect_of(|book| book.set("Reedling", "name", "Reedkin")), (1, 1));
    let with_one_row = |book: &mut Workbook| {
        book.set("Reedling", "name", "Reedkin");
        book.sheet("metavariants").set("Rushling", PARENT, "Reedkin");
    };
    assert_eq!(effect_of(with_one_row), (1, 1));
}

#[test]
fn a_new_parent_and_its_rows_arrive_together() {
    let both = |book: &mut Workbook| {
        book.add_row(&[
            ("name", "Wisp"),
            ("karma", "1"),
            ("category", "Fenfolk"),
            ("source", "FEN"),
            ("page", "2"),
        ]);
        add_variant(book, "Wisp", "Marsh Light");
    };
    assert_eq!(effect_of(both), (0, 17));
}

#[test]
fn a_removed_parent_takes_its_rows_and_says_so() {
    let scratch = metatypes();
    edit(&scratch, |book| book.delete_row("Reedling"));
    import(&scratch).exits(0).says("\"Reedling\" is removed, and with it 2 rows");
    assert!(!scratch.read(FILE).contains("Rushling"));
    import(&scratch).exits(0).says("up to date");
}

#[test]
fn a_row_without_its_parent_is_named() {
    let scratch = metatypes();
    edit(&scratch, |book| {
        add_variant(book, "Reedlin", "Mossling");
        add_variant(book, "", "Fernling");
        book.set("Bog Giant", "metavariants", "metavariant(name: Peat Giant)");
    });
    let run = import(&scratch).exits(2).says("metavariants!A4").says("did you mean `Reedling`");
    run.says("metavariants!A5").says("is on the sheet `metavariants`");
}

#[test]
fn parents_that_share_a_name_keep_their_own_rows() {
    let scratch = Scratch::new();
    let kit = |id: &str, part: &str| {
        let parts = format!("<parts><part><name>Strap</name><cost>{part}</cost></part></parts>");
        format!("<kit>{id}<name>Twin</name>{parts}</kit>\n")
    };
    let kits = [kit("", "1"), kit("", "2"), kit("<id>a</id>", "3")].concat();
    let original = format!("<chummer><kits>\n{kits}</kits></chummer>");
    scratch.write("kits.xml", &original);
    scratch.ok(&["convert", "kits.xml", "book.xlsx"]);
    edit(&scratch, |book| {
        book.sheet("parts").set("Twin (2)", "cost", "20");
        book.sheet("parts").set("Twin (a)", "cost", "30");
    });
    scratch.ok(&["convert", "book.xlsx", "kits.xml"]);
    assert_eq!(scratch.read("kits.xml"), original.replace(">2<", ">20<").replace(">3<", ">30<"));
}

#[test]
fn without_the_hidden_sheet_nested_data_stays_nested() {
    let scratch = metatypes();
    edit(&scratch, |book| book.delete_sheet("loreport"));
    import(&scratch).exits(0).says("up to date");
}

#[test]
fn notation_without_outer_brackets_is_never_stored_as_text() {
    let scratch = metatypes();
    let set =
        |text| edit(&scratch, |book| book.sheet("metavariants").set("Rushling", "qualities", text));
    set("Webbed Feet");
    import(&scratch).exits(2).says("bad-cell");
    set("negative(quality: Damp)");
    edit(&scratch, |book| book.set("Bog Giant", "powers", "power(name: Loom)"));
    import(&scratch).exits(0);
    let written = scratch.read(FILE);
    assert!(written.contains("<quality>Damp</quality>") && written.contains("<name>Loom</name>"));
}

#[test]
fn columns_follow_the_file_with_rare_ones_last() {
    let scratch = Scratch::new();
    let weapon = |number: usize| {
        let reach = if number == 0 { "<reach>1</reach>" } else { "" };
        format!("<weapon><cost>5</cost>{reach}<name>W{number}</name><ap>0</ap></weapon>\n")
    };
    let weapons: String = (0..8).map(weapon).collect();
    scratch.write("weapons.xml", format!("<chummer><weapons>\n{weapons}</weapons></chummer>"));
    scratch.ok(&["convert", "weapons.xml", "book.xlsx"]);
    edit(&scratch, |book| {
        assert_eq!(book.rows[0], ["name", "cost", "ap", "reach", "#stamp"]);
        book.set("W3", "reach", "2");
    });
    scratch.ok(&["convert", "book.xlsx", "weapons.xml"]);
    assert!(scratch.read("weapons.xml").contains("<cost>5</cost><reach>2</reach><name>W3<"));
}

#[test]
#[ignore = "needs the corpus"]
fn no_cell_of_a_real_table_is_too_long_to_edit() {
    let scratch = Scratch::new();
    let is_deep = |file: &String| {
        ["critters", "metatypes", "priorities"]
            .iter()
            .any(|name| file.ends_with(&format!("{name}.xml")))
    };
    for file in files_under(&corpus("releases/5.226.0"), ".xml").into_iter().filter(is_deep) {
        scratch.ok(&["convert", &file, "book.xlsx", "--force"]);
        let book = Workbook::read(&scratch.bytes("book.xlsx"));
        let visible =
            book.sheets.iter().filter(|sheet| !sheet.is_hidden && sheet.name != "document");
        let cells = visible.flat_map(|sheet| sheet.rows.iter().flatten());
        assert!(cells.map(|cell| cell.chars().count()).max() <= Some(5000), "{file}");
    }
}
