//! Points of interest in other games, and other games' records as points of interest.

mod clues;
mod entries;
mod required;

use loreport_ir::headings::Kind;
use std::path::Path;

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, FieldPath};

use crate::{BIOME, CATEGORY, ID, POI, TAGS};

impl Migrate for crate::Poi {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        entries::read(dataset, ledger)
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

    fn fill_in(&self, records: &mut Vec<MappedRecord>, _: &'static str, ledger: &mut Ledger<'_>) {
        required::fill_in(records, ledger);
    }

    fn clues(&self, _: &str, kind: &Kind) -> Vec<Clue> {
        if kind.name == POI { clues::clues() } else { Vec::new() }
    }

    fn built_in_map(&self) -> Option<&'static str> {
        Some(include_str!("vocabulary.toml"))
    }

    fn file_named(&self, path: &Path) -> Option<&'static str> {
        path.file_name()?.eq_ignore_ascii_case("points_of_interest.json").then_some("")
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        match path {
            [POI, ID] => ledger.translate(MapTable::Ids, text),
            [POI, CATEGORY] => ledger.reword(MapTable::Categories, text),
            [POI, BIOME, ""] => ledger.reword(MapTable::Availability, text),
            [POI, TAGS, ""] => ledger.reword(MapTable::Tags, text),
            _ => None,
        }
    }
}
