//! Finds every difference in data between two datasets, and tells order that matters from order
//! that does not.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Dataset, FILE_NAME_FIELD, Node, Record, Schema, Str, TEXT, fingerprint};

use crate::Certainty;
use crate::align::{Pairing, align_fields, align_records, key_of_namesakes};
use crate::census::Census;
use crate::change::{Change, Diff, FieldChange, Landmark, Step, Version};
use crate::order::stays_in_order;
use crate::subject::is_one_of_many;
use crate::trail::Trail;

/// The differences in data between `old` and `new`.
pub fn diff(old: &Dataset, new: &Dataset, schema: &dyn Schema) -> Diff {
    let pairing = align_records(&old.records, &new.records);
    let moved = moved(&pairing, |index| (!new.records[index].is_document()).then_some(()));
    let (old_keys, new_keys) =
        (LazyCell::new(|| RecordKeys::of(old)), LazyCell::new(|| RecordKeys::of(new)));
    let key_fields = LazyCell::new(|| key_of_namesakes(&old.records, &new.records));
    let mut diff = Diff::default();
    for (index, record) in old.records.iter().enumerate() {
        if pairing.new_of[index].is_none() {
            let version = old_keys.version(index);
            let checksum = (version.has_twins && old_keys.is_distinct(record))
                .then(|| fingerprint([&record.fields]));
            diff.changes.push(Change {
                old: Some(Version { checksum, ..version }),
                breaking: schema.breakage(record, None),
                ..whole(record)
            });
        }
    }
    for (index, record) in new.records.iter().enumerate() {
        let now = || Some(new_keys.version(index));
        let Some(was) = pairing.old_of[index] else {
            diff.changes.push(Change { new: now(), ..whole(record) });
            continue;
        };
        let mut trail = Trail::new(schema);
        let found = if pairing.certainty[index] == Certainty::Equal {
            FieldChanges::default()
        } else {
            FieldDiffer::run(&mut trail, &old.records[was].fields, &record.fields)
        };
        let move_is_data = moved[index] && schema.records_are_ordered();
        diff.records_moved += usize::from(moved[index] && !move_is_data);
        diff.records_with_moved_fields += usize::from(found.reordered);
        if move_is_data || !found.changes.is_empty() {
            let before = &old.records[was];
            let is_sure = pairing.is_sure(index);
            let pinned = |mut version: Version, record: &Record| {
                if !is_sure || version.has_twins {
                    version.checksum = Some(fingerprint([&record.fields]));
                }

                if is_sure && version.has_twins {
                    let fields = key_fields.iter().filter_map(|name| record.fields.child(name));
                    version.key_fields = fields.cloned().collect();
                }
                Some(version)
            };
            diff.changes.push(Change {
                kind: record.kind().into(),
                old: pinned(old_keys.version(was), before),
                new: pinned(new_keys.version(index), record),
                record: None,
                fields: found.changes,
                moved: move_is_data,
                breaking: schema.breakage(before, Some(record)),
            });
        }
    }
    diff
}

/// Whether two records' fields hold the same data, leaving aside order that has no effect.
pub fn same_fields(a: &Node, b: &Node, schema: &dyn Schema) -> bool {
    same_data(&mut Trail::new(schema), a, b)
}

/// As [`same_fields`], for two versions of a child of the trail's current field.
pub(crate) fn same_data(trail: &mut Trail<'_>, a: &Node, b: &Node) -> bool {
    a.name == b.name && FieldDiffer::run(trail, a, b).changes.is_empty()
}

fn whole(record: &Record) -> Change {
    Change { kind: record.kind().into(), record: Some(record.fields.clone()), ..Change::default() }
}

/// The keys of a dataset's records.
struct RecordKeys<'a> {
    dataset: &'a Dataset,
    unique: Vec<Str>,
    /// The kind and key of each record that repeats an earlier one's.
    repeated: HashSet<(&'a str, &'a str)>,
    /// How many records have each content.
    copies: OnceCell<HashMap<&'a Node, usize>>,
}

