//! A list of the renames that a commit is about to make, so that the next run can finish them.
//!
//! A conversion needs none, since it can be run again. A patch or a merge reads what it writes, and
//! would take a dataset that is half new for one with conflicts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Result, checksum};
use serde::{Deserialize, Serialize};

use super::{failed, staging_name};
use crate::store::folder_of;

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    loreport: u64,
    /// Its own full path. One that was copied here, or came with a download, is not followed.
    path: PathBuf,
    steps: Vec<Step>,
}

/// A file's checksum before and after the commit. It has none while it does not exist.
#[derive(Serialize, Deserialize)]
struct Step {
    file: PathBuf,
    before: Option<String>,
    after: Option<String>,
}

impl Journal {
    /// Records that the staged files will replace `targets`, and that `removals` will go.
    pub(super) fn write<'a>(
        output: &Path,
        targets: impl Iterator<Item = (&'a Path, &'a [u8])>,
        removals: &'a [PathBuf],
    ) -> io::Result<Self> {
        let writes = targets.map(|(path, bytes)| (path, Some(checksum(bytes))));
        let steps =
            writes.chain(removals.iter().map(|path| (&**path, None))).map(|(path, after)| {
                let name = path.file_name().unwrap_or_default();
                let file = folder_of(path).canonicalize()?.join(name);
                Ok(Step { before: state(&file), file, after })
            });
        let journal = Self {
            loreport: STORED_VERSION,
            path: path_for(output)?,
            steps: steps.collect::<io::Result<_>>()?,
        };
        // JSON cannot hold every path, and that is no reason to refuse the commit.
        if let Ok(text) = serde_json::to_vec(&journal) {
            let mut file = tempfile::NamedTempFile::new_in(folder_of(&journal.path))?;
            io::Write::write_all(&mut file, &text)?;
            file.persist(&journal.path)?;
        }
        Ok(journal)
    }

    pub(super) fn close(self) {
        // One that stays is harmless: all its steps have been made.
        let _ = fs::remove_file(self.path);
    }
}

/// Finishes the commit to `output` that a run was cut off in, unless a file has been touched since.
/// Returns what to tell the user.
pub(crate) fn resume(output: &Path) -> Result<Option<String>> {
    let read = |path: PathBuf| {
        let journal: Journal = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        (journal.path == path && journal.loreport <= STORED_VERSION).then_some(journal)
    };
    let Some(journal) = path_for(output).ok().and_then(read) else { return Ok(None) };
    let due: Vec<_> = journal.steps.iter().filter(|it| state(&it.file) != it.after).collect();
    let staged = |step: &Step| step.file.with_file_name(staging_name(&step.file));
    let is_ready = |step: &&Step| {
        state(&step.file) == step.before
            && (step.after.is_none() || state(&staged(step)) == step.after)
    };
    let can_finish = due.iter().all(is_ready);
    for step in due.iter().filter(|_| can_finish) {
        let made = match step.after {
            Some(_) => fs::rename(staged(step), &step.file),
            None => fs::remove_file(&step.file),
        };
        made.map_err(failed(&step.file))?;
    }
    journal.close();
    Ok(can_finish.then(|| format!("finished an interrupted run on {}", output.display())))
}

fn path_for(output: &Path) -> io::Result<PathBuf> {
    let output = output.canonicalize()?;
    let name = format!(".loreport-{}.journal", checksum(output.as_os_str().as_encoded_bytes()));
    Ok(if output.is_dir() { output.join(name) } else { output.with_file_name(name) })
}

fn state(file: &Path) -> Option<String> {
    file.is_file().then(|| fs::read(file).ok()).flatten().map(|bytes| checksum(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder where a commit was cut off after it had replaced `a`, and before `b` and `c`.
    fn interrupted() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let [a, b, c] = ["a", "b", "c"].map(|name| folder.path().join(name));
        [&a, &b, &c].into_iter().for_each(|path| fs::write(path, "old").unwrap());
        let targets = [&a, &b].map(|path| (path.as_path(), &b"new"[..]));
        Journal::write(folder.path(), targets.into_iter(), &[c]).unwrap();
        fs::write(&a, "new").unwrap();
        fs::write(b.with_file_name(staging_name(&b)), "new").unwrap();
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
