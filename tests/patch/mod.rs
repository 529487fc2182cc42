//! A diff as a patch. Law 4 on generated data is in `support::laws`.

mod collisions;

use crate::chummer::corpus::histories;
use crate::chummer::{shuffled, with_mentors};
use crate::support::laws::patches_both_ways;
use crate::support::{Scratch, changed_lines, corpus, files_under, fixture};

/// The first fixture release, and `fix.json`, which leads to the second.
fn with_patch() -> Scratch {
    let scratch = with_mentors();
    let new = fixture("chummer/v2/mentors.xml");
    scratch.run(&["diff", "mentors.xml", &new, "--format", "json", "-o", "fix.json"]).exits(1);
    scratch
}

#[test]
fn a_change_of_data_alone_has_no_presentation() {
    assert_eq!(with_patch().json("fix.json")["presentation"], serde_json::json!({}));
}

#[test]
fn a_drifted_copy_is_patched_by_record() {
    let scratch = with_patch();
    scratch.write("fork.xml", shuffled(&scratch.read("mentors.xml")));
    scratch.replace("fork.xml", "<page>15", "<page>16");
    scratch.ok(&["patch", "fork.xml", "fix.json", "-o", "fork.xml"]);
    let run = scratch.run(&["diff", &fixture("chummer/v2/mentors.xml"), "fork.xml"]);
    run.says("page: 15 -> 16").says("0 added, 0 removed, 1 changed");
    assert!(scratch.read("fork.xml").contains("\t\t\t<name>Kingfisher"));
    let before = scratch.bytes("fork.xml");
    scratch.ok(&["patch", "fork.xml", "fix.json", "-o", "fork.xml"]).says("already applied");
    assert_eq!(scratch.bytes("fork.xml"), before);
}

#[test]
fn a_patch_that_is_already_applied_says_so() {
    let (scratch, new) = (with_patch(), fixture("chummer/v2/mentors.xml"));
    assert_eq!(
        scratch.ok(&["patch", &new, "fix.json"]).says("already applied").stdout,
        scratch.read(&new)
    );
}

