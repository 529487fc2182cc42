//! Data goes into a sheet and comes back whole.

use super::{DATASETS, exported, own_files};
use crate::support::{Scratch, corpus, fixture};

/// A mentor with everything that a column does not expect.
pub(super) const AWKWARD: &str = "<chummer><mentors>
<mentor note='a'><page>12.0</page><id/><name> 01 </name><name>=2</name><hide/>stray
<advantage>a&#13;\nb_x000D_\t</advantage><disadvantage><b>bold</b> text</disadvantage>
<Source>(empty)</Source><pages>#REF!</pages><bonus>2</bonus>
<choices kind='x'><choice><name>'+2</name></choice></choices><source>\"quoted\"</source></mentor>
<mentor/>
<mentor><name>@Attack -2</name><category>x</category><choices><choice><name>+2 dice</name></choice></choices></mentor>
</mentors></chummer>";

#[test]
fn a_workbook_gives_the_same_bytes_in_every_format() {
    for (path, name) in DATASETS {
        let scratch = exported(path, name);
        scratch.ok(&["convert", "book.xlsx", &format!("back/{name}")]);
        assert!(scratch.snapshot(&format!("back/{name}")) == own_files(&scratch, name), "{path}");
        assert!(
            !scratch.path("book.xlsx.loreport").exists(),
            "an unedited workbook has no sidecar"
        );
    }
}

#[test]
fn without_its_hidden_sheet_a_workbook_gives_the_same_data() {
    for (path, name) in DATASETS {
        let scratch = Scratch::new();
        scratch.ok(&["convert", &fixture(path), "book.xlsx", "--fresh"]);
        scratch.ok(&["convert", "book.xlsx", name]);
        // A game's folder has other files too, which are no part of the dataset.
        scratch.ok(&["convert", &fixture(path), "original.lore.json"]);
        scratch.ok(&["diff", "original.lore.json", name]);
    }
}

#[test]
fn every_fixture_is_verified_through_xlsx_and_csv() {
    let folders = ["chummer", "optolith", "poi", "effects", "uniforge", "layer"].map(fixture);
    let arguments: Vec<_> =
        ["verify"].into_iter().chain(folders.iter().map(String::as_str)).collect();
    Scratch::new().ok(&arguments).says("ok      xlsx: same bytes").says("ok      csv: same data");
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_are_verified_through_xlsx_and_csv() {
    // The tests of each format verify the rest of its corpus, by the same routes.
    for path in ["chummer/sr5/data/mentors.xml", "chummer/sr4", "optolith/invented", "poi"] {
        Scratch::new().ok(&["verify", &corpus(path)]).says("csv onto the original: same bytes");
    }
}

#[test]
fn awkward_records_survive_every_route() {
    let scratch = Scratch::new();
    for name in ["mentors.xml", "amend_mentors.xml"] {
        scratch.write(name, AWKWARD);
        scratch.ok(&["verify", name]);
        scratch.ok(&["convert", name, "book.xlsx", "--fresh", "--force"]);
        scratch.ok(&["diff", name, "book.xlsx"]);
    }
}

#[test]
fn values_and_records_too_big_for_a_cell_are_not_cut() {
    let scratch = Scratch::new();
    let (text, comment) = ("fen 🦆\n".repeat(9000) + ".", "old ".repeat(20_000));
    let fields: String = (0..5000).map(|n| format!("<f{n}>{n}</f{n}><twin>{n}</twin>")).collect();
    let mentor = format!("<mentor><name>Big</name><advantage>{text}</advantage>{fields}</mentor>");
    scratch.write(
        "big.xml",
        format!("<!--{comment}--><chummer><mentors>{mentor}</mentors></chummer>"),
    );
    scratch.ok(&["verify", "big.xml"]);
    scratch.ok(&["convert", "big.xml", "book.xlsx", "--fresh"]);
    scratch.ok(&["diff", "big.xml", "book.xlsx"]);
}

#[test]
fn the_same_data_gives_the_same_workbook() {
    let scratch = super::mentors();
    scratch.ok(&["convert", "mentors.xml", "again.xlsx"]);
    assert!(scratch.bytes("again.xlsx") == scratch.bytes("book.xlsx"));
}

#[test]
fn every_command_takes_a_sheet() {
    let scratch = super::mentors();
    let old = fixture("chummer/v1/mentors.xml");
    scratch.ok(&["show", "book.xlsx", "Heron"]).says("Perception");
    scratch.ok(&["check", "book.xlsx"]);
    scratch.ok(&["verify", "book.xlsx"]);
    scratch.ok(&["diff", "mentors.xml", "book.xlsx", "--exact"]);
    scratch.run(&["diff", "book.xlsx", &old, "--format", "json", "-o", "patch.json"]).exits(1);
    scratch.ok(&["patch", "book.xlsx", "patch.json", "-o", "patched.xlsx"]);
    scratch.ok(&["diff", &old, "patched.xlsx", "--exact"]);
    scratch.ok(&["merge", "mentors.xml", "book.xlsx", "patched.xlsx", "-o", "merged.xml"]);
    scratch.ok(&["diff", &old, "merged.xml"]);
}

#[test]
fn ods_is_not_written() {
    super::mentors().run(&["convert", "mentors.xml", "book.ods"]).exits(2).says("book.xlsx");
}

#[test]
fn the_frozen_workbook_and_its_sidecar_still_open() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("frozen/v1/sheet"), "frozen");
    // The sidecar says that the edit to page 16 has been imported, and the file has moved on since.
    scratch.ok(&["convert", "frozen/mentors.xlsx", "frozen/mentors.xml"]).says("is up to date");
    scratch.ok(&["convert", "frozen/mentors.xlsx", "back.xml"]);
    let expected = scratch.read("frozen/mentors.xml").replace("<page>61<", "<page>16<");
    assert_eq!(scratch.read("back.xml"), expected);
}
