//! The real files that stand beside the games' own.

use crate::support::{Scratch, changed_lines, corpus, files_under};

#[test]
#[ignore = "needs the corpus"]
fn real_files_verify_and_one_cell_is_one_line() {
    let folder = corpus("neighbours");
    let files = [files_under(&folder, ".json"), files_under(&folder, "current/db.xml")].concat();
    for path in files {
        let (scratch, name) = (Scratch::new(), path.rsplit('/').next().unwrap());
        scratch.ok(&["verify", &path]);
        scratch.copy(&path, name);
        scratch.ok(&["convert", name, "book.xlsx"]);
        scratch.edit_workbook("book.xlsx", |book| book.at(2, 0).push('x'));
        // The cell is a key, and one other line may refer to it.
        let lines = 1 + usize::from(
            scratch.ok(&["convert", "book.xlsx", name]).stderr.contains("follow from"),
        );
        assert_eq!(
            changed_lines(&scratch.read(&path), &scratch.read(name)),
            (lines, lines),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn two_versions_of_a_real_module_diff_by_name() {
    let [old, new] = ["2021", "current"]
        .map(|version| corpus(&format!("neighbours/fantasy-grounds/maladies-{version}")));
    let patch = Scratch::new().run(&["diff", &old, &new, "--format", "json"]).exits(1).json();
    let changes = patch["changes"].as_array().unwrap();
    let count = |op: &str| {
        changes.iter().filter(|change| change["kind"] == "disease" && change["op"] == op).count()
    };
    // The older version has 680 diseases, and the newer 661.
    assert_eq!([count("removed"), count("added")], [20, 1]);
    assert!(changes.iter().any(|change| change["old_label"] == "Heartrot Disease SPECIAL"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_pack_is_one_sheet_and_one_cell_is_one_line_of_one_file() {
    let (scratch, pack) = (Scratch::new(), corpus("repositories/foundry-pack"));
    scratch.copy(&pack, "pack");
    scratch.ok(&["convert", "pack", "book.xlsx"]).says("117 items");
    scratch.edit_workbook("book.xlsx", |book| {
        book.sheet("items").set("Advanced Bow", "system.cost", "777")
    });
    let before = scratch.snapshot("pack");
    scratch.ok(&["convert", "book.xlsx", "pack"]);
    let after = scratch.snapshot("pack");
    let text = |bytes| std::str::from_utf8(bytes).unwrap();
    let changed = before.iter().zip(&after).filter(|(old, new)| old != new);
    let changed: Vec<_> =
        changed.map(|(old, new)| changed_lines(text(&old.1), text(&new.1))).collect();
    assert_eq!((after.len(), changed), (117, vec![(1, 1)]));
}

#[test]
#[ignore = "needs the corpus"]
fn real_repositories_verify_and_get_few_warnings() {
    let scratch = Scratch::new();
    for (folder, most) in [
        ("aurora", 2),
        ("battlescribe/new", 1),
        ("foundry-lines", 0),
        ("foundry-pack", 2),
        ("gcs/new", 2),
    ] {
        let path = corpus(&format!("repositories/{folder}"));
        scratch.ok(&["verify", &path]);
        let findings = scratch.findings(&path);
        assert!(findings.len() <= most, "{findings:#?}");
    }
}
