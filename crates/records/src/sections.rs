//! The description of where a file's records are, and of what identifies them.
//!
//! It is stored in the `document` record and in patches, in the form that a map gives it:
//! `{"totem": {"at": "/totems", "key": "id", "label": "name"}}`.

use std::fmt;

use loreport_ir::wording::plural;
use loreport_ir::{DOCUMENT, Dataset, Node, Str, TEXT, VALUE};
use loreport_shape::Field;

pub(crate) const KEY_FIELD: &str = "#key";

use crate::{RECORD, XML};

/// The document's field that holds the description.
pub(crate) const SECTIONS_FIELD: &str = "#records";

pub(crate) const AT: &str = "at";
pub(crate) const KEY: &str = "key";
pub(crate) const LABEL: &str = "label";

/// What stands between the fields of a key that has several: `name + level`.
pub(crate) const KEY_JOINER: &str = " + ";

/// One place that holds records, all of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) kind: Str,
    /// The keys that lead to the list or the object. In XML, the names that lead from the root
    /// element to the repeated one.
    pub(crate) path: Vec<Str>,
    /// The field that identifies a record, or several with [`KEY_JOINER`] between them.
    pub(crate) key: Option<Str>,
    /// The field that people know a record by.
    pub(crate) label: Option<Str>,
}

impl Section {
    /// The section at `path` with the key and the label that `records` show, and no kind yet.
    pub(crate) fn learn<'a>(path: Vec<Str>, records: impl IntoIterator<Item = &'a Node>) -> Self {
        let shape = Field::learn(records);
        let is_own = |field: &&Field| !field.name().starts_with('#');
        let key = shape.child(KEY_FIELD).or_else(|| shape.key().filter(is_own));
        let sole_value = || shape.child(VALUE).or_else(|| shape.child(TEXT));
        let label = if key.is_some() { shape.label() } else { sole_value() };
        let [key, label] = [key, label].map(|field| Some(field?.name().into()));
        Self { kind: Str::default(), path, key, label }
    }

    /// Whether one of the two sections is the other, or lies within its records.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.path.starts_with(&other.path) || other.path.starts_with(&self.path)
    }

    fn from_node(node: &Node) -> Self {
        let [key, label] = [KEY, LABEL].map(|name| node.text_of(name).map(Str::from));
        Self {
            kind: node.name.clone(),
            path: parse_path(node.text_of(AT).unwrap_or("")),
            key,
            label,
        }
    }

    fn to_node(&self) -> Node {
        let mut fields = vec![Node::leaf(AT, print_path(&self.path))];
        fields.extend(self.key.clone().map(|key| Node::leaf(KEY, key)));
        fields.extend(self.label.clone().map(|label| Node::leaf(LABEL, label)));
        Node::map(self.kind.clone(), fields)
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at {}", print_path(&self.path))?;
        match (&self.key, &self.label) {
            (Some(key), Some(label)) if key != label => write!(out, " (key {key}, label {label})"),
            (Some(key), _) => write!(out, " (key {key})"),
            (None, _) => write!(out, " (no key)"),
        }
    }
}

/// A path as JSON Pointer spells it, except that the top is `/`.
fn print_path(path: &[Str]) -> String {
    let steps: Vec<_> =
        path.iter().map(|step| step.replace('~', "~0").replace('/', "~1")).collect();
    format!("/{}", steps.join("/"))
}

pub(crate) fn parse_path(text: &str) -> Vec<Str> {
    let steps = text.split('/').filter(|step| !step.is_empty());
    steps.map(|step| step.replace("~1", "/").replace("~0", "~").into()).collect()
}

/// A file's sections. No two overlap or have the same kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sections(Vec<Section>);

impl Sections {
    /// What the document says, and a section for each kind that it does not mention, as in a table
    /// that came without one.
    pub(crate) fn of(dataset: &Dataset) -> Self {
        let stated = dataset.document().and_then(|document| document.fields.child(SECTIONS_FIELD));
        let mut sections = stated.map(Self::from_node).unwrap_or_default();
        let mut kinds: Vec<&str> = Vec::new();
        for record in dataset.items() {
            if sections.of_kind(record.kind()).is_none() && !kinds.contains(&record.kind()) {
                kinds.push(record.kind());
            }
        }
        let is_alone = kinds.len() == 1 && dataset.document().is_none();
        for kind in kinds {
            let path = match dataset.dialect {
                XML => vec![kind.into()],
                _ if is_alone => Vec::new(),
                _ => vec![plural(kind).into()],
            };
            let learned = Section::learn(path, dataset.of_kind(kind).map(|record| &record.fields));
            sections.add(Section { kind: kind.into(), ..learned });
        }
        sections
    }

    /// The sections that suit all of `versions`. An earlier version's choice wins over a later
    /// one's, unless it had no records to go by. `None` if they have the same sections already.
    pub(crate) fn common(versions: &[&Dataset]) -> Option<Self> {
        let each: Vec<_> = versions.iter().map(|version| Self::of(version)).collect();
        if each.windows(2).all(|pair| pair[0] == pair[1]) {
            return None;
        }
        let mut all = Vec::new();
        for (version, sections) in versions.iter().zip(each) {
            let is_empty = |section: &Section| version.of_kind(&section.kind).next().is_none();
            all.extend(sections.0.into_iter().map(|section| (is_empty(&section), section)));
        }
        all.sort_by_key(|(is_empty, _)| *is_empty);
        let mut common = Self::default();
        all.into_iter().for_each(|(_, section)| common.add(section));
        Some(common)
    }

    /// Adds `section` under a kind that is free, unless it overlaps one that is there.
    pub(crate) fn add(&mut self, mut section: Section) {
        if self.0.iter().any(|other| other.overlaps(&section)) {
            return;
        }
        if section.kind.is_empty() {
            section.kind = RECORD.into();
        }
        let stem = section.kind.clone();
        let mut number = 1;
        while section.kind == DOCUMENT || self.of_kind(&section.kind).is_some() {
            number += 1;
            section.kind = format!("{stem}_{number}").into();
        }
        self.0.push(section);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Section> {
        self.0.iter()
    }

    pub(crate) fn of_kind(&self, kind: &str) -> Option<&Section> {
        self.0.iter().find(|section| section.kind == kind)
    }

    pub(crate) fn from_node(node: &Node) -> Self {
        let mut sections = Self::default();
        node.children().iter().for_each(|section| sections.add(Section::from_node(section)));
        sections
    }

    pub(crate) fn to_node(&self) -> Node {
        Node::map(SECTIONS_FIELD, self.0.iter().map(Section::to_node))
    }

    /// The document's field. A file without sections has none.
    pub(crate) fn to_field(&self) -> Option<Node> {
        (!self.0.is_empty()).then(|| self.to_node())
    }
}
