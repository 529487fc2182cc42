//! The real file system. With `git`, this is the only code that touches it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the disk module")]

mod commit;
mod in_use;
mod journal;
mod lock;
mod staging;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use loreport_engine::files::{
    folder_of, io_error, is_standard_stream, require_within_limit, without_dots,
};
use loreport_ir::limits::MAX_FILE_BYTES;
use loreport_report::notes::Converting;

pub(crate) use self::journal::resume;
use crate::error::public;
use crate::{FileKind, Files, Outcome, Plan, Result};

/// The file system, and standard input as `-`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (reader, size): (Box<dyn Read>, u64) = if is_standard_stream(path) {
            (Box::new(io::stdin()), 0)
        } else {
            let file = in_use::with_retries(|| fs::File::open(path))?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        require_within_limit(size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize)?;
        // A stream does not say how long it is.
        let size = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        require_within_limit(size as u64)?;
        Ok(bytes)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let metadata = fs::metadata(openable(path)).ok()?;
        Some(if metadata.is_file() {
            FileKind::File
        } else if metadata.is_dir() {
            FileKind::Folder
        } else {
            FileKind::Stream
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = fs::read_dir(openable(folder))?.flatten();
        Ok(entries.map(|entry| folder.join(entry.file_name())).collect())
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        if let Some(real) = canonical(path) {
            return real;
        }
        // The file does not exist, so only the part of its path that does can be resolved.
        let path = follow_links(path);
        let resolved = path
            .ancestors()
            .find_map(|folder| Some(canonical(folder)?.join(path.strip_prefix(folder).ok()?)));
        without_dots(&resolved.unwrap_or(path))
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}

impl Plan {
    /// Makes the changes on disk: all of them or none, and each file atomically.
    pub fn commit_to_disk(self) -> Result<Outcome> {
        self.commit_as("")
    }

    /// Commits under the name of `job`, by which a run that finishes this one knows its own.
    pub(crate) fn commit_as(mut self, job: &str) -> Result<Outcome> {
        if self.0.is_dry_run {
            return Ok(self.outcome());
        }
        let links: Vec<_> =
            self.removals().filter(|path| path.is_symlink()).map(Path::to_owned).collect();
        public(|| commit::commit(&mut self.0, job))?;
        for link in links {
            self.0.note(Converting::RemovedLink(link));
        }
        Ok(self.outcome())
    }
}

fn canonical(path: &Path) -> Option<PathBuf> {
    openable(path).canonicalize().ok()
}

fn openable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The file that `path` leads to, even if that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    // Linux gives up on a chain of links at the same length.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| fs::read_link(link).ok().map(|to| folder_of(link).join(to));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> loreport_ir::Error {
    move |error| io_error("unwritable-file", "write the file", path, error)
}
