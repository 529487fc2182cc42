//! What Optolith would reject, and what its schemas let through although it cannot be meant.

mod database;
mod meaning;
mod shape;
mod tables;

use loreport_ir::{Checker, Dataset, Diagnostic, FindingList, Node, Record};

use crate::dialect::Generation;
use crate::kind::EntityKind;

pub(crate) fn check(dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
    let mut found = FindingList::default();
    let tables = tables::Tables::of(dataset.dialect);
    let categories = database::Categories::of(dataset);
    for record in dataset.items() {
        let kind = match EntityKind::of(record) {
            Ok(kind) => kind,
            Err(error) => {
                found.extend(error.diagnostics);
                continue;
            }
        };
        let generation = Generation::of(&record.fields, dataset.dialect);
        let mut entry = CheckedRecord { record, generation, found: &mut found };
        entry.check_shape(tables.shape(kind, generation));
        entry.check_meaning();
        entry.check_category(&categories);
    }
    database::check_identities(dataset, checker, &mut found);
    database::check_files(checker.documents(), &mut found);
    found.into_vec()
}

/// One record being checked.
struct CheckedRecord<'a> {
    record: &'a Record,
    generation: Generation,
    found: &'a mut FindingList,
}

impl CheckedRecord<'_> {
    fn report(&mut self, node: &Node, problem: Diagnostic) {
        self.found.push(problem.on(self.record, node));
    }
}
