//! Which entry owns which: a character owns its Edges, and a weapon its modifications.
//!
//! A record's `#section` starts with its owner's address. People know an owner by name, so a cell
//! shows both: `Odile Fenn (charsheet/id-00001/edges)`.

use foldhash::{HashMap, HashSet};
use loreport_ir::columns::Spelling;
use loreport_ir::{Dataset, Diagnostic, Node, Record, SECTION_FIELD, Str, Value};

use super::ids::{self, Addresses, REPEAT_FIELD};
use super::{lists, section_of};
use crate::ID_FIELD;

/// The entries of a dataset by address.
#[derive(Clone, Default)]
pub(crate) struct Owners {
    /// The address of each record. A new entry has none yet, and neither has a copy of another.
    pub(super) addresses: Vec<Option<Str>>,
    /// The position and the name of the record at each address.
    by_address: HashMap<Str, (usize, Str)>,
}

impl Owners {
    pub(crate) fn of(records: &[Record]) -> Self {
        let mut taken = Addresses::default();
        let mut owners = Self::default();
        for (position, record) in records.iter().enumerate() {
            let may_repeat = record.fields.child(REPEAT_FIELD).is_some();
            let address = match (section_of(record), record.fields.text_of(ID_FIELD)) {
                (Some(section), Some(id)) if may_repeat || !taken.is_taken(section, id) => {
                    Some(taken.claim(section, id))
                }
                _ => None,
            };
            if let Some(address) = &address {
                owners.by_address.insert(address.clone(), (position, record.identity.name.clone()));
            }
            owners.addresses.push(address);
        }
        owners
    }

    /// The position of the record that owns `section`, and the section's address within it.
    pub(super) fn owner_of<'a>(&self, section: &'a str) -> Option<(usize, &'a str)> {
        section.rmatch_indices('/').find_map(|(slash, _)| {
            let (position, _) = self.by_address.get(&section[..slash])?;
            Some((*position, &section[slash + 1..]))
        })
    }

    /// The name of the nearest owner of `section` that has one.
    pub(crate) fn name_of(&self, section: &str) -> Option<&str> {
        let owners = prefixes(section).rev().filter_map(|address| self.by_address.get(address));
        owners.map(|(_, name)| name.as_str()).find(|name| !name.is_empty())
    }

    fn has_name(&self, name: &str) -> bool {
        self.by_address.values().any(|(_, known)| known.eq_ignore_ascii_case(name))
    }
}

impl Spelling for Owners {
    fn write(&self, value: &Value) -> Option<String> {
        let section = value.scalar()?;
        Some(match self.name_of(section) {
            Some(name) => format!("{name} ({section})"),
            None if section.is_empty() => format!("({section})"),
            None => section.to_owned(),
        })
    }

    /// A name without an address is left for the writer to look up, since its owner may be new.
    fn read(&self, cell: &str) -> Result<Value, Box<Diagnostic>> {
        let cell = cell.trim();
        let Some((name, section)) = split_cell(cell) else { return Ok(cell.into()) };
        // Somebody who types over the name alone means the other owner.
        let is_retyped =
            self.name_of(section).is_some_and(|own| own.trim() != name) && self.has_name(name);
        Ok(if is_retyped { name } else { section }.into())
    }
}

/// A list that an entry holds, as a character does its Edges.
pub struct OwnList {
    /// The kind of its entries.
    pub kind: Str,
    /// Their `#section`, unless the owner is new and has no address yet.
    pub section: Option<String>,
    /// Their positions.
    pub entries: Vec<usize>,
}

/// The list that the field `name` of the record at `position` is, or would be if the record had it. An empty
/// one is known by its name, or by being filled elsewhere.
pub fn own_list(records: &[Record], position: usize, name: &str) -> Option<OwnList> {
    let owner = &records[position];
    let sections = || records.iter().map(|record| section_of(record).map(lists::list_address));
    let is_list = !owner.is_document()
        && owner.fields.child(name).is_none_or(|field| field.as_text() == Some(""))
        && (name.ends_with("list")
            || lists::kind_in(&lists::CHARACTER_LISTS, name).is_some()
            || sections()
                .flatten()
                .any(|section| section.rsplit_once('/').is_some_and(|(_, last)| last == name)));
    is_list.then(|| {
        let section = Owners::of(records).addresses[position]
            .as_ref()
            .map(|address| format!("{address}/{name}"));
        let entries =
            sections().enumerate().filter(|(_, own)| own.is_some() && *own == section.as_deref());
        OwnList {
            kind: lists::kind_at(name, ""),
            entries: entries.map(|(index, _)| index).collect(),
            section,
        }
    })
}

