//! What a pull request gets: a branch's own changes, a summary that shows them, and annotations.

use super::{MENTORS, commit, git, repository};
use crate::support::{Run, Scratch};

/// On `topic`, Heron's page is 400. Since the two parted, `main` has renamed Moth.
fn branches() -> Scratch {
    let scratch = repository();
    scratch.replace(MENTORS, "<name>Moth<", "<name>Lantern Moth<");
    commit(&scratch, "renamed");
    git(&scratch, &["checkout", "-b", "topic", "first"]);
    scratch.replace(MENTORS, "<page>12<", "<page>400<");
    commit(&scratch, "paged");
    scratch
}

fn run_in(scratch: &Scratch, folder: &str, arguments: &[&str]) -> Run {
    Run::of(
        scratch
            .command(env!("CARGO_BIN_EXE_loreport"))
            .current_dir(scratch.path(folder))
            .args(arguments),
    )
}

#[test]
#[ignore = "needs git"]
fn a_range_means_what_it_does_in_git() {
    let scratch = branches();
    for range in
        [&["main...topic"][..], &["main..."], &["main...topic", "data"], &["main...topic:data"]]
    {
        scratch
            .run(&[&["diff"], range].concat())
            .exits(1)
            .says("12 -> 400")
            .says("0 removed, 1 changed");
    }
    scratch.run(&["diff", "main..topic"]).exits(1).says("0 removed, 2 changed");
    scratch.run(&["diff", "...main"]).exits(1).says("Lantern Moth").says("0 removed, 1 changed");
    scratch.ok(&["diff", "main...topic", "clangen"]);
    run_in(&scratch, "data", &["diff", "main...topic", "mentors.xml"]).exits(1).says("12 -> 400");
    run_in(&scratch, "clangen", &["diff", "../data", "../data"]).exits(0);
    scratch.run(&["diff", "main...tpoic"]).exits(2).says("no revision `tpoic`");
    scratch.run(&["diff", "main...topic", "dta"]).exits(2).says("not-in-revision");
    scratch.run(&["diff", "data"]).exits(2).says("name two versions");

    scratch.copy(MENTORS, "more/mentors.xml");
    commit(&scratch, "more");
    for path in ["more", "more/mentors.xml"] {
        scratch.run(&["diff", "main...topic", path]).exits(1).says("added, 0 removed, 0 changed");
    }
}

#[test]
fn a_summary_shows_the_changes_and_the_largest_first_if_they_do_not_fit() {
    let scratch = Scratch::new();
    for size in [3, 400] {
        let text = |karma: &dyn Fn(usize) -> usize| {
            let row =
                |at| format!(r#"{{"id": "q{at}", "name": "Knack {at}", "karma": {}}}"#, karma(at));
            format!(r#"{{"qualities": [{}]}}"#, (1..=size).map(row).collect::<Vec<_>>().join(",\n"))
        };
        scratch.write("old.json", text(&|at| if at == size { 4 } else { at }));
        scratch.write("new.json", text(&|at| if at == size { 400 } else { at + 1 }));
        for format in ["text", "markdown"] {
            let run =
                scratch.run(&["diff", "old.json", "new.json", "--summary", "--format", format]);
            let page = run.exits(1).says(&format!("Knack {size}")).says("karma: 4 → 400").stdout;
            assert!(page.lines().count() <= 200, "{page}");
        }
    }
}

#[test]
#[ignore = "needs git"]
fn annotations_name_files_from_the_top() {
    let scratch = repository();
    scratch.replace(MENTORS, "<id>", "<id>x");
    let absolute = scratch.path(MENTORS).display().to_string();
    for (folder, path) in [("data", "mentors.xml"), ("clangen", "../data"), ("", &absolute)] {
        let run = run_in(&scratch, folder, &["check", path, "--format", "github"]);
        run.exits(1).says("::error file=data/mentors.xml,line=");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs git"]
fn the_action_annotates_summarises_and_fails_on_a_new_error() {
    let (scratch, runner) = (branches(), Scratch::new());
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_loreport"));
    let search =
        format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let report = |path: &str| {
        let mut bash = scratch.command("bash");
        bash.args([concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/action.sh"), "report"]);
        bash.envs([
            ("PATH", &*search),
            ("INPUT_PATH", path),
            ("INPUT_BASE", "main"),
            ("INPUT_COMMENT", "false"),
        ]);
        let files =
            [("RUNNER_TEMP", ""), ("GITHUB_STEP_SUMMARY", "page.md"), ("GITHUB_OUTPUT", "outputs")];
        Run::of(bash.envs(files.map(|(name, file)| (name, runner.path(file)))))
    };
    report("data").exits(0);
    let page = runner.read("page.md");
    assert!(page.contains("page: 12 → 400") && !page.contains("Lantern"), "{page}");

    report("$(touch run); data").exits(2);
    assert!(!scratch.path("run").exists());

    scratch.replace(MENTORS, "<id>", "<id>x");
    commit(&scratch, "broken");
    report("data").exits(1).says("::error file=data/mentors.xml");
}
