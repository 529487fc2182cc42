//! The disk as it would be with an earlier revision checked out.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_engine::{FileKind, Files};
use loreport_ir::{Diagnostic, Result};

use super::{InRevision, Repository, Snapshot};
use crate::Disk;

/// Paths mean what they do on disk, and those inside the repository are read from the revision.
pub(crate) struct Rewound {
    snapshot: Snapshot,
    top: PathBuf,
    /// The files and folders that the revision lacks, and that are read from the disk instead.
    untracked: Vec<PathBuf>,
}

impl Rewound {
    /// The files at `old`, and where among them the earlier versions of `paths` are. `old` is a
    /// revision or `REVISION:PATH`. `extras` are also needed, and may not be in the repository.
    pub(crate) fn to<'a>(
        old: &Path,
        paths: &[&Path],
        extras: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(Self, Vec<PathBuf>)> {
        let (snapshot, named) = match InRevision::named(old)? {
            Some(found) => (found.files, Some(found.path)),
            None => (snapshot(old, paths).map_err(|error| error.in_file(old.display()))?, None),
        };
        let top = Disk.resolve(snapshot.top());
        let mut this = Self { snapshot, top, untracked: Vec::new() };
        let untracked = extras.filter(|path| this.kind(path).is_none());
        this.untracked = untracked.map(|path| Disk.resolve(path)).collect();
        if let Some(path) = named {
            let path = this.top.join(path);
            return Ok((this, vec![path]));
        }
        // Such a path would be compared with itself, and nothing in it would ever be new.
        if let Some(outside) = paths.iter().find(|path| this.inside(path).is_none()) {
            let problem = Diagnostic::error("not-in-revision", "this is outside the repository");
            return Err(problem.in_file(outside.display()).into());
        }
        let existed = paths.iter().filter(|path| this.kind(path).is_some());
        let existed = existed.map(PathBuf::from).collect();
        Ok((this, existed))
    }

    /// `path` from the repository's top, if it is to be read from the revision.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let real = Disk.resolve(path);
        if self.untracked.iter().any(|untracked| real.starts_with(untracked)) {
            return None;
        }
        Some(real.strip_prefix(&self.top).ok()?.to_owned())
    }
}

/// `revision` of the repository that the first of `paths` is in.
fn snapshot(revision: &Path, paths: &[&Path]) -> Result<Snapshot> {
    let folder = paths.iter().flat_map(|path| path.ancestors()).find(|folder| folder.is_dir());
    let repository = Repository::around(folder.unwrap_or(Path::new("."))).map_err(|error| {
        error.map(|problem| Diagnostic {
            message: format!("there is no such file, and {}", problem.message),
            ..problem
        })
    })?;
    Snapshot::of(&Arc::new(repository), &revision.to_string_lossy())
}

impl Files for Rewound {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.inside(path) {
            Some(inside) => self.snapshot.read(&inside),
            None => Disk.read(path),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.inside(path) {
            Some(inside) => self.snapshot.kind(&inside),
            None => Disk.kind(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(inside) = self.inside(folder) else { return Disk.list(folder) };
        let entries = self.snapshot.list(&inside)?;
        Ok(entries.iter().filter_map(|entry| Some(folder.join(entry.file_name()?))).collect())
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        Disk.resolve(path)
    }
}
