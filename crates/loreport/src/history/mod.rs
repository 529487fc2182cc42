//! A dataset's versions in git.

mod commits;
mod lineage;
mod steps;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{DOCUMENT, Diagnostic, Result};
use loreport_report::{Commit, Event, Presentation};

use self::steps::{Effect, Step};
use crate::error::public;
use crate::git::{Repository, Snapshot};
use crate::{Colour, Disk, FileKind, Files, ReadOptions};

/// What the commits of a git repository did to a dataset or to a record.
pub struct History(Vec<(Commit, Vec<Event>)>);

impl History {
    /// The commits, newest first, each with its changes.
    pub fn to_text(&self, colour: Colour) -> String {
        loreport_report::history_text(&self.0, colour.into())
    }
}

impl fmt::Debug for History {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "History({} commits)", self.0.len())
    }
}

/// Follows the dataset at `path`, or the records in it that were ever called `name`, back from
/// `HEAD` and across renames. A version that cannot be read is stepped over with a note.
pub fn log(
    path: impl AsRef<Path>,
    name: Option<&str>,
    options: &ReadOptions,
) -> crate::Result<History> {
    let path = path.as_ref();
    public(|| follow(path, name, options).map_err(|error| error.in_file(path.display())))
}

fn follow(path: &Path, name: Option<&str>, options: &ReadOptions) -> Result<History> {
    let (repository, inside) = locate(path)?;
    let touches = match repository.object("HEAD")? {
        Some(_) => commits::touching(&repository, &inside)?,
        None => Vec::new(),
    };
    let mut steps = steps::take(&repository, touches, options)?;
    if !steps.iter().any(|step| matches!(step.effect, Ok(Some(_)))) {
        let newest_failure = steps.into_iter().rev().find_map(|step| step.effect.err());
        let problem = Diagnostic::error("no-history", "no commit has anything at this path");
        return Err(newest_failure.unwrap_or_else(|| problem.help("commit it first").into()));
    }
    if let Some(name) = name {
        let effects = steps.iter_mut().filter_map(|step| step.effect.as_mut().ok()?.as_mut());
        lineage::keep_named(
            effects.map(|effect| &mut effect.comparison.diff.changes).collect(),
            name,
        )?;
    }
    let entries = steps
        .into_iter()
        .rev()
        .map(|step| (step.touch.commit.clone(), events(step, name.is_some())));
    Ok(History(entries.filter(|(_, events)| !events.is_empty()).collect()))
}

/// The repository around `path`, which need no longer exist, and the path from its top.
fn locate(path: &Path) -> Result<(Arc<Repository>, PathBuf)> {
    // A link on disk is followed, since the history wanted is that of the data.
    let path = &if Disk.is_link(path) { Disk.resolve(path) } else { path.to_owned() };
    let folder = path
        .ancestors()
        .find(|folder| Disk.kind(folder) == Some(FileKind::Folder))
        .unwrap_or(Path::new(""));
    let repository = Repository::around(&Path::new(".").join(folder))?;
    let inside = Snapshot::within(repository.prefix(), path.strip_prefix(folder).unwrap_or(path));
    let outside = || Diagnostic::error("no-history", "this path leads out of the repository");
    Ok((Arc::new(repository), inside.ok_or_else(outside)?))
}

fn events(Step { touch, effect }: Step, is_one_record: bool) -> Vec<Event> {
    let shown = |path: &Path| path.display().to_string();
    let renamed = touch.renamed_from.map(|old| Event::Renamed(shown(&old), shown(&touch.path)));
    let mut events = Vec::from_iter(renamed);
    match effect {
        Ok(None) => {}
        Err(mut error) => events.push(Event::Unreadable(Box::new(error.diagnostics.remove(0)))),
        Ok(Some(Effect { comparison, exists: [false, _] | [_, false], .. })) if !is_one_record => {
            let changes = &comparison.diff.changes;
            let records = changes.iter().filter(|change| change.kind != DOCUMENT).count();
            events.extend(changes.first().map(|change| Event::Whole(change.op(), records)));
        }
        Ok(Some(Effect { mut comparison, since, .. })) => {
            if is_one_record {
                comparison.presentation = Presentation::default();
            }
            if !comparison.is_empty() || (since.is_some() && !is_one_record) {
                events.extend(since.map(|commit| Event::Since(commit.short)));
                events.push(Event::Changed(comparison));
            }
        }
    }
    events
}
