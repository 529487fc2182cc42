//! The sizes past which input is refused. Real files are under 4 MB and 13 levels deep, so each
//! limit leaves a wide margin and still bounds memory and the stack.

use crate::Diagnostic;

/// The largest file that is read. It also lets byte offsets fit in 32 bits.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// The deepest nesting in any syntax.
pub const MAX_DEPTH: usize = 128;

/// The version of every file that loreport stores, written as `"loreport": 1`.
pub const STORED_VERSION: u64 = 1;

/// The refusal for a file past [`MAX_FILE_BYTES`].
pub fn too_large() -> Diagnostic {
    let limit = MAX_FILE_BYTES >> 20;
    Diagnostic::error("too-large", format!("the file is larger than the limit of {limit} MiB"))
        .help("split the data into several files")
}

/// The refusal for nesting past [`MAX_DEPTH`].
pub fn too_deep() -> Diagnostic {
    Diagnostic::error("too-deep", format!("nesting is deeper than the limit of {MAX_DEPTH} levels"))
}

/// Refuses a stored file, described by `what`, whose version this release does not know.
pub fn require_known_version(what: &str, version: u64) -> crate::Result<()> {
    require_version(what, version, STORED_VERSION)
}

/// Refuses a version outside 1 to `newest`, for a kind of stored file that has had several.
pub fn require_version(what: &str, version: u64, newest: u64) -> crate::Result<()> {
    if (1..=newest).contains(&version) {
        return Ok(());
    }
    let known =
        if newest == 1 { "version 1".to_owned() } else { format!("versions 1 to {newest}") };
    let message =
        format!("this {what} has format version {version}, and this loreport reads {known}");
    Err(Diagnostic::error("newer-version", message).help("install a newer loreport").into())
}
