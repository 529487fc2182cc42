//! Archives, such as a Fantasy Grounds `.mod`, seen as the folders that they unpack to.
//!
//! A [`Context`](super::Context) reads `fen.mod/db.xml` as it would any file, so no operation knows of archives.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use loreport_ir::Result;

use crate::files::archive::is_archive;
use crate::files::{Archive, io_error};
use crate::{FileKind, Files};

/// How many archives stay in memory. A merge has four open, and a folder may hold hundreds.
const KEPT_OPEN: usize = 6;

/// What a file that is named as an archive turned out to be. `None` if it is something else.
pub(super) type MaybeArchive = Option<Result<Arc<Archive>>>;

/// The archives that were used last.
#[derive(Debug, Default)]
pub(crate) struct OpenArchives(Mutex<VecDeque<(PathBuf, MaybeArchive)>>);

impl OpenArchives {
    /// The archive at `path`, which is read unless it is still open.
    pub(super) fn open(&self, files: &dyn Files, path: &Path) -> MaybeArchive {
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = open.iter().find(|(known, _)| known == path) {
            return known.clone();
        }
        files.kind(path)?;
        let archive = match files.read(path) {
            Ok(bytes) => is_archive(&bytes).then(|| Archive::open(bytes).map(Arc::new)),
            Err(error) => Some(Err(io_error("unreadable", "read the file", path, error))),
        };
        let archive = archive.map(|opened| opened.map_err(|error| error.in_file(path.display())));
        open.push_front((path.to_owned(), archive.clone()));
        open.truncate(KEPT_OPEN);
        archive
    }

    pub(crate) fn close(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

/// A path that names an archive or leads into one.
pub(crate) struct ArchivePath<'a> {
    pub(crate) archive_path: &'a Path,
    pub(crate) archive: Result<Arc<Archive>>,
    /// The rest of the path, which is empty for the archive itself.
    pub(crate) inside: PathBuf,
}

impl ArchivePath<'_> {
    /// A damaged archive counts as a file, so that reading it says what is wrong.
    pub(crate) fn kind(&self) -> Option<FileKind> {
        self.archive.as_ref().map_or(Some(FileKind::File), |archive| archive.kind(&self.inside))
    }

    pub(crate) fn names(&self) -> BTreeSet<PathBuf> {
        self.archive.as_ref().map(|archive| archive.names_in(&self.inside)).unwrap_or_default()
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        self.archive.clone()?.read(&self.inside)
    }
}
