//! loreport as git's diff and merge driver.
//!
//! git hands a driver temporary copies, so each is read under the file's real name. Whatever
//! loreport cannot read is left to git's own diff and merge.

mod drivers;
mod setup;

use std::ffi::OsStr;
use std::process::{Command, Output};

use loreport_ir::{Diagnostic, Result};

pub use self::drivers::{diff_driver, merge_driver};
pub use self::setup::setup;

/// Runs git, and returns whatever it exits with.
fn run(arguments: &[&dyn AsRef<OsStr>]) -> Result<Output> {
    Command::new("git").args(arguments).output().map_err(|error| {
        let problem = Diagnostic::error("git", format!("cannot run git: {error}"));
        problem.help("install git, and make sure that it is on the PATH").into()
    })
}

/// Runs git, which must succeed, and returns what it printed.
fn ask(arguments: &[&dyn AsRef<OsStr>]) -> Result<String> {
    let Output { status, stdout, stderr } = run(arguments)?;
    if !status.success() {
        let cause = String::from_utf8_lossy(&stderr);
        return Err(Diagnostic::error("git", format!("git says: {}", cause.trim())).into());
    }
    Ok(String::from_utf8_lossy(&stdout).trim_end().to_owned())
}
