//! The refusals, the dry run and the checks of edits, on each command.

use super::editions;
use crate::support::{Scratch, fixture};

/// Each command that writes mentors, without the name of its output.
const COMMANDS: [&[&str]; 4] = [
    &["convert", "new.xml"],
    &["merge", "old.xml", "old.xml", "new.xml", "-o"],
    &["patch", "old.xml", "fix.json", "-o"],
    &["layer", "apply", "old.xml", "rules", "-o"],
];

fn ready() -> Scratch {
    let scratch = editions();
    scratch.run(&["diff", "old.xml", "new.xml", "-o", "fix.json"]).exits(1);
    scratch.ok(&["layer", "make", "old.xml", "new.xml", "-o", "rules"]);
    scratch
}

#[test]
fn another_games_file_is_overwritten_only_by_force() {
    let (scratch, database) = (ready(), "<root version=\"4\" release=\"1\"><npc/></root>");
    for command in COMMANDS {
        scratch.write("db.xml", database);
        scratch.run(&[command, &["db.xml"]].concat()).exits(2).says("needs-force").says("--force");
        assert_eq!(scratch.read("db.xml"), database);
        scratch.ok(&[command, &["db.xml", "--force"]].concat());
        scratch.ok(&["diff", "db.xml", "new.xml"]);
    }
}

#[test]
fn a_dry_run_shows_the_changes_and_writes_nothing() {
    let scratch = ready();
    scratch.copy("old.xml", "out.xml");
    let before = scratch.snapshot("");
    for command in COMMANDS {
        scratch
            .ok(&[command, &["out.xml", "--dry-run"]].concat())
            .says("1 added, 1 removed, 2 changed")
            .says("dry run");
        assert!(scratch.snapshot("") == before);
    }
}

#[test]
fn a_name_that_promises_another_kind_of_file_is_refused() {
    let scratch = ready();
    let reports: [&[&str]; 2] = [&["check", "old.xml", "-o"], &["show", "old.xml", "-o"]];
    for command in COMMANDS.into_iter().chain(reports) {
        for output in ["out.html", "out.pdf", "out.ods"] {
            scratch.run(&[command, &[output]].concat()).exits(2).says("wrong-extension");
        }
    }
    scratch.run(&["diff", "old.xml", "new.xml", "-o", "out.docx"]).exits(2).says("wrong-extension");
}

#[test]
fn a_refusal_advises_only_flags_that_the_command_has() {
    let scratch = ready();
    scratch.write(
        "few.xml",
        "<chummer><mentors><mentor><name>Newt</name></mentor></mentors></chummer>",
    );
    scratch.run(&["convert", "few.xml", "old.xml"]).exits(2).says("--update");
    let run = scratch.run(&["merge", "few.xml", "few.xml", "few.xml", "-o", "old.xml"]).exits(2);
    assert!(!run.stderr.contains("--update"), "{}", run.stderr);
}

#[test]
fn errors_that_only_both_sides_together_have_stop_a_merge_and_a_patch() {
    let scratch = Scratch::new();
    let list =
        |[first, second]: [&str; 2]| format!("Dazed [Pace -1{first}]\nNumb [Parry -1{second}]\n");
    scratch.write("base.txt", list(["", ""]));
    scratch.write("ours.txt", list([", #Numb", ""]));
    scratch.write("theirs.txt", list(["", ", #Dazed"]));
    scratch.run(&["diff", "base.txt", "theirs.txt", "-o", "fix.json"]).exits(1);
    for command in
        [&["merge", "base.txt", "ours.txt", "theirs.txt"][..], &["patch", "ours.txt", "fix.json"]]
    {
        scratch.run(command).exits(1).says("circular-reference").says("--allow-errors");
        scratch.ok(&[command, &["--allow-errors"]].concat()).says("#Dazed");
    }
}

