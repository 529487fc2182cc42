//! Applies a diff's changes to a dataset that may have drifted from the one it was made from.
//!
//! Every change is first looked up in the untouched data, and is found to be due, made already or
//! in conflict. Only then is anything edited, so no change can hide or shift another.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Error, FILE_NAME_FIELD, Node, Record, Result, Schema, Str,
    wording,
};

use crate::change::{Change, FieldChange, Step, Version};
use crate::compare::{same_data, same_fields};
use crate::order::interleave;
use crate::trail::{Trail, children_of};

/// The result of [`patch`].
#[derive(Debug)]
pub struct Patched {
    /// The data with every change made.
    pub dataset: Dataset,
    /// How many of the records' changes had been made already.
    pub already_applied: usize,
}

/// Makes `changes` in `dataset`. Where the data is not what a change expects, every such conflict
/// is returned and nothing is made.
pub fn patch(dataset: &Dataset, changes: &[Change], schema: &dyn Schema) -> Result<Patched> {
    let finder = Finder::new(dataset);
    let mut records: Vec<_> = dataset.records.iter().cloned().map(Some).collect();
    let mut newcomers = Vec::new();
    let mut anchors: HashMap<(Str, Str), Option<usize>> = HashMap::new();
    let mut conflicts = Vec::new();
    let mut already_applied = 0;
    let vacated = finder.vacated_by(changes);
    for change in changes {
        let outcome = match outcome(change, &finder, &vacated, schema) {
            Ok(outcome) => outcome,
            Err(problems) => {
                conflicts.extend(problems.iter().map(|problem| conflict(change, problem)));
                continue;
            }
        };
        let Outcome { found, record } = outcome;
        let follows = change.new.as_ref().and_then(|new| new.after.as_ref()).and_then(|after| {
            let settled = || finder.by_key(&after.0, &after.1).or(finder.last(&change.kind));
            anchors.get(after).copied().unwrap_or_else(settled)
        });
        let stays = found.filter(|index| !change.moved || index.checked_sub(1) == follows);
        let before = found.map(|index| &dataset.records[index]);
        already_applied += usize::from(before == record.as_ref() && stays == found);
        if let Some(new) = &change.new {
            anchors.insert((change.kind.clone(), new.key.clone()), stays.or(follows));
        }
        if let Some(index) = found {
            records[index] = None;
        }
        match stays {
            Some(index) => records[index] = record,
            None => newcomers.extend(record.map(|record| (follows, record))),
        }
    }
    if !conflicts.is_empty() {
        return Err(Error::verdict(conflicts));
    }
    let dataset = dataset.with_records(interleave(records.into_iter(), newcomers));
    Ok(Patched { dataset, already_applied })
}

fn conflict(change: &Change, problem: &str) -> Diagnostic {
    let message = format!("{}: {problem}", change.title());
    let record = Some(change.label().to_owned());
    Diagnostic { record, ..Diagnostic::error("patch-conflict", message) }
}

/// The record that a change is about, and what it becomes.
struct Outcome {
    found: Option<usize>,
    record: Option<Record>,
}

fn outcome(
    change: &Change,
    finder: &Finder<'_>,
    vacated: &[bool],
    schema: &dyn Schema,
) -> std::result::Result<Outcome, Vec<String>> {
    let fields = |index: usize| &finder.dataset.records[index].fields;
    let is_same = |index, whole: &Node| same_fields(fields(index), whole, schema);
    let problem = |text: &str| Err(vec![text.to_owned()]);
    match (&change.old, &change.new, &change.record) {
        (None, Some(new), Some(whole)) => {
            match finder.by_key(&change.kind, &new.key).map(|i| (i, is_same(i, whole))) {
                Some((index, true)) => {
                    let record = Some(finder.dataset.records[index].clone());
                    Ok(Outcome { found: Some(index), record })
                }
                Some((index, false)) if !vacated[index] && !finder.has_twins(index) => {
                    problem("the patch adds it, but a different record has its key")
                }
                _ => Ok(Outcome { found: None, record: Some(Record::new(whole.clone(), schema)) }),
            }
        }
        (Some(old), None, Some(whole)) => match finder.find(&change.kind, old) {
            Some(index) if !is_same(index, whole) => {
                problem("the patch removes it, but it has been edited since")
            }
            found => Ok(Outcome { found, record: None }),
        },
        (Some(old), Some(new), _) => {
            let find = |version| finder.find(&change.kind, version);
            let Some(index) = find(old).or_else(|| find(new)) else {
                return problem("the patch changes it, but there is no such record");
            };
            let edited = edit_fields(fields(index), &change.fields, schema)?;
            Ok(Outcome { found: Some(index), record: Some(Record::new(edited, schema)) })
        }
        _ => problem("the patch does not say what the record holds"),
    }
}

