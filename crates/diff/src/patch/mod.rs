//! Applies a diff's changes to a dataset that may have drifted from the one it was made from.
//!
//! Every change is first looked up in the untouched data, and is found to be due, made already or
//! in conflict. Only then is anything edited, so no change can hide or shift another.

mod fields;
mod finder;
mod parent;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Diagnostic, Error, Node, Record, Result, Schema, Str};

use self::fields::edit_fields;
use self::finder::Finder;
pub use self::finder::add_marks;
use crate::change::{Change, Version};
use crate::compare::same_fields;
use crate::order::interleave;
use crate::{Side, anchors};

/// What is known of the data being patched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchedData {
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
    /// The conflicts, each of which was settled for the preferred side.
    pub conflicts: Vec<Diagnostic>,
    /// Those of the conflicts whose change was left out altogether.
    pub left_out: Vec<Diagnostic>,
}

/// Makes `changes` in `dataset`. Where the data is not what a change expects, every such conflict
/// is returned and nothing is made.
pub fn patch(dataset: &Dataset, changes: &[Change], schema: &dyn Schema) -> Result<Patched> {
    let patched = patch_as(PatchedData::Drifted, dataset, changes, schema, Side::Ours);
    if patched.conflicts.is_empty() { Ok(patched) } else { Err(Error::verdict(patched.conflicts)) }
}

/// As [`patch`], for data of which more may be known. Each conflict is settled for the side to
/// `prefer`: ours is the data, and theirs is the change.
pub fn patch_as(
    target: PatchedData,
    dataset: &Dataset,
    changes: &[Change],
    schema: &dyn Schema,
    prefer: Side,
) -> Patched {
    let finder = Finder::new(dataset);
    let mut records: Vec<_> = dataset.records.iter().cloned().map(Some).collect();
    let mut newcomers = Vec::new();
    let mut anchors: HashMap<(Str, Str), Option<usize>> = HashMap::new();
    let (mut conflicts, mut left_out) = (Vec::new(), Vec::new());
    let mut already_applied = 0;
    let vacated = finder.vacated_by(changes);
    for change in changes {
        let mut problems = Vec::new();
        let applier = Applier { target, prefer, finder: &finder, vacated: &vacated, schema };
        let outcome = applier.outcome(change, &mut problems);
        let is_clean = problems.is_empty();
        conflicts.extend(problems.iter().map(|problem| conflict(change, problem)));
        let Some(PatchedRecord { found, record }) = outcome else {
            left_out.extend(problems.iter().map(|problem| conflict(change, problem)));
            continue;
        };
        let follows = change.new.as_ref().and_then(|new| new.after.as_ref()).and_then(|after| {
            let settled = || finder.by_key(&after.0, &after.1).or(finder.last(&change.kind));
            anchors.get(after).copied().unwrap_or_else(settled)
        });
        let stays = found.filter(|index| !change.moved || index.checked_sub(1) == follows);
        let before = found.map(|index| &dataset.records[index]);
        already_applied += usize::from(is_clean && before == record.as_ref() && stays == found);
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

    let mut patched = dataset.with_records(interleave(records.into_iter(), newcomers));
    if target == PatchedData::Drifted {
        anchors::restate(&mut patched, &[dataset]);
    }
    Patched { dataset: patched, already_applied, conflicts, left_out }
}

fn conflict(change: &Change, problem: &str) -> Diagnostic {
    let message = format!("{}: {problem}", change.title());
    let record = Some(change.label().to_owned());
    Diagnostic { record, ..Diagnostic::error("patch-conflict", message) }
}

/// The record that a change is about, and what it becomes.
struct PatchedRecord {
    found: Option<usize>,
    record: Option<Record>,
}

struct Applier<'a> {
    target: PatchedData,
    prefer: Side,
    finder: &'a Finder<'a>,
    vacated: &'a [bool],
    schema: &'a dyn Schema,
}

