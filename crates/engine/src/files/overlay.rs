//! Files as they will be once some writes are made.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{FileKind, Files};

/// Some files, seen through the changes that are planned for them.
pub struct Overlay<'a> {
    files: &'a dyn Files,
    /// By resolved path. `None` is a file that will be gone.
    contents: BTreeMap<PathBuf, Option<&'a [u8]>>,
}

impl<'a> Overlay<'a> {
    /// `files` with each of `changes` made, in order.
    pub fn new(
        files: &'a dyn Files,
        changes: impl IntoIterator<Item = (&'a Path, Option<&'a [u8]>)>,
    ) -> Self {
        let contents = changes.into_iter().map(|(path, bytes)| (files.resolve(path), bytes));
        Self { files, contents: contents.collect() }
    }

    /// The first step from `folder` to each file that will be under it.
    fn new_names(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = self.resolve(folder);
        let under = self.contents.range(folder.clone()..).filter(|(_, bytes)| bytes.is_some());
        let inside = under.map_while(|(path, _)| path.strip_prefix(&folder).ok());
        inside.filter_map(|path| path.iter().next()).map(PathBuf::from).collect()
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.contents.get(&self.resolve(path)) {
            Some(bytes) => bytes.map(<[u8]>::to_vec).ok_or(io::ErrorKind::NotFound.into()),
            None => self.files.read(path),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match self.contents.get(&self.resolve(path)) {
            Some(bytes) => bytes.map(|_| FileKind::File),
            None => (self.files.kind(path))
                .or_else(|| self.new_names(path).first().map(|_| FileKind::Folder)),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = self.files.list(folder).unwrap_or_default();
        paths.extend(self.new_names(folder).iter().map(|name| folder.join(name)));
        if self.contents.values().any(Option::is_none) {
            paths.retain(|path| self.kind(path).is_some());
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.files.resolve(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        self.files.is_link(path)
    }
}
