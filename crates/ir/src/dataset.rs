//! Records and datasets: a format's data, complete and in the format's own vocabulary.

use foldhash::{HashMap, HashMapExt};

use crate::{About, Node, Schema, Str, Value};

/// The kind of the record that holds what lies outside a file's other records.
pub const DOCUMENT: &str = "document";

/// The field that says where in its file a record stands, when its kind does not say so.
pub const SECTION_FIELD: &str = "#section";

/// The field that holds what a file's name alone says. It is absent when the name says nothing,
/// and is then no difference from any other name.
pub const FILE_NAME_FIELD: &str = "#file";

/// What tells a record or a list item from its siblings. Either part may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity {
    /// What the game knows it by.
    pub id: Str,
    /// What people know it by.
    pub name: Str,
}

impl Identity {
    /// An identity from its two parts.
    pub fn new(id: impl Into<Str>, name: impl Into<Str>) -> Self {
        Self { id: id.into(), name: name.into() }
    }

    /// The identity that most data has: scalar fields called `id` and `name`.
    pub fn conventional(node: &Node) -> Self {
        // These fields stand near an end. Looking no further keeps the cost of naming a node the
        // same however long a list it holds.
        const REACH: usize = 128;
        let (head, rest) = node.children().split_at(node.children().len().min(REACH));
        let (mut id, mut name) = (None, None);
        for child in head.iter().chain(&rest[rest.len().saturating_sub(REACH)..]).rev() {
            match child.name.as_str() {
                "id" => id = Some(child),
                "@id" => id = id.or(Some(child)),
                "name" => name = Some(child),
                "@name" => name = name.or(Some(child)),
                _ => {}
            }
        }
        Self::new(id.map_or("", Node::text), name.map_or("", Node::text))
    }

    /// Whether both parts are empty.
    pub fn is_empty(&self) -> bool {
        self.id.is_empty() && self.name.is_empty()
    }

    /// The id, or failing that the name.
    pub fn key(&self) -> &str {
        if self.id.is_empty() { &self.name } else { &self.id }
    }

    /// The name, or failing that the id.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

/// One mentor, patron, effect or the like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// A map of the fields, named after the record's kind. This is the authority.
    pub fields: Node,
    /// Derived from the fields by [`Schema::identify`].
    pub identity: Identity,
}

impl Record {
    /// A record of the kind that `fields` is named after. Bare text becomes a `#text` field.
    pub fn new(mut fields: Node, schema: &dyn Schema) -> Self {
        if !matches!(fields.value, Value::Map(_)) {
            fields.children_mut();
        }
        Self { identity: schema.identify(&fields), fields }
    }

    /// The kind, such as `mentor`.
    pub fn kind(&self) -> &str {
        &self.fields.name
    }

    /// Whether this holds what lies outside the other records.
    pub fn is_document(&self) -> bool {
        self.kind() == DOCUMENT
    }

    /// The id, the name or the kind, whichever is first to exist. See also [`Dataset::keys`].
    pub fn key(&self) -> &str {
        if self.identity.is_empty() { self.kind() } else { self.identity.key() }
    }

    /// The name, the id or the kind, whichever is first to exist.
    pub fn label(&self) -> &str {
        if self.identity.is_empty() { self.kind() } else { self.identity.label() }
    }

    /// How a message refers to this record: `mentor "Heron"`.
    pub fn title(&self) -> String {
        crate::wording::title(self.kind(), self.label())
    }
}

/// What a user thinks of as one thing. It may be stored in several files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dataset {
    /// The format's name.
    pub format: &'static str,
    /// The dialect's name.
    pub dialect: &'static str,
    /// The records in file order, with those of kind `document` last.
    pub records: Vec<Record>,
}

impl Dataset {
    /// A dataset without records, in `dialect` or else in the format's default one.
    pub fn empty(about: &About, dialect: Option<&'static str>) -> Self {
        let dialect = dialect.unwrap_or(about.dialects[0].0);
        Self { format: about.name, dialect, records: Vec::new() }
    }

    /// A dataset of the same format and dialect with other records.
    #[must_use]
    pub fn with_records(&self, records: Vec<Record>) -> Self {
        Self { format: self.format, dialect: self.dialect, records }
    }

    /// The records other than documents.
    pub fn items(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| !record.is_document())
    }

    /// The records of one kind.
    pub fn of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Record> {
        self.records.iter().filter(move |record| record.kind() == kind)
    }

    /// The first record of kind `document`.
    pub fn document(&self) -> Option<&Record> {
        self.of_kind(DOCUMENT).next()
    }

    /// A key for each record that is unique within its kind: a repeat gets `#2`, `#3` and so on.
    pub fn keys(&self) -> Vec<Str> {
        let mut seen = HashMap::with_capacity(self.records.len());
        let keys = self.records.iter().map(|record| {
            let count = seen.entry((record.kind(), record.key())).or_insert(0_usize);
            *count += 1;
            match *count {
                1 => record.key().into(),
                repeat => compact_str::format_compact!("{}#{repeat}", record.key()),
            }
        });
        keys.collect()
    }

    /// The keys under which version 0.1.0 stored the records that now have a learned key, with
    /// their positions. It counted them: `string`, `string#2` and so on.
    pub fn keys_by_position(&self) -> Vec<(usize, Str)> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut keys = Vec::new();
        for (index, record) in self.records.iter().enumerate() {
            if !record.identity.name.is_empty()
                || !Identity::conventional(&record.fields).is_empty()
            {
                continue;
            }
            let (kind, count) = (record.kind(), counts.entry(record.kind()).or_default());
            *count += 1;
            let key = if *count == 1 {
                kind.into()
            } else {
                compact_str::format_compact!("{kind}#{count}")
            };
            keys.push((index, key));
        }
        keys
    }

    /// A stable hash of all the data, in order.
    pub fn fingerprint(&self) -> String {
        crate::fingerprint(self.records.iter().map(|record| &record.fields))
    }
}
