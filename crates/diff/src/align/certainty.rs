//! Says of each pair whether it is sure or only likely.
//!
//! The stages pair generously, because a diff reads best that way and loses nothing by a wrong
//! guess. A merge that follows one puts an edit on something else than it was made for.

use foldhash::HashMap;
use loreport_ir::wording::closest;
use loreport_ir::{Identity, Node, Str};

use super::key::{LearnedKey, Namesake};
use super::{Aligner, Items};
use crate::similarity::{hash, name_likeness};
use crate::subject::{Leaf, content, is_amount, shared};

/// Above this likeness a name was extended, as `Moth` to `Lantern Moth`. Two names that only share
/// one word of two, as `Fire Bolt` and `Ice Bolt`, reach 0.4.
const ALIKE_NAMES: f32 = 0.5;

/// Equal content shows a rename if it has this many values, or this many words of text. Less agrees
/// by chance: many rows of a table have the same level, cost and book.
const TELLING_VALUES: usize = 6;
const TELLING_WORDS: usize = 4;

/// Why two items are taken for versions of one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// They resemble each other, or share a key that another item has a claim to. Only a report
    /// may act on that.
    #[default]
    Likely,
    /// They differ in nothing but the id and the name, and no other item is so like either.
    Renamed,
    /// They have one key.
    SameKey,
    /// They are equal.
    Equal,
}

impl Certainty {
    /// Whether an edit may follow the pair.
    pub fn is_sure(self) -> bool {
        self > Self::Likely
    }
}

/// What an item without an id or a name goes by.
pub(crate) enum Nameless {
    /// It is a field, and so goes by the field's name.
    Field,
    /// It is one of many, and is about this.
    Item(Option<Node>),
}

/// One version's items, as far as they bear on certainty.
pub(super) struct Claims<'a> {
    /// Each item's id, and its name or what stands in for one.
    identities: Vec<Identity>,
    is_field: Vec<bool>,
    /// The content of each item that changed.
    contents: Vec<Vec<Leaf<'a>>>,
    /// How many items have each id, each name and, among the changed ones, each content.
    holders: HashMap<u64, usize>,
}

