//! Three-way merge of datasets, by record and then by field.
//!
//! One procedure merges a sequence, whether of records, fields or list items. It always finishes:
//! each conflict is recorded and settled for the preferred side, and the caller decides whether
//! to use the result.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, FILE_NAME_FIELD, Identity, Node, Record, Schema, Str, Value, wording};

use crate::align::{Pairing, align_fields, align_records};
use crate::compare::{moved, order_group, same_data};
use crate::order::interleave;
use crate::rivals;
use crate::trail::Trail;

/// One of the two edited versions in a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The version whose layout and order are kept.
    Ours,
    /// The other one.
    Theirs,
}

/// A record or field that the two sides changed in different ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The record's kind.
    pub kind: Str,
    /// The record's label.
    pub label: Str,
    /// The field's path for a person. It is empty for the record as a whole.
    pub path: String,
    /// What each side did, ours first, as `changed it to "12"` or `removed it`.
    pub actions: [String; 2],
}

impl Conflict {
    /// One sentence on the conflict, calling the two sides by `names`, ours first.
    pub fn message(&self, names: [&str; 2]) -> String {
        let title = wording::title(&self.kind, &self.label);
        let place = if self.path.is_empty() { title } else { format!("{title}, {}", self.path) };
        format!("{place}: {} {}, and {} {}", names[0], self.actions[0], names[1], self.actions[1])
    }
}

/// The result of [`merge`].
#[derive(Debug)]
pub struct Merged {
    /// The merged data, with each conflict settled for the preferred side.
    pub dataset: Dataset,
    /// The conflicts.
    pub conflicts: Vec<Conflict>,
    /// Whether theirs moved records, where that is presentation and so was not carried over.
    pub ignores_their_order: bool,
}

/// Makes in `ours` the changes that lead from `base` to `theirs`.
pub fn merge([base, ours, theirs]: [&Dataset; 3], schema: &dyn Schema, prefer: Side) -> Merged {
    let align = |side: &Dataset| align_records(&base.records, &side.records);
    let mut pairings: [Pairing; 2] = rayon::join(|| align(ours), || align(theirs)).into();
    let mut sides = [base, ours, theirs];
    let rivals = rivals::find(sides, &pairings);
    let conflicts = rivals.iter().map(rivals::conflict).collect();
    let withdrawn;
    if !rivals.is_empty() {
        let loser = usize::from(prefer == Side::Ours);
        withdrawn = rivals::withdraw(sides[loser + 1], rivals.iter().map(|it| it[loser]), schema);
        (sides[loser + 1], pairings[loser]) = (&withdrawn, align(&withdrawn));
    }
    let keyed = !schema.records_are_ordered();
    let order = |side: usize| shared_order(&pairings, side);
    let ignores_their_order = keyed && !order(1).is_sorted() && !order(0).eq(order(1));
    let nodes = sides
        .map(|side| side.records.iter().map(|record| record.fields.clone()).collect::<Vec<_>>());
    let mut merger = Merger { trail: Trail::new(schema), prefer, record: None, conflicts };
    let merged = merger.sequence([&nodes[0], &nodes[1], &nodes[2]], pairings, keyed);
    let records = merged.into_iter().map(|fields| Record::new(fields, schema)).collect();
    Merged { dataset: ours.with_records(records), conflicts: merger.conflicts, ignores_their_order }
}

/// The base's positions of the items that both sides kept, in the order of one side.
fn shared_order(pairings: &[Pairing; 2], side: usize) -> impl Iterator<Item = &usize> {
    let kept = pairings[side].old_of.iter().flatten();
    kept.filter(move |&&base| pairings[1 - side].new_of[base].is_some())
}

/// One item's positions in the base, in ours and in theirs.
type Positions = [Option<usize>; 3];

struct Merger<'s> {
    trail: Trail<'s>,
    prefer: Side,
    /// The record being merged. `None` between records.
    record: Option<Record>,
    conflicts: Vec<Conflict>,
}

