//! Finds the record that a change is about, in data that may have drifted.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Record, Str, checksum, fingerprint};

use crate::align::are_alike;
use crate::subject::content;
use crate::{Change, Op, Version, is_counted};

/// Enough that an edit or two to a record leaves one.
const MOST_MARKS: usize = 3;

/// Gives each changed record of `changes`, which lead from `old` to `new`, its
/// [`marks`](Version::marks).
pub fn add_marks(changes: &mut [Change], [old, new]: [&Dataset; 2]) {
    let finders = std::cell::LazyCell::new(|| [old, new].map(Finder::new));
    for Change { kind, old, new, .. } in
        changes.iter_mut().filter(|change| change.op() == Op::Changed)
    {
        for (version, finder) in [old, new].into_iter().flatten().zip(&*finders) {
            let marks = finder
                .by_key(kind, &version.key)
                .into_iter()
                .flat_map(|index| marks(&finder.dataset.records[index]));
            version.marks =
                marks.filter(|mark| finder.holders(mark) == 1).take(MOST_MARKS).collect();
        }
    }
}

/// A short fingerprint of each of the record's values other than its id and name.
fn marks(record: &Record) -> impl Iterator<Item = Str> {
    let values =
        if record.is_document() { Vec::new() } else { content(&record.fields, &record.identity) };
    values.into_iter().map(|(name, value)| {
        checksum([record.kind(), name, value].join("\0").as_bytes())[..8].into()
    })
}
pub(super) struct Finder<'a> {
    pub(super) dataset: &'a Dataset,
    keys: HashMap<(&'a str, Str), usize>,
    /// `None` for a label that several records have.
    labels: HashMap<(&'a str, &'a str), Option<usize>>,
    /// The first record with each fingerprint.
    checksums: OnceCell<HashMap<String, usize>>,
    /// How often each mark occurs.
    marks: OnceCell<HashMap<Str, usize>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(dataset: &'a Dataset) -> Self {
        let mut this = Self {
            dataset,
            keys: HashMap::new(),
            labels: HashMap::new(),
            checksums: OnceCell::new(),
            marks: OnceCell::new(),
        };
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

    pub(super) fn by_key(&self, kind: &str, key: &str) -> Option<usize> {
        self.keys.get(&(kind, key.into())).copied()
    }

    /// By key, or by name where only one of the two sides has an id.
    pub(super) fn find(&self, kind: &str, version: &Version) -> Option<usize> {
        self.by_key(kind, &version.key).or_else(|| {
            let index = (*self.labels.get(&(kind, &version.label))?)?;
            let lacks_id = self.dataset.records[index].identity.id.is_empty();
            (lacks_id || version.key == version.label).then_some(index)
        })
    }

    /// The record that has exactly the content of `version`, if that states its checksum.
    pub(super) fn exact(&self, kind: &str, version: &Version) -> Option<usize> {
        let (wanted, records) = (version.checksum.as_ref()?, &self.dataset.records);
        let in_place = self.by_key(kind, &version.key);
        in_place.filter(|&index| fingerprint([&records[index].fields]) == *wanted).or_else(|| {
            let all = records.iter().enumerate().rev();
            let all = all.map(|(index, record)| (fingerprint([&record.fields]), index));
            self.checksums.get_or_init(|| all.collect()).get(wanted).copied()
        })
    }

    /// Whether the record at `index`, which has the key of `old` or `new`, may be another one than
    /// `change` is for. It then has none of their marks, and the marks or the name are another record's
    /// now, or nothing but the id speaks for it.
    pub(super) fn may_be_another(
        &self,
        index: usize,
        change: &Change,
        [old, new]: [&Version; 2],
    ) -> bool {
        let record = &self.dataset.records[index];
        if marks(record).any(|mark| old.marks.contains(&mark) || new.marks.contains(&mark)) {
            return false;
        }
        let label = record.label();
        let has_other_name = !record.identity.name.is_empty()
            && old.key != old.label
            && label != old.label
            && label != new.label;
        let is_only_added_to =
            !old.marks.is_empty() && change.fields.iter().all(|field| field.old.is_none());
        self.has_marks_of(old)
            || (has_other_name
                && (self.labels.contains_key(&(record.kind(), &old.label))
                    || (!are_alike(&old.label, label)
                        && (is_counted(&record.identity.id) || is_only_added_to))))
    }

    /// Whether some record has most of the marks of `version`. One may have got there by chance, as when
    /// all costs are raised.
    fn has_marks_of(&self, version: &Version) -> bool {
        let shared =
            |record: &Record| marks(record).filter(|mark| version.marks.contains(mark)).count();
        version.marks.iter().any(|mark| self.holders(mark) > 0)
            && self.dataset.records.iter().any(|record| 2 * shared(record) >= version.marks.len())
    }

    fn holders(&self, mark: &str) -> usize {
        let counts = self.marks.get_or_init(|| {
            let mut counts = HashMap::new();
            self.dataset
                .records
                .iter()
                .flat_map(marks)
                .for_each(|mark| *counts.entry(mark).or_default() += 1);
            counts
        });
        counts.get(mark).copied().unwrap_or(0)
    }

    pub(super) fn last(&self, kind: &str) -> Option<usize> {
        self.dataset.records.iter().rposition(|record| record.kind() == kind)
    }

    /// For each record, whether `changes` remove it or give it another key.
    pub(super) fn vacated_by(&self, changes: &[Change]) -> Vec<bool> {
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
