//! Effects in the other container and in other games.

mod ability;
mod clues;
mod entries;
mod furnish;
mod graft;

use loreport_ir::Disk;
use loreport_ir::entry::{Entry, Ledger, MappedRecord, Migrate};
use loreport_ir::headings::Clue;
use loreport_ir::headings::Kind;
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, FieldPath, Node, Result};
use std::path::Path;

use crate::expression::fields::{EITHER, EXPRESSION, TERM};
use crate::{EFFECT, LIST, dialect, label, list};

impl Migrate for crate::Effects {
    fn to_entries(&self, dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        entries::read(dataset, ledger)
    }

    fn to_records(
        &self,
        entries: &[Entry],
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Vec<MappedRecord> {
        entries.iter().flat_map(|entry| entries::write(entry, dialect, ledger)).collect()
    }

    fn to_dialect(
        &self,
        dataset: &Dataset,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) -> Result<Vec<MappedRecord>> {
        let records = dataset.records.iter().enumerate().filter_map(|(index, record)| {
            let alone = dataset.with_records(vec![record.clone()]);
            let converted = dialect::convert(&alone, dialect).records.pop()?.fields;
            if record.kind() != EFFECT {
                let reason =
                    format!("it is now an effect of its own, named after the {}", record.kind());
                graft::expressions(&record.fields)
                    .into_iter()
                    .for_each(|expression| ledger.approximate(expression, &reason));
            }
            // A label is the user's own in either container, even if it has no brackets.
            let mapped = MappedRecord::new(index, graft::onto(ledger.original(index), converted));
            Some(MappedRecord { is_settled: true, ..mapped })
        });
        Ok(records.collect())
    }

    /// Nothing would tell a list of bare names from any other text, so each gets a neutral effect.
    fn fill_in(
        &self,
        records: &mut Vec<MappedRecord>,
        dialect: &'static str,
        ledger: &mut Ledger<'_>,
    ) {
        let lines = records.iter().filter_map(|record| label::write(&record.fields).ok());
        if dialect != LIST
            || list::recognises(&Node::list("", lines.map(|line| line.as_str().into())))
        {
            return;
        }
        let is_bare = |record: &&mut MappedRecord| {
            !record.is_settled && record.fields.child(EXPRESSION).is_none()
        };
        for record in records.iter_mut().filter(is_bare) {
            let name = record.fields.text_of(label::NAME).unwrap_or_default();
            ledger.fill(
                name,
                EXPRESSION,
                "Trait +0",
                "a list needs effects; this one changes nothing",
            );
            record
                .fields
                .children_mut()
                .extend(entries::expression("Trait", 0, "").map(|neutral| neutral.to_node()));
        }
    }

    fn adopt(&self, converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
        Some(ability::adopt(converted, dialect::adopt(converted, existing)?))
    }

    fn furnish(
        &self,
        dataset: &Dataset,
        existing: Option<&Dataset>,
        out: &Path,
        disk: &dyn Disk,
    ) -> Option<Dataset> {
        let name = out.file_stem()?.to_string_lossy();
        (dataset.dialect == crate::XML && crate::module::is_module(out, disk))
            .then(|| furnish::module(dataset, existing, &name))
    }

    fn kinds(&self, dialect: &str) -> Vec<Kind> {
        clues::kinds(dialect)
    }

    fn clues(&self, dialect: &str, kind: &Kind) -> Vec<Clue> {
        clues::clues(dialect, kind)
    }

    fn built_in_map(&self) -> Option<&'static str> {
        Some(include_str!("vocabulary.toml"))
    }

    fn reword(&self, path: &FieldPath<'_>, text: &str, ledger: &mut Ledger<'_>) -> Option<String> {
        let ([.., EXPRESSION, TERM] | [.., EXPRESSION, TERM, EITHER]) = path else { return None };
        let new = ledger.reword(MapTable::Skills, text)?;
        if entries::expression(&new, 0, "").is_none_or(|parsed| parsed.atoms().count() > 1) {
            ledger.reject(
                MapTable::Skills,
                &new,
                "within effects, a keyword can only become one word",
            );
        }
        Some(new)
    }
}
