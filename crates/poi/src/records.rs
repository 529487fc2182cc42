//! The files' entries as one record for each id, and back.
//!
//! An id that a file repeats is several records: its second entry in any file belongs to the
//! second record with that id.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Diagnostic, Document, Error, Node, Record, Result, Str, Syntax, Value};

use crate::file::{CONTENT, PoiFile};
use crate::file_name::{FileRole, is_safe_language};
use crate::paths::{self};
use crate::schema::{PoiSchema, dict_fields, display_names};
use crate::{ABOUT, DIALECT, ID, NAMES, POI};

/// The field that holds a dict entry that has no keys to become fields.
pub(crate) const VALUE: &str = "#value";

/// What is put before a key of the dict that would pass for one of the record's own fields.
const ESCAPE: &str = "dict:";

pub(crate) fn read(documents: &[Document]) -> Result<Dataset> {
    let mut places: Vec<Node> = Vec::new();
    let mut frames = Vec::new();
    let mut positions: HashMap<(Str, usize), usize> = HashMap::new();
    for (role, document) in by_role(documents)? {
        let PoiFile { frame, entries } = PoiFile::split(&role, &document.root);
        frames.push(frame);
        let mut seen: HashMap<&str, usize> = HashMap::with_capacity(entries.len());
        for entry in &entries {
            let repeat = *seen.entry(&entry.name).and_modify(|count| *count += 1).or_default();
            let position = *positions.entry((entry.name.clone(), repeat)).or_insert_with(|| {
                let id = Node::leaf(ID, entry.name.clone()).at(entry.span);
                places.push(Node::map(POI, [id]).at(entry.span));
                places.len() - 1
            });
            add_entry(&mut places[position], &role, entry);
        }
    }
    let records = places.into_iter().chain(frames).map(|fields| Record::new(fields, &PoiSchema));
    Ok(Dataset { format: ABOUT.name, dialect: DIALECT, records: records.collect() })
}

fn by_role(documents: &[Document]) -> Result<BTreeMap<FileRole, &Document>> {
    let mut files = BTreeMap::new();
    for document in documents {
        Document::sole(std::slice::from_ref(document), Syntax::Json, &ABOUT)?;
        let role = FileRole::of(document);
        if let Some(other) = files.insert(role.clone(), document) {
            let (first, second) = (other.path.display(), document.path.display());
            let message = format!("{first} and {second} are one dataset, and both hold the {role}");
            let help = "rename one of them, or move it to another folder";
            return Err(Diagnostic::error("several-files", message).help(help).into());
        }
    }
    Ok(files)
}

fn add_entry(place: &mut Node, role: &FileRole, entry: &Node) {
    let renamed = |name: &str, node: &Node| Node { name: name.into(), ..node.clone() };
    match (role, &entry.value) {
        (FileRole::Dict, Value::Map(keys)) if !keys.is_empty() => {
            let is_reserved = |key: &str| {
                [ID, NAMES].contains(&key) || key.starts_with(['#', '@']) || key.starts_with(ESCAPE)
            };
            place.children_mut().extend(keys.iter().map(|key| {
                if is_reserved(&key.name) {
                    renamed(&format!("{ESCAPE}{}", key.name), key)
                } else {
                    key.clone()
                }
            }));
        }
        (FileRole::Dict, _) => place.children_mut().push(renamed(VALUE, entry)),
        (FileRole::Names(language), _) => match place.child_mut(NAMES) {
            Some(names) => names.children_mut().push(renamed(language, entry)),
            None => place.children_mut().push(Node::map(NAMES, [renamed(language, entry)])),
        },
    }
}

/// The key in the dict that a field stands for.
pub(crate) fn dict_key(field: &Node) -> &str {
    field.name.strip_prefix(ESCAPE).unwrap_or(&field.name)
}

pub(crate) fn write(dataset: &Dataset) -> Result<Vec<Document>> {
    let document = |(role, file): (FileRole, PoiFile)| {
        Ok(Document { path: paths::usual(&role), syntax: Syntax::Json, root: file.join(&role)? })
    };
    files(dataset)?.into_iter().map(document).collect()
}

