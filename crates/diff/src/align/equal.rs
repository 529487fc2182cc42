//! The first stage: pairs the items that have not changed.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::Node;

use super::{Aligner, map_many};
use crate::Certainty;
use crate::similarity::hash;

impl Aligner<'_> {
    /// Returns whether both sides still have unpaired items.
    pub(super) fn pair_equal(&mut self) -> bool {
        let (old, new) = (&self.old.nodes, &self.new.nodes);
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.take_while(|(a, b)| a == b).count();
        (0..head).for_each(|index| self.pairing.link(index, index));
        (1..=tail).for_each(|back| self.pairing.link(old.len() - back, new.len() - back));
        if old.len().min(new.len()) > head + tail && old.len().max(new.len()) > head + tail + 1 {
            self.pair_equal_by_surface();
            self.pair_equal_anywhere();
        }
        for (certainty, old) in self.pairing.certainty.iter_mut().zip(&self.pairing.old_of) {
            if old.is_some() {
                *certainty = Certainty::Equal;
            }
        }
        self.both_have_leftovers()
    }

    /// A shortcut for the usual item, whose plain fields already tell it from all others. It gets
    /// the partner that the full search would give it, with no hash of all that is nested in it.
    fn pair_equal_by_surface(&mut self) {
        let (old, new) = self.leftovers();
        let old_surfaces = map_many(&old, |index| surface(self.old.nodes[index]));
        let new_surfaces = map_many(&new, |index| surface(self.new.nodes[index]));
        let counts = count_hashes(&old_surfaces, &new_surfaces);
        let old_by_surface: HashMap<_, _> = old_surfaces.into_iter().zip(old).collect();
        // A surface that is on both sides and occurs twice in all is on each side once.
        let candidates: Vec<_> = (new_surfaces.into_iter().zip(new))
            .filter(|(surface, _)| counts[surface] == 2)
            .filter_map(|(surface, new)| Some((*old_by_surface.get(&surface)?, new)))
            .collect();
        let is_equal =
            map_many(&candidates, |(old, new)| self.old.nodes[old] == self.new.nodes[new]);
        for ((old, new), is_equal) in candidates.into_iter().zip(is_equal) {
            if is_equal {
                self.pairing.link(old, new);
            }
        }
    }

    /// Twins are paired last, each within the gap that its paired neighbours leave if possible,
    /// so that removing one twin does not read as moving another.
    fn pair_equal_anywhere(&mut self) {
        let (old, new) = self.leftovers();
        let old_hashes = map_many(&old, |index| hash(self.old.nodes[index]));
        let new_hashes = map_many(&new, |index| hash(self.new.nodes[index]));
        let counts = count_hashes(&old_hashes, &new_hashes);
        let mut free: BTreeSet<_> = old_hashes.into_iter().zip(old).collect();
        #[derive(PartialEq)]
        enum Pass {
            Unique,
            InGap,
            Any,
        }
        for pass in [Pass::Unique, Pass::InGap, Pass::Any] {
            let ceilings = self.next_partners();
            for (&index, &hash) in new.iter().zip(&new_hashes) {
                let (floor, ceiling) = match pass {
                    _ if self.pairing.old_of[index].is_some() => continue,
                    Pass::Unique if counts[&hash] != 2 => continue,
                    Pass::InGap => (self.floor(index), ceilings[index]),
                    _ => (0, usize::MAX),
                };
                let first = free.range((hash, floor)..).next().copied();
                if let Some(found) = first.filter(|&found| found < (hash, ceiling))
                    && self.old.nodes[found.1] == self.new.nodes[index]
                {
                    free.remove(&found);
                    self.pairing.link(found.1, index);
                }
            }
        }
        let twins = new.into_iter().zip(new_hashes).filter(|(_, hash)| counts[hash] > 2);
        self.uncross(twins);
    }

    /// Twins are interchangeable, so none ever overtakes another.
    fn uncross(&mut self, twins: impl Iterator<Item = (usize, u64)>) {
        let mut groups: HashMap<u64, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for (new, hash) in twins {
            groups.entry(hash).or_default().extend(self.pairing.old_of[new].map(|old| (old, new)));
        }
        for (mut old, new) in groups.into_values() {
            old.sort_unstable();
            old.into_iter().zip(new).for_each(|(old, new)| self.pairing.link(old, new));
        }
    }

    /// The old position after that of the closest paired new item before `index`, looking back
    /// only a little way to stay linear.
    fn floor(&self, index: usize) -> usize {
        let before = self.pairing.old_of[..index].iter().rev().take(64);
        before.flatten().next().map_or(0, |old| old + 1)
    }

    /// For each new item, the old position of the first paired item from it onwards.
    fn next_partners(&self) -> Vec<usize> {
        let mut next = self.old.nodes.len();
        let backwards = self.pairing.old_of.iter().rev().map(|partner| {
            next = partner.unwrap_or(next);
            next
        });
        let mut partners: Vec<_> = backwards.collect();
        partners.reverse();
        partners
    }
}

/// How often each hash occurs on the two sides together.
fn count_hashes(old: &[u64], new: &[u64]) -> HashMap<u64, usize> {
    let mut counts = HashMap::with_capacity(old.len());
    for &hash in old.iter().chain(new) {
        *counts.entry(hash).or_default() += 1;
    }
    counts
}

/// A hash of the text that stands directly in `node` or in its first few children, where ids and
/// names are. Equal nodes have equal surfaces.
fn surface(node: &Node) -> u64 {
    let first_children = node.children().iter().take(3);
    let start = hash((&node.name, node.as_text()));
    first_children.fold(start, |so_far, child| hash((so_far, child.as_text())))
}
