//! Lets an export go on from an earlier version, so that how it differs from that counts as edits.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use loreport_ir::{Dataset, Format, Record};

use super::{Known, Roster, ValuesByPrint, locate};
use crate::columns::Columns;
use crate::nested::NestedList;

impl Roster {
    /// What to put in the place of these rows, which are those of `dataset`, to get the rows of an
    /// `earlier` version. `values` has some or all of that version's data.
    pub(crate) fn changes_back_to(
        &self,
        earlier: &Self,
        format: &dyn Format,
        [dataset, values]: [&Dataset; 2],
        lists: &[NestedList],
    ) -> Self {
        let schema = format.schema(dataset);
        let next_key = self.0.len() as u64;
        let mut way = RosterChanges {
            own: self,
            changes: Self::default(),
            next_key,
            keys: HashMap::default(),
        };
        let top_level =
            earlier.0.values().chain(self.0.values()).filter(|row| row.parent.is_none());
        for kind in top_level.map(|row| row.table.as_str()).collect::<BTreeSet<_>>() {
            let columns = Columns::new(format, dataset, schema.as_ref(), kind, []);
            let records: Vec<_> = dataset.of_kind(kind).collect();
            way.add(
                earlier.of_table(kind).collect(),
                self.of_table(kind).collect(),
                &records,
                &columns,
                values.of_kind(kind).collect(),
            );
        }
        for list in lists {
            let columns = Columns::new(format, dataset, schema.as_ref(), list.kind(), [])
                .under_parent(list.heading());
            let items = |record: &Record| list.rows(&record.fields, "", schema.as_ref());
            let old_items: Vec<_> =
                list.parents(&values.records).flat_map(|(_, parent)| items(parent)).collect();
            let mut groups: BTreeMap<u64, [Vec<_>; 2]> = BTreeMap::new();
            for (key, row) in earlier.of_table(&list.table()) {
                let parent = row.parent.and_then(|(parent, _)| way.keys.get(&parent));
                parent
                    .into_iter()
                    .for_each(|parent| groups.entry(*parent).or_default()[0].push((key, row)));
            }
            for (key, row) in self.of_table(&list.table()) {
                row.parent
                    .into_iter()
                    .for_each(|(parent, _)| groups.entry(parent).or_default()[1].push((key, row)));
            }
            for (parent, [old, own]) in groups {
                let records = dataset.records.get(parent as usize).map(items).unwrap_or_default();
                way.add(
                    old,
                    own,
                    &records.iter().collect::<Vec<_>>(),
                    &columns,
                    old_items.iter().collect(),
                );
            }
        }
        way.changes
    }

    /// Whether the items of `list` have rows of their own.
    pub(crate) fn has_rows_for(&self, list: &NestedList) -> bool {
        self.of_table(&list.table()).next().is_some()
    }
}

struct RosterChanges<'a> {
    own: &'a Roster,
    changes: Roster,
    next_key: u64,
    /// The new key of each earlier row.
    keys: HashMap<u64, u64>,
}

impl RosterChanges<'_> {
    fn add(
        &mut self,
        old: Vec<(u64, &Known)>,
        own: Vec<(u64, &Known)>,
        records: &[&Record],
        columns: &Columns<'_>,
        known_values: Vec<&Record>,
    ) {
        let values = || {
            let mut values = ValuesByPrint::default();
            values.add_records(known_values, columns);
            values
        };
        let (rows, now): (Vec<_>, Vec<_>) = (
            old.iter().map(|(_, row)| *row).collect(),
            own.iter().map(|(_, row)| (*row).clone()).collect(),
        );
        let mut is_new = vec![true; own.len()];
        for ((old_key, row), located) in old
            .iter()
            .zip(locate(&rows, (records, &now), columns, values))
            .filter(|((_, row), _)| !row.is_removed)
        {
            let key = match located.record.filter(|_| located.certainty.is_sure()) {
                Some(record) => {
                    is_new[record] = false;
                    own[record].0
                }
                None => {
                    self.next_key += 1;
                    self.next_key - 1
                }
            };
            self.keys.insert(*old_key, key);
            let earlier = match self.own.0.get(&key) {
                Some(own) if own.total() == row.total() => continue,
                Some(own) => Known { sum: own.sum, parent: own.parent, ..(*row).clone() },
                None => Known {
                    parent: row
                        .parent
                        .and_then(|(parent, name)| Some((*self.keys.get(&parent)?, name))),
                    ..(*row).clone()
                },
            };
            self.changes.0.insert(key, earlier);
        }
        let added = own.into_iter().zip(is_new).filter(|(_, is_new)| *is_new);
        self.changes.0.extend(added.map(|((key, row), _)| {
            (key, Known { is_removed: true, cells: Vec::new(), ..row.clone() })
        }));
    }
}
