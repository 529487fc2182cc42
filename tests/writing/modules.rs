//! The output is all that the user named: a module with its members, a folder with its files.

use crate::support::{Scratch, zipped};

const DATABASE: &str = r#"<root version="4"><npc>
<id-00001><name type="string">Stalker</name><pet type="windowreference"><class>npc</class><recordname>npc.id-00002</recordname></pet></id-00001>
<id-00002><name type="string">Hound</name></id-00002>
</npc></root>"#;
const CLIENT: &str =
    r#"<root version="4"><item><id-00001><name type="string">Net</name></id-00001></item></root>"#;

fn folder() -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in [
        ("db.xml", DATABASE),
        ("client.xml", CLIENT),
        ("definition.xml", "<root/>"),
        ("map.png", "old"),
        ("spoiler.png", "!"),
    ] {
        scratch.write(&format!("fen/{name}"), text);
    }
    scratch
}

fn members(scratch: &Scratch, module: &str) -> Vec<(String, Vec<u8>)> {
    let mut members = crate::support::unzipped(scratch.bytes(module));
    members.sort();
    members
}

#[test]
fn a_freed_id_is_not_given_out_again() {
    let scratch = folder();
    scratch.ok(&["convert", "fen", "book.xlsx"]);
    scratch.edit_workbook("book.xlsx", |book| {
        let name = book.rows[0].iter().position(|heading| heading == "name").unwrap();
        book.rows[2].clear();
        *book.at(2, name) = "Dragon".into();
    });
    scratch.ok(&["convert", "book.xlsx", "fen"]).says("still-used");
    let database = scratch.read("fen/db.xml");
    assert!(database.contains("<id-00003>") && !database.contains("<id-00002>"), "{database}");
}

#[test]
fn packing_again_makes_the_module_match_the_folder() {
    let scratch = folder();
    scratch.ok(&["convert", "fen", "fen.mod"]);
    scratch.write("fen/map.png", "new");
    scratch.write("fen/art/eel.png", "eel");
    std::fs::remove_file(scratch.path("fen/spoiler.png")).unwrap();
    scratch.ok(&["convert", "fen", "fen.mod"]).says("art/eel.png").says("spoiler.png");
    assert!(members(&scratch, "fen.mod") == scratch.snapshot("fen"));
}

#[test]
fn our_own_files_stay_out_of_a_module() {
    let scratch = folder();
    let public = scratch.snapshot("fen");
    scratch.ok(&["convert", "fen", "fen/fen.xlsx"]);
    scratch.write("fen/fen.xlsx.loreport", "{}");
    #[cfg(unix)]
    {
        scratch.write("diary.md", "secret");
        std::os::unix::fs::symlink("../diary.md", scratch.path("fen/notes.md")).unwrap();
    }
    scratch.ok(&["convert", "fen", "fen.mod"]).says("left out of the module: fen.xlsx");
    assert!(members(&scratch, "fen.mod") == public);
}

#[test]
fn a_merge_of_modules_has_every_member_of_both_sides() {
    let scratch = Scratch::new();
    let (our_database, their_client) =
        (DATABASE.replace("Hound", "Bog Hound"), CLIENT.replace("Net", "Eel Net"));
    let module = |database: &str, client: &str, map: &str| {
        zipped(&[
            ("client.xml", client.as_bytes()),
            ("db.xml", database.as_bytes()),
            ("definition.xml", b"<root/>"),
            ("map.png", map.as_bytes()),
        ])
    };
    scratch.write("base.mod", module(DATABASE, CLIENT, "old"));
    scratch.write("ours.mod", module(&our_database, CLIENT, "old"));
    scratch.write("theirs.mod", module(DATABASE, &their_client, "theirs"));
    scratch.write("wanted.mod", module(&our_database, &their_client, "theirs"));
    let merge = ["merge", "base.mod", "ours.mod", "theirs.mod", "-o", "out.mod"];
    scratch.ok(&merge).says("map.png");
    assert!(members(&scratch, "out.mod") == members(&scratch, "wanted.mod"));

    scratch.write("ours.mod", module(DATABASE, CLIENT, "ours"));
    scratch.run(&merge).exits(1).says("merge-conflict").says("map.png");
}

#[test]
fn a_merge_of_folders_adds_removes_and_carries_files() {
    let scratch = folder();
    for side in ["ours", "theirs"] {
        scratch.copy("fen", side);
    }
    scratch.write("ours/mine.md", "mine");
    scratch.write("theirs/lists/effects.txt", "Dazed [Pace -1]\n");
    std::fs::remove_file(scratch.path("theirs/spoiler.png")).unwrap();
    scratch.ok(&["merge", "fen", "ours", "theirs", "-o", "out"]);
    scratch.write("theirs/mine.md", "mine");
    assert!(scratch.snapshot("out") == scratch.snapshot("theirs"));
}

#[test]
fn unpacking_over_an_edited_member_needs_force() {
    let scratch = folder();
    scratch.ok(&["convert", "fen", "fen.mod"]);
    scratch.replace("fen/client.xml", "Net", "Eel Net");
    scratch.run(&["convert", "fen.mod", "fen"]).exits(2).says("needs-force").says("client.xml");
}

#[test]
fn a_merge_into_a_module_publishes_no_private_file_of_their_side() {
    let scratch = folder();
    scratch.copy("fen", "theirs");
    scratch.write("theirs/.env", "secret");
    scratch.write("theirs/notes.xlsx", "secret");
    scratch.ok(&["merge", "fen", "fen", "theirs", "-o", "out.mod"]).says(".env");
    assert!(members(&scratch, "out.mod") == scratch.snapshot("fen"));
}

#[test]
fn a_merge_into_their_folder_takes_our_removals_too() {
    let scratch = folder();
    for side in ["ours", "theirs"] {
        scratch.copy("fen", side);
    }
    std::fs::remove_file(scratch.path("ours/spoiler.png")).unwrap();
    scratch.ok(&["merge", "fen", "ours", "theirs", "-o", "theirs"]).says("removed");
    assert!(scratch.snapshot("theirs") == scratch.snapshot("ours"));
}
