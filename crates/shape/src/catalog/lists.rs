//! The lists of names that a reference can point into.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use loreport_ir::{Dataset, Identity, Node, Schema, Str, wording};

use super::File;
use crate::class::{Class, is_guid};

/// The records of one kind in a table, or one of its lists of plain words, such as `categories`.
pub(super) struct List {
    pub(super) table: Str,
    /// The kind of the records, or the name of the section.
    pub(super) name: Str,
    /// What one of its items is called.
    pub(super) noun: Str,
    /// Every name and id. Those that a revision took away stay, as evidence of a reference.
    entries: Arc<HashMap<Str, NameUse>>,
}

/// What one dataset adds to a [`List`].
pub(super) struct Names {
    list: Str,
    noun: Str,
    entries: Arc<HashMap<Str, NameUse>>,
}

#[derive(Clone, Copy, Default)]
struct NameUse {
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

    /// How many of `names` it ever had, if that is at least `least`. They are [`comparable`].
    pub(super) fn count_of(&self, names: &[Cow<'_, str>], least: usize) -> Option<usize> {
        let spare = names.len().checked_sub(least).filter(|_| self.len() >= least)?;
        let lacked = names.iter().filter(|name| !self.entries.contains_key(name.as_ref()));
        Some(names.len() - lacked.take(spare + 1).count()).filter(|&found| found >= least)
    }

    /// What people know the items by, in no order.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let labels = self.entries.iter().filter(|(_, entry)| entry.is_current && entry.is_label);
        labels.map(|(name, _)| name.as_str())
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Most lists have all their names from one file, and share its table of them.
    fn add(&mut self, names: &Names, is_current: bool) {
        if is_current && self.entries.is_empty() {
            return self.entries = Arc::clone(&names.entries);
        }
        let entries = Arc::make_mut(&mut self.entries);
        for (name, added) in names.entries.iter() {
            let entry = entries.entry(name.clone()).or_default();
            entry.is_current |= is_current;
            entry.is_label |= added.is_label;
        }
    }
}

/// A name as it is compared. Letter case counts, except in a GUID.
pub(super) fn comparable(name: &str) -> Cow<'_, str> {
    if name.len() == 36 && name.bytes().any(|byte| byte.is_ascii_uppercase()) && is_guid(name) {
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
            let original = file.original.iter().map(|data| (data, false));
            for (data, is_current) in original.chain([(&file.data, true)]) {
                for names in data.names() {
                    lists.list(&file.table, &names.list, &names.noun).add(names, is_current);
                }
            }
        }
        lists
    }

    pub(super) fn find(&self, table: &str, name: &str) -> Option<&List> {
        Some(&self.all[*self.positions.get(table)?.get(name)?])
    }

    fn list(&mut self, table: &Str, name: &Str, noun: &Str) -> &mut List {
        let positions = self.positions.entry(table.clone()).or_default();
        let position = *positions.entry(name.clone()).or_insert_with(|| {
            let noun = if noun.is_empty() { "entry".into() } else { noun.clone() };
            let entries = Arc::default();
            self.all.push(List { table: table.clone(), name: name.clone(), noun, entries });
            self.all.len() - 1
        });
        &mut self.all[position]
    }
}

/// The names that `dataset` defines, list by list, in the order of first appearance.
pub(super) fn names_in(dataset: &Dataset, schema: &dyn Schema) -> Vec<Names> {
    let mut lists: Vec<(&Str, &Str, HashMap<Str, NameUse>)> = Vec::new();
    let mut positions = HashMap::default();
    let mut add = |list, noun, identity: Identity| {
        let position = *positions.entry(list).or_insert_with(|| {
            lists.push((list, noun, HashMap::default()));
            lists.len() - 1
        });
        for name in [&identity.id, &identity.name].into_iter().filter(|name| !name.is_empty()) {
            let entry = lists[position].2.entry(comparable(name).into()).or_default();
            entry.is_current = true;
            entry.is_label |= name == identity.label();
        }
    };
    for record in &dataset.records {
        let is_document = record.is_document();
        if !is_document {
            add(&record.fields.name, &record.fields.name, schema.referred_to_as(record));
        }
        for section in record.fields.elements() {
            for item in section.elements() {
                if is_document && is_word(item) {
                    add(&section.name, &item.name, Identity::new("", item.text()));
                } else if is_nested_record(section, item) {
                    add(&item.name, &item.name, Identity::conventional(item));
                }
            }
        }
    }
    let names = |(list, noun, entries): (&Str, &Str, _)| Names {
        list: list.clone(),
        noun: noun.clone(),
        entries: Arc::new(entries),
    };
    lists.into_iter().map(names).collect()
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
