//! Chummer's custom data.

use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Result};

use crate::input::Input;

/// The findings on the layer folders or files `paths`, applied in order to `base`.
pub(crate) fn check(_paths: &[&Path], _base: &Path) -> Result<Vec<Diagnostic>> {
    unimplemented!()
}

/// What worked with `old` and no longer does with `new`, in layer folders and language files.
pub(crate) fn breakage(
    _old: &Input,
    _new: &Input,
    _layers: &[PathBuf],
    _languages: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    Ok(Vec::new())
}
