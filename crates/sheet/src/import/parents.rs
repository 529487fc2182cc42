//! Finds the record that a row of nested records says it belongs to.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Identity, Record};

use super::Import;
use super::assembly::Assembled;
use crate::nested::{NestedList, references, with_id};

/// What a name in the parent's column stands for.
#[derive(Clone, Copy)]
pub(super) enum Parent {
    /// A position among the resulting records.
    At(usize),
    Removed,
    Several,
}

/// The parents by every name that a row may use for them.
pub(super) struct Parents {
    pub(super) by_name: HashMap<String, Parent>,
    /// What they are called now.
    pub(super) names: Vec<String>,
}

impl Parents {
    /// A name means the record that has it now. Failing that it means the one that had it, so that
    /// a parent can be renamed without its rows.
    pub(super) fn new(import: &Import<'_>, list: &NestedList, records: &[Assembled]) -> Self {
        let now = || records.iter().enumerate().filter(|(_, new)| new.record.kind() == list.parent);
        let became: HashMap<_, _> =
            now().filter_map(|(position, new)| Some((new.was?, position))).collect();
        let has_new_parents = now().any(|(_, new)| new.was.is_none());
        let mut current: HashMap<String, Parent> = HashMap::default();
        for (position, new) in now() {
            let identity = &new.record.identity;
            for name in HashSet::from_iter([identity.label().to_owned(), with_id(identity)]) {
                current
                    .entry(name)
                    .and_modify(|parent| *parent = Parent::Several)
                    .or_insert(Parent::At(position));
            }
        }

        let mut by_name = current.clone();
        let mut add_earlier = |records: &[Record], in_base: &dyn Fn(usize) -> Option<usize>| {
            let identities = of_kind(records, list).map(|(_, record)| &record.identity);
            for ((position, record), name) in of_kind(records, list).zip(references(identities)) {
                let was = in_base(position);
                let parent = match was.and_then(|was| became.get(&was)) {
                    Some(&position) => Parent::At(position),
                    None if was.is_some() && may_be_renamed(&record.identity, has_new_parents) => {
                        continue;
                    }
                    None => Parent::Removed,
                };
                // A number after a name counts the namesakes that there were on export.
                if !matches!(current.get(&name), Some(Parent::At(_))) {
                    by_name.insert(name, parent);
                }
            }
        };
        add_earlier(&import.base.records, &Some);
        if let Some(exported) = import.exported {
            let pairing = loreport_diff::align_records(exported, &import.base.records);
            add_earlier(exported, &|position| pairing.new_of[position]);
        }
        Self { by_name, names: references(now().map(|(_, new)| &new.record.identity)) }
    }
}

/// Whether a record that seems removed may be one of the new ones, which only an id rules out. Its
/// rows are then not removed with it unasked.
fn may_be_renamed(identity: &Identity, has_new_parents: bool) -> bool {
    has_new_parents && identity.id.is_empty()
}

/// The records that may have `list`, each with its position.
pub(super) fn of_kind<'r>(
    records: &'r [Record],
    list: &NestedList,
) -> impl Iterator<Item = (usize, &'r Record)> {
    records.iter().enumerate().filter(|(_, record)| record.kind() == list.parent)
}
