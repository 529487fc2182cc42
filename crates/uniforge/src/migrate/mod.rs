//! Metaphysics in another container and in other games.

mod entries;

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::headings::Kind;
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, FieldPath, Node, Result};

use crate::clues::clues;
use crate::field::Field;
use crate::table::COLUMN;
use crate::{METAPHYSIC, XML, dialect};

impl Migrate for crate::UniForge {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        keep_headings(dataset, ledger);
        entries::read(dataset)
    }

    fn to_records(
        &self,
        entries: &[Entry],
        _: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Vec<MappedRecord> {
        entries
            .iter()
            .map(|entry| MappedRecord::new(entry.record, entries::write(entry, ledger)))
            .collect()
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        keep_headings(dataset, ledger);
        if dialect == XML {
            // Every cell becomes an element, though its heading may have to be respelled for that.
            let cells = dataset.items().flat_map(|record| record.fields.children());
            cells.for_each(|cell| ledger.keep(cell));
        }
        let trims = dialect == XML && is_padded(dataset);
        let records = dataset.records.iter().enumerate().filter_map(|(index, record)| {
            let alone = dataset.with_records(vec![record.clone()]);
            let mut fields = dialect::convert(&alone, dialect).records.pop()?.fields;
            if trims {
                fields.children_mut().iter_mut().for_each(trim);
            }
            Some(MappedRecord::new(index, fields))
        });
        Ok(records.collect())
    }

    fn adopt(&self, converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
        Some(dialect::adopt(converted, existing))
    }

    fn clues(&self, _: &str, _: &Kind) -> Vec<Clue> {
        clues().map(|(_, clue)| clue).collect()
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        let [METAPHYSIC, name] = path else { return None };
        match Field::named(name)? {
            Field::Category => ledger.reword(MapTable::Categories, text),
            Field::Book => ledger.reword(MapTable::Books, text),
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

/// Whether a table has a blank after each delimiter, as in `Metaphysic, Level`.
fn is_padded(dataset: &Dataset) -> bool {
    let documents = dataset.document().into_iter();
    let headings: Vec<_> = documents.flat_map(|document| document.fields.all(COLUMN)).collect();
    headings.len() > 1 && headings[1..].iter().all(|heading| heading.text().starts_with(' '))
}

fn trim(field: &mut Node) {
    if let Some(text) = field.as_text() {
        *field = field.with_value(text.trim().into());
    }
}
