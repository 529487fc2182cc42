//! Metaphysics in another container and in other games.

mod clues;
mod entries;

use loreport_ir::entry::{Entry, Ledger, Made, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::map::Table;
use loreport_ir::{Dataset, FieldPath, Result};

pub(crate) use self::clues::clues;
use crate::field::Field;
use crate::table::COLUMN;
use crate::{METAPHYSIC, XML, dialect};

impl Migrate for crate::UniForge {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        keep_headings(dataset, ledger);
        entries::read(dataset)
    }

    fn to_records(&self, entries: &[Entry], _: &'static str, ledger: &mut Ledger<'_>) -> Vec<Made> {
        entries.iter().map(|entry| Made::new(entry.record, entries::write(entry, ledger))).collect()
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<Made>> {
        keep_headings(dataset, ledger);
        if dialect == XML {
            // Every cell becomes an element, though its heading may have to be respelled for that.
            let cells = dataset.items().flat_map(|record| record.fields.children());
            cells.for_each(|cell| ledger.keep(cell));
        }
        let records = dataset.records.iter().enumerate().filter_map(|(index, record)| {
            let alone = dataset.with_records(vec![record.clone()]);
            Some(Made::new(index, dialect::convert(&alone, dialect).records.pop()?.fields))
        });
        Ok(records.collect())
    }

    fn adopt(&self, converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
        Some(dialect::adopt(converted, existing))
    }

    fn clues(&self, _: &str, _: &str) -> Vec<Clue> {
        clues().map(|(_, clue)| clue).collect()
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

/// A table's headings only name its values, so they are lost no more than those are.
fn keep_headings(dataset: &Dataset, ledger: &mut Ledger<'_>) {
    if let Some(document) = dataset.document()
        && dataset.dialect != XML
    {
        document.fields.all(COLUMN).for_each(|heading| ledger.keep(heading));
    }
}