impl<'a> RecordKeys<'a> {
    fn of(dataset: &'a Dataset) -> Self {
        let unique = dataset.keys();
        let repeats =
            dataset.records.iter().zip(&unique).filter(|(record, key)| record.key() != *key);
        let repeated = repeats.map(|(record, _)| (record.kind(), record.key())).collect();
        Self { dataset, unique, repeated, copies: OnceCell::new() }
    }

    /// Whether no other record is equal to `record`.
    fn is_distinct(&self, record: &Record) -> bool {
        let copies = self.copies.get_or_init(|| {
            let mut copies = HashMap::new();
            self.dataset
                .records
                .iter()
                .for_each(|record| *copies.entry(&record.fields).or_default() += 1);
            copies
        });
        copies[&record.fields] == 1
    }

    fn version(&self, index: usize) -> Version {
        let records = &self.dataset.records;
        let place = |index: usize| (records[index].kind().into(), self.unique[index].clone());
        Version {
            key: self.unique[index].clone(),
            label: records[index].label().into(),
            after: index.checked_sub(1).map(place),
            has_twins: self.repeated.contains(&(records[index].kind(), records[index].key())),
            ..Version::default()
        }
    }
}

/// For each new item, whether it moved among the items of its group. `None` is no group.
pub(crate) fn moved<G: Eq + std::hash::Hash>(
    pairing: &Pairing,
    group: impl Fn(usize) -> Option<G>,
) -> Vec<bool> {
    let mut moved = vec![false; pairing.old_of.len()];
    if pairing.pairs().is_sorted() {
        return moved;
    }
    let mut groups: HashMap<G, (Vec<usize>, Vec<usize>)> = HashMap::new();
    for (old, new) in pairing.pairs() {
        if let Some(group) = group(new) {
            groups.entry(group).or_default().extend([(old, new)]);
        }
    }
    for (old, new) in groups.into_values() {
        for (index, stays) in new.into_iter().zip(stays_in_order(&old)) {
            moved[index] = !stays;
        }
    }
    moved
}

/// The siblings among which the order of `node` is data.
pub(crate) fn order_group(node: &Node, keyed: bool) -> &str {
    if keyed || node.is_attribute() { &node.name } else { "" }
}

#[derive(Default)]
struct FieldChanges {
    changes: Vec<FieldChange>,
    reordered: bool,
}

struct FieldDiffer<'t, 's> {
    trail: &'t mut Trail<'s>,
    from: Vec<Step>,
    to: Vec<Step>,
    found: FieldChanges,
}

impl<'t, 's> FieldDiffer<'t, 's> {
    fn run(trail: &'t mut Trail<'s>, old: &Node, new: &Node) -> FieldChanges {
        let mut this =
            Self { trail, from: Vec::new(), to: Vec::new(), found: FieldChanges::default() };
        if old != new {
            this.trail.enter(new, false);
            this.compare(old, new);
            this.trail.leave();
        }
        this.found
    }

    fn compare(&mut self, old: &Node, new: &Node) {
        let words = (!self.trail.is_at_record())
            .then(|| self.trail.describe(old).zip(self.trail.describe(new)))
            .flatten();
        match self.trail.open([old, new]) {
            Some(mut versions) if words.is_none_or(|(was, now)| was == now) => {
                if self.trail.is_at_record() {
                    forget_one_sided_file_name(&mut versions);
                }
                self.compare_children(&versions[0], &versions[1]);
            }
            _ => self.report(Some(old), Some(new)),
        }
    }

