//! The ids of entries, which are their element names. Other data points at them by path, so one
//! that a file has is never changed.

use foldhash::HashSet;
use loreport_ir::{Node, Str};

use super::CATEGORY;

pub(crate) const ID_FIELD: &str = "#id";

/// Marks an entry whose file gave it an earlier entry's id. Without the mark, such a record is a
/// copy that somebody made of another, and so a new entry.
pub(crate) const REPEAT_FIELD: &str = "#repeats-id";

/// The section and id of each entry so far.
#[derive(Default)]
pub(super) struct Taken(HashSet<(Str, Str)>);

impl Taken {
    /// The fields that record the id of an entry that is being read.
    pub(super) fn fields(&mut self, section: &str, id: &str) -> Vec<Node> {
        let is_repeat = !self.0.insert((section.into(), id.into()));
        let mark = is_repeat.then(|| Node::leaf(REPEAT_FIELD, ""));
        [Node::leaf(ID_FIELD, id)].into_iter().chain(mark).collect()
    }

    /// Takes the id out of `fields`. It is empty for a new entry: see [`name_new_entries`].
    pub(super) fn element_name(&mut self, section: &str, fields: &mut Node) -> Str {
        let id = fields.remove(ID_FIELD).map_or_else(Str::default, |id| id.text().into());
        let may_repeat = fields.remove(REPEAT_FIELD).is_some();
        if self.0.insert((section.into(), id.clone())) || may_repeat { id } else { Str::default() }
    }
}

/// The number in a name like `id-00007`.
pub(super) fn number(entry: &Node) -> Option<u32> {
    entry.name.strip_prefix("id-")?.parse().ok()
}

/// Gives each entry without a name the next id after the highest in its list, so that a gap left
/// by a deleted entry is not filled. The categories of a list share its ids.
pub(super) fn name_new_entries(node: &mut Node) {
    if node.elements().next().is_none() {
        return;
    }
    let categorised = node.all(CATEGORY).flat_map(Node::children);
    let highest = node.children().iter().chain(categorised).filter_map(number).max();
    let mut last = u64::from(highest.unwrap_or(0));
    let mut name = |entry: &mut Node| {
        if entry.name.is_empty() {
            last += 1;
            entry.name = format!("id-{last:05}").into();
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
