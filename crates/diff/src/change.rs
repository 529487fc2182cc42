//! What a diff consists of. It holds both versions of whatever changed, so it can be reversed.

use loreport_ir::{Node, Str};

/// What happened to a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// Only the new version has it.
    Added,
    /// Only the old version has it.
    Removed,
    /// Both have it, and it differs. A rename is a change.
    Changed,
}

impl Op {
    /// `added`, `removed` or `changed`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }

    fn between<T>(old: Option<T>, new: Option<T>) -> Self {
        match (old, new) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Changed,
        }
    }
}

/// The differences in data between two datasets.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// The records that differ: the removed in their old order, then the rest in their new order.
    pub changes: Vec<Change>,
    /// How many records moved, where their order is presentation.
    pub records_moved: usize,
    /// How many records have fields in another order, where that is presentation.
    pub records_with_moved_fields: usize,
}

/// How many records were added, removed and changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Records that only the new version has.
    pub added: usize,
    /// Records that only the old version has.
    pub removed: usize,
    /// Records that differ.
    pub changed: usize,
}

impl std::fmt::Display for Summary {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} added, {} removed, {} changed", self.added, self.removed, self.changed)
    }
}

impl<'a> FromIterator<&'a Change> for Summary {
    fn from_iter<I: IntoIterator<Item = &'a Change>>(changes: I) -> Self {
        let mut summary = Self::default();
        for change in changes {
            match change.op() {
                Op::Added => summary.added += 1,
                Op::Removed => summary.removed += 1,
                Op::Changed => summary.changed += 1,
            }
        }
        summary
    }
}

impl Diff {
    /// The counts.
    pub fn summary(&self) -> Summary {
        self.changes.iter().collect()
    }

    /// Whether the data is the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

/// A record on one side of a [`Change`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// Its key, unique within its kind.
    pub key: Str,
    /// Its label.
    pub label: Str,
    /// The kind and key of the record before it, if any.
    pub after: Option<(Str, Str)>,
    /// Whether another record of its kind has the same id or, without one, the same name.
    pub has_twins: bool,
    /// A fingerprint of its fields, where its key cannot be relied on. A patch then applies only to
    /// exactly this content, so that no edit lands on another record.
    pub checksum: Option<String>,
    /// The fields that tell it from its namesakes. With these in its old place, a patch knows it
    /// although its content has changed.
    pub key_fields: Vec<Node>,
    /// Fingerprints of a few values that no other record has. By them a patch sees that the key has
    /// gone to another record.
    pub marks: Vec<Str>,
}

/// One record's difference.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// The record's kind.
    pub kind: Str,
    /// The record in the old version.
    pub old: Option<Version>,
    /// The record in the new version.
    pub new: Option<Version>,
    /// The whole of an added or removed record.
    pub record: Option<Node>,
    /// What differs in a changed record.
    pub fields: Vec<FieldChange>,
    /// The record moved, in a dataset where order is data.
    pub moved: bool,
    /// What stops working because of this change.
    pub breaking: Option<String>,
}

impl Change {
    /// What happened.
    pub fn op(&self) -> Op {
        Op::between(self.old.as_ref(), self.new.as_ref())
    }

    /// The newest key that the record had.
    pub fn key(&self) -> &str {
        self.new.as_ref().or(self.old.as_ref()).map_or("", |version| &version.key)
    }

    /// The newest label that the record had.
    pub fn label(&self) -> &str {
        self.new.as_ref().or(self.old.as_ref()).map_or("", |version| &version.label)
    }

    /// The old label, if the record was renamed.
    pub fn renamed_from(&self) -> Option<&str> {
        self.old.as_ref().map(|old| old.label.as_str()).filter(|old| *old != self.label())
    }

    /// How a message refers to the record: `mentor "Heron"`.
    pub fn title(&self) -> String {
        loreport_ir::wording::title(&self.kind, self.label())
    }

    /// Turns this into the change that undoes it.
    pub fn reverse(&mut self) {
        std::mem::swap(&mut self.old, &mut self.new);
        for field in &mut self.fields {
            std::mem::swap(&mut field.old, &mut field.new);
            std::mem::swap(&mut field.old_words, &mut field.new_words);
            std::mem::swap(&mut field.from, &mut field.to);
        }
    }
}

/// One step from a record down to a field, with enough to find it again in a drifted copy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The field's name.
    pub name: Str,
    /// Its position among all its siblings.
    pub index: usize,
    /// What tells it from siblings of the same name, if anything does.
    pub key: Str,
    /// What else tells it from them, where the key cannot be relied on.
    pub landmark: Option<Landmark>,
}

/// The content by which a patch knows a list item again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Landmark {
    /// A fingerprint of the whole item.
    pub checksum: String,
    /// A fingerprint of what the item is about, if no sibling is about the same. By this it is
    /// found after its other parts were edited. A list is about nothing, and has an empty one.
    pub subject: Option<String>,
}

/// One field's difference. Equal old and new values mean that the field moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldChange {
    /// The way to the field, for a person: `choice "Adept: ..." > specificpower > val`.
    pub path: String,
    /// The field as it was.
    pub old: Option<Node>,
    /// The field as it is.
    pub new: Option<Node>,
    /// The old value in the format's plain words, if it has any.
    pub old_words: Option<String>,
    /// The new value in the format's plain words, if it has any.
    pub new_words: Option<String>,
    /// The way to the old field, or to the parent of an added one.
    pub from: Vec<Step>,
    /// The way to the new field, or to the parent of a removed one.
    pub to: Vec<Step>,
    /// For an added or removed field, how many equal siblings the other version has.
    pub twins: usize,
    /// For an added or removed field, whether no sibling in either version has its name and key.
    pub sole: bool,
}

impl FieldChange {
    /// What happened.
    pub fn op(&self) -> Op {
        Op::between(self.old.as_ref(), self.new.as_ref())
    }

    /// Whether only the field's position changed.
    pub fn is_move(&self) -> bool {
        self.old == self.new
    }
}
