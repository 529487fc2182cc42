//! Decides which old item became which new item.
//!
//! Each stage pairs some of what the earlier stages left, from the surest evidence to the weakest:
//! equal content, a learned key, the id, the name, content under another name, likeness, and last
//! the position. Each pair then gets its [`Certainty`].

mod certainty;
mod equal;
mod in_place;
mod key;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{DOCUMENT, Identity, Node, Record, Str};
use rayon::prelude::*;

use self::certainty::Claims;
pub use self::certainty::{Certainty, is_counted};
pub(crate) use self::certainty::{Nameless, are_alike};
use self::key::LearnedKey;
use crate::similarity::{Index, WordHashes, hash, name_likeness};
use crate::subject::{first_field, is_one_of_many, subject, without_amount};
use crate::trail::Trail;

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
    /// For each new item that has a partner, how sure that is.
    pub certainty: Vec<Certainty>,
}

impl Pairing {
    /// The pairs as (old, new), in the new order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.old_of.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)))
    }

    /// Whether the new item at this position has a partner that an edit may follow.
    pub fn is_sure(&self, new: usize) -> bool {
        self.certainty[new].is_sure()
    }

    /// The pairs that an edit may follow.
    pub fn sure_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs().filter(|&(_, new)| self.is_sure(new))
    }

    /// The pairing of two versions whose items are known to correspond by position.
    pub fn by_position(length: usize) -> Self {
        let partners: Vec<_> = (0..length).map(Some).collect();
        Self {
            old_of: partners.clone(),
            new_of: partners,
            certainty: vec![Certainty::SameKey; length],
        }
    }

    pub(crate) fn link(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.old_of[new] = Some(old);
    }
}

/// Pairs records by their keys, and then by their content.
pub fn align_records(old: &[Record], new: &[Record]) -> Pairing {
    align(old, new, false)
}

/// As [`align_records`], for data that shows little of its records, as a line of an effect list does
/// of a mentor. Equal content without a rival is then a rename, and a record that merely resembles
/// the one whose place it took is a likely one.
pub fn align_outlines(old: &[Record], new: &[Record]) -> Pairing {
    align(old, new, true)
}

fn align(old: &[Record], new: &[Record], are_outlines: bool) -> Pairing {
    let mut aligner = Aligner { are_outlines, ..Aligner::of_records(old, new) };
    if aligner.pair_equal() {
        aligner.identify(|index| old[index].identity.clone(), |index| new[index].identity.clone());
        let claims = aligner.claims(|record| match record.name.as_str() {
            DOCUMENT => Nameless::Field,
            _ => Nameless::Item(first_field(record).map(without_amount)),
        });
        aligner.pair_by_learned_key();
        aligner.pair_by_identity();
        aligner.pair_renamed(&claims);
        aligner.pair_alike(ALIKE_RECORDS, true);
        aligner.pair_sole_namesakes(|identity| identity.is_empty());
        if are_outlines {
            aligner.pair_successors(&claims);
        }
        aligner.judge(&claims);
    }
    aligner.pairing
}

/// The fields that tell apart the records which share their id and name, in both versions.
pub(crate) fn key_of_namesakes(old: &[Record], new: &[Record]) -> Vec<Str> {
    let mut aligner = Aligner::of_records(old, new);
    aligner.identify(|index| old[index].identity.clone(), |index| new[index].identity.clone());
    let [old, new] = certainty::namesakes(&aligner.old, &aligner.new)
        .map(|items| items.into_iter().map(|(_, item)| item).collect::<Vec<_>>());
    LearnedKey::of([&old, &new]).fields
}

/// Pairs the fields or list items of the trail's current field. Only items of one name are paired.
pub(crate) fn align_fields(old: &[Node], new: &[Node], trail: &Trail<'_>) -> Pairing {
    let mut aligner = Aligner::new(old.iter().collect(), new.iter().collect());
    if aligner.pair_equal() {
        aligner.identify(|index| trail.identify(&old[index]), |index| trail.identify(&new[index]));
        let claims = aligner.claims(|item| {
            if is_one_of_many(trail, item) {
                Nameless::Item(subject(trail, item))
            } else {
                Nameless::Field
            }
        });
        aligner.pair_sole_namesakes(|_| true);
        if aligner.both_have_leftovers() {
            aligner.pair_by_learned_key();
            aligner.doubt_other_subjects(&claims);
            aligner.pair_by_identity();
            aligner.pair_renamed(&claims);
            aligner.pair_alike(ALIKE_ITEMS, true);
            aligner.pair_in_place();
        }
        aligner.judge(&claims);
    }
    aligner.pairing
}

