//! Any XML, JSON or YAML file that no game's format claims, or a pack of them.
//!
//! `survey` finds the file's *sections*: the lists, objects and repeated elements that hold
//! records. What is left is the `document` record, which also names the sections, so that a carrier
//! can be written back and another version can be divided in the same way.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod file_names;
mod groups;
mod headings;
mod identity;
mod likeness;
mod markup;
mod pack;
mod rules;
mod sections;
mod survey;
mod typed;
mod whole_files;

use loreport_ir::columns::{CellType, Column, Tabular};
use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::pack::FILE_FIELD;
use loreport_ir::wording::{count, series};
use loreport_ir::{
    About, Checker, DOCUMENT, Dataset, Diagnostic, Document, FieldPath, FileSet, Flag, Format,
    Grouping, Hints, Node, Record, Result, Schema, Syntax, VALUE, Value,
};

use crate::rules::Fields;
use crate::sections::{KEY_FIELD, Scope, Sections};

const JSON: &str = "json";
const JSON_LINES: &str = "jsonl";
const YAML: &str = "yaml";
const XML: &str = "xml";

/// The kind of a record that its file has no word for.
const RECORD: &str = "record";

static ABOUT: About = About {
    name: "records",
    title: "any other file of records",
    dialects: &[
        (JSON, "a JSON file"),
        (YAML, "a YAML file"),
        (XML, "an XML file"),
        (JSON_LINES, "JSON Lines, with a record a line"),
    ],
    extensions: &["json", "yaml", "yml", "xml", "jsonl", "ndjson"],
    archive_extension: None,
    is_fallback: true,
};

/// The format of last resort.
pub struct Records;

