//! Entries to which both sides gave the same serial id, simply because it was the next free one.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Node, SECTION_FIELD, Str};

use super::additions::added;
use crate::align::Pairing;
use crate::subject::identity;
use crate::trail::Trail;

/// An added entry that got another id, because the other side had added one under its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renumbered {
    /// The entry's name.
    pub label: Str,
    /// The id that both sides used.
    pub old: Str,
    /// The id that this entry has now.
    pub new: Str,
}

pub(super) struct Serials<'a> {
    /// The base, ours and theirs.
    datasets: [&'a Dataset; 3],
    /// For each of them, how often each word is a step in a path such as `effects.id-00002`.
    mentions: OnceCell<[HashMap<&'a str, usize>; 3]>,
    pub(super) renumbered: Vec<Renumbered>,
}

impl<'a> Serials<'a> {
    pub(super) fn new(datasets: [&'a Dataset; 3]) -> Self {
        Self { datasets, mentions: OnceCell::new(), renumbered: Vec::new() }
    }

    /// Our items and theirs with the ids of their additions reconciled: one entry has one id, and
    /// two entries have two. An id that its side refers to is kept. `None` if there is nothing to do.
    pub(super) fn reconcile(
        &mut self,
        trail: &Trail<'_>,
        sides: [&[Node]; 3],
        pairings: &[Pairing; 2],
    ) -> Option<[Vec<Node>; 2]> {
        let serial = |node| trail.schema.serial_id(node);
        let [by_us, by_them] = [1, 2].map(|side| {
            let entries = added(&pairings[side - 1]).into_iter().map(|at| (at, &sides[side][at]));
            entries.filter_map(|(at, node)| Some((at, node, serial(node)?))).collect::<Vec<_>>()
        });
        if by_us.is_empty() || by_them.is_empty() {
            return None;
        }
        let ids = sides.into_iter().flatten().filter_map(|node| Some((node, serial(node)?)));
        let mut highest: HashMap<Str, u64> = HashMap::new();
        for (node, id) in ids {
            let number = highest.entry(with_id(node, id, "").name).or_default();
            *number = split_number(id).1.max(*number);
        }
        let mut by_content: HashMap<_, _> =
            by_us.iter().map(|&(_, node, id)| (with_id(node, id, ""), node)).collect();
        let by_slot: HashMap<_, _> =
            by_us.iter().map(|&(at, node, id)| (slot(node, id), (at, node))).collect();

        let mut result = [sides[1].to_vec(), sides[2].to_vec()];
        for (at, node, id) in by_them {
            let content = with_id(node, id, "");
            if !self.is_referred_to(2, id)
                && let Some(same) = by_content.remove(&content)
            {
                result[1][at] = same.clone();
                continue;
            }
            let Some(&(our_at, rival)) = by_slot.get(&slot(node, id)) else { continue };
            let name = identity(trail, node).name;
            if rival == node || (!name.is_empty() && name == identity(trail, rival).name) {
                continue;
            }
            let (entry, label) = if !self.is_referred_to(2, id) {
                (&mut result[1][at], name)
            } else if !self.is_referred_to(1, id) {
                (&mut result[0][our_at], identity(trail, rival).name)
            } else {
                continue;
            };
            let number = highest.entry(content.name).or_default();
            *number = number.saturating_add(1);
            let prefix = split_number(id).0;
            let new = format!("{prefix}{number:0width$}", width = id.len() - prefix.len());
            *entry = with_id(entry, id, &new);
            self.renumbered.push(Renumbered { label, old: id.into(), new: new.into() });
        }
        Some(result)
    }

    /// Whether a side has a path through `id` that the base has not. The base's own cannot mean an
    /// entry that was added since.
    fn is_referred_to(&self, side: usize, id: &str) -> bool {
        let mentions = self.mentions.get_or_init(|| self.datasets.map(path_steps));
        mentions[side].get(id) > mentions[0].get(id)
    }
}

fn path_steps(dataset: &Dataset) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for record in &dataset.records {
        record.fields.walk(&mut |node| {
            let text = node.as_text().unwrap_or_default();
            for step in text.split(['.', '/', '@']).skip(1) {
                *counts.entry(step).or_default() += 1;
            }
        });
    }
    counts
}

/// What must differ between two entries of one parent, or two records.
fn slot<'n>(entry: &'n Node, id: &'n str) -> (&'n str, Option<&'n str>, &'n str) {
    (&entry.name, entry.text_of(SECTION_FIELD), id)
}

/// `id-00007` as `id-` and 7.
fn split_number(id: &str) -> (&str, u64) {
    let prefix = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (prefix, id[prefix.len()..].parse().unwrap_or(0))
}

/// `entry` with `new` for its id `old`, which is its name or the text of one of our `#` fields.
fn with_id(entry: &Node, old: &str, new: &str) -> Node {
    let mut entry = entry.clone();
    let holds_id = |field: &Node| field.name.starts_with('#') && field.text() == old;
    if entry.name == old {
        entry.name = new.into();
    } else if let Some(index) = entry.children().iter().position(holds_id) {
        entry.children_mut()[index].value = new.into();
    }
    entry
}
