//! A layer folder's `manifest.xml`.

use std::path::{Path, PathBuf};

use loreport_engine::Context;
use loreport_ir::{Disk, Node};

use crate::sources::name_of;

pub(crate) const MANIFEST: &str = "manifest.xml";

pub(crate) fn manifest_in(context: Context<'_>, folder: &Path) -> Option<PathBuf> {
    context.list(folder).into_iter().find(|path| is_manifest(path))
}

pub(crate) fn is_manifest(path: &Path) -> bool {
    name_of(path).eq_ignore_ascii_case(MANIFEST)
}

pub(crate) fn guid_digits(guid: &Node) -> Option<String> {
    let digits = guid.text().replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase();
    let is_valid = digits.len() == 32 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    is_valid.then_some(digits)
}
