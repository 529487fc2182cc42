//! Files as they will be once some writes are made.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::files::{FileKind, Files};

/// Files that exist, with the content that some writes would give them.
pub(super) struct Planned<'a> {
    files: &'a dyn Files,
    contents: HashMap<PathBuf, &'a [u8]>,
}

impl<'a> Planned<'a> {
    pub(super) fn new(
        files: &'a dyn Files,
        writes: impl Iterator<Item = (&'a Path, &'a [u8])>,
    ) -> Self {
        let contents = writes.map(|(path, bytes)| (files.resolve(path), bytes));
        Self { files, contents: contents.collect() }
    }
}

impl Files for Planned<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.contents.get(&self.resolve(path)) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => self.files.read(path),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.files.kind(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.files.resolve(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.files.is_link(path)
    }
}
