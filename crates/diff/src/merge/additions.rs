//! Decides which of the things that the two sides added are the same thing.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Dataset, Identity, Matching, Node, Str};

use crate::align::Pairing;
use crate::subject::{
    are_lone_values, content, identity, is_amount, is_one_of_many, label, shared, subject,
};
use crate::trail::Trail;

/// An item that a table has this many times, and never twice in one list, is taken to be single.
const OFTEN: usize = 10;

/// The positions of the items that a side has and the base has not.
pub(super) fn added(pairing: &Pairing) -> Vec<usize> {
    (0..pairing.old_of.len()).filter(|&index| pairing.old_of[index].is_none()).collect()
}

/// Our position and theirs of each item that both sides added, whether or not they agree on its
/// content. `sides` are the base, ours and theirs.
pub(super) fn on_both_sides(
    trail: &Trail<'_>,
    usage: &Usage<'_>,
    sides: [&[Node]; 3],
    pairings: &[Pairing; 2],
) -> Vec<(usize, usize)> {
    let [_, ours, theirs] = sides;
    let [by_us, by_them] = pairings.each_ref().map(added);
    if by_us.is_empty() || by_them.is_empty() {
        return Vec::new();
    }
    let mut matching = Matching::new(&by_us, &by_them);
    matching.pass(|&at| Some(claim(trail, &ours[at])), |&at| Some(claim(trail, &theirs[at])));
    if !trail.is_between_records() {
        let [our_slots, their_slots] = [ours, theirs].map(|items| single_slots(trail, items));
        matching.pass(|at| our_slots.get(at), |at| their_slots.get(at));
    }
    let pairs = by_us.iter().zip(&matching.right_of);
    let mut pairs: Vec<_> =
        pairs.filter_map(|(&ours, theirs)| Some((ours, by_them[(*theirs)?]))).collect();
    // An element that holds one value, in a list of several sorts: `armor` 2 or `armor` Rating.
    let unpaired = by_them.iter().zip(&matching.left_of).filter(|(_, ours)| ours.is_none());
    let their_values: HashMap<_, _> = unpaired.map(|(&at, _)| (&theirs[at].name, at)).collect();
    for (&at, partner) in by_us.iter().zip(&matching.right_of) {
        let item = &ours[at];
        if partner.is_none()
            && let Some(&rival) = their_values.get(&item.name)
            && are_lone_values(trail, [item, &theirs[rival]])
            && (is_amount(item.text())
                || is_amount(theirs[rival].text())
                || usage.is_single(trail, item))
        {
            pairs.push((at, rival));
        }
    }
    pairs
}

/// The base, for the rare question of what its records usually hold.
pub(super) struct Usage<'a>(pub(super) &'a Dataset);

impl Usage<'_> {
    /// Whether the base has `item` often in this place, and never twice.
    fn is_single(&self, trail: &Trail<'_>, item: &Node) -> bool {
        let path = trail.names_to(item);
        let mut parents: Vec<_> = self.0.of_kind(path[0]).map(|record| &record.fields).collect();
        for name in &path[1..path.len() - 1] {
            parents = parents.into_iter().flat_map(|parent| parent.all(name)).collect();
        }
        let counts: Vec<_> = parents.iter().map(|parent| parent.all(&item.name).count()).collect();
        counts.iter().all(|count| *count <= 1) && counts.iter().sum::<usize>() >= OFTEN
    }
}

/// What an added item lays claim to: a field its name, a named item its key, and any other item
/// its whole content.
fn claim<'n>(trail: &Trail<'_>, node: &'n Node) -> (&'n str, Str, Option<&'n Node>) {
    let is_item = is_one_of_many(trail, node);
    let identity = if is_item || trail.is_between_records() {
        identity(trail, node)
    } else {
        Identity::default()
    };
    let content = if is_item && identity.is_empty() { Some(node) } else { None };
    (&node.name, identity.key().into(), content)
}

/// The name and subject of each item without a name that is the only one on its subject. Two such
/// additions, as `armor: 1` and `armor: 2`, are rival values and not two items.
fn single_slots(trail: &Trail<'_>, items: &[Node]) -> HashMap<usize, (Str, Node)> {
    let mut holders: HashMap<(Str, Node), Vec<usize>> = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        if identity(trail, item).is_empty()
            && let Some(subject) = subject(trail, item)
        {
            holders.entry((item.name.clone(), subject)).or_default().push(index);
        }
    }
    let sole = holders.into_iter().filter(|(_, holders)| holders.len() == 1);
    sole.map(|(slot, holders)| (holders[0], slot)).collect()
}

/// Pairs an item that both sides seem to have removed with what each put in its place, if those
/// resemble it and have no id to say otherwise. They may be two renames, and then only one of them
/// should be in the result.
pub(super) fn pair_rival_renames(
    trail: &Trail<'_>,
    usage: &Usage<'_>,
    sides: [&[Node]; 3],
    pairings: &mut [Pairing; 2],
) {
    let [by_us, by_them] = pairings.each_ref().map(replacements);
    if by_us.is_empty() || by_them.is_empty() {
        return;
    }
    let (ours, theirs): (HashSet<usize>, HashSet<usize>) =
        on_both_sides(trail, usage, sides, pairings).into_iter().unzip();
    for (base, our_index) in by_us {
        let Some(&their_index) = by_them.get(&base) else { continue };
        let old = &sides[0][base];
        let may_be_renamed = |new: &Node| {
            let [before, after] = [old, new].map(|item| {
                content(item, &Identity::new(identity(trail, item).id, label(trail, item)))
            });
            new.name == old.name
                && identity(trail, new).id.is_empty()
                && 2 * shared(&before, &after) >= before.len()
        };
        if !ours.contains(&our_index)
            && !theirs.contains(&their_index)
            && may_be_renamed(&sides[1][our_index])
            && may_be_renamed(&sides[2][their_index])
        {
            for (pairing, index) in pairings.iter_mut().zip([our_index, their_index]) {
                pairing.link(base, index);
            }
        }
    }
}

/// For each removed item that has an added one standing in its place, the position of that one.
fn replacements(pairing: &Pairing) -> HashMap<usize, usize> {
    let mut found = HashMap::new();
    let mut next = 0;
    for (new, old) in pairing.old_of.iter().enumerate() {
        if let Some(old) = old {
            next = old + 1;
        } else if pairing.new_of.get(next) == Some(&None) {
            found.insert(next, new);
            next += 1;
        }
    }
    found
}
