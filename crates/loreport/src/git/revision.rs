//! A file or a folder in a git revision, which the user writes as `REVISION:PATH`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_engine::Files;
use loreport_ir::{Diagnostic, Result};

use super::{Repository, Snapshot};
use crate::Disk;

/// A path in a revision of the current repository.
pub(crate) struct InRevision {
    /// The revision as the user wrote it.
    pub(crate) revision: String,
    pub(crate) files: Snapshot,
    /// The path from the repository's top.
    pub(crate) path: PathBuf,
}

impl InRevision {
    /// What `name` means in git, unless it reads as a path or there is such a file on disk.
    pub(crate) fn named(name: &Path) -> Result<Option<Self>> {
        if Disk.kind(name).is_some() || Disk.is_link(name) {
            return Ok(None);
        }
        let found =
            name.to_str().and_then(split).map(|(revision, path)| Self::find(revision, path));
        found.transpose().map_err(|error| error.in_file(name.display()))
    }

    fn find(revision: &str, path: &str) -> Result<Self> {
        let repository = Arc::new(Repository::around(Path::new("."))?);
        let snapshot = Snapshot::of(&repository, revision)?;
        // As in git, a path starts at the top unless it starts with a dot. One that leads nowhere
        // from there is tried from the current folder too.
        let path = path.replace('\\', "/");
        let is_local = matches!(path.split('/').next(), Some("." | ".."));
        let starts = [(!is_local).then_some(Path::new("")), Some(repository.prefix())];
        let mut paths = starts
            .into_iter()
            .flatten()
            .filter_map(|start| Snapshot::within(start, Path::new(&path)));
        let Some(path) = paths.find(|path| snapshot.kind(path).is_some()) else {
            let problem =
                Diagnostic::error("not-in-revision", format!("{revision} has no `{path}`"));
            let help = format!("see what it has with: git ls-tree -r --name-only {revision}");
            return Err(problem.help(help).into());
        };
        Ok(Self { revision: revision.to_owned(), files: snapshot, path })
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
        revision.len() == 1 && revision.starts_with(|letter: char| letter.is_ascii_alphabetic());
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
