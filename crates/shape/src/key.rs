//! Which field identifies a record, and which one people know it by.

use foldhash::HashMap;
use loreport_ir::{Identity, Node, Str};

use super::{Class, Field, Form, Shape};
use crate::field::Tally;

/// Fields that are keys by their name alone, best first.
const KEY_NAMES: [&str; 6] = ["id", "_id", "key", "uuid", "guid", "slug"];

/// Fields that are keys by their name if their values bear it out, in lower case and without `_`.
const CODE_NAMES: [&str; 8] = [
    "uid",
    "identifier",
    "defname",
    "internalname",
    "codename",
    "uniquename",
    "uniqueid",
    "apiname",
];

/// Fields that are labels by their name alone, best first.
const LABEL_NAMES: [&str; 5] = ["name", "title", "label", "displayname", "display_name"];

/// With fewer records than this, any field may have a different value in each by chance.
const MIN_RECORDS: usize = 8;

/// How many records a key is learned from. A key shows early, and identity is needed often.
const SAMPLED_RECORDS: usize = 256;

/// The learned key of each kind of record that has no `id` and no `name`.
#[derive(Clone, Debug, Default)]
pub struct Keys(HashMap<Str, Str>);

impl Keys {
    /// Learns from those of `records` that are nested and have no conventional identity.
    pub fn learn<'a>(records: impl IntoIterator<Item = &'a Node>) -> Self {
        let is_nameless = |record: &&Node| {
            let mut first_fields = record.children().iter().take(SAMPLED_RECORDS).peekable();
            first_fields.peek().is_some()
                && !first_fields
                    .any(|field| matches!(&*field.name, "id" | "name" | "@id" | "@name"))
        };
        // Only a record's own values can be its key, so what is nested in it need not be learned.
        let flattened = |record: &Node| {
            let fields = record.children().iter().take(SAMPLED_RECORDS);
            let values = fields.filter(|field| field.elements().next().is_none());
            Node::map(record.name.clone(), values.cloned())
        };
        let sample: Vec<_> =
            records.into_iter().filter(is_nameless).take(SAMPLED_RECORDS).map(flattened).collect();
        let key_of = |kind: &Field| Some((kind.name.clone(), kind.key()?.name.clone()));
        Self(Shape::learn(&sample).kinds.iter().filter_map(key_of).collect())
    }

    /// The identity that its key gives `record`. Where its kind was not learned, as in a dataset
    /// that is still empty, a field called `key` serves.
    pub fn identify(&self, record: &Node) -> Identity {
        let key = self.0.get(&record.name).map_or("key", Str::as_str);
        Identity::new(record.text_of(key).unwrap_or_default(), "")
    }
}

impl Field {
    /// The child that tells these records apart. Names decide before values do, so that two
    /// versions of a table nearly always agree.
    pub fn key(&self) -> Option<&Field> {
        let candidates = || self.children.iter().filter(|child| child.could_identify());
        let named = |name: &&str| candidates().find(|child| child.is_called(name));
        let unique = || candidates().filter(|child| child.is_nearly_unique());
        let is_code = |child: &&Field| {
            child.name.ends_with("_id") || child.name.ends_with("Id") || child.is_called("code")
        };
        // Prose and amounts differ from record to record too, but they are what gets edited.
        let is_one_word = |child: &&Field| {
            child.present >= MIN_RECORDS
                && matches!(child.class(), Class::Text | Class::Guid)
                && child.values.keys().all(|value| !value.contains(' '))
        };
        let has_code_name =
            |child: &&Field| CODE_NAMES.contains(&loreport_ir::wording::fold(&child.name).as_str());
        let is_unique = |child: &&Field| child.is_nearly_unique();
        (KEY_NAMES.iter().find_map(named))
            .or_else(|| unique().find(has_code_name))
            .or_else(|| named(&"name").filter(is_unique))
            .or_else(|| unique().find(is_code))
            .or_else(|| named(&"name"))
            .or_else(|| self.label().filter(is_unique))
            .or_else(|| unique().find(is_one_word))
            .or_else(|| self.label())
    }

    /// The child that people know these records by, if they have one for that purpose.
    pub fn label(&self) -> Option<&Field> {
        let candidates = || self.children.iter().filter(|child| child.could_identify());
        LABEL_NAMES.iter().find_map(|name| candidates().find(|child| child.is_called(name)))
    }

    /// Whether its values are mostly numbers or ids that a program hands out.
    pub fn holds_ids(&self) -> bool {
        let is_made = |value: &&Str| Class::of(value) == Class::Integer || Class::is_id(value);
        2 * self.values.keys().filter(is_made).count() > self.values.len()
    }

    /// Whether it has this name, in any letter case, as an attribute or not.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.trim_start_matches('@').eq_ignore_ascii_case(name)
    }

    fn could_identify(&self) -> bool {
        self.presence() > 0.5 && self.scalar.count() > 0 && self.form() == Form::Scalar
    }

    /// Whether nine in ten records have this field, with a value of their own.
    pub(crate) fn is_nearly_unique(&self) -> bool {
        let uses: usize = self.values.values().map(Tally::count).sum();
        let is_mostly_short = uses * 10 >= self.scalar.count().min(super::learn::MAX_VALUES) * 9;
        self.presence() >= 0.9 && is_mostly_short && self.values.len() * 10 >= uses * 9
    }
}