#[test]
fn a_patch_takes_either_side_of_a_conflict() {
    let scratch = ready();
    scratch.replace("old.xml", "<page>12<", "<page>99<");
    let patch = ["patch", "old.xml", "fix.json"];
    scratch.run(&patch).exits(1).says("patch-conflict").says("--theirs");
    scratch.ok(&[&patch[..], &["--ours"]].concat()).says("<page>99<").says("Kingfisher");
    scratch.ok(&[&patch[..], &["--theirs"]].concat()).says("<page>14<");
}

#[test]
fn files_that_merely_count_from_one_are_unrelated() {
    let scratch = Scratch::new();
    scratch.write(
        "beasts.json",
        r#"[{"id": 1, "name": "Eel", "hp": 3}, {"id": 2, "name": "Pike", "hp": 5}]"#,
    );
    scratch.write(
        "arms.json",
        r#"[{"id": 1, "name": "Club", "cost": 1}, {"id": 2, "name": "Net", "cost": 2}]"#,
    );
    scratch.run(&["convert", "beasts.json", "arms.json"]).exits(2).says("needs-force");
}

#[test]
fn the_residue_of_one_table_is_no_baseline_for_another() {
    let scratch = editions();
    scratch.write(
        "paragons.xml",
        "<chummer><mentors><mentor><name>Archivist</name></mentor></mentors></chummer>",
    );
    scratch.ok(&["convert", "paragons.xml", "list.txt", "--to", "effects"]);
    scratch
        .run(&["convert", "old.xml", "list.txt", "--to", "effects"])
        .exits(2)
        .says("needs-force");
    scratch.ok(&["convert", "old.xml", "list.txt", "--to", "effects", "--update"]);
    assert!(["Archivist", "Heron"].iter().all(|name| scratch.read("list.txt").contains(name)));
}

#[test]
fn a_stated_encoding_holds_for_the_output() {
    let (scratch, stated) = (Scratch::new(), ["--encoding", "windows-1250"]);
    scratch.write("powers.csv", "Metaphysic,Level,Notes\nEmber,1,warm\n");
    scratch.ok(&[&["convert", "powers.csv", "book.xlsx"][..], &stated].concat());
    let import = [&["convert", "book.xlsx", "powers.csv"][..], &stated].concat();
    scratch.edit_workbook("book.xlsx", |book| book.set("Ember", "notes", "crème"));
    scratch.run(&import).exits(2).says("unencodable");
    scratch.edit_workbook("book.xlsx", |book| book.set("Ember", "notes", "żar"));
    scratch.ok(&import);
    assert!(scratch.bytes("powers.csv").ends_with(b",\xBFar\n"));
}

#[test]
fn windows_1252_is_read_although_two_of_its_bytes_are_valid_utf_8() {
    let scratch = Scratch::new();
    scratch.write("powers.csv", b"Metaphysic,Level,Notes\nEmber,1,\x93OL\xC9\x94\n");
    scratch.ok(&["show", "powers.csv"]).says("“OLÉ”");
}

#[test]
fn two_parts_of_a_folders_workbook_may_change_one_file() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1"), "top/game");
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "top/mentors.xml");
    scratch.ok(&["convert", "top", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| {
        for cell in book
            .sheets
            .iter_mut()
            .filter(|sheet| !sheet.is_hidden)
            .flat_map(|sheet| &mut sheet.rows)
            .flatten()
        {
            match cell.as_str() {
                "moon_glowgrotto" => "moon_lantern".clone_into(cell),
                text if text.starts_with("m_c dreams") => *cell = text.replace("dreams", "sings"),
                _ => {}
            }
        }
    });
    scratch.ok(&["convert", "book.xlsx", "top"]);
    let event = scratch.read("top/game/resources/lang/en/events/misc/general.json");
    assert!(event.contains("m_c sings") && !event.contains("moon_glowgrotto"), "{event}");
}

#[test]
fn a_stated_encoding_is_for_the_table_and_not_for_xml_that_declares_its_own() {
    let scratch = editions();
    scratch.ok(&["convert", "old.xml", "table.csv", "--encoding", "windows-1250"]);
    assert!(scratch.bytes("table.csv").windows(8).any(|text| text == b"takes \x961"));
}
