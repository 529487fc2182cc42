//! Runs the `git` program.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};

use loreport_ir::{Diagnostic, Error, Result};

/// git, set to run in `folder`.
pub(crate) fn git(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    command
}

pub(crate) fn cannot_run(error: std::io::Error) -> Error {
    let problem = Diagnostic::error("git", format!("cannot run git: {error}"));
    problem.help("install git, and make sure that it is on the PATH").into()
}

/// Runs git in the current folder on `files`, and returns whatever it exits with.
pub(super) fn run(arguments: &[&str], files: &[&Path]) -> Result<Output> {
    git(Path::new("."), arguments).args(files).output().map_err(cannot_run)
}

/// Runs git, which must succeed, and returns what it printed.
pub(crate) fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(folder, arguments).output().map_err(cannot_run)?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        let cause = cause.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
        return Err(Diagnostic::error("git", format!("git says: {cause}")).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
