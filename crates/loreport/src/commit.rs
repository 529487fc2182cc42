//! Replaces a set of files, all of them or none.
//!
//! Every new file is first written beside its target and read back. Only when all are ready are
//! they renamed into place, so a full disk changes nothing, and a kill leaves each file whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Result, checksum};
use rayon::prelude::*;
use tempfile::TempPath;

use crate::Outcome;
use crate::store::{folder_of, io_error, is_standard_stream};

/// The changes that one command makes on disk.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Written in this order.
    pub(crate) writes: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) removals: Vec<PathBuf>,
}

impl Plan {
    pub(crate) fn file(path: &Path, bytes: Vec<u8>) -> Self {
        Self { writes: vec![(path.to_owned(), bytes)], removals: Vec::new() }
    }

    pub(crate) fn commit(self) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        let (streams, mut files): (Vec<_>, Vec<_>) =
            self.writes.into_iter().partition(|(path, _)| is_stream(path));
        files.retain(|(path, bytes)| !holds(path, bytes));
        for path in files.iter().map(|(path, _)| path).chain(&self.removals) {
            require_writable(path)?;
        }
        let mut folders = NewFolders::default();
        files
            .iter()
            .try_for_each(|(path, _)| folders.make(folder_of(path)).map_err(failed(path)))?;
        let staged = files.par_iter().map(|(path, bytes)| stage(path, bytes).map_err(failed(path)));
        let staged: Vec<_> = staged.collect::<Result<_>>()?;
        for (path, bytes) in streams {
            if is_standard_stream(&path) {
                outcome.output.extend(bytes);
            } else {
                fs::write(&path, bytes).map_err(failed(&path))?;
            }
        }
        for ((temporary, target), (path, _)) in staged.into_iter().zip(files) {
            temporary.persist(target).map_err(|error| failed(&path)(error.error))?;
            outcome.changed.push(path);
        }
        for path in self.removals {
            fs::remove_file(&path).map_err(failed(&path))?;
            outcome.changed.push(path);
        }
        Ok(outcome)
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> loreport_ir::Error {
    move |error| io_error("unwritable-file", "write the file", path, &error)
}

/// Whether `path` is standard output, a pipe or a device, none of which can be replaced.
fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|present| present == bytes)
}

/// Renaming would replace a read-only file without complaint, so that is checked here.
fn require_writable(path: &Path) -> Result<()> {
    let problem = match fs::metadata(path) {
        Ok(folder) if folder.is_dir() => "this is a folder; name a file in it",
        Ok(file) if file.permissions().readonly() => "the file is read-only",
        _ => return Ok(()),
    };
    Err(Diagnostic::error("unwritable-file", problem).in_file(path.display()).into())
}

/// A finished copy of the new file, and the real file that it is to replace.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let target = follow_links(path);
    // The name is the same on every run, so whatever a killed run left behind is cleared here.
    let name = format!(
        ".loreport-{}.tmp",
        checksum(target.file_name().unwrap_or_default().as_encoded_bytes())
    );
    let create = |path: &Path| {
        fs::File::create_new(path).or_else(|error| {
            fs::remove_file(path).map_err(|_| error).and_then(|()| fs::File::create_new(path))
        })
    };
    let mut temporary =
        tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder_of(&target), create)?;
    if let Ok(old) = fs::metadata(&target) {
        keep_owner(temporary.as_file(), &old);
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_data()?;
    let temporary = temporary.into_temp_path();
    if !holds(&temporary, bytes) {
        return Err(io::Error::other("the disk did not give back what was written"));
    }
    Ok((temporary, target))
}

/// The file that `path` leads to, even if that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| fs::read_link(link).ok().map(|to| folder_of(link).join(to));
    // Linux gives up on a chain of links at the same length.
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

#[cfg(unix)]
fn keep_owner(file: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::MetadataExt;
    // Only root may give a file away, and anyone else is the likely owner already.
    let _ = std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}

/// Folders made for new files. Those that are still empty at the end go again.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.exists() {
            self.make(folder_of(folder))?;
            fs::create_dir(folder)?;
            self.0.push(folder.to_owned());
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // This fails, as it should, for a folder that got its file.
            let _ = fs::remove_dir(folder);
        }
    }
}
