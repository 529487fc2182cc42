//! Files that are held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::files::without_dots;
use crate::{FileKind, Files};

/// Each file's bytes by its path. A folder exists for as long as there is a file under it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces the file at `path`.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(without_dots(path.as_ref()), bytes.into());
    }

    /// Removes the file at `path`, and returns its bytes.
    pub fn remove(&mut self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        self.0.remove(&without_dots(path.as_ref()))
    }

    /// The bytes of the file at `path`.
    pub fn get(&self, path: impl AsRef<Path>) -> Option<&[u8]> {
        self.0.get(&without_dots(path.as_ref())).map(Vec::as_slice)
    }

    /// Every file with its bytes, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// The path from `folder` to each file under it. Paths sort by their parts, so these are a run.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = without_dots(folder);
        let from_folder = self.0.range(folder.clone()..);
        from_folder.map_while(move |(path, _)| path.strip_prefix(&folder).ok())
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map(<[u8]>::to_vec).ok_or_else(not_found)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.get(path).is_some() {
            Some(FileKind::File)
        } else if self.under(path).next().is_some() || without_dots(path).as_os_str().is_empty() {
            Some(FileKind::Folder)
        } else {
            None
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if self.kind(folder) != Some(FileKind::Folder) {
            return Err(not_found());
        }
        let names: BTreeSet<_> = self.under(folder).filter_map(|path| path.iter().next()).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "no such file or directory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_follow_from_the_files_in_them() {
        let mut files = MemoryFiles::new();
        for path in ["a/b/one", "a/b/two", "./a/c", "a.xml", "ab/d"] {
            files.insert(path, "text");
        }
        assert_eq!(files.list("./a".as_ref()).unwrap(), ["./a/b", "./a/c"].map(PathBuf::from));
        assert_eq!(files.list("".as_ref()).unwrap().len(), 3);
        assert_eq!(files.kind("a/b/../c".as_ref()), Some(FileKind::File));
        assert_eq!(files.kind("a/b".as_ref()), Some(FileKind::Folder));
        assert_eq!(files.kind("a/d".as_ref()), None);
    }
}
