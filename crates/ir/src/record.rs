//! One record, and what tells it from the others.

use crate::node::DOCUMENT;
use crate::{Node, Str};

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
    /// Derived from the fields by [`Schema::identify`](crate::Schema::identify).
    pub identity: Identity,
}

impl Record {
    /// The kind, such as `mentor`.
    pub fn kind(&self) -> &str {
        &self.fields.name
    }

    /// Whether this holds what lies outside the other records.
    pub fn is_document(&self) -> bool {
        self.kind() == DOCUMENT
    }

    /// The id, the name or the kind, whichever is first to exist. See also [`Dataset::keys`](crate::Dataset::keys).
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
