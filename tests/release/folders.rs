//! Whole releases, dataset by dataset.

use loreport::{DiffOptions, Op};

use super::releases;
use crate::support::{Scratch, fixture};

#[test]
fn datasets_are_paired_and_the_rest_is_listed() {
    let scratch = releases();
    scratch.copy("v1/data/mentors.xml", "v1/data/gone.xml");
    scratch.copy(&fixture("chummer/sr4/mentors.xml"), "v2/extra/paragons.xml");
    for (version, notes) in [("v1", "old"), ("v2", "new")] {
        scratch.write(&format!("{version}/NOTES.md"), notes);
        scratch.write(&format!("{version}/same.png"), [0xFF, 0, 1]);
        scratch.write(&format!("{version}/same.xml"), "<never closed>");
        scratch.write(&format!("{version}/.hidden/mentors.xml"), notes);
    }
    let run = (scratch.run(&["diff", "v1", "v2"]).exits(1))
        .says("changed dataset clangen: 1 added, 1 removed, 3 changed")
        .says("changed dataset data/mentors.xml: 1 added, 1 removed, 2 changed")
        .says("removed dataset data/gone.xml: 5 records")
        .says("added dataset extra/paragons.xml: ")
        .says("changed file NOTES.md")
        .says("1 dataset added, 1 dataset removed, 2 datasets changed and 1 file not compared");
    assert!(!run.stdout.contains("same.") && !run.stdout.contains("hidden"), "{}", run.stdout);
    scratch.ok(&["diff", "v1", "v1", "--exact"]).says("no differences");
}

#[test]
fn a_bad_file_hides_no_other_dataset_and_no_other_file_of_its_own() {
    let scratch = releases();
    scratch.write("v2/clangen/resources/lang/de/points_of_interest.de.json", "{\"de\": {");
    scratch.write("v2/a.xml", "<chummer>\n<mentors>\n</chummer>");
    for format in ["text", "json", "markdown", "html"] {
        let run = scratch.run(&["diff", "v1", "v2", "--format", format]).exits(2);
        for words in ["Kingfisher", "the mill race", "a.xml", "points_of_interest.de.json"] {
            assert!(run.stdout.contains(words), "{format} lacks {words}:\n{}", run.stdout);
        }
        assert!(run.stderr.contains("a.xml:3:"), "{}", run.stderr);
    }
}

#[test]
fn data_that_is_no_longer_recognised_is_not_passed_over() {
    let scratch = releases();
    scratch.write("v2/data/mentors.xml", "<html />");
    scratch.run(&["diff", "v1", "v2"]).exits(2).says("the other version is data");
}

#[test]
fn data_is_found_under_a_name_that_no_format_writes() {
    let scratch = releases();
    scratch.copy(&fixture("uniforge/export.html"), "v2/export.html");
    scratch.write("v2/index.html", "<p>Welcome");
    let run = scratch.run(&["diff", "v1", "v2"]).exits(1);
    run.says("added dataset export.html").says("added file index.html");
}

#[test]
fn files_beside_one_dataset_are_listed_and_are_not_its_data() {
    let scratch = releases();
    scratch.copy("v1/clangen", "copy");
    scratch.write("copy/README.md", "mine");
    scratch.ok(&["diff", "v1/clangen", "copy"]).says("added file README.md");
    scratch.run(&["diff", "v1/clangen", "copy", "--exact"]).exits(1);
}

#[test]
fn companions_side_by_side_are_one_dataset() {
    let scratch = releases();
    for version in ["v1", "v2"] {
        scratch.ok(&["convert", &format!("{version}/clangen"), &format!("flat-{version}/x.json")]);
    }
    let run = scratch.run(&["diff", "flat-v1", "flat-v2"]).exits(1);
    run.says("changed dataset x.json: 1 added, 1 removed, 3 changed").says("\n1 dataset changed\n");
}

#[test]
fn the_json_of_two_folders_patches_one_into_the_other() {
    let scratch = releases();
    scratch.copy("v1/data/mentors.xml", "v1/data/gone.xml");
    scratch.copy(&fixture("poi/v1/resources/dicts"), "v2/extra");
    std::fs::remove_dir_all(scratch.path("v2/clangen/resources/lang/de")).unwrap();
    scratch.run(&["diff", "v1", "v2", "-o", "release.json"]).exits(1);
    scratch.copy("v1", "work");
    scratch.ok(&["patch", "work", "release.json", "-o", "work"]);
    assert_eq!(scratch.snapshot("work"), scratch.snapshot("v2"));
    scratch.ok(&["patch", "work", "release.json", "-o", "work", "--reverse"]);
    assert_eq!(scratch.snapshot("work"), scratch.snapshot("v1"));
}

#[test]
fn a_library_user_can_walk_the_changes() {
    let scratch = releases();
    let diff = loreport::diff(scratch.path("v1"), scratch.path("v2"), &DiffOptions::default());
    let diff = diff.unwrap();
    let counts = diff.counts();
    assert_eq!((counts.added, counts.removed, counts.changed), (2, 2, 5));
    let moth = diff.changes().find(|change| change.label() == "Lantern Moth").unwrap();
    assert_eq!((moth.op(), moth.kind()), (Op::Changed, "mentor"));
    assert_eq!(moth.dataset(), Some("data/mentors.xml"));
    assert_eq!(Vec::from_iter(moth.fields()), ["name"]);
    let barn = diff.changes().find(|change| change.key() == "gather_oldbarn").unwrap();
    assert!(barn.breaking().is_some_and(|reason| reason.contains("saved games")));
}

#[test]
fn a_file_that_only_has_another_name_is_reported_and_patched() {
    let scratch = Scratch::new();
    for folder in ["old", "new"] {
        scratch.copy(&fixture("optolith/v2"), folder);
    }
    let [was, now] = ["101_Reed-Otter.yml", "101_Otter.yml"].map(|name| format!("Patrons/{name}"));
    std::fs::rename(scratch.path(&format!("new/{was}")), scratch.path(&format!("new/{now}")))
        .unwrap();
    scratch.run(&["diff", "old", "new", "--exact"]).exits(1).says("1 file renamed");
    scratch.ok(&["diff", "old", "new", "-o", "fix.json"]);
    for _ in 0..2 {
        scratch.ok(&["patch", "old", "fix.json", "-o", "old"]);
        assert_eq!(
            [&was, &now].map(|name| scratch.path(&format!("old/{name}")).exists()),
            [false, true]
        );
    }
}

#[test]
fn what_names_a_record_of_a_removed_table_is_listed() {
    let scratch = Scratch::new();
    for folder in ["old", "new"] {
        scratch.copy(&fixture("renaming/data"), folder);
    }
    std::fs::remove_file(scratch.path("new/qualities.xml")).unwrap();
    scratch.run(&["diff", "old", "new"]).exits(1).says("still used by mentor \"Otter\"");
}

#[test]
fn what_names_a_place_that_keeps_only_its_display_names_is_listed() {
    let scratch = Scratch::new();
    for folder in ["old", "new"] {
        scratch.copy(&fixture("poi/v1"), folder);
    }
    let dict = "new/resources/dicts/points_of_interest.json";
    scratch.replace(dict, "moon_glowgrotto", "moon_grotto");
    scratch.run(&["diff", "old", "new"]).exits(1).says("gen_misc_grotto_dream");
}
