//! Writes a conversion's result as a workbook or a table.

use std::sync::Arc;

use loreport_diff::{Diff, Side};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, Result, wording};
use loreport_sheet::{Import, kinds_of};

use super::Job;
use crate::Outcome;
use crate::carrier::{self, Carrier, Hidden, Sheet, Sidecar};
use crate::commit::Plan;
use crate::discard::discard;
use crate::input::{Input, Origin};
use crate::store::is_standard_stream;

impl Job<'_> {
    pub(super) fn write_sheet(&mut self, carrier: Carrier) -> Result<Outcome> {
        let is_edit = self.edited.is_some();
        let (existing, onto) = self.starting_points()?;
        if let Some(existing) = &existing {
            self.require_edits_saved(existing)?;
        }
        let start = onto.as_ref().or(existing.as_ref().filter(|_| self.options.update));
        self.settle(start, is_edit)?;
        let bytes = match carrier {
            Carrier::Xlsx => self.workbook(start)?,
            _ => self.table(carrier == Carrier::Tsv)?,
        };
        let is_compared = existing.is_some() || self.options.dry_run;
        let diff = if is_compared { self.diff_from(existing.as_ref()) } else { Diff::default() };
        if let Some(existing) = &existing {
            self.require_related(&existing.dataset, &diff)?;
        }
        // The imports of the workbook that is replaced say nothing of the new one.
        let sidecar = Some(Sidecar::path_for(self.output));
        let sidecar = sidecar.filter(|path| !is_standard_stream(self.output) && path.is_file());
        self.sidecar.removals.extend(sidecar);
        self.finish(Plan::file(self.output, bytes), existing.is_some(), diff)
    }

    fn workbook(&self, start: Option<&Input>) -> Result<Vec<u8>> {
        if self.options.kind.is_some() && !matches!(self.input.origin, Origin::Sheet(_)) {
            let problem =
                Diagnostic::error("unknown-kind", "a workbook holds every kind of record");
            return Err(problem.help("leave out --kind, or write a .csv or .tsv file").into());
        }
        let layout = || self.layout(start).map_err(|error| self.input.locate_all(error));
        let hidden = if self.options.fresh { Hidden::Nothing } else { Hidden::Baseline(&layout) };
        let (bytes, back) = carrier::workbook(self.format, &self.dataset, hidden, self.output)?;
        discard(back);
        Ok(bytes)
    }

    /// The table's bytes. The data to write is cut down to what it holds.
    fn table(&mut self, is_tabbed: bool) -> Result<Vec<u8>> {
        let whole = self.dataset.clone();
        let kinds = kinds_of(self.format, &whole);
        let kind = match &self.options.kind {
            None => kinds.first().copied().unwrap_or(DOCUMENT),
            Some(name) => kind_named(self.format, &whole, name).ok_or_else(|| {
                let message =
                    format!("{} has no records of kind `{name}`", self.input.path.display());
                let help = format!("use {}", wording::series(&kinds, "or"));
                Diagnostic::error("unknown-kind", message).help(help)
            })?,
        };
        let (bytes, _) = carrier::table(self.format, &whole, kind, is_tabbed, self.output)?;
        self.dataset.records.retain(|record| record.kind() == kind);
        let others = kinds.iter().filter(|other| **other != kind).map(|&other| match other {
            DOCUMENT => "what lies outside the records".to_owned(),
            _ => wording::count(whole.of_kind(other).count(), other),
        });
        let left_out = wording::series(others.chain(["the layout".to_owned()]), "and");
        self.extras.notes.push(format!(
            "a table holds one kind of record, and leaves out {left_out}; --kind picks another \
             kind, and an .xlsx workbook holds everything"
        ));
        Ok(bytes)
    }

    /// Refuses, unless forced, to overwrite a sheet that holds what is saved nowhere else.
    fn require_edits_saved(&self, existing: &Input) -> Result<()> {
        let Origin::Sheet(sheet) = &existing.origin else { return self.require_force_over_edits() };
        if self.options.force {
            return Ok(());
        }
        let import = match &sheet.exported {
            Some(exported) => exported.import(),
            None => Import { keep_missing: true, ..Import::onto(self.format, &self.dataset) },
        };
        let imported = sheet.import(import);
        if imported.as_ref().is_ok_and(|imported| imported.has_extras) {
            return self.require_force("it has sheets, columns, cells or notes of your own", "");
        }
        if sheet.exported.is_none() {
            let is_saved = imported.is_ok_and(|imported| imported.dataset == self.dataset);
            return if is_saved { Ok(()) } else { self.require_force_over_edits() };
        }
        if self.has_saved(sheet)? {
            return Ok(());
        }
        let (input, output) = (self.input.path.display(), self.output.display());
        let import = format!("`loreport convert \"{output}\" \"{input}\"` saves them; ");
        self.require_force("it has edits that were never imported", &import)
    }

    /// Whether a workbook's edits, if it has any, were imported somewhere or are in the new data.
    fn has_saved(&self, sheet: &Arc<Sheet>) -> Result<bool> {
        let Some(exported) = &sheet.exported else { return Ok(false) };
        let mut versions = Sidecar::read(&sheet.path, exported)?.all_imports()?;
        let others = &self.dataset.records;

        if versions.is_empty() {
            versions.push(exported.dataset.clone());
        }
        let schema = self.format.schema(&self.dataset);
        for base in &versions {
            let now = sheet.import(Import { others, ..exported.import_since(Some(base)) })?.dataset;
            let merged =
                loreport_diff::merge([base, &self.dataset, &now], schema.as_ref(), Side::Ours);
            if now == *base || (merged.conflicts.is_empty() && merged.dataset == self.dataset) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The kind of record that `name` is, in the singular or the plural.
pub(super) fn kind_named<'a>(
    format: &dyn Format,
    dataset: &'a Dataset,
    name: &str,
) -> Option<&'a str> {
    let kinds =
        kinds_of(format, dataset).into_iter().chain(format.kinds(dataset.dialect).iter().copied());
    let is_named = |kind: &&str| {
        [kind, &*wording::plural(kind)].iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    kinds.into_iter().find(is_named)
}