struct Finder<'a> {
    dataset: &'a Dataset,
    keys: HashMap<(&'a str, Str), usize>,
    /// `None` for a label that several records have.
    labels: HashMap<(&'a str, &'a str), Option<usize>>,
}

impl<'a> Finder<'a> {
    fn new(dataset: &'a Dataset) -> Self {
        let mut this = Self { dataset, keys: HashMap::new(), labels: HashMap::new() };
        for (index, (record, key)) in dataset.records.iter().zip(dataset.keys()).enumerate() {
            this.keys.insert((record.kind(), key), index);
            let label = this.labels.entry((record.kind(), record.label()));
            label.and_modify(|sole| *sole = None).or_insert(Some(index));
        }
        this
    }

    fn by_key(&self, kind: &str, key: &str) -> Option<usize> {
        self.keys.get(&(kind, key.into())).copied()
    }

    /// By key, or by name where only one of the two sides has an id.
    fn find(&self, kind: &str, version: &Version) -> Option<usize> {
        self.by_key(kind, &version.key).or_else(|| {
            let index = (*self.labels.get(&(kind, &version.label))?)?;
            let lacks_id = self.dataset.records[index].identity.id.is_empty();
            (lacks_id || version.key == version.label).then_some(index)
        })
    }

    fn last(&self, kind: &str) -> Option<usize> {
        self.dataset.records.iter().rposition(|record| record.kind() == kind)
    }

    /// Whether the record has no id, so that another may share its key.
    fn has_twins(&self, index: usize) -> bool {
        let record = &self.dataset.records[index];
        record.identity.id.is_empty() || self.by_key(record.kind(), &twin_key(record)).is_some()
    }

    /// For each record, whether `changes` remove it or give it another key.
    fn vacated_by(&self, changes: &[Change]) -> Vec<bool> {
        let mut vacated = vec![false; self.dataset.records.len()];
        for change in changes {
            let old = change
                .old
                .as_ref()
                .filter(|old| change.new.as_ref().is_none_or(|new| new.key != old.key));
            if let Some(index) = old.and_then(|old| self.by_key(&change.kind, &old.key)) {
                vacated[index] = true;
            }
        }
        vacated
    }
}

fn twin_key(record: &Record) -> String {
    format!("{}#2", record.key())
}

/// What is to be done under one node, by the present positions of its children.
#[derive(Default)]
struct Edits {
    /// `Some(None)` removes the node.
    becomes: Option<Option<Node>>,
    inside: BTreeMap<usize, Edits>,
    inserts: Vec<(usize, Node)>,
}

impl Edits {
    fn at(&mut self, place: &[usize]) -> &mut Self {
        place.iter().fold(self, |edits, &index| edits.inside.entry(index).or_default())
    }

    fn apply(mut self, node: &Node, trail: &Trail<'_>) -> Option<Node> {
        if let Some(becomes) = self.becomes {
            return becomes;
        }
        let present = children_of(node);
        let kept = present.iter().enumerate().filter_map(|(index, child)| {
            self.inside.remove(&index).map_or(Some(child.clone()), |it| it.apply(child, trail))
        });
        let mut kept = kept.collect::<Vec<_>>().into_iter();
        self.inserts.sort_by_key(|(index, _)| *index);
        let mut children = Vec::new();
        for (index, node) in self.inserts {
            children.extend(kept.by_ref().take(index.saturating_sub(children.len())));
            children.push(node);
        }
        children.extend(kept);
        Some(trail.close(node, children))
    }
}

fn edit_fields(
    fields: &Node,
    changes: &[FieldChange],
    schema: &dyn Schema,
) -> std::result::Result<Node, Vec<String>> {
    let mut edits = Edits::default();
    let mut problems = Vec::new();
    // The file that a patch is applied to is named by the user.
    let is_file_name = |change: &&FieldChange| {
        fields.name == DOCUMENT && change.from.first().is_some_and(|it| it.name == FILE_NAME_FIELD)
    };
    for change in changes.iter().filter(|change| !is_file_name(change)) {
        if let Err(problem) = plan(fields, change, schema, &mut edits) {
            problems.push(format!("{}: {problem}", change.path));
        }
    }
    let edited = edits.apply(fields, &Trail::new(schema));
    edited.filter(|_| problems.is_empty()).ok_or(problems)
}

