//! A dataset's and a record's history.

use super::{MENTORS, commit, git, repository};
use crate::support::{Run, Scratch};

/// The output without the hashes, dates and authors.
fn story(run: &Run) -> String {
    let lines = run.stdout.lines().filter(|line| !line.is_empty());
    lines.map(|line| line.split("Tester: ").last().unwrap()).collect::<Vec<_>>().join("\n")
}

fn subjects(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter_map(|line| Some(line.split_once("Tester: ")?.1)).collect()
}

fn edit(scratch: &Scratch, path: &str, [old, new]: [&str; 2], name: &str) {
    scratch.replace(path, old, new);
    commit(scratch, name);
}

const MOVED: &str = "spirit guides/é.xml";

fn eventful() -> Scratch {
    let scratch = repository();
    edit(&scratch, MENTORS, ["<page>12<", "<page>13<"], "page");
    edit(&scratch, MENTORS, ["<name>Otter<", "<name>Sea Otter<"], "otter");
    edit(&scratch, MENTORS, ["<page>13</page>", "<page>14</pag>"], "break");
    edit(&scratch, MENTORS, ["</pag>", "</page>"], "mend");
    scratch.copy(MENTORS, MOVED);
    git(&scratch, &["rm", MENTORS]);
    edit(&scratch, MOVED, ["<name>Heron<", "<name>Egret<"], "move");
    edit(&scratch, MOVED, ["16887fce", "00000000"], "id");
    scratch
}

#[test]
#[ignore = "needs git"]
fn a_dataset_is_followed_across_a_rename_and_over_a_malformed_version() {
    let run = eventful().ok(&["log", MOVED]);
    assert_eq!(subjects(&run), ["id", "move", "mend", "break", "otter", "page", "first"]);
    run.says("renamed data/mentors.xml -> spirit guides/é.xml")
        .says("note: skipped, as this version cannot be read: data/mentors.xml:")
        .says("the last version that can be read\n  changed mentor \"Heron\"\n    page: 13 -> 14")
        .says("added the dataset: 5 records");
}

#[test]
#[ignore = "needs git"]
fn a_record_is_followed_by_any_name_or_id_that_it_had() {
    let scratch = eventful();
    for name in ["Heron", "egret", "16887fce-a35a-5b5c-9864-e2fefe4073c3"] {
        let run = scratch.ok(&["log", MOVED, name]);
        assert_eq!(subjects(&run), ["id", "move", "mend", "break", "page", "first"], "{name}");
        assert!(!run.stdout.contains("Otter"), "{}", run.stdout);
    }
    scratch.run(&["log", MOVED, "Herron"]).exits(2).says("did you mean `Heron`?");
}

#[test]
#[ignore = "needs git"]
fn a_dataset_of_several_files_is_followed_in_all_of_them() {
    let scratch = repository();
    let names = "clangen/resources/lang/en/points_of_interest.en.json";
    edit(&scratch, names, ["Split Oak", "Twin Oak"], "reword");
    edit(&scratch, "clangen/resources/lang/en/events/misc/general.json", ["2", "3"], "event");
    git(&scratch, &["mv", "clangen", "game"]);
    commit(&scratch, "move");
    for path in ["game", "game/resources/dicts/points_of_interest.json"] {
        let run = scratch.ok(&["log", path, "terrain_splitoak"]);
        assert_eq!(subjects(&run), ["move", "reword", "first"], "{path}");
        run.says("Split Oak -> Twin Oak");
    }
}

#[test]
#[ignore = "needs git"]
fn each_change_on_a_branch_is_told_once_under_its_own_commit() {
    let scratch = repository();
    git(&scratch, &["switch", "--create", "side"]);
    edit(&scratch, MENTORS, ["<page>12<", "<page>13<"], "theirs");
    git(&scratch, &["switch", "main"]);
    edit(&scratch, MENTORS, ["<name>Heron<", "<name>Egret<"], "ours");
    git(&scratch, &["merge", "--no-commit", "side"]);
    edit(&scratch, MENTORS, ["Logic (3)", "Logic (5)"], "merge");
    let run = scratch.ok(&["log", MENTORS]);
    let story = story(&run);
    for told in
        ["theirs\n  changed mentor \"Heron\"\n    page: 12 -> 13\n", "Heron -> Egret", "{+5+}"]
    {
        assert_eq!(story.matches(told).count(), 1, "{told}:\n{story}");
    }
    assert_eq!(story.matches("12 -> 13").count(), 1, "{story}");
}

#[test]
#[ignore = "needs git"]
fn a_deleted_file_has_a_history_and_an_untracked_one_has_none() {
    let scratch = repository();
    git(&scratch, &["rm", MENTORS]);
    commit(&scratch, "delete");
    let expected =
        "delete\n  removed the dataset: 5 records\nfirst\n  added the dataset: 5 records";
    assert_eq!(story(&scratch.ok(&["log", MENTORS])), expected);
    let absolute = scratch.path(MENTORS).display().to_string();
    assert_eq!(story(&Scratch::new().ok(&["log", &absolute])), expected);
    scratch.run(&["log", "other.xml"]).exits(2).says("no-history");
    Scratch::new().run(&["log", "x.xml"]).exits(2).says("only inside a git repository");
}

#[test]
#[ignore = "needs git"]
fn a_commit_message_cannot_steer_the_terminal() {
    let scratch = repository();
    scratch.replace(MENTORS, "<page>12<", "<page>13<");
    git(&scratch, &["commit", "--all", "--message", "a\u{1B}[2Jb"]);
    scratch.ok(&["log", MENTORS]).says("a<U+001B>[2Jb");
}
