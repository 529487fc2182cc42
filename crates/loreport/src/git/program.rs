//! Runs the `git` program.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};

use loreport_ir::{Diagnostic, Error, Result};

/// git, set to run in `folder`.
pub(crate) fn git(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    // git sets these for a hook, which it runs at the top of the working tree. Given GIT_DIR alone,
    // git would take `folder` for the top, and a relative path would lead elsewhere from there.
    if std::env::var_os("GIT_DIR").is_some() {
        let top = std::env::var_os("GIT_WORK_TREE").unwrap_or_else(|| ".".into());
        let others = ["GIT_DIR", "GIT_INDEX_FILE"].map(|name| (name, std::env::var_os(name)));
        for (name, path) in others.into_iter().chain([("GIT_WORK_TREE", Some(top))]) {
            command.envs(path.and_then(|path| Some((name, std::path::absolute(path).ok()?))));
        }
    }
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
        let complaint = String::from_utf8_lossy(&output.stderr);
        let mut lines = complaint.lines().map(str::trim).filter(|line| !line.is_empty());
        let cause = lines.next().unwrap_or_default().trim_start_matches("fatal: ");
        let advice = lines.collect::<Vec<_>>().join(" ");
        let problem = Diagnostic::error("git", format!("git says: {cause}"));
        return Err(if advice.is_empty() { problem } else { problem.help(advice) }.into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// `path` as git writes it: in quotes and with C's escapes, if it has a quote, a backslash or a
/// control character.
pub(super) fn quoted(path: &str) -> String {
    let mut escaped = String::new();
    for letter in path.chars() {
        match letter {
            '"' | '\\' => escaped.extend(['\\', letter]),
            _ if letter.is_control() => {
                escaped.extend(letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")));
            }
            _ => escaped.push(letter),
        }
    }
    if escaped == path { escaped } else { format!("\"{escaped}\"") }
}
