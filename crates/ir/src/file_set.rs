//! The part of a format that says which files belong to a dataset, and where new ones go.

use std::path::{Path, PathBuf};

use crate::{Dataset, Diagnostic, Document, Result};

/// The names of files, wherever they are kept. A format sees this, and never their bytes.
pub trait Disk: Sync {
    /// Whether `path` is a file.
    fn is_file(&self, path: &Path) -> bool;

    /// Whether `path` is a folder.
    fn is_folder(&self, path: &Path) -> bool;

    /// What `folder` holds, as paths that start with it, in name order. Nothing if it is missing.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// What `folder` holds whose name starts with `prefix`.
    fn list_starting(&self, folder: &Path, prefix: &str) -> Vec<PathBuf> {
        let mut paths = self.list(folder);
        paths.retain(|path| {
            path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(prefix.as_bytes())
        });
        paths
    }
}

/// How a format spreads a dataset over several files. The defaults are those of a single file.
pub trait FileSet: Sync {
    /// The files of the dataset that `path` names, where that may be more than `path` itself:
    /// `path` is a folder of this format's, or a file with companions. Judged by names alone.
    fn gather(&self, _path: &Path, _disk: &dyn Disk) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether `documents` are like files with one record each, and so a [pack](crate::pack).
    fn are_pack(&self, _documents: &[Document]) -> bool {
        false
    }

    /// What the user should know about the files that [`gather`](Self::gather) passed over.
    fn passed_over(&self, _gathered: &[PathBuf], _disk: &dyn Disk) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The part that a file plays in its dataset, the same whether it was read or written. A file
    /// is written in the layout of the existing file with the same role.
    fn role(&self, _document: &Document) -> String {
        String::new()
    }

    /// The [role](Self::role) of each of a dataset's files.
    fn roles(&self, documents: &[Document]) -> Vec<String> {
        documents.iter().map(|document| self.role(document)).collect()
    }

    /// The path of each of `documents` when the user names `out`. `existing` is the dataset that
    /// is there now. Its files are removed if they are not among the paths returned.
    fn place(
        &self,
        documents: &[Document],
        out: &Path,
        _existing: &[Document],
        _disk: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        Ok(vec![out.to_owned(); documents.len()])
    }

    /// Whether `out` is to be a copy of the whole folder `source`, with the data in its place.
    fn is_copied_whole(&self, _source: &Path, _out: &Path, _disk: &dyn Disk) -> bool {
        false
    }

    /// The files that hold no data of the dataset, and that `out` needs beside `documents`.
    fn scaffolding(&self, _documents: &[Document], _out: &Path, _disk: &dyn Disk) -> Vec<Document> {
        Vec::new()
    }

    /// Moves all that a file holds into its `document` record, for each file whose record has one
    /// of these keys. A new names file is then one change in a diff, and not one for every place.
    /// Writing takes either form. `None` if no file's data is spread over other records.
    fn collapse(&self, _dataset: &Dataset, _documents: &[&str]) -> Option<Dataset> {
        None
    }
}

/// The file set of a format whose dataset is always one file.
pub(crate) struct SingleFile;

impl FileSet for SingleFile {}