#[test]
fn every_conflict_is_named_and_nothing_is_written() {
    let scratch = with_patch();
    scratch.replace("mentors.xml", "<page>12", "<page>13");
    scratch.replace("mentors.xml", "<page>21", "<page>22");
    let run = scratch.run(&["patch", "mentors.xml", "fix.json", "-o", "out.xml"]).exits(1);
    run.says(r#""Heron": page: expected "12", found "13""#)
        .says(r#""Leech": the patch removes it"#);
    assert!(!scratch.path("out.xml").exists());
}

#[test]
fn a_patch_can_be_written_by_hand() {
    let scratch = with_mentors();
    let change = r#"{"op": "changed", "kind": "mentor", "key": "Otter",
        "fields": [{"path": "page", "old": "15", "new": "16"}]}"#;
    scratch.write("fix.json", format!(r#"{{"loreport": 1, "changes": [{change}]}}"#));
    let patched = scratch.ok(&["patch", "mentors.xml", "fix.json"]).stdout;
    assert_eq!(changed_lines(&scratch.read("mentors.xml"), &patched), (1, 1));
    scratch.replace("fix.json", "\"loreport\": 1", "\"loreport\": 9");
    scratch.run(&["patch", "mentors.xml", "fix.json"]).exits(2).says("format version 9");
}

#[test]
fn the_one_file_of_several_that_changes_can_go_to_standard_output() {
    let scratch = Scratch::new();
    let [old, new] = ["old", "new"].map(|folder| {
        scratch.copy(&fixture("poi/v1"), folder);
        format!("{folder}/resources/dicts/points_of_interest.json")
    });
    scratch.replace(&new, "\"any\"", "\"beach\"");
    patches_both_ways(&scratch, &old, &new);
}

#[test]
fn new_line_ends_cost_nothing_in_a_patch() {
    let scratch = with_mentors();
    scratch.write("windows.xml", scratch.read("mentors.xml").replace('\n', "\r\n"));
    assert!(patches_both_ways(&scratch, "mentors.xml", "windows.xml") < 600);
}

#[test]
fn a_folder_is_patched_dataset_by_dataset_and_never_outside() {
    let scratch = Scratch::new();
    for (from, to) in [("v1", "old/a"), ("v2", "new/a"), ("sr4", "old/gone"), ("sr4", "new/fresh")]
    {
        scratch.copy(&fixture(&format!("chummer/{from}")), to);
    }
    scratch.run(&["diff", "old", "new", "--format", "json", "-o", "fix.json"]).exits(1);
    scratch.ok(&["patch", "old", "fix.json", "-o", "work"]);
    assert_eq!(scratch.snapshot("work"), scratch.snapshot("new"));
    scratch.ok(&["patch", "work", "fix.json", "-o", "work", "--reverse"]);
    assert_eq!(scratch.snapshot("work"), scratch.snapshot("old"));
    scratch.write("fix.json", scratch.read("fix.json").replace("fresh/", "../fresh/"));
    let before = scratch.snapshot("");
    scratch.run(&["patch", "work", "fix.json", "-o", "work"]).exits(2).says("not a dataset inside");
    assert_eq!(scratch.snapshot(""), before);
}

#[test]
#[ignore = "needs the corpus"]
fn real_histories_patch_both_ways() {
    let scratch = Scratch::new();
    for versions in histories() {
        patches_both_ways(&scratch, &versions[0], versions.last().unwrap());
        for pair in versions.windows(2) {
            let size = patches_both_ways(&scratch, &pair[0], &pair[1]);
            assert!(size < 8000 || !pair[1].contains("098-"), "{size}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn all_poi_dicts_patch_into_each_other() {
    let scratch = Scratch::new();
    let dicts = files_under(&corpus("poi"), "dicts/points_of_interest.json");
    for (index, dict) in dicts.iter().enumerate() {
        scratch.copy(dict, &format!("{index}/places.json"));
        for other in 0..index {
            patches_both_ways(
                &scratch,
                &format!("{other}/places.json"),
                &format!("{index}/places.json"),
            );
        }
    }
}

#[test]
fn a_change_of_indentation_is_one_rule() {
    let scratch = with_mentors();
    let tabbed = |line: &str| {
        let text = line.trim_start_matches("  ");
        "\t".repeat((line.len() - text.len()) / 2) + text
    };
    let old = scratch.read("mentors.xml");
    scratch.write("tabs.xml", old.split_inclusive('\n').map(tabbed).collect::<String>());
    patches_both_ways(&scratch, "mentors.xml", "tabs.xml");
    let patch = scratch.run(&["diff", "mentors.xml", "tabs.xml", "--format", "json"]).json();
    let expected = serde_json::json!([{"role": "", "indent": ["  ", "\t"]}]);
    assert_eq!(patch["presentation"]["forward"]["files"], expected);
}

#[test]
fn a_folder_patch_creates_every_kind_of_file() {
    let scratch = Scratch::new();
    scratch.write("old/notes.md", "a");
    scratch.write("new/notes.md", "b");
    for (folder, ending) in
        [("uniforge", "nested.xml"), ("uniforge", ".csv"), ("effects", ".xml"), ("effects", ".txt")]
    {
        for (number, file) in files_under(&fixture(folder), ending).iter().enumerate() {
            scratch.copy(file, &format!("new/{folder}{number}{ending}"));
        }
    }
    scratch.run(&["diff", "old", "new", "--format", "json", "-o", "fix.json"]).exits(1);
    scratch.ok(&["patch", "old", "fix.json", "-o", "old"]).says("notes.md differed too");
    scratch.write("old/notes.md", "b");
    let contents = |folder| scratch.snapshot(folder).into_iter().map(|(_, bytes)| bytes);
    assert!(contents("old").eq(contents("new")));
}

#[test]
fn json_never_holds_a_raw_control_character() {
    let scratch = Scratch::new();
    scratch.write("old.txt", "A [Pace +1]\n");
    scratch.write("new.txt", "# \u{9B}\nA [Pace +1]\nB\u{202E} [Pace +1]\n");
    let run = scratch.run(&["diff", "old.txt", "new.txt", "--format", "json"]);
    assert!(run.stdout.is_ascii() && run.stdout.contains("B\\u202e"));
    patches_both_ways(&scratch, "old.txt", "new.txt");
}
