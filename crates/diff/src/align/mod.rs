//! Decides which old item became which new item.
//!
//! Each stage pairs some of what the earlier stages left, from the surest evidence to the weakest:
//! equal content, the id, the name, likeness, and last the position.

mod equal;

use std::cell::LazyCell;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::shape::Keys;
use loreport_ir::{Identity, Node, Record};
use rayon::prelude::*;

use crate::similarity::{Index, Words, hash, name_likeness};

/// The likeness from which two nameless or renamed items are the same item. Unrelated records of
/// one real file reach about 0.5 through their shared boilerplate, so records need more.
const ALIKE_ITEMS: f32 = 0.45;
const ALIKE_RECORDS: f32 = 0.6;
/// Items with different ids must be more alike than this to be paired.
const ALIKE_DESPITE_IDS: f32 = 0.75;
/// Below this likeness, the content does not confirm a pairing by id.
const VOUCHES: f32 = 0.45;
/// From this likeness, two names are versions of one name.
const ALIKE_NAMES: f32 = 0.4;

/// A one-to-one pairing of some old items with some new items, by position.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// For each new item, the old item that it was.
    pub old_of: Vec<Option<usize>>,
    /// For each old item, the new item that it became.
    pub new_of: Vec<Option<usize>>,
    /// For each new item, whether it was paired for being equal. Comparing large trees again is not
    /// free.
    pub is_equal: Vec<bool>,
}

impl Pairing {
    /// The pairs as (old, new), in the new order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.old_of.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)))
    }

    fn link(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.old_of[new] = Some(old);
    }
}

/// Pairs records by id, then by name, then by likeness.
pub fn align_records(old: &[Record], new: &[Record]) -> Pairing {
    fn nodes(records: &[Record]) -> Vec<&Node> {
        records.iter().map(|record| &record.fields).collect()
    }
    let mut aligner = Aligner::new(nodes(old), nodes(new));
    if aligner.pair_equal() {
        aligner.identify(|i| old[i].identity.clone(), |i| new[i].identity.clone());
        aligner.pair_by_identity();
        aligner.pair_alike(ALIKE_RECORDS, true);
        aligner.pair_sole_namesakes(|identity| identity.is_empty());
    }
    aligner.pairing
}

/// Pairs the fields or list items of one parent. Only items of the same name are paired.
pub(crate) fn align_fields(
    old: &[Node],
    new: &[Node],
    identify: impl Fn(&Node) -> Identity,
) -> Pairing {
    let mut aligner = Aligner::new(old.iter().collect(), new.iter().collect());
    aligner.pair_fields(identify);
    aligner.pairing
}

/// Pairs the children of a node in a file with the children wanted there. A renamed key is a pair
/// too, so that its value can keep its text.
pub fn align_for_splicing(old: &[Node], new: &[Node]) -> Pairing {
    let keys = LazyCell::new(|| Keys::learn(old));
    align_children(old, new, |node| {
        let identity = Identity::conventional(node);
        if identity.is_empty() && !node.children().is_empty() {
            keys.identify(node)
        } else {
            identity
        }
    })
}

/// As [`align_for_splicing`], but only an id or a name identifies a child, and no learned key.
pub fn align_without_learned_keys(old: &[Node], new: &[Node]) -> Pairing {
    align_children(old, new, Identity::conventional)
}

fn align_children(old: &[Node], new: &[Node], identify: impl Fn(&Node) -> Identity) -> Pairing {
    let mut aligner = Aligner::new(old.iter().collect(), new.iter().collect());
    if aligner.pair_fields(identify) {
        aligner.pair_alike(ALIKE_RECORDS, false);
    }
    aligner.pairing
}

struct Items<'a> {
    nodes: Vec<&'a Node>,
    /// Filled in only for the items that have no equal on the other side.
    identities: Vec<Identity>,
}

struct Aligner<'a> {
    old: Items<'a>,
    new: Items<'a>,
    pairing: Pairing,
}

fn unpaired(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|&index| partners[index].is_none()).collect()
}

/// Maps `items` on all cores where there is enough work to repay the handover.
fn map_many<I: Copy + Sync, T: Send>(items: &[I], work: impl Fn(I) -> T + Sync) -> Vec<T> {
    if items.len() < 256 {
        items.iter().map(|&item| work(item)).collect()
    } else {
        items.par_iter().map(|&item| work(item)).collect()
    }
}

impl<'a> Aligner<'a> {
    fn new(old: Vec<&'a Node>, new: Vec<&'a Node>) -> Self {
        Self {
            pairing: Pairing {
                old_of: vec![None; new.len()],
                new_of: vec![None; old.len()],
                is_equal: Vec::new(),
            },
            old: Items { nodes: old, identities: Vec::new() },
            new: Items { nodes: new, identities: Vec::new() },
        }
    }

