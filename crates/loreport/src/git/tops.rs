//! Names files as git does, from the top of their repository.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use loreport_engine::files::folder_of;

use super::program::ask;

/// The way from its repository's top to each folder that has been asked about, if it is in one.
#[derive(Default)]
pub(crate) struct Tops(HashMap<PathBuf, Option<String>>);

impl Tops {
    /// `file` from the top of its repository, with `/`. It may be a member of an archive.
    pub(crate) fn path_of(&mut self, file: &Path) -> Option<String> {
        let entry = file.ancestors().find(|path| folder_of(path).is_dir())?;
        let folder = folder_of(entry);
        let prefix = self.0.entry(folder.to_owned()).or_insert_with(|| {
            let answer = ask(folder, &["rev-parse", "--show-prefix"]).ok()?;
            Some(answer.trim_end_matches(['\r', '\n']).to_owned())
        });
        Some(format!("{}{}", prefix.as_ref()?, entry.file_name()?.to_string_lossy()))
    }
}
