//! Patrons in Optolith's other dialects and in other games.

mod clues;
mod cultures;
mod dialects;
mod entries;
mod ids;
mod modifiers;
mod required;

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::headings::Kind;
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, FieldPath, Result};

use self::ids::Ids;
use crate::V1;
use crate::dialect::Generation;
use crate::terms::Referent;

impl Migrate for crate::Optolith {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        entries::read(dataset, &mut Ids::new(ledger))
    }

    fn to_records(
        &self,
        entries: &[Entry],
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Vec<MappedRecord> {
        entries::write(entries, dialect, &mut Ids::new(ledger))
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        if dataset.dialect == V1 || dialect == V1 {
            ledger.notes.insert(
                "upstream renumbered some entities after v1, though not skills or attributes; \
                 numbers are kept here, and `[ids]` in a map changes them",
            );
        }
        let ids = &mut Ids::new(ledger);
        let records =
            dataset.records.iter().enumerate().filter(|(_, record)| !record.is_document());
        let records = records.map(|(index, record)| {
            let from = Generation::of(&record.fields, dataset.dialect);
            let to = generation(dialect, index, ids.ledger);
            MappedRecord::new(index, dialects::respell(&record.fields, [from, to], ids))
        });
        Ok(records.collect())
    }

    fn fill_in(
        &self,
        records: &mut Vec<MappedRecord>,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) {
        required::fill_in(records, dialect, &mut Ids::new(ledger));
    }

    fn clues(&self, dialect: &str, kind: &Kind) -> Vec<Clue> {
        clues::clues(dialect, &kind.name)
    }

    fn built_in_map(&self) -> Option<&'static str> {
        Some(include_str!("vocabulary.toml"))
    }

    /// Numbers are the only vocabulary here: `[ids]` renumbers an entity wherever it is named.
    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        let kind = match *path {
            [kind, "id"] => kind,
            [_, _, .., last @ ("skill" | "attribute" | "advantage" | "spell" | "ritual")] => last,
            [_, "powers", .., kind @ ("skill" | "attribute" | "advantage"), "id"] => kind,
            [_, field, ..] => match Referent::of_field(field) {
                [target] => target.key(),
                _ => return None,
            },
            _ => return None,
        };
        text.parse::<u64>().ok()?;
        let key = format!("{kind}.{text}");
        ledger.ask(MapTable::Ids, &key, "the new number of each");
        let number =
            ledger.map.word(MapTable::Ids, &key).filter(|word| word.text.parse::<u64>().is_ok())?;
        Some(number.text.clone())
    }
}

/// The generation to write the record at `index` in: on the way back, the one that it came from.
fn generation(dialect: &str, index: usize, ledger: &Ledger<'_>) -> Generation {
    let first = || ledger.home?.of_kind(crate::kind::PATRON).next().map(|patron| &patron.fields);
    let model = ledger.original(index).or_else(first);
    model.map_or(Generation::all_of(dialect)[0], |patron| Generation::of(patron, dialect))
}
