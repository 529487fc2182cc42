//! The dialects with one file for each entry: all but v1.
//!
//! A record is its file's mapping. The file's name is added where it says more: see
//! [`FILE_NAME_FIELD`] and [`FILE_ID_FIELD`].

use std::path::Path;

use foldhash::{HashMap, HashSet};
use loreport_ir::{
    Dataset, Diagnostic, Document, FILE_NAME_FIELD, Hints, Node, Result, Syntax, Value,
};

use crate::file_name::folder_name;
use crate::kind::EntityKind;
use crate::names::{TRANSLATIONS, main_name};
use crate::{TSONDB, file_name};

/// The field that holds the id in the file's name, where the entry has another. Upstream's loader
/// goes by the name, so unlike the rest of the name this is never a mere matter of taste.
pub(crate) const FILE_ID_FIELD: &str = "#file_id";

/// Joins a v2 file's own name to upstream's in [`FILE_NAME_FIELD`]. Once upstream's is another,
/// the entry has been renamed or renumbered, and the own name no longer applies.
const INSTEAD_OF: &str = " instead of ";

pub(crate) fn recognises(document: &Document) -> bool {
    matches!(document.syntax, Syntax::Yaml | Syntax::Json)
        && (EntityKind::shown_by(&document.root).is_some()
            || (is_named_as_entry(document) && !is_stray(document)))
}

/// Whether `document` has an entry's file name, but none of an entry's fields.
pub(crate) fn is_stray(document: &Document) -> bool {
    let is_in_place = || {
        let has_key = |key: &&str| document.root.child(key).is_some();
        kind_of_folder(document).is_some() && ["id", TRANSLATIONS].iter().any(has_key)
    };
    is_named_as_entry(document) && EntityKind::shown_by(&document.root).is_none() && !is_in_place()
}

/// The kind of a file's entry. The folder is what upstream goes by.
pub(crate) fn kind_of(document: &Document) -> EntityKind {
    kind_of_folder(document)
        .or_else(|| EntityKind::shown_by(&document.root))
        .unwrap_or(EntityKind::Patron)
}

pub(crate) fn role(document: &Document) -> String {
    let id = file_name::uuid(document.file_name()).or_else(|| document.root.text_of("id"));
    format!("{} {}", kind_of(document).name(), id.unwrap_or_default())
}

/// The fields of each record.
pub(crate) fn read(documents: &[Document], hints: &Hints) -> Result<Vec<Node>> {
    // The folders of the database's other entities have files of the same names.
    if hints.dialect.is_none() && documents.iter().all(is_stray) {
        let message = "there is no patron or patron category here";
        return Err(Diagnostic::error("unrecognised", message).into());
    }
    let entries = documents.iter().filter(|document| !is_stray(document));
    entries.map(read_entry).collect()
}

pub(crate) fn write(dataset: &Dataset) -> Result<Vec<Document>> {
    let syntax = if dataset.dialect == TSONDB { Syntax::Json } else { Syntax::Yaml };
    let mut taken = HashSet::default();
    let mut namesakes: HashMap<_, usize> = HashMap::default();
    let documents = dataset.records.iter().map(|record| {
        let kind = EntityKind::of(record)?;
        let mut root = Node { name: "".into(), ..record.fields.clone() };
        // A record that was copied to make a new one still has the name of the original's file.
        let own =
            take_file_name(&mut root, syntax).filter(|name| taken.insert((kind, name.clone())));
        let name = own.unwrap_or_else(|| match syntax {
            Syntax::Json => loop {
                let count = namesakes.entry((kind, main_name(&record.fields))).or_default();
                let name = file_name::invented(kind, &root, *count);
                *count += 1;
                if taken.insert((kind, name.clone())) {
                    break name;
                }
            },
            _ => file_name::usual(&root),
        });
        let folder = if syntax == Syntax::Json { kind.singular() } else { kind.plural() };
        Ok(Document { path: Path::new(folder).join(name), syntax, root })
    });
    documents.collect()
}

/// Refuses an entry that has one of the keys that records use for other things.
pub(crate) fn require_unreserved(entry: &Node, reserved: &[&str]) -> Result<()> {
    let Some(key) = reserved.iter().find_map(|key| entry.child(key)) else { return Ok(()) };
    let message = format!("`{}` cannot be a key of this file's entries", key.name);
    Err(Diagnostic::error("reserved-key", message).at(key.span).help("rename the key").into())
}

/// The kind that the file's folder is named after.
pub(crate) fn kind_of_folder(document: &Document) -> Option<EntityKind> {
    EntityKind::named(&folder_name(document.path.parent()?)?)
}

fn is_named_as_entry(document: &Document) -> bool {
    file_name::syntax(document.file_name()) == Some(document.syntax)
}

fn read_entry(document: &Document) -> Result<Node> {
    let root = &document.root;
    if !matches!(root.value, Value::Map(_)) || !root.name.is_empty() {
        let problem = Diagnostic::error("not-an-entry", "this file is not one entry's mapping");
        let help = "only the v1 dialect has lists of entries";
        return Err(problem.help(help).in_file(document.path.display()).into());
    }
    require_unreserved(root, &[FILE_NAME_FIELD, FILE_ID_FIELD])?;
    let mut fields = Node { name: kind_of(document).name().into(), ..root.clone() };
    let name = document.file_name();
    let usual = file_name::usual(root);
    if is_named_as_entry(document) && name != usual {
        let is_uuid = document.syntax == Syntax::Json;
        let own = if is_uuid { name.to_owned() } else { [name, INSTEAD_OF, &usual].concat() };
        let id = if is_uuid { None } else { root.child("id").and_then(Node::as_integer) };
        let other_id = file_name::id(name).filter(|&in_name| id.is_some_and(|id| id != in_name));
        fields.children_mut().push(Node::leaf(FILE_NAME_FIELD, own));
        fields.children_mut().extend(other_id.map(|id| Node::new(FILE_ID_FIELD, id)));
    }
    Ok(fields)
}

/// Takes the `#` fields out of `entry`, and returns the file name if it still suits the entry.
fn take_file_name(entry: &mut Node, syntax: Syntax) -> Option<String> {
    entry.remove(FILE_ID_FIELD);
    let field = entry.remove(FILE_NAME_FIELD)?;
    let name = match field.text().rsplit_once(INSTEAD_OF) {
        Some((name, usual)) if usual == file_name::usual(entry) => name,
        Some(_) => return None,
        None => field.text(),
    };
    (file_name::syntax(name) == Some(syntax)).then(|| name.to_owned())
}
