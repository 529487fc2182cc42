//! OLD or NEW as the user wrote it: a path on disk, or `REVISION:PATH` in git.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{Diagnostic, Disk, Error, Result};

use crate::ReadOptions;
use crate::history::{Repository, Snapshot};
use crate::input::Input;
use crate::store::{FileSystem, Store, is_standard_stream};

/// A file or folder, and where to read it.
pub(super) struct Version {
    path: PathBuf,
    /// The revision as the user wrote it, and its files.
    revision: Option<(String, Snapshot)>,
}

impl Version {
    /// Whatever exists on disk under `name` wins over any revision.
    pub(super) fn named(name: &Path) -> Result<Self> {
        let is_on_disk = is_standard_stream(name) || name.symlink_metadata().is_ok();
        let Some((revision, path)) = name.to_str().filter(|_| !is_on_disk).and_then(split) else {
            return Ok(Self { path: name.to_owned(), revision: None });
        };
        Self::in_git(revision, path).map_err(|error| error.in_file(name.display()))
    }

    fn in_git(revision: &str, path: &str) -> Result<Self> {
        let repository = Arc::new(Repository::around(Path::new("."))?);
        let snapshot = Snapshot::of(&repository, revision)?;
        // As in git, a path starts at the top unless it starts with a dot. One that leads nowhere
        // from there is tried from the current folder too.
        let path = path.replace('\\', "/");
        let is_local = matches!(path.split('/').next(), Some("." | ".."));
        let starts = [(!is_local).then_some(Path::new("")), Some(repository.prefix())];
        let mut paths =
            starts.into_iter().flatten().filter_map(|it| Snapshot::within(it, Path::new(&path)));
        let Some(path) = paths.find(|it| snapshot.is_file(it) || snapshot.is_folder(it)) else {
            let problem =
                Diagnostic::error("not-in-revision", format!("{revision} has no `{path}`"));
            let help = format!("see what it has with: git ls-tree -r --name-only {revision}");
            return Err(problem.help(help).into());
        };
        Ok(Self { path, revision: Some((revision.to_owned(), snapshot)) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn store(&self) -> &dyn Store {
        self.revision.as_ref().map_or(&FileSystem, |(_, snapshot)| snapshot)
    }

    pub(super) fn is_folder(&self) -> bool {
        self.store().is_folder(&self.path)
    }

    /// Opens `path` in `store`, which is this version's or a view of it.
    pub(super) fn open(
        &self,
        store: &dyn Store,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<Input> {
        Input::open_in(store, path, options).map_err(|error| self.blame(error))
    }

    /// Says which revision the files that `error` names are in.
    pub(super) fn blame(&self, error: Error) -> Error {
        let Some((revision, _)) = &self.revision else { return error };
        error.map(|it| Diagnostic {
            file: it.file.as_ref().map(|file| format!("{revision}:{file}")),
            ..it
        })
    }
}

/// The two halves of `REVISION:PATH`, unless `name` reads as a path.
fn split(name: &str) -> Option<(&str, &str)> {
    // A date such as `main@{2026-03-14 09:30}` has colons of its own.
    let mut in_braces = false;
    let (revision, path) = name.split_once(|letter| {
        in_braces = (in_braces || letter == '{') && letter != '}';
        letter == ':' && !in_braces
    })?;
    let is_letter =
        revision.len() == 1 && revision.starts_with(|it: char| it.is_ascii_alphabetic());
    let is_drive = is_letter && (cfg!(windows) || path.starts_with(['\\', '/']));
    let is_path =
        revision.is_empty() || revision.starts_with(['/', '.']) || revision.contains('\\');
    (!is_drive && !is_path).then_some((revision, path))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn paths_are_not_taken_for_revisions() {
        assert_eq!(split("origin/v1.2:data/a:b.xml"), Some(("origin/v1.2", "data/a:b.xml")));
        assert_eq!(split("main@{9:30}:"), Some(("main@{9:30}", "")));
        for path in [r"C:\x", "c:/x", r"\\?\C:\x", "./a:b", "/tmp/a:b", ":x", "mentors.xml"] {
            assert_eq!(split(path), None, "{path}");
        }
    }
}