    fn leftovers(&self) -> (Vec<usize>, Vec<usize>) {
        (unpaired(&self.pairing.new_of), unpaired(&self.pairing.old_of))
    }

    fn both_have_leftovers(&self) -> bool {
        self.pairing.new_of.contains(&None) && self.pairing.old_of.contains(&None)
    }

    fn identify(&mut self, old: impl Fn(usize) -> Identity, new: impl Fn(usize) -> Identity) {
        fn of(partners: &[Option<usize>], identify: impl Fn(usize) -> Identity) -> Vec<Identity> {
            let wanted = |index: usize| partners[index].is_none().then(|| identify(index));
            (0..partners.len()).map(|index| wanted(index).unwrap_or_default()).collect()
        }
        self.old.identities = of(&self.pairing.new_of, old);
        self.new.identities = of(&self.pairing.old_of, new);
    }

    /// Returns whether both sides still have unpaired items.
    fn pair_fields(&mut self, identify: impl Fn(&Node) -> Identity) -> bool {
        if !self.pair_equal() {
            return false;
        }
        let (old, new) = (self.old.nodes.clone(), self.new.nodes.clone());
        self.identify(|index| identify(old[index]), |index| identify(new[index]));
        self.pair_sole_namesakes(|_| true);
        if self.both_have_leftovers() {
            self.pair_by_identity();
            self.pair_alike(ALIKE_ITEMS, true);
            self.pair_in_place();
        }
        self.both_have_leftovers()
    }

    fn pair_by_identity(&mut self) {
        let present = |text: &str| (!text.is_empty()).then(|| hash(text));
        self.pair_by_key(|who| Some(hash((present(&who.id)?, &who.name))));
        self.pair_recycled_ids();
        self.pair_displaced();
        self.pair_by_key(|who| present(&who.id));
        self.pair_by_key(|who| present(&who.name));
    }

    /// Pairs items with the same key. Where several share one, likeness and then order decide.
    fn pair_by_key(&mut self, key: impl Fn(&Identity) -> Option<u64>) {
        let (old, new) = self.leftovers();
        let mut groups: HashMap<u64, [Vec<usize>; 2]> = HashMap::new();
        for (side, (items, indices)) in [(&self.old, old), (&self.new, new)].iter().enumerate() {
            for &index in indices {
                if let Some(key) = key(&items.identities[index]) {
                    let group = groups.entry(hash((&items.nodes[index].name, key)));
                    group.or_default()[side].push(index);
                }
            }
        }
        for [mut old, mut new] in groups.into_values() {
            if old.len() * new.len() > 1 {
                self.pair_most_alike(&old, &new, |_, _, _| true);
                old.retain(|&index| self.pairing.new_of[index].is_none());
                new.retain(|&index| self.pairing.old_of[index].is_none());
            }
            old.into_iter().zip(new).for_each(|(old, new)| self.pairing.link(old, new));
        }
    }

