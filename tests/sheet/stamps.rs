//! What an import knows from the stamps of rows.

use super::{edit, mentors};
use crate::support::Scratch;
use crate::support::{fixture, workbook::Workbook};

/// Three metatypes without ids, each with a metavariant that is named after its parent.
fn metatypes() -> Scratch {
    let scratch = Scratch::new();
    let metatype = |(karma, name)| {
        format!(
            "<metatype><name>{name}</name><karma>{karma}</karma><metavariants><metavariant><name>Young {name}</name><karma>1{karma}</karma><page>2</page></metavariant></metavariants></metatype>\n"
        )
    };
    let records = String::from_iter((1..).zip(["Reedling", "Giant", "Wisp"]).map(metatype));
    scratch.write(
        "data/metatypes.xml",
        format!("<chummer><metatypes>\n{records}</metatypes></chummer>\n"),
    );
    scratch.ok(&["convert", "data/metatypes.xml", "book.xlsx"]);
    scratch
}

#[test]
fn nested_rows_stay_with_their_parent_whatever_it_is_called() {
    for names in [
        ["Giant", "Reedling", "Wisp"],
        ["Elder", "Reedling", "Wisp"],
        ["Elder", "Reedling", "Giant"],
    ] {
        let scratch = metatypes();
        let mut expected = scratch.read("data/metatypes.xml");
        for (karma, (old, new)) in (1..).zip(["Reedling", "Giant", "Wisp"].iter().zip(names)) {
            expected = expected.replace(
                &format!(">{old}</name><karma>{karma}<"),
                &format!(">{new}</name><karma>{karma}<"),
            );
        }
        edit(&scratch, |book| {
            (1..).zip(names).for_each(|(row, name)| *book.at(row, 0) = name.to_owned());
            book.sort_by("name");
        });
        scratch.ok(&["convert", "book.xlsx", "data/metatypes.xml"]);
        let data = |text: String| String::from_iter(text.split_whitespace());
        assert_eq!(data(scratch.read("data/metatypes.xml")), data(expected), "{names:?}");
    }
}

#[test]
fn a_second_nested_row_is_no_second_copy() {
    let scratch = metatypes();
    edit(&scratch, |book| book.sheet("metavariants").set("Young Wisp", "karma", "50"));
    scratch.ok(&["convert", "book.xlsx", "data/metatypes.xml"]);
    edit(&scratch, |book| {
        book.sheet("metavariants").rows.push(["Wisp", "Old Wisp", "9"].map(str::to_owned).into())
    });
    scratch.ok(&["convert", "book.xlsx", "data/metatypes.xml"]).says("1 changed");
}

#[test]
fn a_second_copy_of_a_folders_workbook_is_known_across_its_files() {
    let scratch = metatypes();
    scratch.write("data/mentors.xml", mentors().read("mentors.xml"));
    scratch.ok(&["convert", "data", "all.xlsx"]);
    scratch.copy("all.xlsx", "second.xlsx");
    scratch.edit_workbook("all.xlsx", |book| book.sheet("mentors").set("Heron", "page", "99"));
    scratch.ok(&["convert", "all.xlsx", "data"]);
    scratch.edit_workbook("second.xlsx", |book| book.sheet("metatypes").set("Wisp", "karma", "7"));
    scratch.copy("second.xlsx", "all.xlsx");
    scratch
        .run(&["convert", "all.xlsx", "data"])
        .exits(2)
        .says("needs-force")
        .says("all.xlsx.loreport");
}

#[test]
fn a_merged_workbook_carries_both_sides_edits() {
    let scratch = mentors();
    let expected = scratch.read("mentors.xml").replace(">14<", ">111<").replace(">15<", ">222<");
    for (book, name, page) in [("first.xlsx", "Heron", "111"), ("second.xlsx", "Otter", "222")] {
        scratch.copy("book.xlsx", book);
        scratch.edit_workbook(book, |book| book.set(name, "page", page));
    }
    scratch.ok(&["merge", "book.xlsx", "first.xlsx", "second.xlsx", "-o", "both.xlsx"]);
    scratch.run(&["convert", "mentors.xml", "both.xlsx"]).exits(2).says("never imported");
    scratch.ok(&["layer", "make", "mentors.xml", "both.xlsx", "-o", "Rules"]);
    scratch.ok(&["layer", "apply", "mentors.xml", "Rules"]).says(">111<").says(">222<");
    scratch.ok(&["convert", "both.xlsx", "mentors.xml"]);
    assert_eq!(scratch.read("mentors.xml"), expected);
}

