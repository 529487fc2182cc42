//! How alike two nodes are, and which of many are most alike, in time close to linear.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};
use loreport_ir::Node;

/// A leaf that is wholly the same counts as this many words, so that a reworded name does not
/// outweigh all the unchanged short fields beside it.
const LEAF_WEIGHT: u64 = 3;

/// How many of the other side's nodes one node is scored against. Up to this many, the search is
/// exhaustive; beyond it, only nodes that share a rare word are tried.
const CANDIDATES: usize = 8;
const EXHAUSTIVE: usize = 64;

pub(crate) fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// The words and leaves under a node, as sorted hashes.
pub(crate) struct WordHashes(Vec<u64>);

impl WordHashes {
    pub(crate) fn of(node: &Node) -> Self {
        let mut words = Vec::new();
        node.walk(&mut |leaf| {
            let Some(text) = leaf.value.scalar() else { return };
            let whole = hash(leaf);
            words.extend((0..LEAF_WEIGHT).map(|copy| whole.wrapping_add(copy)));
            words.extend(split(text).map(hash));
        });
        words.sort_unstable();
        Self(words)
    }

    fn of_name(name: &str) -> Self {
        let mut words: Vec<_> = split(&name.to_lowercase()).map(hash).collect();
        words.sort_unstable();
        Self(words)
    }

    /// The share of both that is common: Dice's coefficient, from 0 to 1.
    pub(crate) fn likeness(&self, other: &Self) -> f32 {
        let (left, right) = (&self.0, &other.0);
        let (mut i, mut j, mut shared) = (0, 0, 0_u32);
        while let (Some(a), Some(b)) = (left.get(i), right.get(j)) {
            shared += u32::from(a == b);
            i += usize::from(a <= b);
            j += usize::from(b <= a);
        }
        2.0 * shared as f32 / (left.len() + right.len()).max(1) as f32
    }
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric();
    text.split(is_break).filter(|word| !word.is_empty())
}

/// How alike two names are, from 0 to 1. `Probe` and `Probe (The Scout)` are close.
pub(crate) fn name_likeness(a: &str, b: &str) -> f32 {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match long.strip_prefix(short) {
        _ if short.is_empty() => 0.0,
        Some("") => 1.0,
        Some(rest) if rest.starts_with(' ') => 0.9,
        _ => 0.8 * WordHashes::of_name(a).likeness(&WordHashes::of_name(b)),
    }
}

/// Finds the members of a collection that are worth scoring against a given node.
pub(crate) struct Index {
    size: usize,
    holders: HashMap<u64, Vec<u32>>,
}

impl Index {
    pub(crate) fn of_content(members: &[WordHashes]) -> Self {
        let mut holders: HashMap<u64, Vec<u32>> = HashMap::new();
        if members.len() > EXHAUSTIVE {
            for (member, words) in (0..).zip(members) {
                for same in words.0.chunk_by(|a, b| a == b) {
                    holders.entry(same[0]).or_default().push(member);
                }
            }
        }
        Self { size: members.len(), holders }
    }

    pub(crate) fn of_names<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self::of_content(&names.map(WordHashes::of_name).collect::<Vec<_>>())
    }

    pub(crate) fn for_name(&self, name: &str, near: usize) -> Vec<usize> {
        self.candidates(&WordHashes::of_name(name), near)
    }

    /// Finds the nodes that contain the rarest of `words`. If a word is in many nodes, those
    /// closest to the position `near` are taken, since edits seldom move things far.
    pub(crate) fn candidates(&self, words: &WordHashes, near: usize) -> Vec<usize> {
        if self.size <= EXHAUSTIVE {
            return (0..self.size).collect();
        }
        let mut lists: Vec<_> = words.0.iter().filter_map(|word| self.holders.get(word)).collect();
        lists.sort_by_key(|list| list.len());
        let mut found = Vec::new();
        for list in lists.into_iter().take(4 * CANDIDATES) {
            let middle = list.partition_point(|&member| (member as usize) < near);
            for &member in list.iter().skip(middle.saturating_sub(1)).take(3) {
                if !found.contains(&(member as usize)) {
                    found.push(member as usize);
                }
            }
            if found.len() >= CANDIDATES {
                break;
            }
        }
        found
    }
}
