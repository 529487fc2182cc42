//! `REVISION:PATH` as either side of a diff.

use super::{MENTORS, commit, git, repository};
use crate::support::{Run, Scratch, fixture};

const COUNTS: &str = "1 added, 1 removed, 2 changed";

fn two_commits() -> Scratch {
    let scratch = repository();
    scratch.copy(&fixture("chummer/v2/mentors.xml"), MENTORS);
    scratch.copy(&fixture("poi/v2"), "clangen");
    commit(&scratch, "v1.2");
    scratch
}

#[test]
#[ignore = "needs git"]
fn files_datasets_and_folders_are_read_from_a_revision() {
    let scratch = two_commits();
    scratch.run(&["diff", "first:data/mentors.xml", MENTORS]).exits(1).says(COUNTS);
    scratch.run(&["diff", "HEAD~1:data/", "v1.2:data"]).exits(1).says(COUNTS);
    scratch.run(&["diff", "first:", "."]).exits(1).says("2 datasets changed\n");
    let dict = "first:clangen/resources/dicts/points_of_interest.json";
    scratch.run(&["diff", dict, "clangen"]).exits(1).says("the old fox den -> the empty fox den");
    scratch.ok(&["diff", "v1.2:.", ".", "--exact"]);
}

#[test]
#[ignore = "needs git"]
fn a_path_may_start_at_the_top_or_in_the_current_folder() {
    let scratch = two_commits();
    for old in ["data/mentors.xml", "./mentors.xml", "mentors.xml", r"..\data\mentors.xml"] {
        let mut command = scratch.command(env!("CARGO_BIN_EXE_loreport"));
        command.current_dir(scratch.path("data"));
        Run::of(command.args(["diff", &format!("first:{old}"), "mentors.xml"]))
            .exits(1)
            .says(COUNTS);
    }
}

#[test]
#[ignore = "needs git"]
fn a_carrier_is_read_from_a_revision() {
    let scratch = repository();
    scratch.ok(&["convert", MENTORS, "mentors.lore.json"]);
    git(&scratch, &["rm", MENTORS]);
    commit(&scratch, "second");
    scratch.ok(&["diff", "first:data/mentors.xml", "second:mentors.lore.json", "--exact"]);
}

#[test]
#[ignore = "needs git"]
fn each_mistake_is_named() {
    let scratch = repository();
    scratch.replace(MENTORS, "</mentor>", "");
    commit(&scratch, "broken");
    for (old, words) in [
        ("v9:data/mentors.xml", "git knows no revision `v9`"),
        ("first:data/mentor.xml", "first has no `data/mentor.xml`"),
        ("first:../outside.xml", "first has no `../outside.xml`"),
        ("broken:data/mentors.xml", "--> broken:data/mentors.xml:"),
        (r"C:\data\mentors.xml", "cannot read the file"),
    ] {
        scratch.run(&["diff", old, "first:data/mentors.xml"]).exits(2).says(words);
    }
    let outside = Scratch::new().run(&["diff", "first:a.xml", "b.xml"]);
    outside.exits(2).says("only inside a git repository");
}

#[cfg(unix)]
#[test]
#[ignore = "needs git"]
fn a_file_with_a_colon_in_its_name_is_a_file() {
    let scratch = repository();
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "first:data/mentors.xml");
    scratch.run(&["diff", MENTORS, "first:data/mentors.xml"]).exits(1).says(COUNTS);
}

#[cfg(unix)]
#[test]
#[ignore = "needs git"]
fn links_in_a_revision_lead_to_files_and_not_in_circles() {
    let scratch = repository();
    for (target, link) in [("data/mentors.xml", "link.xml"), ("self", "self"), ("..", "data/up")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    commit(&scratch, "links");
    scratch.ok(&["diff", "links:link.xml", MENTORS]);
    scratch.ok(&["diff", "links:", ".", "--exact"]);
}
