//! The ids of entries, which are their element names. Other data points at them by path, so one
//! that a file has is never changed.

use foldhash::HashMap;
use loreport_ir::{Node, Str};

use crate::database::CATEGORY;

/// Marks an entry whose file gave it an earlier entry's id. Without the mark, such a record is a
/// copy that somebody made of another, and so a new entry.
pub(crate) const REPEAT_FIELD: &str = "#repeats-id";

/// `step` under `parent`. The root's own address is empty.
pub(super) fn join(parent: &str, step: &str) -> Str {
    if parent.is_empty() || step.is_empty() {
        [parent, step].concat().into()
    } else {
        [parent, step].join("/").into()
    }
}

/// Gives entries their addresses, such as `npc/id-00003`, in the order of the file.
#[derive(Default)]
pub(super) struct Addresses(HashMap<Str, usize>);

impl Addresses {
    pub(super) fn is_taken(&self, section: &str, id: &str) -> bool {
        self.0.contains_key(&join(section, id))
    }

    /// The address of the next entry. One that repeats an id is numbered: `npc/id-00003[2]`.
    pub(super) fn claim(&mut self, section: &str, id: &str) -> Str {
        let address = join(section, id);
        let count = self.0.entry(address.clone()).or_default();
        *count += 1;
        if *count == 1 { address } else { format!("{address}[{count}]").into() }
    }
}

/// The number in a name like `id-00007`.
pub(super) fn number(id: &str) -> Option<u32> {
    id.strip_prefix("id-")?.parse().ok()
}

pub(super) fn is_numbered(entry: &Node) -> bool {
    number(&entry.name).is_some()
}

pub(super) fn with_number(number: u64) -> Str {
    format!("id-{number:05}").into()
}

/// Gives each entry without a name the next id after the highest in its list, so that a gap left
/// by a deleted entry is not filled. The categories of a list share its ids.
pub(super) fn name_new_entries(node: &mut Node) {
    if node.elements().next().is_none() {
        return;
    }
    let categorised = node.all(CATEGORY).flat_map(Node::children);
    let entries = node.children().iter().chain(categorised);
    let mut last = u64::from(entries.filter_map(|entry| number(&entry.name)).max().unwrap_or(0));
    let mut name = |entry: &mut Node| {
        if entry.name.is_empty() {
            last += 1;
            entry.name = with_number(last);
        }
    };
    for child in node.children_mut() {
        name(child);
        if child.name == CATEGORY && !child.children().is_empty() {
            child.children_mut().iter_mut().for_each(&mut name);
        }
        name_new_entries(child);
    }
}
