//! Files that are to be written or removed, as values.

use std::path::{Path, PathBuf};

/// The writing or the removal of one file.
#[derive(Clone, Debug)]
pub struct FileWrite {
    /// The file.
    pub path: PathBuf,
    /// Its new bytes, or `None` to remove it.
    pub content: Option<Vec<u8>>,
    /// For a file that is written under a new name, the one whose permissions it takes.
    pub predecessor: Option<PathBuf>,
    /// In a plan, the checksum of what the file held when the plan was made, if it existed.
    pub expected: Option<String>,
}

/// Files to write and to remove, in order, that have not been checked yet.
#[derive(Debug, Default)]
pub struct Writes(pub Vec<FileWrite>);

impl Writes {
    /// The writing of one file.
    pub fn file(path: &Path, bytes: Vec<u8>) -> Self {
        let mut writes = Self::default();
        writes.write(path, bytes);
        writes
    }

    /// Adds the writing of a file.
    pub fn write(&mut self, path: impl Into<PathBuf>, bytes: Vec<u8>) {
        self.push(path.into(), Some(bytes));
    }

    /// Adds the removal of a file.
    pub fn remove(&mut self, path: impl Into<PathBuf>) {
        self.push(path.into(), None);
    }

    /// Adds all of `other`.
    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Each file with its new bytes, or with none if it is removed.
    pub fn contents(&self) -> impl Iterator<Item = (&Path, Option<&[u8]>)> {
        self.0.iter().map(|step| (step.path.as_path(), step.content.as_deref()))
    }

    /// The files that are removed.
    pub fn removals(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|step| step.content.is_none()).map(|step| step.path.as_path())
    }

    fn push(&mut self, path: PathBuf, content: Option<Vec<u8>>) {
        self.0.push(FileWrite { path, content, predecessor: None, expected: None });
    }
}
