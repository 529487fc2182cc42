//! OLD or NEW: a file or a folder, and where to read it.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Disk, Error, Result};

use crate::read::open;
use crate::{Context, Input, ReadOptions};

/// A file or a folder, and where to read it.
pub struct Version<'a> {
    /// The files that it is among.
    pub context: Context<'a>,
    /// Its path there.
    pub path: PathBuf,
    /// The revision that those files are of, as the user wrote it.
    pub revision: Option<&'a str>,
}

impl Version<'_> {
    pub(super) fn is_folder(&self) -> bool {
        self.context.is_folder(&self.path)
    }

    /// Whether this is a path that its revision lacks, as one end of a range may.
    pub(super) fn is_absent(&self) -> bool {
        self.revision.is_some() && !self.is_folder() && !self.context.is_file(&self.path)
    }

    /// Opens `path` in `context`, which is this version's or a view of it.
    pub(super) fn open(
        &self,
        context: Context<'_>,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Input> {
        open(context, path, options).map_err(|error| self.name_revision(error))
    }

    /// Says which revision the files that `error` names are in.
    pub(super) fn name_revision(&self, error: Error) -> Error {
        let Some(revision) = self.revision else { return error };
        error.map(|problem| Diagnostic {
            file: problem.file.as_ref().map(|file| format!("{revision}:{file}")),
            ..problem
        })
    }
}
