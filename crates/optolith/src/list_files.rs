//! The v1 dialect, where an entry is split over a shared list and one list for each locale.
//!
//! A record is the shared half, with each locale's half under `translations.<locale>`. The halves
//! are joined by id. One record of kind `document` lists the files, since some may be empty.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::path::Path;

use foldhash::HashMap;
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Document, Hints, Node, Record, Result, Syntax, Value,
};

use crate::entry_files::require_unreserved;
use crate::file_name::{extension, folder_name};
use crate::kind::EntityKind;
use crate::names::TRANSLATIONS;

/// The folder of the shared halves.
const SHARED: &str = "univ";

/// The locale of a list of names that is not in a locale's folder: BCP 47's "undetermined".
const NO_LOCALE: &str = "und";

/// The document's field that lists the files.
pub(crate) const FILES_FIELD: &str = "#files";

/// The field of an entry whose shared half is only an id, and would otherwise not be written.
pub(crate) const SHARED_FIELD: &str = "#shared";

/// One of the files of a v1 database. They sort in the order in which they are joined.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ListFile {
    pub(crate) kind: EntityKind,
    /// `None` for the shared half.
    pub(crate) locale: Option<String>,
}

impl ListFile {
    /// The file that `path` is, if both its name and its folder's say so.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        Some(Self { kind: kind_in_name(path)?, locale: half_in(path.parent()?)? })
    }

    /// The file that `document` is. Its content tells what its path does not.
    pub(crate) fn of(document: &Document) -> Option<Self> {
        let entries = match &document.root.value {
            Value::List(entries) => entries,
            Value::Null => return Self::at(&document.path),
            _ => return None,
        };
        let shown = entries.iter().find_map(EntityKind::shown_by);
        let is_names = shown.is_none() && entries.iter().any(|entry| entry.child("name").is_some());
        let half = document.path.parent().and_then(half_in);
        Some(Self {
            kind: kind_in_name(&document.path).or(shown).unwrap_or(EntityKind::Patron),
            locale: half.unwrap_or_else(|| is_names.then(|| NO_LOCALE.to_owned())),
        })
    }
}

impl fmt::Display for ListFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}.yaml", self.locale.as_deref().unwrap_or(SHARED), self.kind.plural())
    }
}

pub(crate) fn recognises(document: &Document) -> bool {
    // A list of names looks like many other lists, so only the file's name can vouch for it.
    let is_vouched_for = document.file_name().to_lowercase().contains("patron");
    let has_entry =
        || document.root.children().iter().any(|entry| EntityKind::shown_by(entry).is_some());
    document.syntax == Syntax::Yaml
        && ListFile::of(document).is_some()
        && (is_vouched_for || has_entry())
}

/// The fields of each record.
pub(crate) fn read(documents: &[Document], _: &Hints) -> Result<Vec<Node>> {
    let mut files = BTreeMap::new();
    for document in documents {
        let refusal = |message: &str| {
            Diagnostic::error("not-an-entry", message).in_file(document.path.display())
        };
        let file = ListFile::of(document)
            .ok_or_else(|| refusal("a v1 file is a list of entries, and this is not"))?;
        if files.insert(file, document).is_some() {
            let problem = refusal("this folder has the same list under another name too");
            return Err(problem.help("remove one of the two files").into());
        }
    }
    let mut records = Vec::new();
    for kind in EntityKind::ALL {
        let mut join = Join::default();
        for (file, document) in files.iter().filter(|(file, _)| file.kind == kind) {
            join.add(document.root.children(), file.locale.as_deref())?;
        }
        records.extend(join.entries.into_iter().map(|entry| entry.into_fields(kind)));
    }
    records.push(Node::map(DOCUMENT, [files_field(files.keys())]));
    Ok(records)
}

