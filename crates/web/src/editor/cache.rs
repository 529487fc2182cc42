//! Keeps the dataset that was asked about last, so that a request need not read it again.

use std::path::{Path, PathBuf};

use loreport::Session;
use loreport_ir::Result;

use super::Editor;

#[derive(Default)]
pub(crate) struct Cache {
    editor: Option<Editor>,
    /// The files that have been written or removed since it was read.
    changed: Vec<PathBuf>,
}

impl Cache {
    pub(crate) fn note_change(&mut self, path: &str) {
        self.changed.push(path.into());
    }

    /// The editor of the dataset at `path`, as the files of `session` hold it now.
    pub(crate) fn editor(&mut self, session: &Session<'_>, path: &Path) -> Result<&Editor> {
        let changed = std::mem::take(&mut self.changed);
        let editor = match self.editor.take().filter(|editor| editor.path() == path) {
            Some(editor) if changed.is_empty() => editor,
            Some(editor) if changed.iter().all(|file| file == path) => editor.reopen(session)?,
            _ => Editor::open(session, path)?,
        };
        Ok(self.editor.insert(editor))
    }
}
