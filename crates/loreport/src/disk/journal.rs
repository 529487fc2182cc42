//! A list of what a commit of several files is about to do, so that the next run can finish it.
//!
//! Without one, that run would take a dataset that is half new for one that somebody has edited.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loreport_engine::Plan;
use loreport_engine::files::{folder_of, ignoring_case};
use loreport_engine::write::checksum_of;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Result, checksum};
use serde::{Deserialize, Serialize};

use super::in_use::{require_closed, with_retries};
use super::lock::Locks;
use super::staging::staged_path;
use super::{Disk, unwritable};
use crate::Files;

#[derive(Serialize, Deserialize)]
pub(crate) struct Journal {
    loreport: u64,
    /// Its own full path. One that was copied here, or came with a download, is not followed.
    path: PathBuf,
    steps: Vec<Step>,
    /// The checksum of the command and its arguments.
    #[serde(default)]
    job: String,
    /// The other files that the job read, each with its checksum.
    #[serde(default)]
    inputs: Vec<(PathBuf, Option<String>)>,
    #[serde(default)]
    pub(crate) needs_attention: bool,
}

/// A file's checksum before and after the commit. It has none while it does not exist.
#[derive(Serialize, Deserialize)]
struct Step {
    file: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

impl Journal {
    /// Records the steps of `plan`, which act on `targets` and whose new files are staged.
    pub(super) fn write(plan: &Plan, job: &str, targets: &[PathBuf]) -> io::Result<Self> {
        let steps = plan.steps.iter().zip(targets).map(|(step, target)| Step {
            file: Disk.resolve(folder_of(target)).join(target.file_name().unwrap_or_default()),
            before: step.expected.clone(),
            after: step.content.as_deref().map(checksum),
        });
        let path = path_for(&plan.target);
        let journal = Self {
            loreport: STORED_VERSION,
            path,
            steps: steps.collect(),
            job: job.to_owned(),
            inputs: plan.inputs.clone(),
            needs_attention: plan.needs_attention,
        };
        // One that a kill cut short cannot be read, and no step was made under it.
        let _ = fs::remove_file(&journal.path);
        // Neither a path that JSON cannot hold nor an output that is a stream should stop a commit.
        if let Ok(text) = serde_json::to_vec(&journal)
            && let Ok(mut file) = fs::File::create_new(&journal.path)
        {
            file.write_all(&text)?;
        }
        Ok(journal)
    }

    fn read(output: &Path) -> Option<Self> {
        let path = path_for(output);
        let journal: Self = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        (journal.path == path && journal.loreport <= STORED_VERSION).then_some(journal)
    }

    /// Whether this is what `job` would do again, since it would read the same.
    pub(crate) fn is_of(&self, job: &str) -> bool {
        self.job == job && self.inputs.iter().all(|(file, sum)| state(file) == *sum)
    }

    /// The files that the commit changes.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.steps.iter().map(|step| step.file.clone()).collect()
    }

    /// Whether any step has been made.
    pub(super) fn has_begun(&self) -> bool {
        self.steps.iter().any(|step| state(&step.file) != step.before)
    }

    pub(super) fn close(&self) {
        // One that stays is harmless: none of its steps is due.
        let _ = fs::remove_file(&self.path);
    }

    /// The steps that have not been made.
    fn due(&self) -> Vec<&Step> {
        let (done, mut due): (Vec<_>, Vec<_>) =
            self.steps.iter().partition(|step| state(&step.file) == step.after);
        // Where case is ignored, the old name of a renamed file leads to the new one.
        let written: Vec<_> = done.iter().map(|step| ignoring_case(&step.file)).collect();
        due.retain(|step| step.after.is_some() || !written.contains(&ignoring_case(&step.file)));
        due
    }
}

impl Step {
    /// Whether the step can be made, and would lose nothing that was written since.
    fn is_ready(&self) -> bool {
        let now = state(&self.file);
        (now == self.before || now.is_none())
            && (self.after.is_none() || state(&staged_path(&self.file)) == self.after)
    }
}

/// Finishes the commit to `output` that a run was cut off in, unless a file has been edited since.
/// Returns its journal, if there was one to finish.
pub(crate) fn resume(output: &Path) -> Result<Option<Journal>> {
    let Some(journal) = Journal::read(output) else { return Ok(None) };
    let _locks = Locks::for_files(journal.steps.iter().map(|step| step.file.as_path()))?;
    // The run may have been alive, and have finished while this one waited.
    let Some(journal) = Journal::read(output) else { return Ok(None) };
    let due = journal.due();
    let can_finish = due.iter().all(|step| step.is_ready());
    if can_finish {
        due.iter()
            .try_for_each(|Step { file, .. }| require_closed(file).map_err(unwritable(file)))?;
    }
    for Step { file, after, .. } in due {
        if !can_finish {
            let _ = fs::remove_file(staged_path(file));
        } else if after.is_some() {
            with_retries(|| fs::rename(staged_path(file), file)).map_err(unwritable(file))?;
        } else {
            with_retries(|| fs::remove_file(file)).map_err(unwritable(file))?;
        }
    }
    journal.close();
    Ok(can_finish.then_some(journal))
}

fn path_for(output: &Path) -> PathBuf {
    let output = Disk.resolve(output);
    let name = format!(".loreport-{}.journal", checksum(output.as_os_str().as_encoded_bytes()));
    if output.is_dir() { output.join(name) } else { output.with_file_name(name) }
}

fn state(file: &Path) -> Option<String> {
    checksum_of(&Disk, file)
}

#[cfg(test)]
mod tests {
    use loreport_engine::write::{Delivery, Destination, Settings, Writes};

    use super::*;
    use crate::Session;

    /// A folder where a commit was cut off after it had replaced `a`, and before `b` and `c`.
    fn interrupted() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let files = ["a", "b", "c"].map(|name| folder.path().join(name));
        files.iter().for_each(|path| fs::write(path, "old").unwrap());
        let [a, b, c] = &files;
        let mut writes = Writes::file(a, b"new".into());
        writes.write(b, b"new".into());
        writes.remove(c);
        let session = Session::on_disk();
        let destination =
            Destination::open(session.context(), folder.path(), folder.path(), Settings::default());
        Journal::write(&destination.plan_of([Delivery::of(writes)]).unwrap(), "", &files).unwrap();
        fs::write(a, "new").unwrap();
        fs::write(staged_path(b), "new").unwrap();
        folder
    }

    #[test]
    fn the_next_run_finishes_a_commit() {
        let folder = interrupted();
        assert!(resume(folder.path()).unwrap().is_some());
        assert_eq!(fs::read(folder.path().join("b")).unwrap(), b"new");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_was_edited_since_stops_that() {
        let folder = interrupted();
        fs::write(folder.path().join("c"), "mine").unwrap();
        assert!(resume(folder.path()).unwrap().is_none());
        assert_eq!(fs::read(folder.path().join("b")).unwrap(), b"old");
        assert_eq!(fs::read(folder.path().join("c")).unwrap(), b"mine");
    }
}
