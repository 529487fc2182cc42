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

#[test]
#[ignore = "needs git"]
fn paths_with_attributes_of_their_own_are_left_alone() {
    let scratch = with_mentors();
    scratch.copy("mentors.xml", "my data/[old] mentors.xml");
    scratch.copy("mentors.xml", "my data/frozen.xml");
    scratch.write(".gitattributes", "* text=auto\nfrozen.xml -diff\nlater.xml merge=union\n");
    git(&scratch, "init").exits(0);
    // As the first release left it.
    scratch.write(".git/info/attributes", "*.png -text\n*.xml diff=loreport merge=loreport\n");
    scratch.ok(&["git-setup"]);
    let drivers = |path: &str| {
        let answer =
            Run::of(scratch.command("git").args(["check-attr", "diff", "merge", "--", path]));
        answer
            .stdout
            .lines()
            .map(|line| line.rsplit(' ').next().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(drivers("mentors.xml"), "loreport loreport");
    assert_eq!(drivers("my data/[old] mentors.xml"), "loreport loreport");
    assert_eq!(drivers("my data/frozen.xml"), "unset unspecified");
    assert_eq!(drivers("later.xml"), "unspecified union");
    assert!(scratch.read(".git/info/attributes").starts_with("*.png -text\n/"));
}

#[test]
#[ignore = "needs git"]
fn other_files_get_gits_own_diff() {
    let edit = |line| move |scratch: &Scratch| scratch.replace("notes.txt", line, "x");
    let scratch = diverged(edit("one"), edit("five"));
    scratch.replace("notes.txt", "two", "two  ");
    assert_eq!(git(&scratch, "diff -w").stdout, "");
    // These are covered by the pattern for the data beside them, and so go through the driver.
    let same_as_git = |arguments: &str| {
        let own = git(&scratch, &format!("{arguments} --no-ext-diff")).stdout;
        assert!(own.contains(".xml"));
        assert_eq!(git(&scratch, arguments).stdout, own);
    };
    scratch.write("my pom.xml", "<project>\n</project>\n");
    scratch.write("empty.xml", "");
    git(&scratch, "add .").exits(0);
    same_as_git("diff --cached");
    git(&scratch, "commit -m more").exits(0);
    scratch.write("my pom.xml", "<project>\n<a/></project>");
    git(&scratch, "rm -q mentors.xml").exits(0);
    same_as_git("diff HEAD");
}

#[test]
#[ignore = "needs git"]
fn a_hook_of_a_linked_worktree_sees_its_history() {
    let scratch = Scratch::new();
    scratch.copy(&crate::support::fixture("chummer/v1/mentors.xml"), "main/data/mentors.xml");
    for command in ["init", "add .", "commit -m base", "worktree add ../linked"] {
        git(&scratch, &format!("-C main {command}")).exits(0);
    }
    // git runs a hook at the top of the worktree, with this variable set.
    let mut hook = scratch.command(env!("CARGO_BIN_EXE_loreport"));
    hook.current_dir(scratch.path("linked")).env("GIT_DIR", "../main/.git/worktrees/linked");
    Run::of(hook.args(["log", "data/mentors.xml"])).exits(0).says("added the dataset");
}

#[test]
#[ignore = "needs git"]
fn gits_advice_is_passed_on() {
    let scratch = with_mentors();
    git(&scratch, "init").exits(0);
    let mut log = scratch.command(env!("CARGO_BIN_EXE_loreport"));
    log.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").env("GIT_CONFIG_NOSYSTEM", "1");
    log.env("GIT_CONFIG_GLOBAL", scratch.path("no-config"));
    Run::of(log.args(["log", "mentors.xml"])).exits(2).says("safe.directory");
}

#[test]
#[ignore = "needs git"]
fn other_files_of_records_are_taken_only_on_request() {
    let scratch = with_mentors();
    scratch.write("totems.json", r#"[{"id": "otter", "page": 1}, {"id": "pike", "page": 2}]"#);
    for command in ["init", "add .", "commit -m base"] {
        git(&scratch, command).exits(0);
    }
    scratch.replace("totems.json", "2", "3");
    scratch.ok(&["git-setup"]);
    git(&scratch, "diff").says("+++ b/totems.json");
    scratch.ok(&["git-setup", "--from", "records"]);
    git(&scratch, "diff").says("page: 2 -> 3");

    // A game's own extension is known by the content.
    scratch.write("fen.cat", "<all><unit name='Eel' cost='1'/><unit name='Pike' cost='2'/></all>");
    git(&scratch, "add .").exits(0);
    scratch.replace("fen.cat", "'2'", "'4'");
    scratch.ok(&["git-setup", "--from", "records"]);
    git(&scratch, "diff").says("@cost: 2 -> 4");
}

#[test]
#[ignore = "needs git"]
fn data_that_comes_after_the_setup_of_an_empty_repository_is_covered() {
    let scratch = Scratch::new();
    git(&scratch, "init").exits(0);
    scratch.ok(&["git-setup"]);
    git(&scratch, "check-attr diff data/mentors.xml").says("diff: loreport");
    git(&scratch, "check-attr diff notes.txt").says("diff: unspecified");
}

#[test]
#[ignore = "needs git"]
fn a_copy_is_called_a_copy() {
    let scratch =
        diverged(|ours| ours.write("notes.txt", "1\n"), |theirs| theirs.write("notes.txt", "2\n"));
    scratch.write("more.xml", scratch.read("mentors.xml").replace(END, &appended(1, "Newt")));
    git(&scratch, "add .").exits(0);
    let diff = git(&scratch, "diff --cached --find-copies-harder").exits(0);
    assert!(!diff.says("copy from mentors.xml\ncopy to more.xml").stdout.contains("rename"));
}

#[test]
#[ignore = "needs git"]
fn markers_have_the_size_that_the_attributes_give() {
    for theirs in ["<page>2<", "<page<"] {
        let page =
            |text| move |scratch: &Scratch| scratch.replace("mentors.xml", "<page>12<", text);
        let scratch = diverged(page("<page>1<"), page(theirs));
        scratch.write(".gitattributes", "*.xml conflict-marker-size=10\n");
        git(&scratch, "merge theirs").exits(1);
        let text = scratch.read("mentors.xml");
        let markers: Vec<_> = text
            .lines()
            .filter(|line| line.contains("<<<") || line.contains("===") || line.contains(">>>"))
            .collect();
        assert_eq!(markers, ["<<<<<<<<<< ours", "==========", ">>>>>>>>>> theirs"]);
    }
}
