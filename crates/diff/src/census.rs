//! Counts of the siblings in one version of a field, so that no change has to scan them all.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Str, fingerprint};

use crate::change::Landmark;
use crate::subject::subject_checksum;
use crate::trail::Trail;

pub(crate) struct Census<'a> {
    siblings: &'a [Node],
    names: HashMap<&'a str, usize>,
    keys: HashMap<(&'a str, Str), usize>,
    values: HashMap<&'a Node, usize>,
    subjects: OnceCell<HashMap<(&'a str, String), usize>>,
}

impl<'a> Census<'a> {
    pub(crate) fn of(siblings: &'a [Node], trail: &Trail<'_>) -> Self {
        let (mut names, mut keys, mut values) = (HashMap::new(), HashMap::new(), HashMap::new());
        for node in siblings {
            *names.entry(node.name.as_str()).or_default() += 1;
            *keys.entry((node.name.as_str(), trail.key(node))).or_default() += 1;
            *values.entry(node).or_default() += 1;
        }
        Self { siblings, names, keys, values, subjects: OnceCell::new() }
    }

    /// How many siblings have the name of `node`.
    pub(crate) fn namesakes(&self, node: &Node) -> usize {
        self.names.get(node.name.as_str()).copied().unwrap_or(0)
    }

    /// How many have its name and `key`.
    pub(crate) fn alike(&self, node: &Node, key: &Str) -> usize {
        self.keys.get(&(node.name.as_str(), key.clone())).copied().unwrap_or(0)
    }

    /// How many are equal to it.
    pub(crate) fn equal(&self, node: &Node) -> usize {
        self.values.get(node).copied().unwrap_or(0)
    }

    /// What to know `node`, which is one of the siblings, by.
    pub(crate) fn landmark(&self, node: &Node, trail: &Trail<'_>) -> Landmark {
        let subjects = self.subjects.get_or_init(|| {
            let mut counts = HashMap::new();
            for sibling in self.siblings {
                let subject = (sibling.name.as_str(), subject_checksum(trail, sibling));
                *counts.entry(subject).or_default() += 1;
            }
            counts
        });
        let subject = subject_checksum(trail, node);
        let is_unique = subjects.get(&(node.name.as_str(), subject.clone())) == Some(&1);
        Landmark { checksum: fingerprint([node]), subject: is_unique.then_some(subject) }
    }
}
