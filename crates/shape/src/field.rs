//! Which fields a table's records have, in what order, and what those fields hold.
//!
//! A [`Shape`] is learned in one pass, and only when somebody asks for it.

use foldhash::HashMap;
use loreport_ir::{FieldPath, Str};

use crate::Class;

/// The most words that a vocabulary has. The longest real one is 76 categories of gear.
pub(crate) const MAX_VOCABULARY: usize = 100;

/// The learned shape of each kind of record in a table.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub(crate) kinds: Vec<Field>,
}

impl Shape {
    /// The kinds of record, in the order of their first appearance.
    pub fn kinds(&self) -> &[Field] {
        &self.kinds
    }

    /// The shape of the records of one kind.
    pub fn kind(&self, kind: &str) -> Option<&Field> {
        self.kinds.iter().find(|field| field.name == kind)
    }

    /// The field at `path`, such as `["weapon", "accessories", "accessory", "name"]`.
    pub fn field(&self, path: &FieldPath<'_>) -> Option<&Field> {
        let (kind, names) = path.split_first()?;
        names.iter().try_fold(self.kind(kind)?, |field, name| field.child(name))
    }
}

/// How a field is usually built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One value, perhaps with XML attributes beside it. A field that is always empty is a scalar.
    Scalar,
    /// Any number of one [`item`](Field::item): a JSON list, or `<accessories>`.
    List,
    /// Named fields of its own.
    Nested,
}

/// What is known of one field, or of a kind of record.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub(crate) name: Str,
    /// The children in their usual order, and the position of each by name.
    pub(crate) children: Vec<Field>,
    pub(crate) positions: HashMap<Str, usize>,
    /// How many parents have this field, and how many parents have any field at all.
    pub(crate) present: usize,
    pub(crate) parents: usize,
    pub(crate) repeats: bool,
    /// The records that have this field, and those in which it has each form.
    pub(crate) records: Tally,
    /// The records in which one parent has it more than once.
    pub(crate) repeated: Tally,
    pub(crate) empty: Tally,
    pub(crate) scalar: Tally,
    pub(crate) nested: Tally,
    pub(crate) list: Tally,
    /// The records in which it is text, as against one of JSON's numbers or booleans.
    pub(crate) quoted: Tally,
    /// The records in which it holds each class of value, by `Class as usize`.
    pub(crate) classes: [Tally; Class::ALL.len()],
    /// The records that hold each short value. Learning stops adding to this when it is full.
    pub(crate) values: HashMap<Str, Tally>,
}

impl Field {
    /// The field's name. It is empty for the items of a JSON or YAML list.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The fields inside this one, attributes included, in their usual order.
    pub fn children(&self) -> &[Field] {
        &self.children
    }

    /// The field of this name inside this one.
    pub fn child(&self, name: &str) -> Option<&Field> {
        self.positions.get(name).map(|&position| &self.children[position])
    }

    /// How many parents have this field. For a kind, the number of records.
    pub fn count(&self) -> usize {
        self.present
    }

    /// The share of parents that have this field, from 0 to 1.
    pub fn presence(&self) -> f64 {
        self.present as f64 / self.parents.max(1) as f64
    }

    /// Whether every parent has this field.
    pub fn is_always_present(&self) -> bool {
        self.present == self.parents
    }

    /// Whether some parent has this field more than once.
    pub fn repeats(&self) -> bool {
        self.repeats
    }

    /// How most records build this field.
    pub fn form(&self) -> Form {
        if self.nested.count() + self.list.count() <= self.scalar.count() {
            Form::Scalar
        } else if self.item().is_some() {
            Form::List
        } else {
            Form::Nested
        }
    }

    /// What this field is a list of. The items are nested records if they have a [`key`](Self::key).
    pub fn item(&self) -> Option<&Field> {
        if self.list.count() > self.nested.count() {
            return self.child("");
        }
        let mut elements = self.children.iter().filter(|child| !child.name.starts_with(['@', '#']));
        match (elements.next(), elements.next()) {
            (Some(only), None)
                if only.repeats || self.name == loreport_ir::wording::plural(&only.name) =>
            {
                Some(only)
            }
            _ => None,
        }
    }

    /// The narrowest class that fits all its values, or for formulas nearly all.
    pub fn class(&self) -> Class {
        let count = |class: Class| self.classes[class as usize].count();
        let total: usize = Class::ALL.into_iter().map(count).sum();
        let numbers = count(Class::Integer) + count(Class::Decimal);
        if total == 0 {
            Class::Empty
        } else if let Some(only) = Class::ALL.into_iter().find(|&class| count(class) == total) {
            only
        } else if numbers == total {
            Class::Decimal
        } else if (numbers + count(Class::Formula)) * 4 >= total * 3 {
            Class::Formula
        } else {
            Class::Text
        }
    }

    /// Whether most values are JSON's or YAML's own numbers or booleans, and not text.
    pub fn is_typed(&self) -> bool {
        self.quoted.count() * 2 < self.scalar.count()
    }

    /// The short values seen, each with the number of records that hold it, commonest first.
    pub fn values(&self) -> Vec<(&str, usize)> {
        let mut values: Vec<_> =
            self.values.iter().map(|(value, tally)| (value.as_str(), tally.count())).collect();
        values.sort_unstable_by_key(|&(value, count)| (std::cmp::Reverse(count), value));
        values
    }

    /// How many records hold `value` here.
    pub(crate) fn records_with(&self, value: &str) -> usize {
        self.values.get(value).map_or(0, Tally::count)
    }

    /// The words that this field chooses from, in alphabetical order. There are none unless the
    /// records keep using the same few, and none for numbers and formulas.
    pub fn vocabulary(&self) -> Vec<&str> {
        let uses: usize = self.values.values().map(Tally::count).sum();
        let is_small = self.values.len() <= MAX_VOCABULARY && self.values.len() * 2 <= uses;
        let covers_most_records = uses * 10 >= self.scalar.count() * 9;
        if !is_small || !covers_most_records || self.class().is_numeric() {
            return Vec::new();
        }
        let mut words: Vec<_> = self.values.keys().map(Str::as_str).collect();
        words.sort_unstable();
        words
    }

    /// The attributes that this field always has with one value, such as `("@type", "number")`.
    pub fn constant_attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.children.iter().filter_map(|child| {
            let (value, tally) = child.values.iter().next()?;
            let is_constant = child.name.starts_with('@')
                && child.is_always_present()
                && child.values.len() == 1
                && tally.count() == self.records.count();
            is_constant.then_some((child.name(), value.as_str()))
        })
    }
}

/// Counts the records in which something occurs, once each however often it occurs in one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    count: u32,
    /// The number of the record that was counted last. Records are numbered from 1.
    last_record: u32,
}

impl Tally {
    pub(crate) fn count(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn add(&mut self, record: u32) {
        if self.last_record != record {
            *self = Self { count: self.count + 1, last_record: record };
        }
    }
}
