//! The drivers, called by a real git.

use super::{END, appended};
use crate::chummer::with_mentors;
use crate::support::{Run, Scratch};

fn git(scratch: &Scratch, arguments: &str) -> Run {
    let settings = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false"];
    let settings = settings.iter().flat_map(|setting| ["-c", setting]);
    Run::of(scratch.command("git").args(settings).args(arguments.split(' ')))
}

/// A repository after `git-setup`, where `theirs` and the current branch each made their edit.
fn diverged(ours: impl Fn(&Scratch), theirs: impl Fn(&Scratch)) -> Scratch {
    let scratch = with_mentors();
    scratch.write("notes.txt", "one\ntwo\nthree\nfour\nfive\n");
    git(&scratch, "init -b ours").exits(0);
    scratch.ok(&["git-setup"]).says("merge.loreport.driver").says("*.xml");
    let settings = scratch.snapshot(".git");
    scratch.ok(&["git-setup"]).says("nothing changed");
    assert_eq!(scratch.snapshot(".git"), settings);
    for command in ["add .", "commit -m base", "checkout -b theirs"] {
        git(&scratch, command).exits(0);
    }
    theirs(&scratch);
    git(&scratch, "commit -am theirs").exits(0);
    git(&scratch, "checkout ours").exits(0);
    ours(&scratch);
    git(&scratch, "commit -am ours").exits(0);
    scratch
}

#[test]
#[ignore = "needs git"]
fn git_diffs_and_merges_by_record() {
    let edit = |id, name, line| {
        move |scratch: &Scratch| {
            scratch.replace("mentors.xml", END, &appended(id, name));
            scratch.replace("notes.txt", line, name);
        }
    };
    let scratch = diverged(edit(1, "Newt", "one"), edit(2, "Vole", "five"));
    git(&scratch, "merge theirs -m merge").exits(0);
    let diff = git(&scratch, "diff HEAD~1").exits(0).says("added mentor \"Vole\"");
    diff.says("+++ b/notes.txt").says("-five\n+Vole");
    assert!(scratch.read("mentors.xml").contains("Newt"));
}

#[test]
#[ignore = "needs git"]
fn a_conflict_is_marked_for_git() {
    let edit = |page| move |scratch: &Scratch| scratch.replace("mentors.xml", "<page>12", page);
    let scratch = diverged(edit("<page>1"), edit("<page>2"));
    git(&scratch, "merge theirs").exits(1).says("\"Heron\", page");
    assert!(scratch.read("mentors.xml").contains("<<<<<<< ours\n      <page>1</page>\n======="));
}

#[test]
#[ignore = "needs git"]
fn a_side_that_does_not_parse_is_left_to_git() {
    let scratch = diverged(
        |scratch| scratch.replace("mentors.xml", "<page>12", "<page>1"),
        |scratch| scratch.replace("mentors.xml", "</chummer>", "</chumer>"),
    );
    git(&scratch, "merge theirs -m merge").exits(0).says("falling back to git's own merge");
    let merged = scratch.read("mentors.xml");
    assert!(merged.contains("<page>1<") && merged.contains("</chumer>"));
}

#[test]
#[ignore = "needs git"]
fn files_that_only_resemble_game_data_are_left_to_git() {
    let files = [
        ("prices.csv", "name,cost\nrope,1\nlamp,2\noil,3\nmap,4\ntent,5\n"),
        ("steps.txt", "Unpack\nRun setup [see page 2]\nWait\nReboot [step 4]\nRest\n"),
    ];
    for (name, text) in files {
        let scratch = Scratch::new();
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        scratch.write("base", text);
        scratch.write("ours", text.to_owned() + lines[1]);
        lines.swap(1, 2);
        scratch.write("theirs", lines.concat());
        scratch.ok(&["git-merge", "base", "ours", "theirs", name]);
        assert_eq!(scratch.read("ours"), lines.concat() + lines[2]);
    }
}

#[test]
#[ignore = "needs git"]
fn a_renamed_file_shows_both_names() {
    let edit = |line| move |scratch: &Scratch| scratch.replace("notes.txt", line, "x");
    let scratch = diverged(edit("one"), edit("five"));
    git(&scratch, "mv mentors.xml spirits.xml").exits(0);
    git(&scratch, "diff --cached").says("rename from mentors.xml\nrename to spirits.xml");
}
