//! ClanGen's points of interest: the dict and its display names in every language, as one dataset.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod check;
mod columns;
mod events;
mod file;
mod file_name;
mod key_order;
mod migrate;
mod paths;
mod records;
mod renames;
mod schema;
mod uses;
mod vocabulary;

use std::path::{Path, PathBuf};

use loreport_ir::columns::Tabular;
use loreport_ir::entry::Migrate;
use loreport_ir::{
    About, Checker, Dataset, Diagnostic, Disk, Document, FileSet, Format, Hints, HouseStyle,
    Result, Schema, Use,
};

use crate::file_name::FileRole;

const DIALECT: &str = "clangen";

/// The kind of every record that is not a document.
const POI: &str = "poi";

const ID: &str = "id";
const CATEGORY: &str = "category";
const BIOME: &str = "biome";
const TAGS: &str = "tags";

/// The field that maps each language to the display name.
const NAMES: &str = "names";

/// The language that the game falls back on.
const ENGLISH: &str = "en";

static ABOUT: About = About {
    name: "poi",
    title: "ClanGen points of interest, with their display names",
    dialects: &[(DIALECT, "the game's dict and names files, in documented or real spellings")],
    extensions: &["json"],
    archive_extension: None,
    is_fallback: false,
};

/// The points of interest format.
pub struct Poi;

impl Format for Poi {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, _: &Hints) -> bool {
        file::recognises(document)
    }

    fn read(&self, documents: &[Document], _: &Hints) -> Result<Dataset> {
        records::read(documents)
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        records::write(dataset)
    }

    fn schema(&self, _: &Dataset) -> Box<dyn Schema> {
        Box::new(schema::PoiSchema)
    }

    fn check(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
        check::check(dataset, checker)
    }

    fn conform(&self, wanted: &mut Document, template: &Document, _: &Hints) {
        // The dict's order is that of the records. A names file's is known only to its template.
        if FileRole::of(wanted) != FileRole::Dict {
            key_order::follow_file(&mut wanted.root, &template.root);
        }
    }

    fn uses_elsewhere(&self, _: &Dataset, checker: &dyn Checker) -> Vec<(String, Use)> {
        uses::find(checker)
    }

    fn house_style(&self, _: &str) -> HouseStyle {
        let usual = HouseStyle::default();
        HouseStyle { indent: "    ", final_newline: false, inline_lists: true, ..usual }
    }

    fn file_set(&self) -> &dyn FileSet {
        self
    }

    fn renaming(&self) -> Option<&dyn loreport_ir::Renaming> {
        Some(self)
    }

    fn tabular(&self) -> &dyn Tabular {
        self
    }

    fn migration(&self) -> &dyn Migrate {
        self
    }
}

impl FileSet for Poi {
    fn gather(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        paths::gather(path, disk)
    }

    fn role(&self, document: &Document) -> String {
        FileRole::of(document).to_string()
    }

    fn place(
        &self,
        documents: &[Document],
        out: &Path,
        existing: &[Document],
        disk: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        paths::place(documents, out, existing, disk)
    }

    fn collapse(&self, dataset: &Dataset, documents: &[&str]) -> Option<Dataset> {
        records::fold(dataset, documents)
    }
}
