//! Entries of one database that are to join another. Every list counts its ids from 1, so an id
//! alone does not say that two entries are the same.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Matching, Node, Record, SECTION_FIELD, Str};

use super::ids::{self};
use super::lists::list_address;
use super::owners::Owners;
use super::section_of;
use crate::{ID_FIELD, label};

/// `guest` with the ids of the same entries in `host`, free ids for the others, and no attributes
/// on its root, which say what program wrote a file.
pub(crate) fn admit(guest: &Dataset, host: &Dataset) -> Dataset {
    let mut records = guest.records.clone();
    let owners = Owners::of(&guest.records);
    let owner_of = |position: usize| owners.owner_of(section_of(&guest.records[position])?);
    let mut free_ids = FreeIds::after(host);
    // Owners go first, since the list that an entry is in depends on its owner's new id.
    let (mut level, mut waiting): (Vec<_>, Vec<_>) = (0..records.len())
        .filter(|&position| !records[position].is_document())
        .partition(|&position| owner_of(position).is_none());
    while !level.is_empty() {
        let entries: Vec<_> = level.iter().map(|&position| records[position].clone()).collect();
        for (&position, partner) in level.iter().zip(partners(&entries, &host.records)) {
            let id = match partner.and_then(|at| host.records[at].fields.text_of(ID_FIELD)) {
                Some(id) => id.into(),
                None => free_ids.take(&records[position]),
            };
            set(&mut records[position], ID_FIELD, id);
        }
        let settled: HashSet<_> = level.drain(..).collect();
        waiting.retain(|&position| match owner_of(position) {
            Some((owner, inside)) if settled.contains(&owner) => {
                let section = ids::join(&address(&records[owner]), inside);
                set(&mut records[position], SECTION_FIELD, section);
                level.push(position);
                false
            }
            _ => true,
        });
    }
    for document in records.iter_mut().filter(|record| record.is_document()) {
        document.fields.children_mut().retain(|field| !field.is_attribute());
    }
    guest.with_records(records)
}

/// For each of `entries`, the position of the same entry in `host`.
fn partners(entries: &[Record], host: &[Record]) -> Vec<Option<usize>> {
    /// What two records of one list must share to be the same entry.
    type Key = for<'a> fn(&'a Record) -> (&'a str, &'a str, Vec<&'a Node>);
    let id_and_name: Key = |record| (&record.identity.id, &record.identity.name, Vec::new());
    let name: Key = |record| ("", &record.identity.name, Vec::new());
    let id_and_content: Key = |record| (&record.identity.id, "", all_but_name(record));
    let mut matching = Matching::new(entries, host);
    for key in [id_and_name, name, id_and_content] {
        let key = |record| Some((list(record), record.kind(), key(record)));
        matching.pass(key, key);
    }
    matching.right_of
}

fn list(record: &Record) -> &str {
    list_address(section_of(record).unwrap_or_default())
}

fn all_but_name(record: &Record) -> Vec<&Node> {
    record.fields.children().iter().filter(|field| field.name != label::NAME).collect()
}

fn address(record: &Record) -> Str {
    ids::join(section_of(record).unwrap_or_default(), id(record))
}

fn id(record: &Record) -> &str {
    record.fields.text_of(ID_FIELD).unwrap_or_default()
}

fn set(record: &mut Record, name: &str, text: Str) {
    let mut fields = record.fields.clone();
    loreport_ir::entry::put(&mut fields, Node::leaf(name, text), &[]);
    *record = crate::identity::record(fields);
}

/// Hands out ids that the host does not use.
struct FreeIds {
    /// The highest number in each list.
    highest: HashMap<Str, u64>,
    addresses: HashSet<Str>,
}

impl FreeIds {
    fn after(host: &Dataset) -> Self {
        let mut highest: HashMap<Str, u64> = HashMap::default();
        for record in host.items() {
            let number = highest.entry(list(record).into()).or_default();
            *number = ids::number(id(record)).map_or(0, u64::from).max(*number);
        }
        Self { highest, addresses: host.items().map(address).collect() }
    }

    /// An id that is a word, such as `fireball`, is kept if it is free, since links use it.
    fn take(&mut self, record: &Record) -> Str {
        let is_word = !id(record).is_empty() && ids::number(id(record)).is_none();
        if is_word && self.addresses.insert(address(record)) {
            return id(record).into();
        }
        let number = self.highest.entry(list(record).into()).or_default();
        *number += 1;
        ids::with_number(*number)
    }
}
