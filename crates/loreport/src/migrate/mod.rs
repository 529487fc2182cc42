//! Takes a dataset to another dialect or another game, and accounts for every loss.

mod map_file;

use std::path::{Path, PathBuf};

use loreport_ir::{Dataset, Format, Result};

pub(crate) use self::map_file::read_map;
use crate::ConvertOptions;
use crate::input::Input;
use crate::stored::ir_file::StoredLayout;

/// The input's data as it is to be written.
pub(crate) struct Translation {
    pub(crate) dataset: Dataset,
    pub(crate) extras: Extras,
}

/// What comes with a translation.
#[derive(Default)]
pub(crate) struct Extras {
    /// The layout of the original files, if a residue restored them.
    pub(crate) layout: Option<StoredLayout>,
    /// The residue, the report and the starter map, to be written with the output or not at all.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// What to tell the user.
    pub(crate) notes: Vec<String>,
}

/// The input's data in `format`, and in `dialect` if one is named or `output`'s name implies one.
pub(crate) fn translate(
    input: &Input,
    _format: &'static dyn Format,
    _dialect: Option<&'static str>,
    _output: &Path,
    _options: &ConvertOptions,
) -> Result<Translation> {
    Ok(Translation { dataset: input.dataset.clone(), extras: Extras::default() })
}