    /// Finds ids that were handed to another record: the name points at a different old record,
    /// and the content either agrees with the name or has changed past recognition.
    fn pair_recycled_ids(&mut self) {
        let (old, new) = self.leftovers();
        let (was, now) = (&self.old.identities, &self.new.identities);
        let with_id = old.iter().filter(|&&index| !was[index].id.is_empty());
        let holders: HashMap<_, _> = with_id.map(|&index| (&was[index].id, index)).collect();
        if holders.is_empty() {
            return;
        }
        let names = Index::of_names(old.iter().map(|&index| was[index].name.as_str()));
        for (position, &index) in new.iter().enumerate() {
            let name = &now[index].name;
            let Some(&holder) = holders.get(&now[index].id) else { continue };
            let own = name_likeness(&was[holder].name, name);
            let rivals = names.for_name(name, position).into_iter().map(|rival| old[rival]);
            let rival = rivals
                .filter(|&rival| self.pairing.new_of[rival].is_none())
                .filter(|&rival| self.old.nodes[rival].name == self.new.nodes[index].name)
                .map(|rival| (name_likeness(&was[rival].name, name), rival))
                .filter(|&(likeness, _)| likeness >= ALIKE_NAMES && likeness > own)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, rival)) = rival else { continue };
            let content = Words::of(self.new.nodes[index]);
            let likeness = |old: usize| Words::of(self.old.nodes[old]).likeness(&content);
            let with_holder = likeness(holder);
            if (own < ALIKE_NAMES && with_holder < VOUCHES) || likeness(rival) > with_holder {
                self.pairing.link(rival, index);
            }
        }
    }

    /// Finds items that got another id when a newcomer took theirs: the name and the content both
    /// point away from the id.
    fn pair_displaced(&mut self) {
        let (old, new) = self.leftovers();
        let (was, now) = (&self.old.identities, &self.new.identities);
        let by_id: HashMap<_, _> = new.iter().map(|&index| (&now[index].id, index)).collect();
        let by_name: HashMap<_, _> = new.iter().map(|&index| (&now[index].name, index)).collect();
        for index in old
            .into_iter()
            .filter(|&position| !was[position].id.is_empty() && !was[position].name.is_empty())
        {
            let found = by_id.get(&was[index].id).zip(by_name.get(&was[index].name));
            let Some((&holder, &namesake)) = found else { continue };
            if self.pairing.old_of[namesake].is_some()
                || self.old.nodes[index].name != self.new.nodes[namesake].name
                || name_likeness(&was[index].name, &now[holder].name) >= ALIKE_NAMES
            {
                continue;
            }
            let content = Words::of(self.old.nodes[index]);
            let likeness = |new: usize| Words::of(self.new.nodes[new]).likeness(&content);
            if likeness(namesake) > likeness(holder) {
                self.pairing.link(index, namesake);
            }
        }
    }

    /// Pairs children whose name occurs once on each side. Such a field is the same field, whatever
    /// its value.
    fn pair_sole_namesakes(&mut self, eligible: impl Fn(&Identity) -> bool) {
        let mut seen: HashMap<&str, [(usize, usize); 2]> = HashMap::new();
        for (side, items) in [&self.old, &self.new].into_iter().enumerate() {
            for (index, node) in items.nodes.iter().enumerate() {
                let (count, last) = &mut seen.entry(&node.name).or_default()[side];
                (*count, *last) = (*count + 1, index);
            }
        }
        for sides in seen.into_values() {
            if let [(1, old), (1, new)] = sides
                && eligible(&self.old.identities[old])
                && eligible(&self.new.identities[new])
            {
                self.pairing.link(old, new);
            }
        }
    }

    fn pair_alike(&mut self, threshold: f32, same_name: bool) {
        let (old, new) = self.leftovers();
        if old.is_empty() || new.is_empty() {
            return;
        }
        self.pair_most_alike(&old, &new, |aligner, (old, new), likeness| {
            let (was, now) = (aligner.old.nodes[old], aligner.new.nodes[new]);
            let ids = [&aligner.old.identities[old].id, &aligner.new.identities[new].id];
            let ids_differ = ids[0] != ids[1] && ids.iter().all(|id| !id.is_empty());
            let enough = likeness >= if ids_differ { ALIKE_DESPITE_IDS } else { threshold };
            if same_name {
                enough && was.name == now.name
            } else {
                (enough || was.value == now.value) && was.is_element() && now.is_element()
            }
        });
    }

    /// Pairs the most alike first, and the closest in position among equals.
    fn pair_most_alike(
        &mut self,
        old: &[usize],
        new: &[usize],
        accept: impl Fn(&Self, (usize, usize), f32) -> bool + Sync,
    ) {
        let old_words = map_many(old, |index| Words::of(self.old.nodes[index]));
        let index = Index::of_content(&old_words);
        let positions: Vec<_> = (0..new.len()).collect();
        let scored = map_many(&positions, |position| {
            let words = Words::of(self.new.nodes[new[position]]);
            let near = position * old.len() / new.len();
            let scored = index.candidates(&words, near).into_iter().map(|candidate| {
                let likeness = old_words[candidate].likeness(&words);
                (likeness, candidate.abs_diff(near), (old[candidate], new[position]))
            });
            scored.filter(|&(likeness, _, pair)| accept(self, pair, likeness)).collect::<Vec<_>>()
        });
        let mut scored = scored.concat();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, _, (old, new)) in scored {
            if self.pairing.new_of[old].is_none() && self.pairing.old_of[new].is_none() {
                self.pairing.link(old, new);
            }
        }
    }

    /// A nameless item that stands where another stood is that item, edited.
    fn pair_in_place(&mut self) {
        let mut next = 0;
        for new in 0..self.new.nodes.len() {
            match self.pairing.old_of[new] {
                Some(old) => next = old + 1,
                None if self.pairing.new_of.get(next) == Some(&None)
                    && self.old.nodes[next].name == self.new.nodes[new].name
                    && self.old.identities[next].is_empty()
                    && self.new.identities[new].is_empty() =>
                {
                    self.pairing.link(next, new);
                    next += 1;
                }
                None => {}
            }
        }
    }
}
