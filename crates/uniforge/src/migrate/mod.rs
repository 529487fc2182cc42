//! Metaphysics in another container and in other games.

mod entries;

use loreport_ir::entry::{Entry, Ledger, Made, Migrate};
use loreport_ir::map::Table;
use loreport_ir::{Dataset, FieldPath, Result};

use crate::field::Field;
use crate::{METAPHYSIC, dialect};

impl Migrate for crate::UniForge {
    fn to_entries(&self, dataset: &Dataset, _: &mut Ledger<'_>) -> Vec<Entry> {
        entries::read(dataset)
    }

    fn to_records(&self, entries: &[Entry], _: &'static str, ledger: &mut Ledger<'_>) -> Vec<Made> {
        entries.iter().map(|entry| Made::new(entry.record, entries::write(entry, ledger))).collect()
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        _: &mut Ledger<'_>,
    ) -> Result<Vec<Made>> {
        let records = dataset.records.iter().enumerate().filter_map(|(index, record)| {
            let alone = dataset.with_records(vec![record.clone()]);
            Some(Made::new(index, dialect::convert(&alone, dialect).records.pop()?.fields))
        });
        Ok(records.collect())
    }

    fn adopt(&self, converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
        Some(dialect::adopt(converted, existing))
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        let [METAPHYSIC, name] = path else { return None };
        match Field::named(name)? {
            Field::Category => ledger.reword(Table::Categories, text),
            Field::Book => ledger.reword(Table::Books, text),
            _ => None,
        }
    }
}
