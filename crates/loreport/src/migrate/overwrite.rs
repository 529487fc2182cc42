//! Protects what a migration's output holds already.
//!
//! A residue says what the output started from, so work done there since is merged with the new
//! data. Without one, data that the conversion could not have made is overwritten only by force.

use std::path::Path;

use foldhash::HashSet;
use loreport_diff::{Conflict, Side, align_records};
use loreport_ir::entry::Ledger;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Error, Node, Result, wording};

use super::Migration;
use super::residue::{self, Residue};
use crate::ReadOptions;
use crate::carrier::{Exported, Sidecar};
use crate::input::{Input, Origin};
use crate::store::is_standard_stream;

impl Migration<'_> {
    fn start_path(&self) -> &Path {
        self.options.onto.as_deref().unwrap_or(self.output)
    }

    /// What the output starts from, if that is data of the target's own dialect. A workbook or a
    /// table has its own rules for being overwritten.
    pub(super) fn start(&self) -> Option<Dataset> {
        let path = Some(self.start_path()).filter(|it| it.is_file() || it.is_dir())?;
        let options = ReadOptions { from: None, ..self.options.read.clone() };
        let start = Input::open(path, &options).ok()?;
        let wanted = (self.route.target.about().name, self.route.dialect);
        let is_sheet = matches!(start.origin, Origin::Sheet(_));
        Some(start.dataset).filter(|it| !is_sheet && (it.format, it.dialect) == wanted)
    }

    /// `restored`, with the work done in the output since it last agreed with the input.
    pub(super) fn keep_newer_work(
        &mut self,
        residue: &Residue,
        restored: Dataset,
    ) -> Result<Dataset> {
        let original = Exported::without_sheets(self.route.target, residue.original.clone());
        let sidecar = Sidecar::read(&residue.path, &original)?;
        let last = sidecar.last_import(self.start_path())?;
        if !is_standard_stream(self.output) {
            self.extras.sidecar = sidecar.record(self.output, &restored);
        }
        let base = last.as_ref().unwrap_or(&residue.original);
        let start = self.start().filter(|it| !self.options.force && *it != residue.original);
        match start.filter(|start| is_version_of(base, start)) {
            Some(start) => self.merge([base, &start], restored),
            None => Ok(restored),
        }
    }

    /// `new`, which comes from another game, as it may replace `start`.
    pub(super) fn replace(&mut self, start: &Dataset, new: Dataset) -> Result<Dataset> {
        if self.options.force {
            return Ok(new);
        }
        let path = residue::path_for(self.start_path()).filter(|it| it.is_file());
        let earlier = path.and_then(|it| Residue::read(&it).ok()).filter(|it| {
            (it.original.format, it.converted.format) == (self.input.dataset.format, start.format)
                && is_version_of(&it.converted, start)
        });
        match earlier {
            Some(earlier) => self.merge([&earlier.converted, start], new),
            None => self.require_nothing_lost(start, &new).map(|()| new),
        }
    }

    /// `new`, with the changes that lead from `base` to `start`.
    fn merge(&mut self, [base, start]: [&Dataset; 2], new: Dataset) -> Result<Dataset> {
        let schema = self.route.target.schema(start);
        if loreport_diff::diff(base, start, schema.as_ref()).is_empty() {
            return Ok(new);
        }
        let mut merged = loreport_diff::merge([base, start, &new], schema.as_ref(), Side::Ours);
        // Fresh data gets its document records only when it is written, so it has removed none.
        let has_documents = new.document().is_some();
        merged.conflicts.retain(|it| has_documents || it.kind != DOCUMENT);
        let [ours, theirs] =
            [self.start_path(), &self.input.path].map(|it| it.display().to_string());
        if !merged.conflicts.is_empty() {
            let problem = |conflict: &Conflict| {
                let help = "nothing was written; make the two agree, or name another output; \
                            --force overwrites it";
                Diagnostic::error("conflict", conflict.message([&ours, &theirs]))
                    .help(help)
                    .in_file(&ours)
            };
            return Err(Error::verdict(merged.conflicts.iter().map(problem).collect()));
        }
        // Writing a file adds to its document record, which is no news.
        let kept = loreport_diff::diff(&new, &merged.dataset, schema.as_ref()).changes;
        if kept.iter().any(|it| it.kind != DOCUMENT) {
            self.note(format!("kept the changes made in {ours} since; --force discards them"));
        }
        Ok(merged.dataset)
    }

    /// Refuses to replace a field of `start` that the input's format has no way to bring.
    fn require_nothing_lost(&self, start: &Dataset, new: &Dataset) -> Result<()> {
        // An earlier output of this conversion survives the way there and back, placeholders and
        // all.
        let back = self.route.reversed(self.input.dataset.dialect);
        let there = back.run(start, &mut Ledger::new(&self.ledger.way_back, None))?;
        let again = self.route.run(&there.dataset, &mut Ledger::new(self.ledger.map, None))?;
        let mut safe = vec![HashSet::default(); start.records.len()];
        for (record, origin) in again.dataset.records.iter().zip(again.origins) {
            if let Some(origin) = origin.and_then(|it| there.origins[it]) {
                safe[origin].extend(record.fields.children());
            }
        }
        let successors = align_records(&start.records, &new.records).new_of;
        let (mut records, mut names) = (0, Vec::new());
        for ((record, mut safe), successor) in start.records.iter().zip(safe).zip(successors) {
            if record.is_document() || (successor.is_none() && self.options.update) {
                continue;
            }
            safe.extend(successor.into_iter().flat_map(|it| new.records[it].fields.children()));
            let is_lost = |it: &&Node| !safe.contains(*it) && holds_data(it);
            let known = names.len();
            names.extend(record.fields.children().iter().filter(is_lost).map(|it| &*it.name));
            records += usize::from(names.len() > known);
        }
        if records == 0 {
            return Ok(());
        }
        names.sort_unstable();
        names.dedup();
        let message = format!(
            "not overwritten: {} would lose what {} data cannot bring: {}",
            wording::count(records, "record"),
            self.input.dataset.format,
            wording::shorten(&names.join(", ")),
        );
        let residue = residue::path_for(&self.input.path).map(|path| {
            format!("if the input was made from it, convert with its residue, {}; ", path.display())
        });
        let help =
            format!("{}--force overwrites it; or name another output", residue.unwrap_or_default());
        Err(Diagnostic::error("needs-force", message)
            .help(help)
            .in_file(self.start_path().display())
            .into())
    }
}

fn holds_data(field: &Node) -> bool {
    !field.name.starts_with('#') && (!field.text().is_empty() || !field.children().is_empty())
}

/// Whether `other` has at least half of the records of the smaller of the two.
fn is_version_of(base: &Dataset, other: &Dataset) -> bool {
    let pairing = align_records(&base.records, &other.records);
    let shared = pairing.pairs().filter(|&(was, _)| !base.records[was].is_document()).count();
    2 * shared >= base.items().count().min(other.items().count())
}
