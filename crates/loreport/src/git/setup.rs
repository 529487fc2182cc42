//! `git-setup`: registers the drivers in the current repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use loreport_engine::{Plan, Writes};

use super::program::{ask, run};
use crate::error::public;
use crate::formats::FORMATS;
use crate::{Outcome, Session};

const DRIVER: &str = "loreport";

/// Makes git in the current repository diff and merge data files with `program`, which is the path
/// of the `loreport` executable. Only the clone's own settings change, and no tracked file.
pub fn setup(program: impl AsRef<Path>) -> crate::Result<Outcome> {
    public(|| {
        let attributes = PathBuf::from(
            ask(Path::new("."), &["rev-parse", "--git-path", "info/attributes"])?.trim_end(),
        );
        // git runs a driver through a POSIX shell, on Windows too.
        let program = program.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let program = format!("'{}'", program.replace('\'', r"'\''"));
        let mut outcome = add_attributes(&attributes)?;
        for (key, value) in [
            (format!("diff.{DRIVER}.command"), format!("{program} git-diff --")),
            (format!("merge.{DRIVER}.name"), "merge by record and field".to_owned()),
            (format!("merge.{DRIVER}.driver"), format!("{program} git-merge -- %O %A %B %P")),
        ] {
            let present = run(&["config", "--local", "--get", &key], &[])?.stdout;
            if present.trim_ascii_end() != value.as_bytes() {
                ask(Path::new("."), &["config", "--local", &key, &value])?;
                outcome.notes.push(format!("set {key} = {value}"));
            }
        }
        if outcome.notes.is_empty() {
            outcome.notes.push("this repository is already set up; nothing changed".to_owned());
        }
        Ok(outcome)
    })
}

fn add_attributes(path: &Path) -> loreport_ir::Result<Outcome> {
    let session = Session::on_disk();
    let context = session.context();
    context.will_replace(path);
    let mut bytes = if path.exists() { context.read(path)? } else { Vec::new() };
    let mut added = Vec::new();
    let mut extensions: BTreeSet<_> = FORMATS.iter().flat_map(|it| it.about().extensions).collect();
    for archive in FORMATS.iter().filter_map(|format| format.file_set().archive_extension()) {
        extensions.remove(&archive);
    }
    for extension in extensions {
        // An extension that has a driver already, ours or another, is left to it.
        let drivers = ask(
            Path::new("."),
            &["check-attr", "diff", "merge", "--", &format!("any.{extension}")],
        )?;
        if drivers.lines().all(|line| line.ends_with(": unspecified")) {
            bytes.extend((!bytes.is_empty() && !bytes.ends_with(b"\n")).then_some(b'\n'));
            bytes.extend(format!("*.{extension} diff={DRIVER} merge={DRIVER}\n").bytes());
            added.push(format!("*.{extension}"));
        }
    }
    if added.is_empty() {
        return Ok(Outcome::default());
    }
    let plan = crate::Plan(Plan::new(context, path, Writes::file(path, bytes))?);
    let mut outcome = plan.commit_to_disk().map_err(crate::Error::into_inner)?;
    outcome.notes.push(format!("added {} to {}", added.join(" "), path.display()));
    Ok(outcome)
}
