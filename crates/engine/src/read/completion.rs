//! Gives the records that a sheet added or changed what the sheet lacks: the map's defaults, and for
//! a foreign sheet then whatever the format requires, as in any migration.

use std::collections::BTreeMap;

use foldhash::HashSet;
use loreport_import::{Goal, TableMatch, supply_defaults};
use loreport_ir::columns::IdStyle;
use loreport_ir::entry::{Ledger, MappedRecord};
use loreport_ir::map::Map;
use loreport_ir::{DOCUMENT, Dataset, Error, Record, Result};

/// One import's records on their way to being complete.
pub(super) struct Completion<'a> {
    pub(super) target: Goal<'a>,
    /// The data that the rows were applied to.
    pub(super) before: &'a Dataset,
    pub(super) tables: &'a [TableMatch],
}

impl Completion<'_> {
    /// Completes `dataset`, and returns how many records got each default. The sheet `is_whole` if
    /// it has a row for every record of its kind.
    pub(super) fn run(
        &self,
        dataset: &mut Dataset,
        is_whole: bool,
        ledger: &mut Ledger<'_>,
    ) -> Result<BTreeMap<String, usize>> {
        let format = self.target.format;
        let unchanged: HashSet<_> = self.before.items().map(|record| &record.fields).collect();
        let records = dataset.records.iter().enumerate().map(|(index, record)| MappedRecord {
            is_settled: record.is_document() || unchanged.contains(&record.fields),
            ..MappedRecord::new(index, record.fields.clone())
        });
        let mut records: Vec<_> = records.collect();
        let foreign: Vec<_> = self.tables.iter().filter(|table| table.is_foreign).collect();
        for table in &foreign {
            self.remove_derived_ids(&mut records, table);
            if is_whole {
                self.remove_placeholders(&mut records, table);
            }
        }

        let unsettled = records.iter_mut().filter(|record| !record.is_settled);
        let mut unsettled: Vec<_> = unsettled.map(|record| &mut record.fields).collect();
        let mut counts = BTreeMap::new();
        for supplied in supply_defaults(self.target, &mut unsettled)? {
            *counts.entry(supplied.field).or_default() += 1;
        }
        if !foreign.is_empty() {
            format.migration().fill_in(&mut records, dataset.dialect, ledger);
        }
        if !ledger.mistakes.is_empty() {
            return Err(Error::failure(ledger.mistakes.values().cloned().collect()));
        }

        let schema = format.schema(dataset);
        records.retain(|record| record.from.is_some() || !record.fields.children().is_empty());
        records.sort_by_key(|record| record.fields.name == DOCUMENT);
        let records = records.into_iter().map(|record| Record::new(record.fields, &*schema));
        dataset.records = records.collect();
        format.tabular().supplement(dataset, self.before);
        Ok(counts)
    }

    /// Takes back the ids that new rows got from their other fields, which were not complete yet.
    fn remove_derived_ids(&self, records: &mut [MappedRecord], table: &TableMatch) {
        let format = self.target.format;
        let columns = format.tabular().columns(self.before, &table.kind);
        let id = columns.iter().find(|column| matches!(column.id, Some(IdStyle::Derived(_))));
        let Some(&name) = id.and_then(|column| column.path.first()) else { return };
        if table.gives(name) {
            return;
        }
        let known: HashSet<_> = self.before.items().filter_map(|r| r.fields.child(name)).collect();
        for record in records.iter_mut().filter(|record| record.fields.name == table.kind) {
            if record.fields.child(name).is_some_and(|id| !known.contains(id)) {
                record.fields.remove(name);
            }
        }
    }

    /// Removes each field that has no column and holds nothing but what an earlier import of the
    /// sheet filled in. A default that the map has gained since can then take its place.
    fn remove_placeholders(&self, records: &mut [MappedRecord], table: &TableMatch) {
        let Some(first) = self.before.of_kind(&table.kind).next() else { return };
        let is_of_kind = |record: &MappedRecord| record.fields.name == table.kind;
        for name in first.fields.elements().map(|field| field.name.as_str()) {
            if name == "id" || table.gives(name) {
                continue;
            }
            let mut bare = records.to_vec();
            for record in bare.iter_mut().filter(|record| is_of_kind(record)) {
                record.fields.remove(name);
                record.is_settled = false;
            }
            let mut refilled = bare.clone();
            let no_map = Map::default();
            let migration = self.target.format.migration();
            migration.fill_in(&mut refilled, self.before.dialect, &mut Ledger::new(&no_map, None));
            let mut pairs = records.iter().zip(&refilled).filter(|(record, _)| is_of_kind(record));
            let is_placeholder = pairs.all(|(record, refilled)| {
                let filler = refilled.fields.child(name);
                filler.is_some() && record.fields.child(name).is_none_or(|own| Some(own) == filler)
            });
            if is_placeholder {
                records.clone_from_slice(&bare);
            }
        }
    }
}
