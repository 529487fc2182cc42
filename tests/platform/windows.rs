//! What only Windows does. `scripts/windows-test.sh` runs these under Wine.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::time::Duration;

use crate::chummer::with_mentors;
use crate::support::{Scratch, fixture};

/// Opens a file as Excel does: others may read it, and nothing more.
fn hold_open(scratch: &Scratch, path: &str) -> File {
    const SHARE_READ: u32 = 1;
    File::options().read(true).write(true).share_mode(SHARE_READ).open(scratch.path(path)).unwrap()
}

#[test]
fn a_file_that_is_open_in_excel_stops_the_whole_dataset() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1"), "game");
    let before = scratch.snapshot("game");
    for file in ["dicts/points_of_interest.json", "lang/en/points_of_interest.en.json"] {
        let _open = hold_open(&scratch, &format!("game/resources/{file}"));
        scratch.run(&["convert", &fixture("poi/v2"), "game"]).exits(2).says("close it in Excel");
        assert_eq!(scratch.snapshot("game"), before);
    }
}

#[test]
fn a_file_that_is_closed_soon_is_waited_for() {
    let scratch = with_mentors();
    let open = hold_open(&scratch, "mentors.xml");
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(1));
        drop(open);
    });
    scratch.ok(&["convert", &fixture("chummer/v2/mentors.xml"), "mentors.xml"]);
}

#[test]
fn a_workbook_that_is_open_in_excel_can_be_read() {
    let scratch = with_mentors();
    scratch.ok(&["convert", "mentors.xml", "m.xlsx"]);
    let _open = hold_open(&scratch, "m.xlsx");
    scratch.ok(&["convert", "m.xlsx", "mentors.xml"]);
}

#[test]
fn wildcards_are_expanded_and_brackets_are_not() {
    let scratch = with_mentors();
    for name in ["My Data/a1.xml", "My Data/A2.XML", "b2.xml"] {
        scratch.copy("mentors.xml", name);
    }
    scratch.ok(&["verify", r"My Data\*.xml"]).says("a1.xml").says("A2.XML");
    scratch.ok(&["convert", "mentors.xml", "b[2].xml"]);
    assert!(scratch.path("b[2].xml").exists());
}

#[test]
fn a_name_in_another_case_is_the_same_file() {
    let scratch = with_mentors();
    scratch.run(&["show", "mentors.xml", "-o", "MENTORS.XML"]).exits(2).says("its own input");
    scratch.ok(&["convert", &fixture("chummer/v2/mentors.xml"), r".\MENTORS.XML"]);
    assert_eq!(scratch.snapshot("")[0].0, "mentors.xml");
}
