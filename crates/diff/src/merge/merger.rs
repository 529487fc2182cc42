//! The one procedure that merges a sequence, whether of records, fields or list items.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::outline::AFTER;
use loreport_ir::{DOCUMENT, FILE_NAME_FIELD, Node, Record, Value};

use super::additions::Usage;
use super::serials::Serials;
use super::{Conflict, Side, additions, shared_order};
use crate::align::{Pairing, align_fields};
use crate::compare::{moved, order_group, same_data};
use crate::order::interleave;
use crate::subject::{is_one_of_many, label};
use crate::trail::Trail;

/// One item's positions in the base, in ours and in theirs.
type Positions = [Option<usize>; 3];

/// One item as the base, ours and theirs have it.
type Versions<'n> = [Option<&'n Node>; 3];

/// What an item's place among its siblings says about it.
#[derive(Clone, Copy)]
struct Standing {
    /// Whether another has the same element name.
    has_namesakes: bool,
    /// Whether both sides' versions are sure to be the base's item.
    is_sure: bool,
}

pub(super) struct Merger<'s> {
    pub(super) trail: Trail<'s>,
    pub(super) prefer: Side,
    /// The record being merged. `None` between records.
    pub(super) record: Option<Record>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) serials: Serials<'s>,
    pub(super) usage: Usage<'s>,
}

