//! What a maintainer publishes: diffs of folders and revisions, their reports, and `log`.

mod folders;
mod html;
mod log;
mod notes;
mod pull_requests;
mod reports;
mod revisions;
mod since;

use crate::support::{Run, Scratch, fixture};

/// A scratch folder with two releases, `v1` and `v2`, of two datasets each.
fn releases() -> Scratch {
    let scratch = Scratch::new();
    for version in ["v1", "v2"] {
        scratch.copy(&fixture(&format!("chummer/{version}")), &format!("{version}/data"));
        scratch.copy(&fixture(&format!("poi/{version}")), &format!("{version}/clangen"));
    }
    scratch
}

/// Runs git in the scratch folder, whatever its user's settings are.
#[track_caller]
fn git(scratch: &Scratch, arguments: &[&str]) {
    let mut git = scratch.command("git");
    git.env("GIT_CONFIG_GLOBAL", scratch.path("no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]);
    Run::of(git.args(arguments)).exits(0);
}

/// Commits everything, with `name` as the subject and as a tag.
#[track_caller]
fn commit(scratch: &Scratch, name: &str) {
    git(scratch, &["add", "--all"]);
    git(scratch, &["commit", "--message", name]);
    git(scratch, &["tag", name]);
}

/// A repository whose commit `first` has `data/mentors.xml` and a game in `clangen`.
fn repository() -> Scratch {
    let scratch = Scratch::new();
    git(&scratch, &["init", "--initial-branch", "main"]);
    scratch.copy(&fixture("chummer/v1/mentors.xml"), MENTORS);
    scratch.copy(&fixture("poi/v1"), "clangen");
    commit(&scratch, "first");
    scratch
}

const MENTORS: &str = "data/mentors.xml";
