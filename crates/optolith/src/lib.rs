//! Optolith's patrons and patron categories, in the five generations of its database.
//!
//! A record's fields are its entry's own keys, as its dialect spells them. Only v1 is regrouped,
//! since it splits an entry over several files. What a file's name alone says is in `#` fields.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod check;
mod columns;
mod dialect;
mod entry_files;
mod file_name;
mod folders;
mod kind;
mod list_files;
mod migrate;
mod names;
mod schema;
mod terms;
mod vocabulary;
mod words;

use std::path::{Path, PathBuf};

use loreport_ir::columns::Tabular;
use loreport_ir::entry::Migrate;
use loreport_ir::{
    About, Checker, Dataset, Diagnostic, Disk, Document, FileSet, Format, Hints, HouseStyle, Kept,
    Result, Schema,
};

use crate::dialect::{V2, V2_EARLY, V2_TUPLE};
use crate::kind::EntityKind;
pub use crate::terms::numbered_entities;

const V1: &str = "v1";
const TSONDB: &str = "tsondb";

static ABOUT: About = About {
    name: "optolith",
    title: "Optolith patrons and patron categories (The Dark Eye 5)",
    dialects: &[
        (V2, "one YAML file an entry, with powers under level1 to level3"),
        (V2_TUPLE, "schemas 0.5 to 0.17: as v2, with powers as three lists"),
        (V2_EARLY, "schemas 0.1 to 0.4: references are plain numbers"),
        (V1, "the 1.x app: YAML lists, split into univ/ and a folder for each locale"),
        (TSONDB, "schemas from 0.18: one JSON file an entry, named by a UUID"),
    ],
    extensions: &["yml", "yaml", "json"],
    archive_extension: None,
    is_fallback: false,
};

/// The Optolith format.
pub struct Optolith;

impl Format for Optolith {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, _: &Hints) -> bool {
        entry_files::recognises(document) || list_files::recognises(document)
    }

    fn read(&self, documents: &[Document], hints: &Hints) -> Result<Dataset> {
        let dialect = hints.dialect.unwrap_or_else(|| dialect::infer(documents));
        let read = if dialect == V1 { list_files::read } else { entry_files::read };
        let schema = schema::OptolithSchema::new(dialect);
        let records = read(documents, hints)?.into_iter();
        let records = records.map(|fields| loreport_ir::Record::new(fields, &schema)).collect();
        Ok(Dataset { format: ABOUT.name, dialect, records })
    }

    fn notes(&self, documents: &[Document], _: &Hints) -> Vec<Diagnostic> {
        let strays = documents.iter().filter(|document| entry_files::is_stray(document));
        let message =
            |stray: &Document| format!("{} is no patron and is left alone", stray.path.display());
        strays.map(|stray| Diagnostic::note("not-read", message(stray))).collect()
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        if dataset.dialect == V1 { list_files::write(dataset) } else { entry_files::write(dataset) }
    }

    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema> {
        Box::new(schema::OptolithSchema::of(dataset))
    }

    fn check(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
        check::check(dataset, checker)
    }

    fn conform(&self, wanted: &mut Document, template: &Document, _: &Hints) {
        list_files::conform(wanted, template);
    }

    fn reconcile(&self, new: &Dataset, existing: &Dataset, _: bool) -> Option<(Dataset, Kept)> {
        let has =
            |dataset: &Dataset, kind: EntityKind| dataset.of_kind(kind.name()).next().is_some();
        let lacking = EntityKind::ALL.into_iter().find(|&kind| !has(new, kind))?;
        // Each kind has files of its own, and data read from one kind's says nothing of the
        // other's.
        if new.items().next().is_none()
            || !EntityKind::ALL.into_iter().all(|kind| has(existing, kind))
        {
            return None;
        }
        let mut records = new.records.clone();
        records.extend(existing.of_kind(lacking.name()).cloned());
        records.sort_by_key(|record| (record.is_document(), EntityKind::of(record).ok()));
        let mut whole = new.with_records(records);
        list_files::keep_lists(&mut whole, existing, lacking);
        Some((whole, Kept::Kind(lacking.name())))
    }

    fn dialect_for(&self, extension: &str, current: &'static str) -> &'static str {
        match extension {
            "yml" | "yaml" if current == TSONDB => V2,
            _ => current,
        }
    }

    fn house_style(&self, dialect: &str) -> HouseStyle {
        let quoted_keys: &[_] = if dialect == TSONDB { &[] } else { &["name"] };
        HouseStyle { quoted_keys, ..HouseStyle::default() }
    }

    fn file_set(&self) -> &dyn FileSet {
        self
    }

    fn tabular(&self) -> &dyn Tabular {
        self
    }

    fn migration(&self) -> &dyn Migrate {
        self
    }
}

impl FileSet for Optolith {
    fn gather(&self, path: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        folders::gather(path, disk)
    }

    fn passed_over(&self, gathered: &[PathBuf], disk: &dyn Disk) -> Vec<Diagnostic> {
        folders::passed_over(gathered, disk)
    }

    fn role(&self, document: &Document) -> String {
        match list_files::ListFile::of(document) {
            Some(list) => list.to_string(),
            None => entry_files::role(document),
        }
    }

    fn place(
        &self,
        documents: &[Document],
        out: &Path,
        existing: &[Document],
        disk: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        folders::place(documents, out, existing, disk)
    }
}