/// Pairs the children of a node in a file with the children wanted there. A renamed key is a pair
/// too, so that its value can keep its text. No pair is judged, since only layout follows them.
pub fn align_for_splicing(old: &[Node], new: &[Node]) -> Pairing {
    in_place::pair(old, new).unwrap_or_else(|| align_children(old, new, true))
}

/// As [`align_for_splicing`], but only an id or a name identifies a child. The text edits of stored
/// patches rely on exactly this pairing.
pub fn align_without_learned_keys(old: &[Node], new: &[Node]) -> Pairing {
    align_children(old, new, false)
}

fn align_children(old: &[Node], new: &[Node], learns_keys: bool) -> Pairing {
    let mut aligner = Aligner::new(old.iter().collect(), new.iter().collect());
    if aligner.pair_equal() {
        let identify = Identity::conventional;
        aligner.identify(|index| identify(&old[index]), |index| identify(&new[index]));
        aligner.pair_sole_namesakes(|_| true);
        if aligner.both_have_leftovers() {
            if learns_keys {
                aligner.pair_by_learned_key();
            }
            aligner.pair_by_identity();
            aligner.pair_alike(ALIKE_ITEMS, true);
            aligner.pair_in_place();
            aligner.pair_alike(ALIKE_RECORDS, false);
        }
    }
    aligner.pairing
}

struct Items<'a> {
    nodes: Vec<&'a Node>,
    /// Filled in only if both sides have items without an equal.
    identities: Vec<Identity>,
}

struct Aligner<'a> {
    old: Items<'a>,
    new: Items<'a>,
    pairing: Pairing,
    /// Whether the items show so little that any content without a rival must do as evidence.
    are_outlines: bool,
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
                certainty: vec![Certainty::Likely; new.len()],
            },
            old: Items { nodes: old, identities: Vec::new() },
            new: Items { nodes: new, identities: Vec::new() },
            are_outlines: false,
        }
    }

    fn leftovers(&self) -> (Vec<usize>, Vec<usize>) {
        (unpaired(&self.pairing.new_of), unpaired(&self.pairing.old_of))
    }

    fn both_have_leftovers(&self) -> bool {
        self.pairing.new_of.contains(&None) && self.pairing.old_of.contains(&None)
    }

    fn of_records(old: &'a [Record], new: &'a [Record]) -> Self {
        let nodes = |records: &'a [Record]| records.iter().map(|record| &record.fields).collect();
        Self::new(nodes(old), nodes(new))
    }

    fn identify(&mut self, old: impl Fn(usize) -> Identity, new: impl Fn(usize) -> Identity) {
        self.old.identities = (0..self.old.nodes.len()).map(old).collect();
        self.new.identities = (0..self.new.nodes.len()).map(new).collect();
    }

    /// To be taken while only the equal items are paired.
    fn claims(&self, nameless: impl Fn(&Node) -> Nameless) -> [Claims<'a>; 2] {
        let Pairing { old_of, new_of, .. } = &self.pairing;
        [Claims::of(&self.old, new_of, &nameless), Claims::of(&self.new, old_of, &nameless)]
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
            let content = WordHashes::of(self.new.nodes[index]);
            let likeness = |old: usize| WordHashes::of(self.old.nodes[old]).likeness(&content);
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
            let content = WordHashes::of(self.old.nodes[index]);
            let likeness = |new: usize| WordHashes::of(self.new.nodes[new]).likeness(&content);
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
                && self.pairing.old_of[new].is_none()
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
        let old_words = map_many(old, |index| WordHashes::of(self.old.nodes[index]));
        let index = Index::of_content(&old_words);
        let positions: Vec<_> = (0..new.len()).collect();
        let scored = map_many(&positions, |position| {
            let words = WordHashes::of(self.new.nodes[new[position]]);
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
