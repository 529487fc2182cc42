//! The part of a format that carries a record's new id into the other files that name it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{Disk, Node, Str};

/// The new id of each renamed record, by its old one.
pub type Renames = BTreeMap<Str, Str>;

/// What a format knows of the references to its records from outside its own files.
pub trait Renaming: Sync {
    /// The files that may name the records of the dataset at `path`.
    fn referring_files(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf>;

    /// Changes the references in `root`, which is the tree of one of those files.
    fn rename_references(&self, root: &mut Node, renames: &Renames);
}
