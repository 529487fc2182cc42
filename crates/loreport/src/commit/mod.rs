//! Replaces a set of files, all of them or none.
//!
//! Every new file is first written beside its target and read back. Only when all are ready are
//! they renamed into place, so a full disk changes nothing, and a kill leaves each file whole.

mod journal;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use loreport_ir::wording::count;
use loreport_ir::{Diagnostic, Result, checksum};
use rayon::prelude::*;
use tempfile::TempPath;

use self::journal::Journal;
pub(crate) use self::journal::resume;
use crate::Outcome;
use crate::store::{folder_of, io_error, is_standard_stream};

/// The changes that one command makes on disk.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Written in this order.
    pub(crate) writes: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) removals: Vec<PathBuf>,
    /// For a file that is written under a new name, the one whose permissions it takes.
    pub(crate) predecessors: HashMap<PathBuf, PathBuf>,
}

impl Plan {
    pub(crate) fn file(path: &Path, bytes: Vec<u8>) -> Self {
        Self { writes: vec![(path.to_owned(), bytes)], ..Self::default() }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.writes.extend(other.writes);
        self.removals.extend(other.removals);
        self.predecessors.extend(other.predecessors);
    }

    pub(crate) fn commit(self) -> Result<Outcome> {
        self.carry_out(None)
    }

    /// As [`commit`](Self::commit), in a way that [`resume`] can finish if it is cut off.
    pub(crate) fn commit_resumably(self, output: &Path) -> Result<Outcome> {
        self.carry_out(Some(output).filter(|it| !is_stream(it) && it.exists()))
    }

    fn carry_out(self, journalled: Option<&Path>) -> Result<Outcome> {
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
        let staged = files.par_iter().map(|(path, bytes)| {
            let like = self.predecessors.get(path).unwrap_or(path);
            stage(path, bytes, like).map_err(failed(path))
        });
        let staged: Vec<_> = staged.collect::<Result<_>>()?;
        for (path, bytes) in streams {
            if is_standard_stream(&path) {
                outcome.output.extend(bytes);
            } else {
                fs::write(&path, bytes).map_err(failed(&path))?;
            }
        }
        let journal = journalled.filter(|_| files.len() + self.removals.len() > 1).map(|output| {
            let targets =
                staged.iter().zip(&files).map(|((_, it), (_, bytes))| (&**it, &bytes[..]));
            Journal::write(output, targets, &self.removals).map_err(failed(output))
        });
        let journal = journal.transpose()?;
        let mut due = staged.into_iter().zip(files);
        while let Some(((temporary, target), (path, _))) = due.next() {
            if let Err(failure) = temporary.persist(target) {
                // Once a file has been replaced, the way out is forwards.
                match journal {
                    Some(journal) if outcome.changed.is_empty() => journal.close(),
                    Some(_) => (due.map(|((temporary, _), _)| temporary).chain([failure.path]))
                        .for_each(|mut temporary| temporary.disable_cleanup(true)),
                    None => {}
                }
                return Err(cut_short(&path, failure.error, &outcome));
            }
            outcome.changed.push(path);
        }
        for path in self.removals {
            if path.is_symlink() {
                outcome.note(format!(
                    "{} was a link; the file that it led to is as it was",
                    path.display()
                ));
            }
            fs::remove_file(&path).map_err(|error| cut_short(&path, error, &outcome))?;
            outcome.changed.push(path);
        }
        journal.into_iter().for_each(Journal::close);
        Ok(outcome)
    }
}

/// The error for a failure when the files in `so_far` have been replaced already.
fn cut_short(path: &Path, error: io::Error, so_far: &Outcome) -> loreport_ir::Error {
    failed(path)(error).map(|problem| match so_far.changed.len() {
        0 => problem,
        done => problem.help(format!(
            "{} had been written; run the command again to finish",
            count(done, "file")
        )),
    })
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

/// The name is the same on every run, so the next one finds what a killed run left behind.
fn staging_name(target: &Path) -> String {
    format!(".loreport-{}.tmp", checksum(target.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// A finished copy of the new file with the permissions of `like`, and the real file that it is to
/// replace.
fn stage(path: &Path, bytes: &[u8], like: &Path) -> io::Result<(TempPath, PathBuf)> {
    let target = follow_links(path);
    let name = staging_name(&target);
    let create = |path: &Path| {
        fs::File::create_new(path).or_else(|error| {
            fs::remove_file(path).map_err(|_| error).and_then(|()| fs::File::create_new(path))
        })
    };
    let mut temporary =
        tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder_of(&target), create)?;
    if let Ok(old) = fs::metadata(like) {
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
