//! A file or a folder in a git revision, which the user writes as `REVISION:PATH`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_engine::compare::Version;
use loreport_engine::{Context, Reads};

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

    /// The two versions that `A..B` or `A...B` means in `git diff`, at `path` or else whole. A path
    /// may also follow a colon. One of the two may lack it. `None` if `name` is no such range.
    pub(crate) fn of_range(name: &Path, path: Option<&Path>) -> Result<Option<[Self; 2]>> {
        let Some(text) = name.to_str().filter(|_| Disk.kind(name).is_none()) else {
            return Ok(None);
        };
        let (revisions, path) = match (split(text), path) {
            (Some(_), Some(_)) => return Ok(None),
            (Some((revisions, path)), None) => (revisions, path.to_owned()),
            (None, Some(path)) => (text, from_here(path)),
            (None, None) => (text, String::new()),
        };
        let Some(([old, new], is_from_base)) = range(revisions) else { return Ok(None) };
        let find = || {
            let repository = Arc::new(Repository::around(Path::new("."))?);
            let start = Snapshot::of(&repository, if is_from_base { revisions } else { old })?;
            let end = Snapshot::of(&repository, new)?;
            let path =
                locate(&repository, revisions, &path, |path| start.has(path) || end.has(path))?;
            Ok([(old, start), (new, end)].map(|(revision, files)| Self {
                revision: revision.to_owned(),
                files,
                path: path.clone(),
            }))
        };
        find().map(Some).map_err(|error: loreport_ir::Error| error.in_file(name.display()))
    }

    /// This as a side of a comparison, with the options' files and the formats of `context`.
    pub(crate) fn version<'a>(&'a self, context: Context<'a>, reads: &'a Reads) -> Version<'a> {
        let context = Context { files: &self.files, reads, ..context };
        Version { context, path: self.path.clone(), revision: Some(&self.revision) }
    }

    fn find(revision: &str, path: &str) -> Result<Self> {
        let repository = Arc::new(Repository::around(Path::new("."))?);
        let files = Snapshot::of(&repository, revision)?;
        let path = locate(&repository, revision, path, |path| files.kind(path).is_some())?;
        Ok(Self { revision: revision.to_owned(), files, path })
    }
}

/// `path` as one that starts in the current folder.
fn from_here(path: &Path) -> String {
    let session = crate::Session::on_disk();
    let here = Path::new(".");
    if path.is_absolute() {
        format!("./{}", session.context().relative(here, path))
    } else {
        here.join(path).display().to_string()
    }
}

/// `path` from the repository's top. As in git, it starts there unless it starts with a dot. One that
/// leads nowhere from there is tried from the current folder too.
fn locate(
    repository: &Repository,
    revision: &str,
    path: &str,
    exists: impl Fn(&Path) -> bool,
) -> Result<PathBuf> {
    let path = path.replace('\\', "/");
    let is_local = matches!(path.split('/').next(), Some("." | ".."));
    let starts = [(!is_local).then_some(Path::new("")), Some(repository.prefix())];
    let mut paths =
        starts.into_iter().flatten().filter_map(|start| Snapshot::within(start, Path::new(&path)));
    paths.find(|path| exists(path)).ok_or_else(|| {
        let problem = Diagnostic::error("not-in-revision", format!("{revision} has no `{path}`"));
        let end = range(revision).map_or(revision, |([_, end], _)| end);
        problem.help(format!("see what it has with: git ls-tree -r --name-only {end}")).into()
    })
}

/// The ends of `A..B` or `A...B`, where a missing one is `HEAD`, and whether there are three dots.
pub(super) fn range(revisions: &str) -> Option<([&str; 2], bool)> {
    let (old, rest) = revisions.split_once("..")?;
    let new = rest.strip_prefix('.').unwrap_or(rest);
    // No revision starts or ends with a slash, as the parts of `../data` do.
    let is_path = old.ends_with(['/', '\\']) || new.starts_with(['/', '\\']) || new.contains("..");
    let ends = [old, new].map(|end| if end.is_empty() { "HEAD" } else { end });
    (!is_path).then_some((ends, new.len() < rest.len()))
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
    let is_path = revision.is_empty()
        || (revision.starts_with(['/', '.']) && range(revision).is_none())
        || revision.contains('\\');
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