#[test]
fn every_carrier_names_its_conflicts_and_settles_them() {
    for carrier in ["book.xlsx", "table.csv", "data.lore.json"] {
        for (flag, page) in [("--ours", ">61<"), ("--theirs", ">16<")] {
            let scratch = mentors();
            let original = scratch.read("mentors.xml");
            scratch.ok(&["convert", "mentors.xml", carrier]);
            match carrier {
                "book.xlsx" => edit(&scratch, |book| book.set("Heron", "page", "16")),
                "table.csv" => scratch.replace(carrier, ",14,", ",16,"),
                _ => scratch.replace(carrier, "\"14\"", "\"16\""),
            }
            scratch.replace("mentors.xml", ">14<", ">61<");
            scratch
                .run(&["convert", carrier, "mentors.xml"])
                .exits(1)
                .says("\"61\"")
                .says("\"16\"");
            scratch.ok(&["convert", carrier, "mentors.xml", flag]);
            scratch.ok(&["convert", carrier, "mentors.xml"]).says("up to date");
            assert_eq!(scratch.read("mentors.xml"), original.replace(">14<", page), "{carrier}");
        }
    }
}

#[test]
fn a_carrier_goes_only_into_its_own_data() {
    for carrier in ["book.xlsx", "table.csv", "data.lore.json"] {
        let scratch = mentors();
        scratch.ok(&["convert", "mentors.xml", carrier]);
        scratch.write("other.xml", "<chummer><mentors><mentor><id>0000abcd-0000-4000-8000-000000000001</id><name>Stoat</name></mentor></mentors></chummer>");
        scratch.run(&["convert", carrier, "other.xml"]).exits(2).says("needs-force");
    }
}

#[test]
fn the_help_sheet_is_about_this_workbook() {
    let mut book = crate::support::workbook::Workbook::read(&metatypes().bytes("book.xlsx"));
    let help = book.sheet("help").rows.concat().join("\n");
    assert!(
        ["karma", "#stamp", "in the page", "loreport convert"]
            .iter()
            .all(|text| help.contains(text))
            && !help.contains("choice 1"),
        "{help}"
    );
}

/// Exports the mentors to `base`, edits two copies of it, and then changes the file.
fn two_copies_and_newer_work(extension: &str) -> (Scratch, [String; 3]) {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "mentors.xml");
    let names = ["base", "a", "b"].map(|name| format!("{name}.{extension}"));
    for name in &names {
        scratch.ok(&["convert", "mentors.xml", name]);
    }
    for (name, [old, new]) in
        names[1..].iter().zip([["Leech", "Bloodworm"], ["Bog Oak", "Bog Yew"]])
    {
        match extension {
            "csv" => scratch.replace(name, old, new),
            _ => scratch.edit_workbook(name, |book| book.set(old, "name", new)),
        }
    }
    scratch.replace("mentors.xml", "<name>Heron", "<name>Grey Heron");
    (scratch, names)
}

#[test]
fn a_merge_of_copies_undoes_no_newer_work() {
    for (extension, output) in
        [("csv", "m.csv"), ("csv", "m.xlsx"), ("xlsx", "mentors.xml"), ("csv", "mentors.xml")]
    {
        let (scratch, [base, a, b]) = two_copies_and_newer_work(extension);
        let expected = scratch
            .read("mentors.xml")
            .replace(">Leech<", ">Bloodworm<")
            .replace(">Bog Oak<", ">Bog Yew<");
        scratch.run(&["merge", "mentors.xml", &a, &b, "-o", output]).exits(2).says("not the base");
        scratch.ok(&["merge", &base, &a, &b, "-o", output]);
        scratch.ok(&["convert", output, "mentors.xml"]);
        assert_eq!(scratch.read("mentors.xml"), expected, "{extension} to {output}");
    }
}

#[test]
fn an_edited_table_is_not_copied_into_a_carrier_that_would_forget_its_edits() {
    let (scratch, [base, a, _]) = two_copies_and_newer_work("csv");
    scratch.run(&["convert", &a, "copy.xlsx"]).exits(2).says("edited-table");
    scratch.ok(&["convert", &base, "copy.xlsx"]);
    scratch.ok(&["convert", "copy.xlsx", "mentors.xml"]).says("up to date");
}

#[test]
fn a_sheet_that_is_saved_as_a_csv_keeps_its_stamps() {
    let (scratch, [_, a, _]) = two_copies_and_newer_work("xlsx");
    let quoted = |row: &Vec<String>| {
        Vec::from_iter(row.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))))
            .join(",")
            + "\n"
    };
    scratch.write(
        "a.csv",
        String::from_iter(Workbook::read(&scratch.bytes(&a)).rows.iter().map(quoted)),
    );
    let expected = scratch.read("mentors.xml").replace(">Leech<", ">Bloodworm<");
    scratch.ok(&["convert", "a.csv", "mentors.xml"]);
    assert_eq!(scratch.read("mentors.xml"), expected);
}