    fn compare_children(&mut self, old: &[Node], new: &[Node]) {
        self.trail.learn_repeats(old);
        self.trail.learn_repeats(new);
        let mut pairing = align_fields(old, new, self.trail);
        let keyed = self.trail.traits().keyed && !new.iter().any(|child| child.name == TEXT);
        let moved = moved(&pairing, |index| Some(order_group(&new[index], keyed)));
        self.found.reordered |= !moved.contains(&true) && !pairing.pairs().is_sorted();
        // What both moved and changed is clearest as a removal and an addition.
        for (was, now) in pairing.clone().pairs() {
            if moved[now] && old[was] != new[now] {
                (pairing.new_of[was], pairing.old_of[now]) = (None, None);
            }
        }
        let removed = (0..old.len()).filter(|&was| pairing.new_of[was].is_none());
        let differs = |&(was, now): &(Option<usize>, usize)| {
            moved[now] || was.is_none_or(|was| old[was] != new[now])
        };
        let others = pairing.old_of.iter().copied().zip(0..).filter(differs);
        let work: Vec<_> = (removed.map(|was| (Some(was), None)))
            .chain(others.map(|(was, now)| (was, Some(now))))
            .collect();
        if work.is_empty() {
            return;
        }
        let census = [old, new].map(|siblings| Census::of(siblings, self.trail));
        for (was, now) in work {
            self.compare_child(
                [was.map(|index| (index, &old[index])), now.map(|index| (index, &new[index]))],
                now.is_some_and(|now| pairing.is_sure(now)),
                &census,
            );
        }
    }

    fn compare_child(
        &mut self,
        [old, new]: [Option<(usize, &Node)>; 2],
        is_sure: bool,
        census: &[Census<'_>; 2],
    ) {
        let Some((_, node)) = new.or(old) else { return };
        // Only the way through an item needs a landmark: a whole one is found by its value.
        let passes_through = old.zip(new).is_some_and(|((_, old), (_, new))| {
            old != new && !(old.children().is_empty() && new.children().is_empty())
        });
        let step = |(index, node): (usize, &Node), census: &Census<'_>| {
            let key = self.trail.key(node);
            let is_named = !key.is_empty() && census.alike(node, &key) == 1;
            let landmark = if !passes_through {
                None
            } else if !is_sure {
                Some(Landmark { checksum: fingerprint([node]), subject: None })
            } else {
                (!is_named && is_one_of_many(self.trail, node))
                    .then(|| census.landmark(node, self.trail))
            };
            Step { name: node.name.clone(), index, key, landmark }
        };
        let depths = (self.from.len(), self.to.len());
        self.from.extend(old.map(|old| step(old, &census[0])));
        self.to.extend(new.map(|new| step(new, &census[1])));
        let key = self.trail.key(node);
        self.trail.enter(node, census.iter().any(|side| side.namesakes(node) > 1));
        match (old, new) {
            (Some((_, old)), Some((_, new))) if old != new => self.compare(old, new),
            (Some(_), Some(_)) => self.report(Some(node), Some(node)),
            _ => {
                self.report(old.map(|_| node), new.map(|_| node));
                let other = &census[usize::from(old.is_some())];
                let alike = census.iter().map(|side| side.alike(node, &key)).sum::<usize>();
                if let Some(change) = self.found.changes.last_mut() {
                    change.twins = other.equal(node);
                    change.sole = alike == 1 && !(node.name.is_empty() && key.is_empty());
                }
            }
        }
        self.trail.leave();
        self.from.truncate(depths.0);
        self.to.truncate(depths.1);
    }

    fn report(&mut self, old: Option<&Node>, new: Option<&Node>) {
        let [mut old_words, mut new_words] = [old, new].map(|node| self.trail.describe(node?));
        // The path ends with the caption, so `Parry: -2 -> -1` need not repeat it.
        if let Some(lead) = self.trail.caption().map(|caption| caption + " ")
            && [&old_words, &new_words].into_iter().flatten().all(|words| words.starts_with(&lead))
        {
            [&mut old_words, &mut new_words]
                .into_iter()
                .flatten()
                .for_each(|words| drop(words.drain(..lead.len())));
        }
        self.found.changes.push(FieldChange {
            path: self.trail.shown(),
            old_words,
            new_words,
            old: old.cloned(),
            new: new.cloned(),
            from: self.from.clone(),
            to: self.to.clone(),
            ..FieldChange::default()
        });
    }
}

/// A name that says nothing contradicts no other name.
fn forget_one_sided_file_name(versions: &mut [Cow<'_, [Node]>; 2]) {
    let is_name = |node: &Node| node.name == FILE_NAME_FIELD;
    if versions[0].iter().any(is_name) != versions[1].iter().any(is_name) {
        versions.iter_mut().for_each(|fields| fields.to_mut().retain(|node| !is_name(node)));
    }
}