#[derive(Hash)]
enum Claim<'a> {
    Id(&'a Str, &'a Str),
    Name(&'a Str, &'a Str),
    Content(&'a Str, &'a [Leaf<'a>]),
}

impl<'a> Claims<'a> {
    pub(super) fn of(
        items: &Items<'a>,
        partners: &[Option<usize>],
        nameless: &impl Fn(&Node) -> Nameless,
    ) -> Self {
        let mut claims = Self {
            identities: items.identities.clone(),
            is_field: vec![false; items.nodes.len()],
            contents: Vec::new(),
            holders: HashMap::default(),
        };
        for (index, node) in items.nodes.iter().enumerate() {
            let identity = &mut claims.identities[index];
            if identity.is_empty() {
                match nameless(node) {
                    Nameless::Field => claims.is_field[index] = true,
                    Nameless::Item(subject) => {
                        identity.name = subject.map(|part| part.text().into()).unwrap_or_default();
                    }
                }
            }
            let values =
                if partners[index].is_none() { content(node, identity) } else { Vec::new() };
            let (kind, Identity { id, name }) = (&node.name, &*identity);
            let content = partners[index].is_none().then_some(Claim::Content(kind, &values));
            for claim in [Claim::Id(kind, id), Claim::Name(kind, name)].into_iter().chain(content) {
                *claims.holders.entry(hash(claim)).or_default() += 1;
            }
            claims.contents.push(values);
        }
        claims
    }

    fn count(&self, claim: Claim<'_>) -> usize {
        self.holders.get(&hash(claim)).copied().unwrap_or(0)
    }
}

impl<'a> Aligner<'a> {
    /// Pairs the items that their id and name do not tell apart, by the key that both versions show.
    pub(super) fn pair_by_learned_key(&mut self) {
        let [old, new] = namesakes(&self.old, &self.new);
        let (was, now) = (&self.pairing.new_of, &self.pairing.old_of);
        if old.iter().all(|(index, _)| was[*index].is_some())
            || new.iter().all(|(index, _)| now[*index].is_some())
        {
            return;
        }
        let plain = |items: &[(usize, Namesake<'a>)]| -> Vec<_> {
            items.iter().map(|(_, item)| *item).collect()
        };
        let key = LearnedKey::of([&plain(&old), &plain(&new)]);
        let mut holders: HashMap<u64, [Vec<usize>; 2]> = HashMap::default();
        for (side, items) in [old, new].into_iter().enumerate() {
            for (index, item) in items {
                holders.entry(key.value(item)).or_default()[side].push(index);
            }
        }
        let places = self.places();
        for [old, new] in holders.into_values().filter(|_| !key.fields.is_empty()) {
            if let (&[old], &[new]) = (&old[..], &new[..])
                && self.pairing.new_of[old].is_none()
                && self.pairing.old_of[new].is_none()
            {
                self.pairing.link(old, new);
                let is_in_place =
                    places[new] == old && self.old.nodes.len() == self.new.nodes.len();
                if is_in_place || !key.is_contradicted(self.old.nodes[old], self.new.nodes[new]) {
                    self.pairing.certainty[new] = Certainty::SameKey;
                }
            }
        }
    }

    /// Withdraws the trust in a learned key from each pair whose items are about different things.
    pub(super) fn doubt_other_subjects(&mut self, [was, now]: &[Claims<'a>; 2]) {
        for (new, old) in self.pairing.old_of.iter().enumerate() {
            if old.is_some_and(|old| was.identities[old] != now.identities[new]) {
                self.pairing.certainty[new] = Certainty::Likely;
            }
        }
    }

    /// Pairs the items that differ in nothing but their ids and names, where there is one of each.
    pub(super) fn pair_renamed(&mut self, [was, now]: &[Claims<'a>; 2]) {
        let (old, new) = self.leftovers();
        let mut holders: HashMap<_, [Vec<usize>; 2]> = HashMap::default();
        for (side, (items, claims, indices)) in
            [(&self.old, was, old), (&self.new, now, new)].into_iter().enumerate()
        {
            for index in indices.into_iter().filter(|&index| !claims.contents[index].is_empty()) {
                let content = (&items.nodes[index].name, &claims.contents[index]);
                holders.entry(content).or_default()[side].push(index);
            }
        }
        let sole = holders.into_values().filter(|sides| sides.iter().all(|side| side.len() == 1));
        let holders_of = std::cell::LazyCell::new(|| {
            let mut counts: HashMap<_, usize> = HashMap::default();
            self.old.nodes.iter().zip(&was.identities).for_each(|(node, identity)| {
                *counts.entry(content(node, identity)).or_default() += 1
            });
            counts
        });
        let is_unique = |old: usize| holders_of[&was.contents[old]] == 1;
        let is_shown = |&(old, _): &(usize, usize)| {
            is_telling(&was.contents[old]) || (self.are_outlines && is_unique(old))
        };
        let pairs: Vec<_> = sole.map(|[old, new]| (old[0], new[0])).filter(is_shown).collect();
        pairs.into_iter().for_each(|(old, new)| self.pairing.link(old, new));
    }

    /// Pairs each item that is left with the one that stood next to its neighbour, if at least half of
    /// the words of that one are still there.
    pub(super) fn pair_successors(&mut self, [was, now]: &[Claims<'a>; 2]) {
        let (old_count, new_count) = (self.old.nodes.len(), self.new.nodes.len());
        let resembles = |old: usize, new: usize| {
            let (before, after) = (&was.contents[old], &now.contents[new]);
            let words: Vec<_> =
                before.iter().copied().filter(|(_, text)| !is_amount(text)).collect();
            let kept = shared(&words, after);
            before == after || (kept > 0 && 2 * kept >= words.len())
        };
        for step in [1, -1] {
            let mut next = if step == 1 { 0 } else { old_count.wrapping_sub(1) };
            for count in 0..new_count {
                let new = if step == 1 { count } else { new_count - 1 - count };
                if self.pairing.old_of[new].is_none()
                    && self.pairing.new_of.get(next) == Some(&None)
                    && self.old.nodes[next].name == self.new.nodes[new].name
                    && resembles(next, new)
                {
                    self.pairing.link(next, new);
                }
                next = self.pairing.old_of[new].map_or(next, |old| old.wrapping_add_signed(step));
            }
        }
    }

    /// Gives every pair that has none yet its certainty.
    pub(super) fn judge(&mut self, claims: &[Claims<'a>; 2]) {
        let judge = PairJudge::new(self, claims);
        let open = self.pairing.pairs().filter(|&(_, new)| !self.pairing.is_sure(new));
        let verdicts: Vec<_> = open.map(|(old, new)| (new, judge.certainty(old, new))).collect();
        for (new, certainty) in verdicts {
            self.pairing.certainty[new] = certainty;
        }
    }

    /// For each new item, the position of the old one that stood in its place. That is counted from
    /// the last item that is unchanged.
    fn places(&self) -> Vec<usize> {
        let mut next = 0;
        let place = |(new, old): (usize, &Option<usize>)| {
            let is_equal = self.pairing.certainty[new] == Certainty::Equal;
            let place = old.filter(|_| is_equal).unwrap_or(next);
            next = place + 1;
            place
        };
        self.pairing.old_of.iter().enumerate().map(place).collect()
    }
}

/// The items of each version that share their id and name with another, in either version.
pub(super) fn namesakes<'a>(old: &Items<'a>, new: &Items<'a>) -> [Vec<(usize, Namesake<'a>)>; 2] {
    let groups = [old, new].map(|items| {
        let all = items.nodes.iter().zip(&items.identities);
        all.map(|(node, identity)| (hash((&node.name, identity)), *node)).collect::<Vec<_>>()
    });
    let mut sizes: HashMap<u64, [usize; 2]> = HashMap::default();
    for (side, items) in groups.iter().enumerate() {
        items.iter().for_each(|(group, _)| sizes.entry(*group).or_default()[side] += 1);
    }
    let is_shared = |group| !sizes[group].contains(&0) && sizes[group] != [1, 1];
    groups.each_ref().map(|items| {
        let shared = items.iter().enumerate().filter(|(_, (group, _))| is_shared(group));
        shared.map(|(index, item)| (index, *item)).collect()
    })
}

struct PairJudge<'j, 'a> {
    aligner: &'j Aligner<'a>,
    was: &'j Claims<'a>,
    now: &'j Claims<'a>,
    places: Vec<usize>,
    /// For each old item, the new one that stands in its place and is not simply unchanged.
    successors: HashMap<usize, usize>,
    /// How many changed items have each name, in each version.
    changed: HashMap<(&'j Str, &'j Str), [usize; 2]>,
    /// For each version, an item without a partner for each value that such items have.
    leftovers: [HashMap<Leaf<'a>, usize>; 2],
    /// The contents of the unchanged items, which only a rename needs.
    unchanged: std::cell::OnceCell<foldhash::HashSet<u64>>,
}

impl<'j, 'a> PairJudge<'j, 'a> {
    fn new(aligner: &'j Aligner<'a>, [was, now]: &'j [Claims<'a>; 2]) -> Self {
        let (pairing, places) = (&aligner.pairing, aligner.places());
        let is_changed = |new: &usize| pairing.certainty[*new] != Certainty::Equal;
        let new: Vec<_> = (0..places.len()).filter(is_changed).collect();
        let old = (0..pairing.new_of.len())
            .filter(|&old| pairing.new_of[old].is_none_or(|new| is_changed(&new)));
        let mut changed: HashMap<_, [usize; 2]> = HashMap::default();
        for index in old {
            let name = (&aligner.old.nodes[index].name, &was.identities[index].name);
            changed.entry(name).or_default()[0] += 1;
        }
        for &index in &new {
            let name = (&aligner.new.nodes[index].name, &now.identities[index].name);
            changed.entry(name).or_default()[1] += 1;
        }
        let successors = new.into_iter().map(|new| (places[new], new)).collect();
        let leftovers =
            [(was, &pairing.new_of), (now, &pairing.old_of)].map(|(claims, partners)| {
                let unpaired = super::unpaired(partners).into_iter();
                unpaired
                    .flat_map(|index| {
                        claims.contents[index].iter().map(move |value| (*value, index))
                    })
                    .collect()
            });
        Self {
            aligner,
            was,
            now,
            places,
            successors,
            leftovers,
            changed,
            unchanged: Default::default(),
        }
    }

    fn certainty(&self, old: usize, new: usize) -> Certainty {
        if self.was.is_field[old] || self.has_same_key(old, new) {
            Certainty::SameKey
        } else if self.is_renamed(old, new) {
            Certainty::Renamed
        } else {
            Certainty::Likely
        }
    }

    fn has_same_key(&self, old: usize, new: usize) -> bool {
        let kind = &self.aligner.old.nodes[old].name;
        let (was, now) = (&self.was.identities[old], &self.now.identities[new]);
        let holders =
            |claim: &dyn Fn() -> Claim<'j>| [self.was.count(claim()), self.now.count(claim())];
        let has_same_name = was.name == now.name;
        if !was.id.is_empty() && was.id == now.id && holders(&|| Claim::Id(kind, &was.id)) == [1, 1]
        {
            // A counted id is handed out again once its record is deleted.
            let before = &self.was.contents[old];
            let is_mostly_kept = || 3 * shared(before, &self.now.contents[new]) >= 2 * before.len();
            return !is_counted(&was.id)
                || ((has_same_name || are_alike(&was.name, &now.name) || is_mostly_kept())
                    && ((has_same_name && !was.name.is_empty()) || !self.has_rival(old, new)));
        }
        let is_anothers = |id: &Str, other: &Claims<'_>| {
            !id.is_empty() && !is_counted(id) && other.count(Claim::Id(kind, id)) > 0
        };
        if !has_same_name
            || (was.id != now.id
                && (is_anothers(&was.id, self.now) || is_anothers(&now.id, self.was)))
        {
            return false;
        }
        let is_named = !was.name.is_empty() || was.id == now.id;
        let is_only_candidate =
            || self.changed[&(kind, &was.name)] == [1, 1] && self.places[new] == old;
        is_named
            && (holders(&|| Claim::Name(kind, &was.name)) == [1, 1] || is_only_candidate())
            && !self.has_rival(old, new)
    }

    /// Whether the content says that the name went to another item, as when two names are swapped.
    fn has_rival(&self, old: usize, new: usize) -> bool {
        let (before, after) = (&self.was.contents[old], &self.now.contents[new]);
        let (kind, kept) = (&self.aligner.old.nodes[old].name, shared(before, after));
        let is_elsewhere = |content: &[Leaf<'_>], other: &Claims<'_>| {
            is_telling(content) && other.count(Claim::Content(kind, content)) > 0
        };
        let removed = after.iter().filter_map(|value| self.leftovers[0].get(value));
        let mut earlier =
            removed.chain([&self.places[new]]).filter_map(|&other| self.was.contents.get(other));
        let added = before.iter().filter_map(|value| self.leftovers[1].get(value));
        let mut later =
            added.chain(self.successors.get(&old)).map(|&other| &self.now.contents[other]);
        before != after
            && (earlier.any(|other| shared(other, after) > kept)
                || later.any(|other| shared(before, other) > kept)
                || is_elsewhere(before, self.now)
                || is_elsewhere(after, self.was))
    }

    fn is_renamed(&self, old: usize, new: usize) -> bool {
        let (kind, values) = (&self.aligner.old.nodes[old].name, &self.was.contents[old]);
        let claim = || Claim::Content(kind, values);

        // A copy of an item that is still there has the same content as a rename would.
        let is_copy = || self.unchanged_contents().contains(&hash(claim()));
        let (was, now) = (self.was.identities[old].label(), self.now.identities[new].label());
        let is_sole = [self.was.count(claim()), self.now.count(claim())] == [1, 1];
        *values == self.now.contents[new]
            && (values.is_empty() || is_sole)
            && ((was != now && are_alike(was, now))
                || (is_telling(values) && !is_copy())
                || (self.aligner.are_outlines && is_sole))
    }

    fn unchanged_contents(&self) -> &foldhash::HashSet<u64> {
        self.unchanged.get_or_init(|| {
            let pairing = &self.aligner.pairing;
            let equal =
                pairing.pairs().filter(|&(_, new)| pairing.certainty[new] == Certainty::Equal);
            let content_of = |(old, _): (usize, usize)| {
                let node = self.aligner.old.nodes[old];
                hash(Claim::Content(&node.name, &content(node, &self.was.identities[old])))
            };
            equal.map(content_of).collect()
        })
    }
}

/// Whether `id` may be no more than the next free number, as `7` and `npc/id-00007` are.
pub fn is_counted(id: &str) -> bool {
    const GUID_LENGTH: usize = 36;
    let is_guid = id.len() == GUID_LENGTH && id.matches('-').count() == 4;
    let stem = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    !is_guid && stem.len() < id.len() && (stem.is_empty() || stem.ends_with(['-', '_']))
}

fn is_telling(content: &[Leaf<'_>]) -> bool {
    let words = content.iter().flat_map(|(_, text)| text.split_whitespace());
    content.len() >= TELLING_VALUES
        || words.filter(|word| !is_amount(word)).nth(TELLING_WORDS - 1).is_some()
}

/// Whether `new` is `old` respelt or extended.
pub(crate) fn are_alike(old: &str, new: &str) -> bool {
    let is_respelt = || !is_amount(old) && closest(new, [old]).is_some();
    name_likeness(old, new) > ALIKE_NAMES || is_respelt()
}