fn files(dataset: &Dataset) -> Result<BTreeMap<FileRole, PoiFile>> {
    let empty = |role: &FileRole| PoiFile { frame: role.frame(), entries: Vec::new() };
    let mut files = BTreeMap::new();
    for record in dataset.records.iter().filter(|record| record.is_document()) {
        let Some(role) = FileRole::stated(&record.fields) else {
            let message = "a `document` record needs `file`: `dict`, or `names` with a `language`";
            return Err(unwritable(record, &record.fields, message));
        };
        require_safe(&role, record, &record.fields)?;
        let file = PoiFile { frame: record.fields.clone(), entries: Vec::new() };
        if files.insert(role, file).is_some() {
            let message = "two `document` records stand for one file";
            return Err(unwritable(record, &record.fields, message));
        }
    }
    for record in dataset.items() {
        for (role, entry) in entries(record)? {
            files.entry(role).or_insert_with_key(empty).entries.push(entry);
        }
    }
    if files.is_empty() {
        files.insert(FileRole::Dict, empty(&FileRole::Dict));
    }
    Ok(files)
}

/// What `record` puts in each file.
fn entries(record: &Record) -> Result<Vec<(FileRole, Node)>> {
    let fields = &record.fields;
    if record.kind() != POI {
        return Err(unwritable(record, fields, "every record must be of kind `poi` or `document`"));
    }
    let Some(id) = fields.child(ID).and_then(Node::as_text) else {
        return Err(unwritable(record, fields, "a point of interest needs an `id` that is text"));
    };
    if let Some(names) = fields.child(NAMES).filter(|names| !matches!(names.value, Value::Map(_))) {
        let message = "`names` must give each name its language, as in {\"en\": \"the lake\"}";
        return Err(unwritable(record, names, message));
    }
    let mut entries = Vec::new();
    for name in display_names(fields) {
        let role = FileRole::Names(name.name.clone());
        require_safe(&role, record, name)?;
        entries.push((role, Node { name: id.into(), ..name.clone() }));
    }
    let keys =
        dict_fields(fields).map(|field| Node { name: dict_key(field).into(), ..field.clone() });
    let keys: Vec<_> = keys.collect();
    let value = match fields.child(VALUE) {
        None if keys.is_empty() && !entries.is_empty() => return Ok(entries),
        None => Value::Map(keys.into()),
        Some(whole) if keys.len() == 1 => whole.value.clone(),
        Some(whole) => {
            let message = "`#value` is the whole entry; remove it to give the entry other fields";
            return Err(unwritable(record, whole, message));
        }
    };
    entries.push((FileRole::Dict, Node::new(id, value).at(fields.span)));
    Ok(entries)
}

/// A language becomes part of a path, so it must be able to name nothing but itself.
fn require_safe(role: &FileRole, record: &Record, node: &Node) -> Result<()> {
    match role {
        FileRole::Names(language) if !is_safe_language(language) => {
            let problem = Diagnostic::error("bad-language", format!("`{language}` is no language"))
                .help("use a code of letters, digits, `-` and `_`, such as `en` or `pt-BR`");
            Err(problem.on(record, node).into())
        }
        _ => Ok(()),
    }
}

fn unwritable(record: &Record, node: &Node, message: &str) -> Error {
    Diagnostic::error("unwritable", message).on(record, node).into()
}

/// See [`Format::fold`](loreport_ir::Format::fold).
pub(crate) fn fold(dataset: &Dataset, keys: &[&str]) -> Option<Dataset> {
    let is_chosen = |role: &FileRole| keys.contains(&role.to_string().as_str());
    let (mut spread, mut whole) = (Vec::new(), Vec::new());
    for document in write(dataset).ok()? {
        let role = FileRole::of(&document);
        if is_chosen(&role) {
            let mut frame = role.frame();
            frame.children_mut().push(Node::new(CONTENT, document.root.value));
            whole.push(Record::new(frame, &PoiSchema));
        } else {
            spread.push(document);
        }
    }
    if whole.is_empty() {
        return None;
    }
    let mut collapsed = read(&spread).ok()?;
    collapsed.records.extend(whole);
    Some(collapsed)
}