impl Merger<'_> {
    /// Merges `sides`: the base, ours and theirs. `pairings` lead from the base to the other two.
    pub(super) fn sequence(
        &mut self,
        sides: [&[Node]; 3],
        mut pairings: [Pairing; 2],
        keyed: bool,
    ) -> Vec<Node> {
        let renumbered = self.serials.reconcile(&self.trail, sides, &pairings);
        let sides = renumbered.as_ref().map_or(sides, |[ours, theirs]| [sides[0], ours, theirs]);
        additions::pair_rival_renames(&self.trail, &self.usage, sides, &mut pairings);
        let lead = self.leading_side(sides, &pairings, keyed);
        let items = self.correlate(sides, &pairings);

        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        for node in sides[1] {
            *namesakes.entry(&node.name).or_default() += 1;
        }

        let mut resolve = |positions: &Positions| {
            let versions = [0, 1, 2].map(|side| positions[side].map(|index| &sides[side][index]));
            let name = versions.iter().flatten().next()?.name.as_str();
            let has_namesakes = namesakes.get(name).is_some_and(|&count| count > 1);
            let is_sure = positions[0].is_none()
                || [0, 1]
                    .iter()
                    .all(|&side| positions[side + 1].is_none_or(|at| pairings[side].is_sure(at)));
            self.item(versions, Standing { has_namesakes, is_sure })
        };

        let (leading, following) = (&items[lead - 1], &items[2 - lead]);
        let settled: Vec<_> = leading.iter().map(&mut resolve).collect();
        // What both sides add in one place stays in two runs, the leading side's first.
        let is_own_addition = |at: &Positions| at[0].is_none() && at[3 - lead].is_none();
        let end_of_run = |mut follows: Option<usize>| {
            while leading.get(follows.map_or(0, |index| index + 1)).is_some_and(is_own_addition) {
                follows = Some(follows.map_or(0, |index| index + 1));
            }
            follows
        };
        let is_shuffled = keyed && !pairings[lead - 1].pairs().is_sorted();
        let last_shared = following.iter().rposition(|positions| {
            positions[lead].is_some_and(|index| sides[lead][index].name != DOCUMENT)
        });
        let mut follows = end_of_run(None);
        let mut newcomers = Vec::new();
        for (index, positions) in following.iter().enumerate() {
            match positions[lead] {
                // What was appended stays at the end, wherever its predecessor has gone.
                Some(_) if is_shuffled && Some(index) == last_shared => {
                    follows = Some(leading.len() - 1);
                }
                Some(index) => follows = end_of_run(Some(index)),
                None => newcomers.extend(resolve(positions).map(|node| (follows, node))),
            }
        }
        interleave(settled.into_iter(), newcomers)
    }

    /// The side whose order the result has: ours, unless theirs alone changed an order that counts.
    fn leading_side(&mut self, sides: [&[Node]; 3], pairings: &[Pairing; 2], keyed: bool) -> usize {
        if keyed && self.record.is_none() {
            return 1;
        }
        let reordered = [0, 1].map(|side| {
            let group = |index: usize| Some(order_group(&sides[side + 1][index], keyed));
            moved(&pairings[side], group).contains(&true)
        });
        let order = |side: usize| shared_order(pairings, side);
        match reordered {
            [false, true] => 2,
            [true, true] if !order(0).eq(order(1)) => {
                self.conflict(["reordered it".to_owned(), "gave it another order".to_owned()]);
                if self.prefer == Side::Ours { 1 } else { 2 }
            }
            _ => 1,
        }
    }

    /// The positions of each item of ours, and of each item of theirs.
    fn correlate(&self, sides: [&[Node]; 3], pairings: &[Pairing; 2]) -> [Vec<Positions>; 2] {
        let mut items = [0, 1].map(|side| {
            let positions = pairings[side].old_of.iter().enumerate().map(|(index, &base)| {
                let other = base.and_then(|base| pairings[1 - side].new_of[base]);
                if side == 0 { [base, Some(index), other] } else { [base, other, Some(index)] }
            });
            positions.collect::<Vec<_>>()
        });
        for (ours, theirs) in additions::on_both_sides(&self.trail, &self.usage, sides, pairings) {
            items[0][ours][2] = Some(theirs);
            items[1][theirs][1] = Some(ours);
        }
        items
    }

    fn item(&mut self, versions: Versions<'_>, siblings: Standing) -> Option<Node> {
        let [base, ours, theirs] = versions;
        if base == theirs || ours == theirs {
            return ours.cloned();
        }
        let node = ours.or(theirs).or(base)?;
        if node.name == FILE_NAME_FIELD {
            return ours.cloned();
        }
        // A marker goes with what it marks, and is brought up to date afterwards.
        if node.name == AFTER && base != ours {
            return theirs.and(ours).cloned();
        }
        let starts_record = self.record.is_none();
        if starts_record {
            self.record = Some(Record::new(node.clone(), self.trail.schema));
        }
        let merged = self.differing_item(node, versions, siblings);
        if starts_record {
            self.record = None;
        }
        merged
    }

    fn differing_item(
        &mut self,
        node: &Node,
        versions: Versions<'_>,
        siblings: Standing,
    ) -> Option<Node> {
        let [base, ours, theirs] = versions;
        // When each side starts one list, they have both added to an empty one.
        let is_list = matches!(node.value, Value::List(_)) || self.trail.child_traits(node).wrapper;
        let empty = (base.is_none() && is_list).then(|| self.trail.close(node, Vec::new()));
        if let [Some(base), Some(ours), Some(theirs)] = [base.or(empty.as_ref()), ours, theirs]
            && let Some(sides) = self.trail.open([base, ours, theirs])
            && (sides.iter().all(|side| !side.is_empty()) || theirs.value.scalar().is_none())
            && (base == ours || self.may_combine([base, ours, theirs], siblings))
        {
            self.trail.enter(node, siblings.has_namesakes);
            sides.iter().for_each(|side| self.trail.learn_repeats(side));
            let pairings = [1, 2].map(|side| align_fields(&sides[0], &sides[side], &self.trail));
            let keyed = self.trail.traits().keyed;
            let children = self.sequence([&sides[0], &sides[1], &sides[2]], pairings, keyed);
            self.trail.leave();
            return Some(self.trail.close(ours, children));
        }
        let mut same = |a: Option<&Node>, b: Option<&Node>| match (a, b) {
            (Some(a), Some(b)) => same_data(&mut self.trail, a, b),
            _ => a == b,
        };
        if same(base, theirs) || same(ours, theirs) {
            return ours.cloned();
        }
        if same(base, ours) {
            return theirs.cloned();
        }
        let actions = [self.action(base, ours, theirs), self.action(base, theirs, ours)];
        self.trail.enter(base.unwrap_or(node), siblings.has_namesakes);
        self.conflict(actions);
        self.trail.leave();
        if self.prefer == Side::Ours { ours.cloned() } else { theirs.cloned() }
    }

    /// Whether the two sides' edits to the parts of one item can be put together without making
    /// something that neither wrote.
    fn may_combine(&self, [base, ours, theirs]: [&Node; 3], siblings: Standing) -> bool {
        let trail = &self.trail;
        if [ours, theirs].iter().any(|side| may_have_shifted(base, side)) {
            return false;
        }
        // An item that the format puts in a few words, such as `Notice -2`, is one value.
        let is_item = !trail.is_between_records() && is_one_of_many(trail, base);
        if is_item && trail.describe_child(base).is_some() {
            return false;
        }
        // Two sides that gave it the same new name agree on what it has become.
        let [was, name, other] = [base, ours, theirs].map(|version| label(trail, version));
        siblings.is_sure || (name == other && name != was)
    }

    /// What a side did to turn `base` into `version`, where the other side has `rival`.
    fn action(&self, base: Option<&Node>, version: Option<&Node>, rival: Option<&Node>) -> String {
        let Some(node) = version else { return "removed it".to_owned() };
        let trail = &self.trail;
        let quoted = || node.value.scalar().map(|text| format!("\"{text}\""));
        let value = if trail.is_between_records() {
            None
        } else {
            trail.describe_child(node).or_else(quoted)
        };
        let name = label(trail, node);
        let other_name = |other: Option<&Node>| {
            other.map(|other| label(trail, other)).filter(|other| *other != name)
        };
        match (base, value) {
            (Some(_), Some(value)) => format!("changed it to {value}"),
            (None, Some(value)) => format!("added it as {value}"),
            (Some(_), None) => match (other_name(base), other_name(rival)) {
                (Some(old), _) => format!("replaced \"{old}\" with \"{name}\""),
                (None, Some(_)) => format!("edited \"{name}\""),
                (None, None) => "edited it".to_owned(),
            },
            (None, None) if other_name(rival).is_some() => format!("added it as \"{name}\""),
            (None, None) => "added one version".to_owned(),
        }
    }

    fn conflict(&mut self, actions: [String; 2]) {
        let (kind, label) = match &self.record {
            Some(record) => (record.kind().into(), record.label().into()),
            None => (DOCUMENT.into(), "the order of the records".into()),
        };
        self.conflicts.push(Conflict {
            kind,
            label,
            field: self.trail.top_level_field(),
            path: self.trail.shown(),
            actions,
        });
    }
}

/// Whether `side` has changed a list of numbers in a way that reads both as new values in the old slots
/// and as values that have moved. A number is no identity: costs by level go by their position.
fn may_have_shifted(base: &Node, side: &Node) -> bool {
    let (Value::List(was), Value::List(now)) = (&base.value, &side.value) else { return false };
    let are_numbers =
        was.iter().chain(now.iter()).all(|item| matches!(item.value, Value::Number(_)));
    if !are_numbers || was.len() != now.len() {
        return false;
    }
    let earlier: foldhash::HashSet<_> = was.iter().collect();
    was.iter().zip(now.iter()).any(|(old, new)| old != new && earlier.contains(new))
}
