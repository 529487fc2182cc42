//! Where bytes come from. With `commit`, this is the only code that touches the disk.

use std::io::Read;
use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Disk, Error, Result, limits};

/// Files that can be read.
pub(crate) trait Store: Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
}

/// The file system, and standard input as `-`.
pub(crate) struct FileSystem;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The folder that holds `path`, in a form that can be opened.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`'s extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().map(|it| it.to_string_lossy().to_lowercase()).unwrap_or_default()
}

/// A failure of the operating system, without its error number.
pub(crate) fn io_error(
    code: &'static str,
    doing: &str,
    path: &Path,
    error: &std::io::Error,
) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Diagnostic::error(code, format!("cannot {doing}: {cause}")).in_file(path.display()).into()
}

impl Disk for FileSystem {
    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir() || path.as_os_str().is_empty()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let openable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let entries = std::fs::read_dir(openable).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }
}

impl Store for FileSystem {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let failed = |error| io_error("unreadable", "read the file", path, &error);
        let (reader, size): (Box<dyn Read>, u64) = if is_standard_stream(path) {
            (Box::new(std::io::stdin()), 0)
        } else {
            let file = std::fs::File::open(path).map_err(failed)?;
            let size = file.metadata().map_err(failed)?.len();
            (Box::new(file), size)
        };
        if size <= limits::MAX_FILE_BYTES {
            let mut bytes = Vec::with_capacity(size as usize);
            let mut limited = reader.take(limits::MAX_FILE_BYTES);
            limited.read_to_end(&mut bytes).map_err(failed)?;
            if limited.into_inner().read(&mut [0]).map_err(failed)? == 0 {
                return Ok(bytes);
            }
        }
        Err(limits::too_large().in_file(path.display()).into())
    }
}
