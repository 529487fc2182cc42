//! The files of one git revision. Paths start at the repository's top.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{Diagnostic, Result};

use super::repository::{Entry, Repository};
use crate::{FileKind, Files};

/// Links are followed this many times, which also ends a circle of them.
const MAX_LINKS: usize = 8;

pub(crate) struct Snapshot {
    repository: Arc<Repository>,
    /// The hash of the top folder.
    root: String,
}

impl Snapshot {
    /// The files of `revision`. As in `git checkout`, `A...B` is the commit at which the two parted.
    pub(crate) fn of(repository: &Arc<Repository>, revision: &str) -> Result<Self> {
        if let Some(([one, other], true)) = super::revision::range(revision) {
            [one, other].into_iter().try_for_each(|end| Self::of(repository, end).map(drop))?;
            let base =
                repository.ask(&["merge-base", "--end-of-options", one, other]).map_err(|_| {
                    let message = format!("`{one}` and `{other}` have no commit in common");
                    Diagnostic::error("unknown-revision", message)
                        .help("a shallow clone needs more history: git fetch --unshallow")
                })?;
            return Self::of(repository, base.trim_end());
        }
        let Some((root, _)) = repository.object(&format!("{revision}^{{tree}}"))? else {
            let message = format!("there is no such file, and git knows no revision `{revision}`");
            let help = "`git tag`, `git branch` and `git log --oneline` list the revisions";
            return Err(Diagnostic::error("unknown-revision", message).help(help).into());
        };
        Ok(Self { repository: Arc::clone(repository), root })
    }

    /// The top folder of the repository's working tree.
    pub(super) fn top(&self) -> &Path {
        self.repository.top()
    }

    /// `path` from `start`, without dots. `None` if it leads out of the repository.
    pub(crate) fn within(start: &Path, path: &Path) -> Option<PathBuf> {
        let mut result = PathBuf::new();
        for part in start.components().chain(path.components()) {
            match part {
                Component::Normal(name) => result.push(name),
                Component::CurDir => {}
                Component::ParentDir if result.pop() => {}
                _ => return None,
            }
        }
        Some(result)
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.entry(path, MAX_LINKS).is_some()
    }

    /// A link is followed to a file, and never to a folder, so that a search cannot go in circles.
    fn entry(&self, path: &Path, links: usize) -> Option<Entry> {
        let path = Self::within(Path::new(""), path)?;
        let entry = path.iter().try_fold(Entry::Folder(self.root.clone()), |parent, name| {
            let Entry::Folder(hash) = parent else { return None };
            self.repository.tree(&hash).ok()?.get(name.to_str()?).cloned()
        })?;
        let Entry::Link(hash) = entry else { return Some(entry) };
        let target = String::from_utf8(self.repository.content(&hash).ok()?).ok()?;
        let target = self.entry(&path.parent()?.join(target), links.checked_sub(1)?);
        target.filter(|entry| matches!(entry, Entry::File(_)))
    }
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = match self.entry(path, MAX_LINKS) {
            Some(Entry::File(hash)) => self.repository.content(&hash),
            _ => Err(Diagnostic::error("not-in-revision", "the revision has no such file").into()),
        };
        bytes.map_err(io::Error::other)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.entry(path, MAX_LINKS)? {
            Entry::Folder(_) => Some(FileKind::Folder),
            Entry::File(_) | Entry::Link(_) => Some(FileKind::File),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(Entry::Folder(hash)) = self.entry(folder, MAX_LINKS) else {
            return Err(io::ErrorKind::NotFound.into());
        };
        let tree = self.repository.tree(&hash).map_err(io::Error::other)?;
        Ok(tree.keys().map(|name| folder.join(name)).collect())
    }
}
