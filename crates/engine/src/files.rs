//! The trait that all reading goes through, and what can be said of a path without reading it.

use std::io;
use std::path::{Component, Path, PathBuf};

use loreport_ir::{Diagnostic, Error, limits};

/// Files that can be read: the disk, memory, a git revision or an archive.
pub trait Files: Sync {
    /// The whole content of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What is at `path`, or at the end of the link there. The empty path is the current folder.
    fn kind(&self, path: &Path) -> Option<FileKind>;

    /// What `folder` holds, as paths that start with it, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// A path that is the same for all the ways to name one file, whether or not it exists.
    fn resolve(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }

    /// Whether `path` is a symbolic link. A search does not enter linked folders.
    fn is_link(&self, _path: &Path) -> bool {
        false
    }
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once and cannot be replaced.
    Stream,
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The folder that holds `path`, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// `path`'s extension in lower case, or the empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `path` in lower case. Windows and macOS take paths that agree in this for one file.
pub fn ignoring_case(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// `path` with each `.` left out, and each `..` taken with the name before it.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            other => plain.push(other),
        }
    }
    plain
}

/// Words a failure to read or write `path`. An [`Error`] of ours inside `error` is passed on.
pub fn io_error(code: &'static str, doing: &str, path: &Path, error: io::Error) -> Error {
    let problem = match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(error) => {
            let cause = error.to_string();
            let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
            Diagnostic::error(code, format!("cannot {doing}: {cause}")).into()
        }
    };
    problem.in_file(path.display())
}

/// Refuses a file of `size` bytes if that is past the limit.
pub fn require_within_limit(size: u64) -> io::Result<()> {
    if size > limits::MAX_FILE_BYTES {
        return Err(io::Error::other(Error::from(limits::too_large())));
    }
    Ok(())
}
