//! The description of where a file's records are, and of what identifies them.
//!
//! It is stored in the `document` record and in patches, in the form that a map gives it:
//! `{"totem": {"at": "/totems", "key": "id", "label": "name"}}`.

use std::fmt;

use loreport_ir::pack::FILE_FIELD;
use loreport_ir::wording::plural;
use loreport_ir::{DOCUMENT, Dataset, Identity, Node, Str};
use loreport_shape::Field;

pub(crate) use crate::identity::{KEY_FIELD, KEY_JOINER};
use crate::{RECORD, XML, groups, identity};

/// The document's field that holds the description.
pub(crate) const SECTIONS_FIELD: &str = "#records";

pub(crate) const AT: &str = "at";
pub(crate) const KEY: &str = "key";
pub(crate) const LABEL: &str = "label";
const COLUMNS: &str = "columns";
const WHOLE: &str = "whole";

/// Where a section's records are, as against its files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// They are at a path in the file.
    #[default]
    Part,
    /// The file is the one record. Its `at` is `.`.
    File,
    /// Each file of a pack is one. Its `at` is `*`.
    Pack,
}

impl Scope {
    pub(crate) fn of(at: &str) -> Self {
        match at {
            "." => Self::File,
            "*" => Self::Pack,
            _ => Self::Part,
        }
    }
}

/// One place that holds records, all of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) kind: Str,
    pub(crate) scope: Scope,
    /// The keys that lead to the list or the object. In XML, the names that lead from the root
    /// element to the repeated one.
    pub(crate) path: Vec<Str>,
    /// The field that identifies a record, or several with [`KEY_JOINER`] between them.
    pub(crate) key: Option<Str>,
    /// The field that people know a record by, or the dotted path to a nested one.
    pub(crate) label: Option<Str>,
    /// See [`Schema::whole_groups`](loreport_ir::Schema::whole_groups). What 0.2.0 stored has none,
    /// and so its workbooks keep their columns.
    pub(crate) whole_groups: Option<Vec<Vec<Str>>>,
}

impl Section {
    /// The section at `path` with the key and the label that `records` show, and no kind yet.
    pub(crate) fn learn(path: Vec<Str>, records: &[&Node], is_xml: bool) -> Self {
        let shape = Field::learn(records.iter().copied());
        let [key, label] = identity::learn(&shape, records);
        let whole_groups = Some(groups::whole(&shape, is_xml));
        let scope = if shape.child(FILE_FIELD).is_some() { Scope::Pack } else { Scope::Part };
        let path = if scope == Scope::Pack { Vec::new() } else { path };
        Self { kind: Str::default(), scope, path, key, label, whole_groups }
    }

    /// The identity that this gives the record with these `fields`.
    pub(crate) fn identify(&self, fields: &Node) -> Identity {
        let key = self.key.as_ref().filter(|_| self.key != self.label);
        let id = key.and_then(|key| match fields.text_of(key) {
            Some(text) => Some(Str::from(text)),
            None => {
                let parts = key.split(KEY_JOINER).map(|name| fields.text_of(name));
                Some(parts.collect::<Option<Vec<_>>>()?.join(KEY_JOINER).into())
            }
        });
        let label = self.label.as_ref().and_then(|label| {
            let nested = || label.split('.').try_fold(fields, |node, name| node.child(name));
            fields.child(label).or_else(nested).map(Node::text)
        });
        Identity::new(id.unwrap_or_default(), label.unwrap_or_default())
    }

    fn at(&self) -> String {
        match self.scope {
            Scope::Part => print_path(&self.path),
            Scope::File => ".".to_owned(),
            Scope::Pack => "*".to_owned(),
        }
    }

    /// Whether one of the two sections is the other, or lies within its records.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.path.starts_with(&other.path) || other.path.starts_with(&self.path)
    }

    fn from_node(node: &Node) -> Self {
        let [key, label] = [KEY, LABEL].map(|name| node.text_of(name).map(Str::from));
        let at = node.text_of(AT).unwrap_or("");
        let scope = Scope::of(at);
        let whole = node.text_of(WHOLE).into_iter().flat_map(|paths| paths.split(KEY_JOINER));
        Self {
            kind: node.name.clone(),
            scope,
            path: if scope == Scope::Part { parse_path(at) } else { Vec::new() },
            key,
            label,
            whole_groups: node.child(COLUMNS).map(|_| whole.map(parse_path).collect()),
        }
    }

    fn to_node(&self) -> Node {
        let mut fields = vec![Node::leaf(AT, self.at())];
        fields.extend(self.key.clone().map(|key| Node::leaf(KEY, key)));
        fields.extend(self.label.clone().map(|label| Node::leaf(LABEL, label)));
        if let Some(groups) = &self.whole_groups {
            let paths: Vec<_> = groups.iter().map(|path| print_path(path)).collect();
            fields.push(Node::leaf(COLUMNS, "dotted"));
            fields.extend((!paths.is_empty()).then(|| Node::leaf(WHOLE, paths.join(KEY_JOINER))));
        }
        Node::map(self.kind.clone(), fields)
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scope {
            Scope::Part => write!(out, "at {}", self.at())?,
            Scope::File => write!(out, "in the whole file")?,
            Scope::Pack => write!(out, "in a file each")?,
        }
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
            let records: Vec<_> = dataset.of_kind(kind).map(|record| &record.fields).collect();
            let learned = Section::learn(path, &records, dataset.dialect == XML);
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

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Section> {
        self.0.iter_mut()
    }

    /// The scope of them all, since a section that is no part overlaps every other.
    pub(crate) fn scope(&self) -> Scope {
        self.0.first().map_or(Scope::Part, |section| section.scope)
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
