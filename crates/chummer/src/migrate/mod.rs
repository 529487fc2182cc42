//! Chummer's records in its other dialects and in other games.

mod clues;
mod dialects;
mod entries;
mod modifiers;
mod old_files;
mod required;
mod words;

use std::path::Path;

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::map::Table;
use loreport_ir::{DOCUMENT, Dataset, FieldPath, Result};

impl Migrate for crate::Chummer {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        entries::read(dataset, ledger)
    }

    fn to_records(
        &self,
        entries: &[Entry],
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Vec<MappedRecord> {
        entries::write(entries, dialect, ledger)
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        dialects::convert(dataset, dialect, ledger)
    }

    fn fill_in(
        &self,
        records: &mut Vec<MappedRecord>,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) {
        required::fill_in(records, dialect, ledger);
    }

    fn kind_in(&self, path: &Path) -> Option<&'static str> {
        clues::kind_in(path)
    }

    fn clues(&self, dialect: &str, kind: &str) -> Vec<Clue> {
        clues::clues(dialect, kind)
    }

    fn built_in_map(&self) -> Option<&'static str> {
        Some(include_str!("vocabulary.toml"))
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        match path {
            [_, "category"] | [DOCUMENT, "categories", "category"] => {
                ledger.reword(Table::Categories, text)
            }
            [_, "source"] => ledger.reword(Table::Books, text),
            [_, "id"] => ledger.translate(Table::Ids, text),
            [.., "specificskill" | "skillgroup" | "skilllevel", "name"] => {
                ledger.reword(Table::Skills, text)
            }
            [.., "@limittoskill" | "@excludeskill"] => {
                let skills = text.split(',').map(|skill| {
                    ledger.reword(Table::Skills, skill.trim()).unwrap_or_else(|| skill.to_owned())
                });
                Some(skills.collect::<Vec<_>>().join(","))
            }
            _ => None,
        }
    }
}