impl Merger<'_> {
    fn sequence(&mut self, sides: [&[Node]; 3], pairings: [Pairing; 2], keyed: bool) -> Vec<Node> {
        let lead = self.leading_side(sides, &pairings, keyed);
        let items = self.correlate(sides, &pairings);
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        sides[1].iter().for_each(|node| *namesakes.entry(&node.name).or_default() += 1);
        let mut resolve = |positions: &Positions| {
            let versions = [0, 1, 2].map(|side| positions[side].map(|index| &sides[side][index]));
            let name = versions.iter().flatten().next()?.name.as_str();
            self.item(versions, namesakes.get(name).is_some_and(|&count| count > 1))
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
            positions[lead].is_some_and(|index| sides[lead][index].name != loreport_ir::DOCUMENT)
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
        let mut added: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, node) in sides[1].iter().enumerate().rev() {
            if items[0][index][0].is_none() {
                added.entry(self.claim(node)).or_default().push(index);
            }
        }
        for (index, node) in sides[2].iter().enumerate() {
            if items[1][index][0].is_none()
                && let Some(ours) = added.get_mut(&self.claim(node)).and_then(Vec::pop)
            {
                items[0][ours][2] = Some(index);
                items[1][index][1] = Some(ours);
            }
        }
        items
    }

    /// What an added item lays claim to. Two additions with one claim are the same item.
    fn claim<'n>(&self, node: &'n Node) -> (&'n str, Str, Option<&'n Node>) {
        let (identity, is_one_of_many) = match self.record {
            None => (self.trail.schema.identify(node), node.name != loreport_ir::DOCUMENT),
            Some(_) if node.name.is_empty() || self.trail.child_traits(node).repeats => {
                (self.trail.identify(node), true)
            }
            Some(_) => (Identity::default(), false),
        };
        (&node.name, identity.key().into(), (is_one_of_many && identity.is_empty()).then_some(node))
    }

    fn item(&mut self, versions: [Option<&Node>; 3], has_namesakes: bool) -> Option<Node> {
        let [base, ours, theirs] = versions;
        if base == theirs || ours == theirs {
            return ours.cloned();
        }
        let node = ours.or(theirs).or(base)?;
        if node.name == FILE_NAME_FIELD {
            return ours.cloned();
        }
        let starts_record = self.record.is_none();
        if starts_record {
            self.record = Some(Record::new(node.clone(), self.trail.schema));
        }
        let merged = self.differing_item(node, versions, has_namesakes);
        if starts_record {
            self.record = None;
        }
        merged
    }

    fn differing_item(
        &mut self,
        node: &Node,
        versions: [Option<&Node>; 3],
        has_namesakes: bool,
    ) -> Option<Node> {
        let [base, ours, theirs] = versions;
        // When each side starts one list, they have both added to an empty one.
        let is_list = matches!(node.value, Value::List(_)) || self.trail.child_traits(node).wrapper;
        let empty = (base.is_none() && is_list).then(|| self.trail.close(node, Vec::new()));
        if let [Some(base), Some(ours), Some(theirs)] = [base.or(empty.as_ref()), ours, theirs]
            && let Some(sides) = self.trail.open([base, ours, theirs])
            && (sides.iter().all(|side| !side.is_empty()) || theirs.value.scalar().is_none())
        {
            self.trail.enter(node, has_namesakes);
            let identify = |child: &Node| self.trail.identify(child);
            let pairings = [1, 2].map(|side| align_fields(&sides[0], &sides[side], identify));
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
        self.trail.enter(node, has_namesakes);
        let actions = [ours, theirs].map(|version| self.action(base, version));
        self.conflict(actions);
        self.trail.leave();
        if self.prefer == Side::Ours { ours.cloned() } else { theirs.cloned() }
    }

    fn action(&self, base: Option<&Node>, version: Option<&Node>) -> String {
        let Some(node) = version else { return "removed it".to_owned() };
        let words = || node.value.scalar().map(|text| format!("\"{text}\""));
        let value = (!self.trail.is_at_record()).then(|| self.trail.describe(node).or_else(words));
        match (base, value.flatten()) {
            (Some(_), Some(value)) => format!("changed it to {value}"),
            (Some(_), None) => "edited it".to_owned(),
            (None, Some(value)) => format!("added it as {value}"),
            (None, None) => "added one version".to_owned(),
        }
    }

    fn conflict(&mut self, actions: [String; 2]) {
        let (kind, label) = match &self.record {
            Some(record) => (record.kind().into(), record.label().into()),
            None => (loreport_ir::DOCUMENT.into(), "the order of the records".into()),
        };
        self.conflicts.push(Conflict { kind, label, path: self.trail.shown(), actions });
    }
}
