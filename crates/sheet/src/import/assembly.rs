//! Puts the outcomes of a table's rows in order among the records that the table was applied to.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Record, Schema};

use crate::import::group::RowResult;

/// A record of the result.
pub(super) struct Assembled {
    /// Its position in the base, unless it is new.
    pub(super) was: Option<usize>,
    /// The key of its row, if it has one.
    pub(super) key: Option<u64>,
    pub(super) record: Record,
}

/// The records of the result, in the order of the base whatever the order of the rows.
pub(super) struct Assembly {
    kept: Vec<Option<(Option<u64>, Node)>>,
    /// The new records that go before each position of the base.
    added: HashMap<usize, Vec<(Option<u64>, Node)>>,
}

impl Assembly {
    pub(super) fn of(base: &[Record]) -> Self {
        Self {
            kept: base.iter().map(|record| Some((None, record.fields.clone()))).collect(),
            added: HashMap::new(),
        }
    }

    pub(super) fn remove(&mut self, positions: impl IntoIterator<Item = usize>) {
        positions.into_iter().for_each(|position| self.kept[position] = None);
    }

    /// Places `outcomes`, whose group has the records at these `positions` of the base.
    ///
    /// A new record goes where its row is, unless the rows have been sorted: then it goes last.
    pub(super) fn place(&mut self, outcomes: &[RowResult<'_>], positions: &[usize]) {
        let is_in_order = outcomes.iter().filter_map(|outcome| outcome.was).is_sorted();
        let mut next = positions.last().map_or(self.kept.len(), |last| last + 1);
        let mut added = Vec::new();
        for outcome in outcomes.iter().rev() {
            let (was, fields) = (
                outcome.was.map(|was| positions[was]),
                (Some(outcome.key), outcome.fields.clone()),
            );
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

    pub(super) fn finish(mut self, schema: &dyn Schema) -> Vec<Assembled> {
        self.kept.push(None);
        let mut records = Vec::with_capacity(self.kept.len());
        for (position, kept) in self.kept.into_iter().enumerate() {
            let added = self.added.remove(&position).into_iter().flatten().map(|row| (None, row));
            let own = added.chain(kept.map(|row| (Some(position), row)));
            records.extend(own.map(|(was, (key, fields))| Assembled {
                was,
                key,
                record: Record::new(fields, schema),
            }));
        }
        records
    }
}