/// Adds what `change` calls for to `edits`, which is nothing if it has been made already.
fn plan(
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut Edits,
) -> std::result::Result<(), String> {
    let Some(old) = &change.old else { return plan_addition(fields, change, schema, edits) };
    let found = Parent::of(fields, &change.from, schema);
    let Some((mut parent, last)) = found.or_else(|| Parent::of(fields, &change.to, schema)) else {
        return match change.new {
            None => Ok(()),
            Some(_) => Err(format!("expected {}, found nothing", shown(old))),
        };
    };
    let last = change.from.last().unwrap_or(last);
    let claimed = &edits.at(&parent.place).inside;
    let is_free = |index: usize| claimed.get(&index).is_none_or(|it| it.becomes.is_none());
    let expected = parent.find_equal(old, last.index, is_free);
    let present = parent.find(last).map(|index| parent.children[index].clone());
    let mismatch = |found: Option<&Node>| {
        Err(format!("expected {}, found {}", shown(old), found.map_or("nothing".into(), shown)))
    };
    match (&change.new, expected) {
        (None, Some(_)) if change.twins > 0 && parent.count_equal(old) <= change.twins => {}
        (None, None) if change.sole && present.is_some() => return mismatch(present.as_ref()),
        (None, None) => {}
        (Some(new), None) if parent.find_equal(new, last.index, |_| true).is_some() => {}
        (Some(_), None) => return mismatch(present.as_ref()),
        (new, Some(index)) => {
            let edits = edits.at(&parent.place);
            let destination = change.to.last().filter(|_| change.is_move());
            edits.at(&[index]).becomes = Some(new.clone().filter(|_| destination.is_none()));
            edits.inserts.extend(destination.map(|step| (step.index, old.clone())));
        }
    }
    Ok(())
}

fn plan_addition(
    fields: &Node,
    change: &FieldChange,
    schema: &dyn Schema,
    edits: &mut Edits,
) -> std::result::Result<(), String> {
    let (Some(new), Some(last)) = (&change.new, change.to.last()) else {
        return Err("the patch does not say what to add".to_owned());
    };
    let steps = [&change.from[..], std::slice::from_ref(last)].concat();
    let found = Parent::of(fields, &steps, schema);
    let Some((parent, _)) = found.or_else(|| Parent::of(fields, &change.to, schema)) else {
        return Err("the field that it belongs in is missing".to_owned());
    };
    if parent.count_equal(new) > change.twins {
        return Ok(());
    }
    let repeats = last.key.is_empty() && parent.trail.child_traits(new).repeats;
    if let Some(index) = parent.find_exactly(last).filter(|_| change.sole && !repeats) {
        let found = shown(&parent.children[index]);
        return Err(format!("the patch adds {}, but {found} is there", shown(new)));
    }
    edits.at(&parent.place).inserts.push((last.index, new.clone()));
    Ok(())
}

fn shown(node: &Node) -> String {
    match node.value.scalar() {
        Some(text) => format!("\"{text}\""),
        None => format!("a group of {}", wording::count(node.children().len(), "field")),
    }
}

/// The parent of the field that some steps lead to.
struct Parent<'s> {
    trail: Trail<'s>,
    place: Vec<usize>,
    children: loreport_ir::Children,
}

impl<'s> Parent<'s> {
    fn of<'a>(
        fields: &Node,
        steps: &'a [Step],
        schema: &'s dyn Schema,
    ) -> Option<(Self, &'a Step)> {
        let (last, way) = steps.split_last()?;
        let mut this =
            Self { trail: Trail::new(schema), place: Vec::new(), children: Vec::new().into() };
        this.enter(fields);
        for step in way {
            let index = this.find(step)?;
            this.place.push(index);
            this.enter(&this.children[index].clone());
        }
        Some((this, last))
    }

    fn enter(&mut self, node: &Node) {
        self.trail.enter(node, false);
        self.children = match &node.value {
            loreport_ir::Value::Map(children) | loreport_ir::Value::List(children) => {
                children.clone()
            }
            _ => children_of(node).into_owned().into(),
        };
    }

    /// Every position, with `first` tried first so that an undrifted file is never searched.
    fn positions(&self, first: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.children.len();
        (first < count).then_some(first).into_iter().chain(0..count)
    }

    fn find_exactly(&self, step: &Step) -> Option<usize> {
        self.positions(step.index).find(|&index| {
            let child = &self.children[index];
            child.name == step.name && self.trail.key(child) == step.key
        })
    }

    /// A field that cannot repeat is itself whatever its key has become.
    fn find(&self, step: &Step) -> Option<usize> {
        self.find_exactly(step).or_else(|| {
            let index = self.children.iter().position(|child| child.name == step.name)?;
            let repeats = self.trail.child_traits(&self.children[index]).repeats;
            (!repeats && !step.name.is_empty()).then_some(index)
        })
    }

    fn find_equal(
        &mut self,
        node: &Node,
        first: usize,
        is_free: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let free = || self.positions(first).filter(|&index| is_free(index));
        let (mut exact, mut loose) = (free(), free());
        exact
            .find(|&index| self.children[index] == *node)
            .or_else(|| loose.find(|&i| same_data(&mut self.trail, &self.children[i], node)))
    }

    fn count_equal(&self, node: &Node) -> usize {
        self.children.iter().filter(|child| *child == node).count()
    }
}
