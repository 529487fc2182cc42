//! A Chummer file's tree as records, and back.
//!
//! An item of a section is a record if the section holds structured items. Lists of plain text,
//! such as `categories`, stay in the document record with everything else.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::outline::{self, Part, Placed};
use loreport_ir::wording::plural;
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Document, FILE_NAME_FIELD, Hints, Node, Record, Result,
    SECTION_FIELD, Str, Syntax, Value,
};

use crate::file_name::FileName;
use crate::schema::ChummerSchema;
use crate::sr4::is_old_custom_file;
use crate::{ABOUT, CHUMMER2, MENTOR, ROOT, SR4, SR5};

/// The document's field for a root element that is not `chummer`.
pub(crate) const ROOT_FIELD: &str = "#root";

pub(crate) fn read(document: &Document, hints: &Hints) -> Result<Dataset> {
    let (mut frame, placed) = outline::split(&document.root, &classify);
    let dialect = hints.dialect.unwrap_or_else(|| infer_dialect(document, &frame, &placed));
    let schema = ChummerSchema::for_reading(dialect, placed.iter().map(|placed| &placed.node));
    let mut usual_sections = UsualSections::default();
    let mut records = Vec::with_capacity(placed.len() + 1);
    for Placed { section, mut node } in placed {
        if section != usual_sections.of(&node.name) {
            node.children_mut().push(Node::leaf(SECTION_FIELD, section));
        }
        records.push(Record::new(node, &schema));
    }
    let root = std::mem::replace(&mut frame.name, DOCUMENT.into());
    let name = FileName::parse(document.file_name());
    let own_fields = [
        name.map(|name| Node::leaf(FILE_NAME_FIELD, name.to_string())),
        (root != ROOT).then(|| Node::leaf(ROOT_FIELD, root)),
    ];
    frame.children_mut().extend(own_fields.into_iter().flatten());
    records.push(Record::new(frame, &schema));
    Ok(Dataset { format: ABOUT.name, dialect, records })
}

pub(crate) fn write(dataset: &Dataset) -> Result<Document> {
    if dataset.of_kind(DOCUMENT).count() > 1 {
        let message = "a Chummer dataset is one file, so it has one record of kind `document`";
        return Err(Diagnostic::error("unwritable", message).into());
    }
    let mut frame = dataset.document().map(|document| document.fields.clone()).unwrap_or_default();
    let path =
        frame.remove(FILE_NAME_FIELD).map_or("mentors.xml".into(), |name| name.text().into());
    frame.name = frame.remove(ROOT_FIELD).map_or(ROOT.into(), |root| root.text().into());
    frame.value = Value::markup(frame.children().to_vec());

    let mut usual_sections = UsualSections::default();
    let mut last_sections: HashMap<&str, Str> = HashMap::new();
    let placed = dataset.items().map(|record| {
        let mut node = record.fields.clone();
        let section = node.remove(SECTION_FIELD).map(|section| section.text().into());
        let section = section.unwrap_or_else(|| {
            // A new `query` joins the others in `xpathqueries`, and does not start a section
            // `queries`.
            let usual = usual_sections.of(record.kind());
            match last_sections.get(record.kind()) {
                Some(last) if frame.child(usual).is_none() => last.clone(),
                _ => usual.into(),
            }
        });
        last_sections.insert(record.kind(), section.clone());
        if node.elements().next().is_none() {
            node.value = Value::markup(node.children().to_vec());
        }
        Placed { section, node }
    });
    Ok(Document { path, syntax: Syntax::Xml, root: outline::join(&frame, placed) })
}

fn classify(ancestors: &[&Node]) -> Vec<Part> {
    let Some(parent) = ancestors.last() else { return Vec::new() };
    // A language file holds one `chummer` element for each data file.
    let holds_sections = ancestors.len() == 1 || parent.name == ROOT;
    let is_structured = |child: &Node| child.name == MENTOR || child.elements().next().is_some();
    let holds_records = parent.elements().any(is_structured);
    let part = |child: &Node| match child.is_element() {
        true if holds_sections => Part::Section,
        true if holds_records && child.name != DOCUMENT => Part::Record,
        _ => Part::Other,
    };
    parent.children().iter().map(part).collect()
}

fn infer_dialect(document: &Document, frame: &Node, records: &[Placed]) -> &'static str {
    let any_has = |field| records.iter().any(|placed| placed.node.child(field).is_some());
    // A dialect shows in its first records, so a large file need not be searched whole.
    let mentor_has = |field| {
        records
            .iter()
            .take(200)
            .any(|placed| placed.node.name == MENTOR && placed.node.child(field).is_some())
    };
    let is_whole_mentor = mentor_has("category") && mentor_has("source");
    if mentor_has("magician") || mentor_has("bonusm") {
        CHUMMER2
    } else if !any_has("id")
        && (is_whole_mentor
            || frame.text_of("version").is_some_and(|version| version.starts_with('-'))
            || is_old_custom_file(document))
    {
        SR4
    } else {
        SR5
    }
}

/// The section that a record stands in unless it says otherwise: the plural of its kind.
#[derive(Default)]
struct UsualSections {
    kind: Str,
    section: String,
}

impl UsualSections {
    fn of(&mut self, kind: &str) -> &str {
        if self.kind != kind {
            *self = Self { kind: kind.into(), section: plural(kind) };
        }
        &self.section
    }
}
