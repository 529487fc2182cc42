//! The lists of names that a reference can point into.

use std::borrow::Cow;

use foldhash::HashMap;
use loreport_ir::{Dataset, Identity, Node, Schema, Str, wording};

use super::File;
use crate::Class;

/// The records of one kind in a table, or one of its lists of plain words, such as `categories`.
pub(super) struct List {
    pub(super) table: Str,
    /// The kind of the records, or the name of the section.
    pub(super) name: Str,
    /// What one of its items is called.
    pub(super) noun: Str,
    /// Every name and id. Those that a revision took away stay, as evidence of a reference.
    entries: HashMap<Str, Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    is_current: bool,
    /// Whether people know the item by this, which is not so for the id of an item with a name.
    is_label: bool,
}

impl List {
    /// Whether an item has this name or id.
    pub(super) fn has(&self, name: &str) -> bool {
        self.entries.get(comparable(name).as_ref()).is_some_and(|entry| entry.is_current)
    }

    /// Whether an item has this name or id, or had it before a revision.
    pub(super) fn ever_had(&self, name: &str) -> bool {
        self.entries.contains_key(comparable(name).as_ref())
    }

    /// What people know the items by, in no order.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let labels = self.entries.iter().filter(|(_, entry)| entry.is_current && entry.is_label);
        labels.map(|(name, _)| name.as_str())
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    fn add(&mut self, identity: &Identity, is_current: bool) {
        for name in [&identity.id, &identity.name].into_iter().filter(|name| !name.is_empty()) {
            let entry = self.entries.entry(comparable(name).into()).or_default();
            entry.is_current |= is_current;
            entry.is_label |= name == identity.label();
        }
    }
}

/// A name as it is compared. Letter case counts, except in a GUID.
pub(super) fn comparable(name: &str) -> Cow<'_, str> {
    if name.len() == 36 && Class::of(name) == Class::Guid {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

/// All the lists of a catalog.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) all: Vec<List>,
    /// The position of each list, by table and then by name.
    positions: HashMap<Str, HashMap<Str, usize>>,
}

impl Lists {
    pub(super) fn of<'a>(files: impl Iterator<Item = &'a File>) -> Self {
        let mut lists = Self::default();
        for file in files {
            if let Some(original) = &file.original {
                lists.add(&file.table, original, file.schema.as_ref(), false);
            }
            lists.add(&file.table, &file.dataset, file.schema.as_ref(), true);
        }
        lists
    }

    pub(super) fn find(&self, table: &str, name: &str) -> Option<&List> {
        Some(&self.all[*self.positions.get(table)?.get(name)?])
    }

    fn add(&mut self, table: &Str, dataset: &Dataset, schema: &dyn Schema, is_current: bool) {
        for record in &dataset.records {
            if !record.is_document() {
                let kind = &record.fields.name;
                self.list(table, kind, kind).add(&schema.referred_to_as(record), is_current);
            }
            for section in record.fields.elements() {
                for item in section.elements() {
                    if record.is_document() && is_word(item) {
                        let word = Identity::new("", item.text());
                        self.list(table, &section.name, &item.name).add(&word, is_current);
                    } else if is_nested_record(section, item) {
                        let identity = Identity::conventional(item);
                        self.list(table, &item.name, &item.name).add(&identity, is_current);
                    }
                }
            }
        }
    }

    fn list(&mut self, table: &Str, name: &Str, noun: &Str) -> &mut List {
        let positions = self.positions.entry(table.clone()).or_default();
        let position = *positions.entry(name.clone()).or_insert_with(|| {
            let noun = if noun.is_empty() { "entry".into() } else { noun.clone() };
            let entries = HashMap::default();
            self.all.push(List { table: table.clone(), name: name.clone(), noun, entries });
            self.all.len() - 1
        });
        &mut self.all[position]
    }
}

fn is_word(item: &Node) -> bool {
    Class::of(item.text()) == Class::Text
}

/// Whether `item` is a record inside a record, with a name and an id of its own.
fn is_nested_record(section: &Node, item: &Node) -> bool {
    item.child("id").is_some()
        && item.child("name").is_some()
        && section.name == wording::plural(&item.name)
}