impl Format for Records {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, _: &Hints) -> bool {
        dialect_of(document).is_some()
    }

    fn read(&self, documents: &[Document], hints: &Hints) -> Result<Dataset> {
        let is_pack = hints
            .grouping
            .as_ref()
            .map_or(hints.is_pack, |stated| Sections::from_node(stated).scope() == Scope::Pack);
        let dialect = dialect_of_all(documents, is_pack, hints)?;
        let sections = survey::sections(documents, dialect, hints)?;
        let (mut frame, records) =
            match sections.iter().find(|section| section.scope != Scope::Part) {
                Some(section) => {
                    let lift = |document| whole_files::lift(document, &section.kind, is_pack);
                    (Node::map(DOCUMENT, []), documents.iter().map(lift).collect())
                }
                None if dialect == XML => markup::lift(&documents[0].root, &sections),
                None => typed::lift(&documents[0].root, &sections),
            };
        frame.children_mut().extend(sections.to_field());
        let (others, records): (Vec<_>, Vec<_>) =
            records.into_iter().partition(|fields| fields.name == DOCUMENT);
        let schema = Fields { dialect, sections };
        let records = records
            .into_iter()
            .chain([frame])
            .chain(others)
            .map(|fields| Record::new(fields, &schema));
        Ok(Dataset { format: ABOUT.name, dialect, records: records.collect() })
    }

    fn notes(&self, documents: &[Document], hints: &Hints) -> Vec<Diagnostic> {
        let Ok(dataset) = self.read(documents, hints) else { return Vec::new() };
        let sections = Sections::of(&dataset);
        let found = sections.iter().map(|section| {
            format!("{} {section}", count(dataset.of_kind(&section.kind).count(), &section.kind))
        });
        let found = match series(found, "and") {
            none if none.is_empty() => "no list was found, so all of it is the `document`".into(),
            found => found,
        };
        let first = &documents[0].path;
        let pattern = first.parent().zip(first.extension()).filter(|_| hints.is_pack);
        let file = pattern.map_or(first.clone(), |(folder, extension)| {
            loreport_ir::pack::pattern(folder, &extension.to_string_lossy())
        });
        let file = file.display();
        let note = Diagnostic::note("read-as", format!("{file} is read as `records`: {found}"));
        vec![note.remedy(Flag::From.which("or a map's [records] can choose otherwise"))]
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        let sections = Sections::of(dataset);
        if let Some(stray) =
            dataset.items().find(|record| sections.of_kind(record.kind()).is_none())
        {
            let kinds = series(sections.iter().map(|section| &section.kind), "or");
            let problem = unwritable(stray, "has no section in this file");
            return Err(problem.help(format!("its kind must be {kinds}")).into());
        }
        let syntax = match dataset.dialect {
            XML => Syntax::Xml,
            YAML => Syntax::Yaml,
            JSON_LINES => Syntax::JsonLines,
            _ => Syntax::Json,
        };
        let root = match sections.iter().find(|section| section.scope != Scope::Part) {
            Some(section) if section.scope == Scope::Pack && syntax != Syntax::JsonLines => {
                return pack::put_back(
                    self.number_after(dataset, &[]).as_ref().unwrap_or(dataset),
                    syntax,
                );
            }
            Some(section) if section.scope == Scope::Pack => Node::default(),
            Some(section) => whole_files::sole_root(dataset, section, syntax)?,
            None if syntax == Syntax::Xml => markup::put_back(dataset, &sections),
            None => typed::put_back(dataset, &sections)?,
        };
        if syntax == Syntax::JsonLines && !matches!(root.value, Value::List(_)) {
            let problem = Diagnostic::error(
                "unwritable",
                "JSON Lines holds one list, and this data is not one",
            );
            return Err(problem.help("write JSON or YAML").into());
        }
        Ok(vec![Document { path: format!("records.{}", dataset.dialect).into(), syntax, root }])
    }

    fn number_after(&self, new: &Dataset, earlier: &[&Dataset]) -> Option<Dataset> {
        let schema = Fields { dialect: new.dialect, sections: Sections::of(new) };
        (schema.sections.scope() == Scope::Pack)
            .then(|| file_names::complete(new, earlier, &schema, new.dialect))?
    }

    fn file_set(&self) -> &dyn FileSet {
        self
    }

    fn hints_for(&self, dataset: &Dataset) -> Hints {
        let grouping = Some(Sections::of(dataset).to_node());
        Hints { dialect: Some(dataset.dialect), grouping, ..Hints::default() }
    }

    fn dialect_for(&self, extension: &str, current: &'static str) -> &'static str {
        match extension {
            "yml" => YAML,
            "ndjson" => JSON_LINES,
            _ => ABOUT.dialect(extension).unwrap_or(current),
        }
    }

    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema> {
        Box::new(Fields { dialect: dataset.dialect, sections: Sections::of(dataset) })
    }

    fn check(&self, dataset: &Dataset, _: &dyn Checker) -> Vec<Diagnostic> {
        rules::repeated_keys(dataset)
    }

    fn grouping(&self) -> Option<&dyn Grouping> {
        Some(self)
    }

    fn tabular(&self) -> &dyn Tabular {
        self
    }

    fn migration(&self) -> &dyn Migrate {
        self
    }
}

impl Grouping for Records {
    fn divide_alike(&self, versions: &[&Dataset]) -> Option<Vec<Dataset>> {
        // XML and JSON have no paths in common, and a table by itself has no file to divide again.
        let is_xml = versions.first()?.dialect == XML;
        let is_pack = |dataset: &Dataset| Sections::of(dataset).scope() == Scope::Pack;
        let are_packs = is_pack(versions[0]);
        let is_divisible = |dataset: &&Dataset| {
            dataset.document().is_some()
                && (dataset.dialect == XML) == is_xml
                && is_pack(dataset) == are_packs
        };
        let divisible: Vec<_> = versions.iter().copied().filter(is_divisible).collect();
        let common = Sections::common(&divisible)?.to_node();
        let divided = |version: &&Dataset| {
            let divided =
                if is_divisible(version) { self.divide_as(version, Some(&common)) } else { None };
            divided.unwrap_or_else(|| (*version).clone())
        };
        Some(versions.iter().map(divided).collect())
    }

    /// Data that cannot be written stays as it is, and whoever writes it says why.
    fn divide_as(&self, dataset: &Dataset, grouping: Option<&Node>) -> Option<Dataset> {
        let (wanted, own) = (Sections::from_node(grouping?), Sections::of(dataset));
        if wanted == own || (wanted.scope() == Scope::Pack) != (own.scope() == Scope::Pack) {
            return None;
        }
        let hints = Hints { grouping: grouping.cloned(), ..self.hints_for(dataset) };
        self.read(&self.write(dataset).ok()?, &hints).ok()
    }
}

