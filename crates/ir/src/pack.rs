//! A *pack* is a folder's like files that hold one record each, taken as one table.
//!
//! It goes by a pattern, such as `items/*.json`. So which files belong to it never depends on their
//! content, and is the same for a patch or a workbook as it was when that was made.

use std::path::{Path, PathBuf};

/// The field that holds the name of a record's file.
pub const FILE_FIELD: &str = "#filename";

/// The folder in the usual path of a pack's files.
const USUAL_FOLDER: &str = "pack";

/// The usual path of a pack's file called `name`.
pub fn usual_path(name: &str) -> PathBuf {
    Path::new(USUAL_FOLDER).join(name)
}

/// Whether `path` is such a usual path. A lone file's has no folder.
pub fn is_usual_path(path: &Path) -> bool {
    path.parent() == Some(Path::new(USUAL_FOLDER))
}

/// The pattern for the files of `folder` that have this extension.
pub fn pattern(folder: &Path, extension: &str) -> PathBuf {
    folder.join(format!("*.{extension}"))
}

/// The folder and the extension, if `path` is a pattern.
pub fn parts(path: &Path) -> Option<(&Path, &str)> {
    let extension = path.file_name()?.to_str()?.strip_prefix("*.")?;
    (!extension.is_empty() && !extension.contains('.')).then_some((path.parent()?, extension))
}