/// The name and the address in `Bog Hound (young) (npc/id-00002/edges)`.
fn split_cell(cell: &str) -> Option<(&str, &str)> {
    if cell == "()" {
        return Some(("", ""));
    }
    let inside = cell.strip_suffix(')')?;
    inside.match_indices(" (").find_map(|(start, _)| {
        let section = &inside[start + 2..];
        let (first_step, _) = section.split_once('/')?;
        (!first_step.contains([' ', ')'])).then(|| (inside[..start].trim(), section))
    })
}

/// Each address that `section` lies under, the shortest first.
pub(super) fn prefixes(section: &str) -> impl DoubleEndedIterator<Item = &str> {
    section.match_indices('/').map(|(slash, _)| &section[..slash])
}

/// Makes entries follow their owners, which stood elsewhere `before`: an NPC that moves to another
/// category takes its weapons along, and one that is deleted takes them with it.
pub(crate) fn follow_owners(records: &mut Vec<Record>, before: &[Record]) {
    let (old, new) = (Owners::of(before), Owners::of(records));
    let owner_of = |record: &Record| Some(old.owner_of(section_of(record)?)?.0);
    let owners: HashSet<_> = before.iter().filter_map(owner_of).collect();
    // A record with an id in a place that is new may be an owner that has moved there.
    let mut arrivals: Vec<(Record, Option<Str>)> = Vec::new();
    for (record, address) in records.iter().zip(&new.addresses) {
        let is_new = address.as_ref().is_none_or(|address| !old.by_address.contains_key(address));
        if is_new && record.fields.child(ID_FIELD).is_some() {
            arrivals.push((record.clone(), address.clone()));
        }
    }
    let mut fates: HashMap<&str, OwnerFate> = HashMap::default();
    for (address, (position, name)) in &old.by_address {
        if !owners.contains(position) || new.by_address.contains_key(address) {
            continue;
        }
        let of_kind =
            || arrivals.iter().filter(|(arrival, _)| arrival.kind() == before[*position].kind());
        let namesakes: Vec<_> =
            of_kind().filter(|(arrival, _)| arrival.identity.name == *name).collect();
        let fate = match namesakes[..] {
            [(_, Some(address))] => OwnerFate::Moved(address.clone()),
            _ if of_kind().next().is_none() => OwnerFate::Deleted,
            _ => OwnerFate::Unclear,
        };
        fates.insert(address, fate);
    }
    let mut addresses = new.addresses.iter();
    records.retain_mut(|record| {
        let is_old = addresses
            .next()
            .into_iter()
            .flatten()
            .any(|address| old.by_address.contains_key(address));
        let section = section_of(record).unwrap_or_default();
        let fate = prefixes(section).find_map(|owner| Some((owner, fates.get(owner)?)));
        match fate {
            Some((_, OwnerFate::Deleted)) => !is_old,
            Some((owner, OwnerFate::Moved(address))) => {
                let section = Node::leaf(SECTION_FIELD, address.clone() + &section[owner.len()..]);
                loreport_ir::entry::put(&mut record.fields, section, &[]);
                *record = crate::identity::record(record.fields.clone());
                true
            }
            _ => true,
        }
    });
}

/// What became of an owner that is no longer at its address.
enum OwnerFate {
    Moved(Str),
    Deleted,
    /// Its entries stay as they are, and the writer asks where they belong.
    Unclear,
}

/// Adds an empty entry for each owner that is missing, as they all are in a table of Edges alone.
pub(crate) fn add_missing_owners(dataset: &mut Dataset) {
    let mut known: HashSet<Str> = Owners::of(&dataset.records).by_address.into_keys().collect();
    let mut missing = Vec::new();
    for address in dataset.items().filter_map(section_of).flat_map(prefixes) {
        let (section, id) = address.rsplit_once('/').unwrap_or(("", address));
        if ids::number(id).is_some() && known.insert(address.into()) {
            let place = [Node::leaf(ID_FIELD, id), Node::leaf(SECTION_FIELD, section)];
            missing.push(crate::identity::record(Node::map(lists::kind_at(section, id), place)));
        }
    }
    let end = dataset.items().count();
    dataset.records.splice(end..end, missing);
}
