//! Puts the outcomes of a table's rows in order among the records that the table was applied to.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Record};

use super::rows::Outcome;

/// A record of the result.
pub(super) struct Assembled {
    /// Its position in the base, unless it is new.
    pub(super) was: Option<usize>,
    pub(super) record: Record,
}

/// The records of the result, in the order of the base whatever the order of the rows.
pub(super) struct Assembly<'a> {
    base: &'a [Record],
    kept: Vec<Option<Node>>,
    /// The new records that go before each position of the base.
    added: HashMap<usize, Vec<Node>>,
}

impl<'a> Assembly<'a> {
    pub(super) fn of(base: &'a [Record]) -> Self {
        let kept = base.iter().map(|record| Some(record.fields.clone())).collect();
        Self { base, kept, added: HashMap::new() }
    }

    /// A file's frame is never removed, since its records could not stay without it.
    pub(super) fn remove(&mut self, positions: &[usize]) {
        for &position in positions.iter().filter(|&&position| !self.base[position].is_document()) {
            self.kept[position] = None;
        }
    }

    /// A new record goes where its row is, unless the rows have been sorted: then it goes last.
    pub(super) fn place(&mut self, outcomes: Vec<Outcome>, last_of_kind: Option<usize>) {
        let is_in_order = outcomes.iter().filter_map(|outcome| outcome.was).is_sorted();
        let mut next = last_of_kind.map_or(self.kept.len(), |last| last + 1);
        let mut added = Vec::new();
        for Outcome { was, fields, .. } in outcomes.into_iter().rev() {
            match was {
                Some(was) => self.kept[was] = Some(fields),
                None => added.push((next, fields)),
            }
            if is_in_order {
                next = was.unwrap_or(next);
            }
        }
        for (position, fields) in added.into_iter().rev() {
            self.added.entry(position).or_default().push(fields);
        }
    }

    /// Each record, after its position in the base if it has one.
    pub(super) fn finish(mut self) -> impl Iterator<Item = (Option<usize>, Node)> {
        self.kept.push(None);
        self.kept.into_iter().enumerate().flat_map(move |(position, kept)| {
            let added = self.added.remove(&position).into_iter().flatten();
            added.map(|fields| (None, fields)).chain(kept.map(|fields| (Some(position), fields)))
        })
    }
}
