//! Chummer's records in its other dialects and in other games.

mod clues;
mod dialects;
mod entries;
mod headings;
mod modifiers;
mod old_files;
mod required;
mod spellings;
mod words;

use loreport_ir::headings::{Glossary, Kind};
use loreport_ir::{Disk, Document};
use std::path::Path;
use std::path::PathBuf;

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::map::MapTable;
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

    fn kinds(&self, _: &str) -> Vec<Kind> {
        clues::kinds()
    }

    fn clues(&self, dialect: &str, kind: &Kind) -> Vec<Clue> {
        clues::clues(dialect, kind)
    }

    fn file_named(&self, path: &Path) -> Option<&'static str> {
        clues::file_named(path)
    }

    fn language_files(&self, data: &Path, disk: &dyn Disk) -> Vec<PathBuf> {
        crate::language::data_files(data, disk)
    }

    fn glossary(&self, languages: &[Document]) -> Glossary {
        clues::glossary(languages)
    }

    fn built_in_map(&self) -> Option<&'static str> {
        Some(include_str!("vocabulary.toml"))
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        match path {
            [_, "category"] | [DOCUMENT, "categories", "category"] => {
                ledger.reword(MapTable::Categories, text)
            }
            [_, "source"] => ledger.reword(MapTable::Books, text),
            [_, "id"] => ledger.translate(MapTable::Ids, text),
            [.., "specificskill" | "skillgroup" | "skilllevel", "name"] => {
                ledger.reword(MapTable::Skills, text)
            }
            [.., "@limittoskill" | "@excludeskill"] => {
                let skills = text.split(',').map(|skill| {
                    ledger
                        .reword(MapTable::Skills, skill.trim())
                        .unwrap_or_else(|| skill.to_owned())
                });
                Some(skills.collect::<Vec<_>>().join(","))
            }
            [_, "name"] => None,
            _ => ledger.translate(MapTable::Names, text),
        }
    }
}
