//! Modules, packed in a `.mod` and unpacked.

use crate::support::{Scratch, fixture};

type Members = Vec<(String, Vec<u8>)>;

fn pack(members: &Members) -> Vec<u8> {
    crate::support::zipped(
        &members.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect::<Vec<_>>(),
    )
}

/// The module's files and a picture, with `old` replaced in each.
fn members(old: &str, new: &str) -> Members {
    let mut members = Scratch::new().snapshot(&fixture("effects/module"));
    for (_, bytes) in &mut members {
        *bytes = String::from_utf8_lossy(bytes).replace(old, new).into();
    }
    members.push(("images/map.png".to_owned(), vec![0x89, 0, 0xFF]));
    members
}

fn with_module() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("fen.mod", pack(&members("", "")));
    scratch
}

#[test]
fn a_workbook_edits_one_member_and_an_unedited_module_is_not_rewritten() {
    let scratch = with_module();
    let before = scratch.bytes("fen.mod");
    scratch.ok(&["verify", "fen.mod"]);
    scratch.ok(&["convert", "fen.mod", "fen.xlsx"]);
    scratch.ok(&["convert", "fen.xlsx", "fen.mod"]).says("up to date");
    assert_eq!(scratch.bytes("fen.mod"), before);
    scratch.edit_workbook("fen.xlsx", |book| book.sheet("items").set("Reed Shield", "weight", "6"));
    scratch.ok(&["convert", "fen.xlsx", "fen.mod"]);
    assert_eq!(crate::support::unzipped(scratch.bytes("fen.mod")), members(">4<", ">6<"));
}

#[test]
fn modules_are_compared_patched_and_merged_with_their_other_members() {
    let scratch = with_module();
    scratch.write("heavy.mod", pack(&members(">4<", ">6<")));
    scratch.write("renamed.mod", pack(&members("Fen", "Moor")));
    scratch.run(&["diff", "fen.mod", "heavy.mod"]).exits(1).says("weight: 4 -> 6");
    for (other, old, new) in [("heavy.mod", ">4<", ">6<"), ("renamed.mod", "Fen", "Moor")] {
        scratch.run(&["diff", "fen.mod", other, "--format", "json", "-o", "fix.json"]).exits(1);
        scratch.ok(&["patch", "fen.mod", "fix.json", "-o", &format!("patched-{other}")]);
        assert_eq!(
            crate::support::unzipped(scratch.bytes(&format!("patched-{other}"))),
            members(old, new)
        );
    }
    scratch.ok(&["merge", "fen.mod", "fen.mod", "heavy.mod", "-o", "merged.mod"]);
    assert_eq!(crate::support::unzipped(scratch.bytes("merged.mod")), members(">4<", ">6<"));
}

#[test]
fn a_module_is_unpacked_and_packed_whole() {
    let scratch = with_module();
    scratch.ok(&["convert", "fen.mod", "fen/"]);
    assert_eq!(scratch.snapshot("fen"), members("", ""));
    scratch.ok(&["convert", "fen", "again.mod"]);
    assert_eq!(crate::support::unzipped(scratch.bytes("again.mod")), members("", ""));
}

#[test]
fn a_list_becomes_a_new_module_or_joins_one() {
    let scratch = with_module();
    scratch.write("list.txt", "Mired [Pace -2]\n");
    scratch.ok(&["convert", "list.txt", "Bog & Co.mod"]);
    let new = crate::support::unzipped(scratch.bytes("Bog & Co.mod"));
    let text =
        |members: &Members, index: usize| String::from_utf8_lossy(&members[index].1).into_owned();
    assert_eq!([&new[0].0, &new[1].0], ["db.xml", "definition.xml"]);
    assert!(text(&new, 0).contains("Mired [Pace -2]"));
    assert!(text(&new, 1).contains("<name>Bog &amp; Co</name>"));

    scratch.ok(&["convert", "list.txt", "fen.mod"]);
    let joined = crate::support::unzipped(scratch.bytes("fen.mod"));
    assert!(text(&joined, 0).contains("Mired") && text(&joined, 0).contains("Reed Shield"));
    assert_eq!(joined[1..], members("", "")[1..]);
}

#[test]
fn a_finding_names_the_member() {
    let scratch = Scratch::new();
    scratch.write("fen.mod", pack(&members("Notice +2", "Notice 2")));
    scratch.run(&["check", "fen.mod"]).exits(1).says("db.xml:22:");
}

#[test]
fn nothing_else_is_written_over_a_module() {
    let scratch = with_module();
    let before = scratch.bytes("fen.mod");
    let mentors = fixture("frozen/v1/sheet/mentors.xml");
    scratch.run(&["convert", &mentors, "fen.mod", "--force"]).exits(2).says("wrong-extension");
    scratch.run(&["convert", "fen.mod", "fen.mod", "--to", "ir"]).exits(2).says("wrong-extension");
    scratch.run(&["diff", "fen.mod", "fen.mod", "-o", "fen.mod"]).exits(2);
    assert_eq!(scratch.bytes("fen.mod"), before);
}

#[test]
fn a_damaged_or_unsafe_archive_is_refused() {
    let scratch = Scratch::new();
    let whole = pack(&members("", ""));
    let with_member = |name: &str| pack(&[members("", ""), vec![(name.into(), vec![1])]].concat());
    // The size that the directory states for the last member.
    let mut huge = whole.clone();
    let entry = huge.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    for (bytes, code) in [
        (whole[..whole.len() / 2].to_vec(), "bad-archive"),
        (with_member("../outside.txt"), "bad-archive"),
        (with_member("images\\..\\..\\outside.txt"), "bad-archive"),
        (with_member("C:/outside.txt"), "bad-archive"),
        (huge, "too-large"),
    ] {
        scratch.write("in/bad.mod", bytes);
        scratch.run(&["convert", "in/bad.mod", "in/out/"]).exits(2).says(code);
        assert_eq!(scratch.snapshot(".").len(), 1);
    }
}

#[test]
fn a_member_without_a_name_is_passed_over() {
    let (scratch, mut members) = (Scratch::new(), members("", ""));
    members.push((".".to_owned(), b"stray".to_vec()));
    scratch.write("fen.mod", pack(&members));
    scratch.ok(&["diff", "fen.mod/db.xml", &fixture("effects/module/db.xml")]);
    scratch.ok(&["show", "fen.mod"]);
}
