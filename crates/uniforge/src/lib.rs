//! The metaphysics of UniForge, a character builder for the Unisystem games.
//!
//! Its manual documents the fields, but no file of it is known. So the reader fits itself to the
//! user's file: records hold the fields under our names, and the document record holds what the
//! file calls each of them.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod books;
mod check;
mod clues;
mod columns;
mod cost;
mod dialect;
mod field;
mod mapping;
mod migrate;
mod pair;
mod prerequisites;
mod renames;
mod schema;
mod spellings;
mod table;
mod values;
mod xml;

use std::path::{Path, PathBuf};

use loreport_ir::columns::Tabular;
use loreport_ir::entry::Migrate;
use loreport_ir::{
    About, Checker, Dataset, Diagnostic, Disk, Document, FileSet, Format, Hints, Kept, Node,
    Record, Result, Schema, Syntax,
};
use loreport_syntax::spelling::{self, Template};

use crate::mapping::{Mapping, Overrides};

const XML: &str = "xml";
const CSV: &str = "csv";
const TSV: &str = "tsv";

/// The kind of both powers and vulnerabilities.
const METAPHYSIC: &str = "metaphysic";

static ABOUT: About = About {
    name: "uniforge",
    title: "UniForge metaphysics (Unisystem)",
    dialects: &[
        (XML, "XML with any names; a fresh file has loreport's own layout"),
        (CSV, "a table headed with the program's labels; an HTML export is read as one"),
        (TSV, "the same table with tabs"),
    ],
    extensions: &["xml", "csv", "tsv"],
    archive_extension: None,
    is_fallback: false,
};

/// The UniForge format.
pub struct UniForge;

/// What a file was found to hold.
struct Extracted {
    dialect: &'static str,
    /// The fields of each record.
    records: Vec<Node>,
    /// What was matched to what, a line each.
    notes: Vec<Diagnostic>,
}

fn read(documents: &[Document], hints: &Hints) -> Result<Extracted> {
    let overrides = Overrides::of(&hints.map)?;
    match documents {
        [Document { syntax: Syntax::Xml, root, .. }] => xml::read(root, &overrides),
        [Document { syntax: Syntax::Html, root, .. }] => table::import(root, &overrides),
        [document @ Document { syntax: Syntax::Table, root, .. }] => {
            table::read(root, table::dialect(document, hints), &overrides)
        }
        _ => {
            let message = "metaphysics are read from XML, a table or HTML, and this is none";
            let help = "a table's name must end in .csv or .tsv";
            Err(Diagnostic::error("wrong-format", message).help(help).into())
        }
    }
}

impl Format for UniForge {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, hints: &Hints) -> bool {
        // No other format lets a file choose the names of its fields, so a map of them points here.
        // A table may be a sheet of any format's records, though.
        if !hints.map.fields.is_empty() && matches!(document.syntax, Syntax::Xml | Syntax::Html) {
            return true;
        }
        match document.syntax {
            Syntax::Xml => xml::recognises(&document.root),
            Syntax::Table => table::recognises(&document.root),
            Syntax::Html => document.root.children().iter().any(table::recognises),
            _ => false,
        }
    }

    fn read(&self, documents: &[Document], hints: &Hints) -> Result<Dataset> {
        let Extracted { dialect, records, .. } = read(documents, hints)?;
        Ok(dataset(dialect, records))
    }

    fn notes(&self, documents: &[Document], hints: &Hints) -> Vec<Diagnostic> {
        read(documents, hints).map(|reading| reading.notes).unwrap_or_default()
    }

    fn hints_for(&self, dataset: &Dataset) -> Hints {
        let mut hints = Hints { dialect: Some(dataset.dialect), ..Hints::default() };
        let entries = (dataset.dialect == XML).then(|| xml::entry_paths(dataset));
        hints.map.fields = Mapping::for_writing(dataset).to_overrides(entries);
        hints
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        if let Some(other) = dataset.items().find(|record| record.kind() != METAPHYSIC) {
            let message = format!("a UniForge file cannot hold {}", other.title());
            let problem = Diagnostic::error("unwritable", message).on(other, &other.fields);
            return Err(problem.help("a record's kind must be `metaphysic`").into());
        }
        let (syntax, root) = match dataset.dialect {
            XML => (Syntax::Xml, xml::write(dataset)?),
            _ => (Syntax::Table, table::write(dataset)?),
        };
        Ok(vec![Document { path: format!("metaphysics.{}", dataset.dialect).into(), syntax, root }])
    }

    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema> {
        Box::new(schema::UniForgeSchema::of(dataset))
    }

    fn check(&self, dataset: &Dataset, _: &dyn Checker) -> Vec<Diagnostic> {
        check::check(dataset)
    }

    fn conform(&self, wanted: &mut Document, template: &Document, hints: &Hints) {
        let read = self.read(std::slice::from_ref(template), hints);
        if let Ok([canonical]) = read.and_then(|dataset| self.write(&dataset)).as_deref() {
            let template = Template { original: &template.root, canonical: &canonical.root };
            spelling::restore(&mut wanted.root, template, &pair::respell);
        }
    }

    fn reconcile(&self, new: &Dataset, existing: &Dataset, _: bool) -> Option<(Dataset, Kept)> {
        dialect::is_foreign(new, existing)
            .then(|| (dialect::adopt(new, existing), Kept::NamesAndFields))
    }

    fn dialect_for(&self, extension: &str, current: &'static str) -> &'static str {
        ABOUT.dialect(extension).unwrap_or(current)
    }

    fn file_set(&self) -> &dyn FileSet {
        self
    }

    fn tabular(&self) -> &dyn Tabular {
        self
    }

    fn renaming(&self) -> Option<&dyn loreport_ir::Renaming> {
        Some(self)
    }

    fn migration(&self) -> &dyn Migrate {
        self
    }
}

impl FileSet for UniForge {
    fn place(
        &self,
        _: &[Document],
        out: &Path,
        _: &[Document],
        _: &dyn Disk,
    ) -> Result<Vec<PathBuf>> {
        if loreport_syntax::guess(out, "") != Some(Syntax::Html) {
            return Ok(vec![out.to_owned()]);
        }
        let problem =
            Diagnostic::error("import-only", "loreport reads HTML, and does not write it");
        Err(problem.help("name a .xml, .csv or .tsv output").in_file(out.display()).into())
    }
}

fn dataset(dialect: &'static str, records: impl IntoIterator<Item = Node>) -> Dataset {
    let empty = Dataset { format: ABOUT.name, dialect, records: Vec::new() };
    let schema = schema::UniForgeSchema::of(&empty);
    empty.with_records(records.into_iter().map(|fields| Record::new(fields, &schema)).collect())
}