pub(crate) fn write(dataset: &Dataset) -> Result<Vec<Document>> {
    let mut files: BTreeMap<_, Vec<Node>> =
        listed(dataset).into_iter().map(|file| (file, Vec::new())).collect();
    for record in dataset.items() {
        let kind = EntityKind::of(record)?;
        for (locale, half) in halves(record)? {
            files.entry(ListFile { kind, locale }).or_default().push(half);
        }
    }
    let documents = files.into_iter().map(|(file, entries)| Document {
        path: file.to_string().into(),
        syntax: Syntax::Yaml,
        root: Node::new("", Value::List(entries.into())),
    });
    Ok(documents.collect())
}

/// The files that `dataset` says it was read from.
pub(crate) fn listed(dataset: &Dataset) -> Vec<ListFile> {
    let paths = dataset.of_kind(DOCUMENT).flat_map(|document| document.fields.all(FILES_FIELD));
    paths.flat_map(Node::children).filter_map(|path| ListFile::at(Path::new(path.text()))).collect()
}

/// Gives a locale's list the order that it has in `template`, which the join forgets.
pub(crate) fn conform(wanted: &mut Document, template: &Document) {
    let Some(file) = ListFile::of(wanted) else { return };
    if wanted.root.children().is_empty() && template.root.value == Value::Null {
        wanted.root.value = Value::Null;
    } else if file.locale.is_some() {
        let old = template.root.children();
        let mut places = places_by_id(old.iter());
        let mut rank = None;
        let ranked = std::mem::take(wanted.root.children_mut()).into_iter().map(|mut entry| {
            let was = entry.child("id").and_then(|id| places.get_mut(&id.value)?.pop_front());
            if let Some(at) = was.and_then(|was| id_position(&old[was])) {
                let keys = entry.children_mut();
                let last = at.min(keys.len() - 1);
                keys[..=last].rotate_left(1);
            }
            // A new entry goes after the one that precedes it in the dataset.
            rank = was.or(rank);
            (rank, entry)
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        wanted.root.value = Value::List(ranked.into_iter().map(|(_, entry)| entry).collect());
    }
}

/// Whether a record has only names, and no entry in the shared list.
pub(crate) fn lacks_shared_half(fields: &Node) -> bool {
    let others = fields.children().iter().filter(|field| field.name != TRANSLATIONS);
    let has_id = fields.child("id").is_some();
    fields.child(TRANSLATIONS).is_some() && others.count() == usize::from(has_id)
}

/// Which half of the entries a folder holds, judging by its name: one locale's names, or the shared
/// fields.
pub(crate) fn half_in(folder: &Path) -> Option<Option<String>> {
    match folder_name(folder)? {
        name if name.eq_ignore_ascii_case(SHARED) => Some(None),
        name => is_locale(&name).then_some(Some(name)),
    }
}

/// Whether `name` is a language with a region or a script, as all of upstream's locales are. A
/// language alone does not pass, because folders are more often called `db` or `old`.
fn is_locale(name: &str) -> bool {
    let Some((language, subtags)) = name.split_once(['-', '_']) else { return name == NO_LOCALE };
    let is_subtag =
        |part: &str| part.len() == 2 || (part.len() == 4 && part.starts_with(char::is_uppercase));
    name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
        && matches!(language.len(), 2 | 3)
        && subtags.split(['-', '_']).all(is_subtag)
}

fn kind_in_name(path: &Path) -> Option<EntityKind> {
    if !matches!(&*extension(path), "yaml" | "yml") {
        return None;
    }
    let stem = path.file_stem()?;
    EntityKind::ALL.into_iter().find(|kind| stem.eq_ignore_ascii_case(kind.plural()))
}

fn id_position(entry: &Node) -> Option<usize> {
    entry.children().iter().position(|key| key.name == "id")
}

/// Where each id occurs. The second entry with an id pairs with the second in the other list.
fn places_by_id<'a>(entries: impl Iterator<Item = &'a Node>) -> HashMap<Value, VecDeque<usize>> {
    let mut places: HashMap<_, VecDeque<_>> = HashMap::default();
    for (index, entry) in entries.enumerate() {
        if let Some(id) = entry.child("id") {
            places.entry(id.value.clone()).or_default().push_back(index);
        }
    }
    places
}

/// The entries of one kind, as far as they are joined.
#[derive(Default)]
struct Join {
    entries: Vec<Joined>,
}

struct Joined {
    /// The shared half, or else just the id.
    fields: Node,
    is_shared: bool,
    translations: Vec<Node>,
}

impl Join {
    fn add(&mut self, halves: &[Node], locale: Option<&str>) -> Result<()> {
        let mut places = places_by_id(self.entries.iter().map(|entry| &entry.fields));
        for half in halves {
            if !matches!(half.value, Value::Map(_)) {
                let message = "this item is not an entry, which has an `id` and other keys";
                let problem = Diagnostic::error("not-an-entry", message).at(half.span);
                return Err(problem.help("complete it or remove it").into());
            }
            let Some(locale) = locale else {
                require_unreserved(half, &[TRANSLATIONS, SHARED_FIELD])?;
                self.push(half.clone(), true);
                continue;
            };
            let mut translation = Node { name: locale.into(), ..half.clone() };
            let id = translation.remove("id");
            let known = id.as_ref().and_then(|id| places.get_mut(&id.value)?.pop_front());
            let index = known.unwrap_or_else(|| self.push(Node::map("", id).at(half.span), false));
            self.entries[index].translations.push(translation);
        }
        Ok(())
    }

    fn push(&mut self, fields: Node, is_shared: bool) -> usize {
        self.entries.push(Joined { fields, is_shared, translations: Vec::new() });
        self.entries.len() - 1
    }
}

impl Joined {
    fn into_fields(self, kind: EntityKind) -> Node {
        let mut fields = Node { name: kind.name().into(), ..self.fields };
        if !self.translations.is_empty() {
            fields.children_mut().push(Node::map(TRANSLATIONS, self.translations));
        }
        if self.is_shared && lacks_shared_half(&fields) {
            fields.children_mut().push(Node::new(SHARED_FIELD, Value::Bool(true)));
        }
        fields
    }
}

/// The entry that each list gets for `record`.
fn halves(record: &Record) -> Result<Vec<(Option<String>, Node)>> {
    let mut shared = Node { name: "".into(), ..record.fields.clone() };
    let is_shared = !lacks_shared_half(&shared);
    shared.remove(SHARED_FIELD);
    let translations = shared.remove(TRANSLATIONS).unwrap_or_default();
    let mut halves = Vec::new();
    for translation in translations.children() {
        let locale = translation.name.as_str();
        if !is_locale(locale) {
            let message = format!("`{locale}` is no locale, so v1 has no folder for it");
            let problem = Diagnostic::error("unwritable", message).on(record, translation);
            return Err(problem.help("use a code such as en-US").into());
        }
        let keys = shared.child("id").into_iter().chain(translation.children()).cloned();
        halves.push((Some(locale.to_owned()), Node::map("", keys).at(translation.span)));
    }
    halves.extend(is_shared.then_some((None, shared)));
    Ok(halves)
}

/// Adds to the files that `dataset` lists those that `existing` has for `kind`.
pub(crate) fn keep_lists(dataset: &mut Dataset, existing: &Dataset, kind: EntityKind) {
    let kept = listed(existing).into_iter().filter(|file| file.kind == kind);
    let files: BTreeSet<_> = listed(dataset).into_iter().chain(kept).collect();
    if let Some(document) = dataset.records.iter_mut().find(|record| record.is_document())
        && document.fields.remove(FILES_FIELD).is_some()
    {
        document.fields.children_mut().push(files_field(&files));
    }
}

fn files_field<'a>(files: impl IntoIterator<Item = &'a ListFile>) -> Node {
    Node::list(FILES_FIELD, files.into_iter().map(|file| Value::from(file.to_string().as_str())))
}
