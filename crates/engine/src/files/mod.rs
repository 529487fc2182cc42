//! The trait that all reading goes through, and what can be said of a path without reading it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};

use loreport_ir::{Diagnostic, Error, limits};

mod archive;
mod carrier;
mod context;
mod discover;
mod members;
mod memory;
mod overlay;
pub mod packs;
mod writes;

pub(crate) use self::archive::{Archive, MemberChanges, rewrite};
pub use self::carrier::{Carrier, names_other_content};
pub(crate) use self::carrier::{has_own_tables, is_our_own};
pub(crate) use self::context::open_archive;
pub(crate) use self::context::split_at_archive;
pub use self::context::{Context, Reads};
pub use self::discover::{Candidate, discover, holds_data, may_be_data};
pub(crate) use self::discover::{Listing, name_in};
pub use self::memory::MemoryFiles;
pub use self::overlay::Overlay;
pub use self::writes::{FileWrite, Writes};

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

impl<F: Files + Send> Files for std::sync::Arc<F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        F::read(self, path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        F::kind(self, path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        F::list(self, folder)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        F::resolve(self, path)
    }

    fn is_link(&self, path: &Path) -> bool {
        F::is_link(self, path)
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

/// Respells `path` in the letter case that its files and folders have. Windows opens `mentors.xml`
/// as `MENTORS.XML` too, and that must neither rename the file nor hide its companions.
pub fn in_stored_case(files: &dyn Files, path: &Path) -> PathBuf {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return path.to_owned();
    };
    let stored_folder = in_stored_case(files, folder);
    let stored_name = stored_name(files, &stored_folder, name);
    if stored_folder == folder && stored_name == name {
        return path.to_owned();
    }
    let mut stored = stored_folder.join(stored_name);
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        stored.push("");
    }
    stored
}

fn stored_name(files: &dyn Files, folder: &Path, name: &OsStr) -> OsString {
    let wanted = ignoring_case(name.as_ref());
    // These spare the listing where case counts.
    let spellings = [name.to_owned(), name.to_ascii_lowercase(), name.to_ascii_uppercase()];
    if spellings.iter().any(|spelling| files.kind(&folder.join(spelling)).is_none()) {
        return name.to_owned();
    }
    let entries = files.list(folder).unwrap_or_default();
    let names = entries.iter().filter_map(|entry| entry.file_name());
    let alike: Vec<_> = names.filter(|other| ignoring_case(other.as_ref()) == wanted).collect();
    if let [only] = alike[..] { only.to_owned() } else { name.to_owned() }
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
            let cause = cause.split(" (os error").next().unwrap_or_default();
            let cause = cause.trim_end_matches('.').to_lowercase();
            let problem = Diagnostic::error(code, format!("cannot {doing}: {cause}"));
            Diagnostic { help: shell_advice(path, &error).map(str::to_owned), ..problem }.into()
        }
    };
    problem.in_file(path.display())
}

/// Explains a path that names nothing because the shell passed on something other than was meant.
fn shell_advice(path: &Path, error: &io::Error) -> Option<&'static str> {
    let name = path.to_string_lossy();
    if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename) {
        None
    } else if name.contains('"') {
        Some("a `\\` before a closing quote makes the quote part of the name; leave that `\\` out")
    } else if name.trim_start_matches(r"\\?\").contains(['*', '?']) {
        Some("the wildcard matches no file, or is in quotes; a folder stands for all its files")
    } else {
        None
    }
}

/// Refuses a file of `size` bytes if that is past the limit.
pub fn require_within_limit(size: u64) -> io::Result<()> {
    if size > limits::MAX_FILE_BYTES {
        return Err(io::Error::other(Error::from(limits::too_large())));
    }
    Ok(())
}