impl Applier<'_> {
    /// What `change` comes to, if anything. Each conflict adds to `problems`.
    fn outcome(&self, change: &Change, problems: &mut Vec<String>) -> Option<PatchedRecord> {
        match (&change.old, &change.new, &change.record) {
            (None, Some(new), Some(whole)) => self.addition(change, new, whole, problems),
            (Some(old), None, Some(whole)) => self.removal(change, old, whole, problems),
            (Some(old), Some(new), _) => self.edit(change, [old, new], problems),
            _ => {
                problems.push("the patch does not say what the record holds".to_owned());
                None
            }
        }
    }

    fn fields(&self, index: usize) -> &Node {
        &self.finder.dataset.records[index].fields
    }

    /// Notes `problem`, and says whether the change is to be made all the same.
    fn insists(&self, problem: &str, problems: &mut Vec<String>) -> bool {
        problems.push(problem.to_owned());
        self.prefer == Side::Theirs
    }

    fn addition(
        &self,
        change: &Change,
        new: &Version,
        whole: &Node,
        problems: &mut Vec<String>,
    ) -> Option<PatchedRecord> {
        let record = Some(Record::new(whole.clone(), self.schema));
        let holder = self.finder.by_key(&change.kind, &new.key);
        match holder.filter(|_| self.target == PatchedData::Drifted) {
            Some(index) if same_fields(self.fields(index), whole, self.schema) => {
                let record = Some(self.finder.dataset.records[index].clone());
                Some(PatchedRecord { found: Some(index), record })
            }
            Some(index) if !self.vacated[index] && !new.has_twins => self
                .insists("the patch adds it, but a different record has its key", problems)
                .then_some(PatchedRecord { found: Some(index), record }),
            _ => Some(PatchedRecord { found: None, record }),
        }
    }

    fn removal(
        &self,
        change: &Change,
        old: &Version,
        whole: &Node,
        problems: &mut Vec<String>,
    ) -> Option<PatchedRecord> {
        let found = self.finder.exact(&change.kind, old).or(self.finder.find(&change.kind, old));
        let is_edited =
            found.is_some_and(|index| !same_fields(self.fields(index), whole, self.schema));
        // Among namesakes, the one that stands in its place now may be another.
        let is_removed = !is_edited
            || (self.insists("the patch removes it, but it has been edited since", problems)
                && !old.has_twins);
        is_removed.then_some(PatchedRecord { found, record: None })
    }

    fn edit(
        &self,
        change: &Change,
        [old, new]: [&Version; 2],
        problems: &mut Vec<String>,
    ) -> Option<PatchedRecord> {
        let Self { target, finder, schema, .. } = *self;
        let find = |version| finder.find(&change.kind, version);
        let exact = || finder.exact(&change.kind, old).or_else(|| finder.exact(&change.kind, new));
        let exact = if target == PatchedData::Drifted { exact() } else { find(old) };
        // The holder of the new key is another record if the patch has other plans for it.
        let under_new_key = || find(new).filter(|&index| !self.vacated[index]);
        let Some(index) = exact.or_else(|| find(old)).or_else(under_new_key) else {
            problems.push("the patch changes it, but there is no such record".to_owned());
            return None;
        };
        let has_key_fields = !old.key_fields.is_empty()
            && old
                .key_fields
                .iter()
                .all(|field| self.fields(index).child(&field.name) == Some(field));
        // Once the record has a new key of its own, whatever edits it has were meant for that one.
        let is_rekeyed = find(old).is_none() && !new.has_twins;
        if old.checksum.is_some() && exact.is_none() && !has_key_fields && !is_rekeyed {
            let label = &old.label;
            if old.has_twins {
                problems.push(format!(
                    "several records are \"{label}\", and none is sure to be this one"
                ));
                return None;
            } else if !self
                .insists(&format!("it replaces \"{label}\", which has been edited since"), problems)
            {
                return None;
            }
        }
        if target == PatchedData::Drifted
            && old.checksum.is_none()
            && finder.may_be_another(index, change, [old, new])
            && !self.insists("its key may have gone to another record since", problems)
        {
            return None;
        }
        let (edited, more) =
            edit_fields(target, self.fields(index), &change.fields, schema, self.prefer);
        problems.extend(more);
        let edited = Record::new(edited, schema);
        let is_taken = edited.key() != finder.dataset.records[index].key()
            && finder
                .by_key(&change.kind, edited.key())
                .is_some_and(|holder| !self.vacated[holder]);
        if target == PatchedData::Drifted && is_taken && !new.has_twins {
            problems.push("the patch gives it a key that a different record has".to_owned());
            return None;
        }
        Some(PatchedRecord { found: Some(index), record: Some(edited) })
    }
}
