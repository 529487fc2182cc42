//! Applies a diff's changes to a dataset that may have drifted from the one it was made from.
//!
//! Every change is first looked up in the untouched data, and is found to be due, made already or
//! in conflict. Only then is anything edited, so no change can hide or shift another.

mod fields;
mod parent;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Diagnostic, Error, Node, Record, Result, Schema, Str, fingerprint};

use self::fields::edit_fields;
use crate::anchors;
use crate::change::{Change, Version};
use crate::compare::same_fields;
use crate::order::interleave;

/// What is known of the data being patched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// It is what the diff was made from, so no change can have been made already. Not having to
    /// look keeps many changes to one long list linear.
    Original,
    /// It may have been edited since.
    Drifted,
}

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
    patch_as(Target::Drifted, dataset, changes, schema)
}

/// As [`patch`], for data of which more may be known.
pub fn patch_as(
    target: Target,
    dataset: &Dataset,
    changes: &[Change],
    schema: &dyn Schema,
) -> Result<Patched> {
    let finder = Finder::new(dataset);
    let mut records: Vec<_> = dataset.records.iter().cloned().map(Some).collect();
    let mut newcomers = Vec::new();
    let mut anchors: HashMap<(Str, Str), Option<usize>> = HashMap::new();
    let mut conflicts = Vec::new();
    let mut already_applied = 0;
    let vacated = finder.vacated_by(changes);
    for change in changes {
        let outcome = match outcome(target, change, &finder, &vacated, schema) {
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
    let mut patched = dataset.with_records(interleave(records.into_iter(), newcomers));
    if target == Target::Drifted {
        anchors::restate(&mut patched, &[dataset]);
    }
    Ok(Patched { dataset: patched, already_applied })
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
    target: Target,
    change: &Change,
    finder: &Finder<'_>,
    vacated: &[bool],
    schema: &dyn Schema,
) -> std::result::Result<Outcome, Vec<String>> {
    let fields = |index: usize| &finder.dataset.records[index].fields;
    let is_same = |index, whole: &Node| same_fields(fields(index), whole, schema);
    let added =
        |fields: &Node| Outcome { found: None, record: Some(Record::new(fields.clone(), schema)) };
    let problem = |text: &str| Err(vec![text.to_owned()]);
    match (&change.old, &change.new, &change.record) {
        (None, Some(new), Some(whole)) => {
            match finder.by_key(&change.kind, &new.key).map(|i| (i, is_same(i, whole))) {
                _ if target == Target::Original => Ok(added(whole)),
                Some((index, true)) => {
                    let record = Some(finder.dataset.records[index].clone());
                    Ok(Outcome { found: Some(index), record })
                }
                Some((index, false)) if !vacated[index] && !new.has_twins => {
                    problem("the patch adds it, but a different record has its key")
                }
                _ => Ok(added(whole)),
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
            let is_exact = |version: &Version| {
                version.checksum.as_ref().is_none_or(|sum| *sum == fingerprint([fields(index)]))
            };
            // Once the record has its new key, whatever edits it has were meant for the new one.
            if target == Target::Drifted && find(old).is_some() && !is_exact(old) && !is_exact(new)
            {
                let label = &old.label;
                return problem(&format!("it replaces \"{label}\", which has been edited since"));
            }
            let edited = edit_fields(target, fields(index), &change.fields, schema)?;
            let edited = Record::new(edited, schema);
            let is_rekeyed = edited.key() != finder.dataset.records[index].key();
            let holder =
                finder.by_key(&change.kind, edited.key()).filter(|&position| !vacated[position]);
            if target == Target::Drifted && is_rekeyed && holder.is_some() && !new.has_twins {
                return problem("the patch gives it a key that a different record has");
            }
            Ok(Outcome { found: Some(index), record: Some(edited) })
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
        for (index, key) in dataset.keys_by_position() {
            this.keys.entry((dataset.records[index].kind(), key)).or_insert(index);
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