impl Tabular for Records {
    fn kinds(&self, _: &str) -> &'static [&'static str] {
        &[RECORD]
    }

    /// A mapping's key is what the row is about, so it comes first.
    fn columns(&self, dataset: &Dataset, kind: &str) -> Vec<Column> {
        let key = Column::field(KEY_FIELD, CellType::Text);
        let is_keyed = dataset.of_kind(kind).any(|record| record.fields.child(KEY_FIELD).is_some());
        vec![if is_keyed { key.always() } else { key }]
    }

    fn under_headings(&self, dataset: &Dataset, headings: &[&str]) -> Option<Dataset> {
        headings::under_headings(dataset, headings)
    }
}

/// These records mean nothing by themselves. They reach a game's format as a table does, by the
/// names of their fields.
impl Migrate for Records {
    fn to_entries(&self, _: &Dataset, _: &mut Ledger<'_>) -> Vec<Entry> {
        Vec::new()
    }

    fn to_records(&self, _: &[Entry], _: &'static str, _: &mut Ledger<'_>) -> Vec<MappedRecord> {
        Vec::new()
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        if (dataset.dialect == XML) != (dialect == XML) {
            let [from, to] = [dataset.dialect, dialect].map(str::to_uppercase);
            let message = format!("records in {from} have no exact form in {to}");
            let remedy = Flag::To.which("FORMAT makes a game's file of them");
            return Err(Diagnostic::error("wrong-extension", message).remedy(remedy).into());
        }
        let translated = |(index, Record { fields, .. }): (usize, &Record)| {
            let is_to_json = dataset.dialect == YAML && dialect != YAML;
            let mut fields =
                if is_to_json { typed::for_json(fields, ledger) } else { fields.clone() };
            if let Some(text) = is_to_json.then(|| fields.child_mut(loreport_ir::TEXT)).flatten() {
                text.name = VALUE.into();
            }
            // A record is a map, even if it was no more than a tag on a value.
            if !matches!(fields.value, Value::Map(_)) {
                fields.value =
                    Value::Map(vec![Node::new(VALUE, std::mem::take(&mut fields.value))].into());
            }
            if let Some(file) = fields.child_mut(FILE_FIELD) {
                let name = std::path::Path::new(file.text()).with_extension(if dialect == YAML {
                    "yml"
                } else {
                    dialect
                });
                file.set_text(&name.to_string_lossy());
            }
            MappedRecord::new(index, fields)
        };
        Ok(dataset.records.iter().enumerate().map(translated).collect())
    }

    fn reword(&self, _: &FieldPath<'_>, _: &str, _: &mut Ledger<'_>) -> Option<String> {
        None
    }
}

fn dialect_of(document: &Document) -> Option<&'static str> {
    match document.syntax {
        Syntax::Json => Some(JSON),
        Syntax::JsonLines => Some(JSON_LINES),
        Syntax::Yaml => Some(YAML),
        Syntax::Xml => Some(XML),
        _ => None,
    }
}

/// The dialect of one file, or that which all the files of a pack have.
fn dialect_of_all(documents: &[Document], is_pack: bool, hints: &Hints) -> Result<&'static str> {
    let first =
        documents.first().map_or(hints.dialect.filter(|_| hints.grouping.is_some()), dialect_of);
    let unlike = documents.iter().find(|document| dialect_of(document) != first);
    let problem = |message| Diagnostic::error("wrong-format", message);
    match (first, unlike) {
        (Some(dialect), None) if is_pack || documents.len() == 1 => Ok(dialect),
        (Some(_), Some(file)) if is_pack => {
            Err(problem("this file is in another notation than the others of its table")
                .in_file(file.path.display())
                .into())
        }
        _ => {
            Err(problem("records are read from one XML, JSON or YAML file, and this is not one")
                .into())
        }
    }
}

fn unwritable(record: &Record, fault: &str) -> Diagnostic {
    Diagnostic::error("unwritable", format!("{} {fault}", record.title()))
        .on(record, &record.fields)
}
