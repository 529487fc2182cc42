//! Chummer's language files: `de-de_data.xml`, which translates the data files, and `de-de.xml`,
//! which translates the interface strings of `en-us.xml`.

mod edit;
mod entries;
mod phrases;

use std::path::{Path, PathBuf};

use loreport_ir::translation::{Phrase, PhraseEdit, Translations};
use loreport_ir::{Dataset, Disk, Document, Format, Result};

pub use self::entries::{ItemIndex, NESTED, english};
use crate::{Chummer, ROOT, records};

/// The section of the interface strings, and the file that has their originals.
const STRINGS: &str = "strings";
const ENGLISH_STRINGS: &str = "en-us.xml";

impl Translations for Chummer {
    fn is_language(&self, dataset: &Dataset, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_new = name.ends_with("_data.xml") && dataset.items().next().is_none();
        is_new || translates_data(dataset) || translates_strings(dataset)
    }

    fn originals(
        &self,
        language: &Dataset,
        path: &Path,
        base: &Path,
        disk: &dyn Disk,
    ) -> Vec<PathBuf> {
        if disk.is_file(base) {
            return vec![base.to_owned()];
        } else if !disk.is_folder(base) {
            return Vec::new();
        }
        // The user may name the game's folder, its `data` or its `lang`.
        let sibling = |name| base.parent().unwrap_or(base).join(name);
        if translates_strings(language) {
            let beside = path.parent().unwrap_or(base).to_owned();
            let folders = [base.to_owned(), base.join("lang"), sibling("lang"), beside];
            let mut files = folders.iter().map(|folder| folder.join(ENGLISH_STRINGS));
            return files.find(|file| disk.is_file(file)).into_iter().collect();
        }
        let is_translated = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let parts = language.document().into_iter().flat_map(|frame| frame.fields.all(ROOT));
            phrases::is_usually_translated(&name)
                || parts.filter_map(|part| part.text_of("@file")).any(|file| file == name)
        };
        let files = [base.to_owned(), base.join("data"), sibling("data")]
            .map(|folder| disk.list(&folder).into_iter().filter(is_translated).collect::<Vec<_>>());
        files.into_iter().find(|files| !files.is_empty()).unwrap_or_default()
    }

    fn phrases(&self, language: &Dataset, originals: &[Document]) -> Result<Vec<Phrase>> {
        let root = records::write(language)?.root;
        Ok(if translates_strings(language) {
            phrases::of_strings(&root, originals.first())
        } else {
            phrases::of_data(&root, originals)
        })
    }

    fn translate(&self, language: &Dataset, edits: &[PhraseEdit]) -> Result<Dataset> {
        let mut document = records::write(language)?;
        for edit in edits {
            edit::apply(&mut document.root, edit)?;
        }
        // The name that `write` makes up would be read as something that the file's name says.
        let own_name =
            language.document().and_then(|frame| frame.fields.child(loreport_ir::FILE_NAME_FIELD));
        if own_name.is_none() {
            document.path = PathBuf::new();
        }
        records::read(&document, &self.hints_for(language))
    }
}

/// The translations of the data, in `lang` beside the `data` folder.
pub(crate) fn data_files(data: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
    let is_named = data.file_name().is_some();
    let mut files = disk.list(
        &data
            .parent()
            .filter(|_| is_named)
            .map_or_else(|| data.join(".."), Path::to_owned)
            .join("lang"),
    );
    files.retain(|path| path.to_string_lossy().to_lowercase().ends_with("_data.xml"));
    files
}

/// Whether `dataset` has a `<chummer file="...">` for some data file.
pub(crate) fn translates_data(dataset: &Dataset) -> bool {
    let mut parts = dataset.document().into_iter().flat_map(|frame| frame.fields.all(ROOT));
    parts.any(|part| part.child("@file").is_some())
}

/// Whether `dataset` holds interface strings. The data file `strings.xml` has none with a key.
fn translates_strings(dataset: &Dataset) -> bool {
    let is_new = |frame: &loreport_ir::Record| {
        [STRINGS, "name"].iter().all(|field| frame.fields.child(field).is_some())
    };
    dataset.of_kind("string").any(|string| string.fields.child("key").is_some())
        || dataset.document().is_some_and(is_new)
}
