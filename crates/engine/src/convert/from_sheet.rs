//! Converts a workbook or a table, whose edits are made in what the output holds now.
//!
//! A workbook that we exported has a baseline, so its edits are merged and never undo newer work.
//! The rows of any other sheet are applied to the output's records directly.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use loreport_diff::{Conflict, Side};
use loreport_ir::{Dataset, Diagnostic, Error, Format, Result, wording};
use loreport_report::notes::{Converting, Difference, Note, Risk};
use loreport_sheet::{Import, Imported};

use super::Request;
use super::any_sheet::Destination;
use crate::carrier::{Exported, Sheet, Sidecar, has_own_tables};
use crate::differences::differences;
use crate::discard::discard;
use crate::input::Input;
use crate::new_findings::new_findings_in_sheet;
use crate::open::open;
use crate::plan::{Plan, Writes};
use crate::settle::{Baseline, Settled, are_versions};
use crate::sheets::{self, Matching};

/// What the rows of a sheet come to.
pub(super) struct SheetEdits<'a> {
    pub(super) sheet: &'a Arc<Sheet>,
    format: &'static dyn Format,
    imported: Imported,
    /// How the columns were understood.
    pub(super) matching: &'a Matching,
    /// The data that the rows were compared with, if the starting point is to keep all else.
    pub(super) baseline: Option<Baseline>,
    /// The starting point, so that it is read only once.
    pub(super) start: Option<Input>,
    /// The writes that record the import beside the workbook.
    pub(super) sidecar: Writes,
    pub(super) later_edits: Option<LaterEdits<'a>>,
}

/// The edits that a program made to a sheet's data after reading it. The sheet knows nothing of
/// them, so they have no baseline and simply win.
#[derive(Clone, Copy)]
pub(super) struct LaterEdits<'a> {
    pub(super) as_read: &'a Dataset,
    pub(super) edited: &'a Dataset,
}

impl LaterEdits<'_> {
    pub(super) fn apply(self, format: &dyn Format, dataset: &Dataset) -> Dataset {
        let sides = [self.as_read, dataset, self.edited];
        loreport_diff::merge(sides, format.schema(dataset).as_ref(), Side::Theirs).dataset
    }
}

impl Request<'_> {
    pub(super) fn run_for_sheet(
        self,
        sheet: &Arc<Sheet>,
        later_edits: Option<LaterEdits<'_>>,
    ) -> Result<Plan> {
        if sheet.native.is_some() {
            return self.run(&sheets::read(self.context, sheet)?, None);
        }
        let start = self.starting_point(sheet)?;
        let mut matching = Matching::default();
        if let Some(exported) = &sheet.exported {
            return self
                .run_edits(self.import_workbook(sheet, exported, start, &matching)?, later_edits);
        }
        let destination = self.destination(sheet, start)?;
        if let Some(input) = self.as_own_file(sheet, &destination)? {
            return self.run(&input, None);
        }
        let Destination { format, start, base, model, kind } = destination;
        let (kind, keep_missing) = (kind.as_deref(), self.options.update);
        let how = Import { kind, keep_missing, ..Import::onto(format, &base) };
        let imported = match sheets::import_matched(self.context, sheet, how, &model, &mut matching)
        {
            Ok(imported) => imported,
            Err(error) => return self.explain_failure(sheet, &matching, error),
        };
        self.require_same_kinds(&base, &imported)?;
        let edits = SheetEdits {
            sheet,
            format,
            imported,
            matching: &matching,
            baseline: start.is_some().then(|| Baseline::from(base)),
            start,
            sidecar: Writes::default(),
            later_edits: None,
        };
        match self.run_edits(edits, later_edits) {
            Err(error) if error.has_code("edits-refused") => {
                self.explain_failure(sheet, &matching, error)
            }
            planned => planned,
        }
    }

    /// The sheet as a table of the format's own, where that is the better reading: if its headings
    /// are its author's, or if there is no data to apply it to and nothing to convert it to.
    fn as_own_file(self, sheet: &Arc<Sheet>, destination: &Destination) -> Result<Option<Input>> {
        let Destination { format, start, model, .. } = destination;
        if !has_own_tables(*format) {
            return Ok(None);
        }
        let is_foreign = sheet.match_columns(*format, model, None)?.iter().any(|t| t.is_foreign);
        if is_foreign || (start.is_none() && self.target.choice.is_none()) {
            return sheets::as_own_file(sheet, *format);
        }
        Ok(None)
    }

    fn run_edits<'s>(
        self,
        mut edits: SheetEdits<'s>,
        later_edits: Option<LaterEdits<'s>>,
    ) -> Result<Plan> {
        let sheet = edits.sheet;
        let mut input = Input::from_sheet(sheet, edits.format, edits.imported.dataset.clone());
        input.notes.extend(edits.imported.notes.drain(..).map(Note::Reading));
        let is_merged = edits.baseline.is_some()
            && edits
                .start
                .as_ref()
                .is_some_and(|start| start.dataset.dialect == input.dataset.dialect);
        match later_edits {
            Some(_) if is_merged => edits.later_edits = later_edits,
            Some(later_edits) => input.dataset = later_edits.apply(input.format, &input.dataset),
            None => {}
        }
        let plan = self.run(&input, Some(edits));
        discard(input);
        plan
    }

    /// The data that the sheet's rows may be applied to: that of `--onto`, or of the output.
    pub(super) fn starting_point(self, sheet: &Sheet) -> Result<Option<Input>> {
        let read = &self.options.read;
        let start = if let Some(onto) = &self.options.onto {
            let chosen = self.target.choice.map(|choice| choice.format);
            let format = chosen.or(sheet.exported.as_ref().map(|exported| exported.format));
            let options = read.for_other_file(format.map(|format| format.about().name));
            Some(open(self.context, onto, &options)?)
        } else {
            // What is wrong with an output that cannot be read is said later, as for any input.
            let path = self.occupied(sheet.recognise().ok().map(|(format, _)| format));
            // The fallback format reads any file, also one that a game's format would claim.
            let fallback = sheet.exported.as_ref().filter(|exported| exported.format.is_fallback());
            let options = read.for_other_file(fallback.map(|exported| exported.dataset.format));
            path.and_then(|path| open(self.context, &path, &options).ok())
                .filter(|existing| !self.target.is_sheet(existing.format, self.output))
        };
        // Data that is still to be translated cannot be applied to the starting point.
        Ok(start.filter(|start| self.target.accepts(&start.dataset)))
    }

    fn import_workbook<'s>(
        self,
        sheet: &'s Arc<Sheet>,
        exported: &Exported,
        start: Option<Input>,
        matching: &'s Matching,
    ) -> Result<SheetEdits<'s>> {
        let Exported { format, dataset, .. } = exported;
        let sidecar = Sidecar::read(self.context, &sheet.sidecar_stem(), *format, dataset)?;
        let start = start.filter(|start| start.dataset.format == dataset.format);
        let mut baseline = None;
        if let Some(start) = &start {
            let found = sidecar.baseline(self.onto.unwrap_or(self.output))?;
            // --update adds the records of one dataset to any other.
            if !self.options.update || are_versions(&found.dataset, &start.dataset) {
                baseline = Some(found);
            }
        }
        let how = match baseline.as_ref().zip(start.as_ref()) {
            None => exported.import(),
            Some((baseline, start)) => {
                let was_imported = baseline.is_import();
                Import {
                    keep_missing: self.options.update,
                    others: &start.dataset.records,
                    // The cells that still differ from the file are listed in the end.
                    locates_all: baseline.dataset != start.dataset,
                    ..exported.import_since(was_imported.then_some(&baseline.dataset))
                }
            }
        };
        let imported = sheets::import(self.context, sheet, how)?;
        // A stream cannot be found again, and another sheet is no place where edits are saved.
        let is_recorded = !self.context.is_stream(&sheet.path)
            && !self.context.is_stream(self.output)
            && !self.target.is_sheet(*format, self.output);
        let sidecar = if is_recorded {
            sidecar.record(self.output, &imported.dataset)
        } else {
            Writes::default()
        };
        Ok(SheetEdits {
            sheet,
            format: *format,
            imported,
            matching,
            baseline,
            start,
            sidecar,
            later_edits: None,
        })
    }

    /// Refuses, unless forced, to add the rows to `base` if that holds other kinds of record.
    fn require_same_kinds(self, base: &Dataset, imported: &Imported) -> Result<()> {
        let shares_a_kind =
            base.records.iter().any(|record| imported.kinds.contains(&record.fields.name));
        if let Some(record) = base.items().next()
            && !shares_a_kind
            && !self.options.update
        {
            let incoming = imported.kinds.iter().map(ToString::to_string).collect();
            self.policy.permit(Risk::OtherKinds { holds: record.kind().to_owned(), incoming })?;
        }
        Ok(())
    }
}

impl SheetEdits<'_> {
    /// The findings on `after` that the edits caused. They were made in `start`, if that is given.
    pub(super) fn new_findings(
        &mut self,
        request: Request<'_>,
        format: &'static dyn Format,
        start: Option<&Input>,
        after: &Dataset,
    ) -> Vec<Diagnostic> {
        let exported = self.sheet.exported.as_ref().map(|exported| &exported.dataset);
        let before = start.map(|start| &start.dataset).or(exported);
        self.imported.dataset = after.clone();
        new_findings_in_sheet(
            request.context,
            self.sheet,
            format,
            before,
            &self.imported,
            request.output,
        )
    }

    /// What to say once a workbook's `cells` have been merged into `current`.
    pub(super) fn notes(
        &self,
        format: &dyn Format,
        cells: &Dataset,
        current: &Input,
        settled: &Settled,
    ) -> Vec<Note> {
        let mut notes = Vec::new();
        if settled.takes_back_last_import {
            notes.push(Converting::ImportTakenBack);
        }
        let was_imported = self.baseline.as_ref().is_some_and(Baseline::is_import);
        if settled.is_merged {
            let differences = self.cells_that_differ(format, cells, &settled.dataset);
            if !differences.is_empty() {
                let (output, workbook) = (current.path.clone(), self.sheet.path.clone());
                notes.push(Converting::NewerWorkStays { output, workbook, was_imported });
                notes.push(Converting::StillDiffers(differences));
            }
        }
        let is_as_exported = |exported: &Exported| exported.dataset == current.dataset;
        if was_imported && self.sheet.exported.as_ref().is_some_and(is_as_exported) {
            notes.push(Converting::EarlierEditsSkipped(Sidecar::path_for(
                &self.sheet.sidecar_stem(),
            )));
        }
        notes.into_iter().map(Note::from).collect()
    }

    /// Where `cells` differ from `merged`, apart from what writing them would add, such as ids.
    fn cells_that_differ(
        &self,
        format: &dyn Format,
        cells: &Dataset,
        merged: &Dataset,
    ) -> Vec<Difference> {
        let schema = format.schema(merged);
        let against_merged = |dataset: &Dataset| {
            let names = ["the workbook", "the file"];
            differences([dataset, merged], names, schema.as_ref(), Some(&self.sheet.places))
        };
        let mut found = against_merged(cells);
        if !found.is_empty()
            && let Ok(documents) = format.write(cells)
            && let Ok(written) = format.read(&documents, &format.hints_for(merged))
        {
            let left = against_merged(&written);
            let left: HashSet<_> = left.iter().map(|left| (&left.record, &left.path)).collect();
            found.retain(|difference| left.contains(&(&difference.record, &difference.path)));
        }
        found
    }
}

/// The error for `conflicts` between the file at `current` and the `cells` of `sheet`.
pub fn conflicts_in_sheet(
    conflicts: &[Conflict],
    sheet: &Sheet,
    current: &Path,
    cells: &Dataset,
) -> Error {
    let file = current.display().to_string();
    let help = format!(
        "nothing was written; make the cell agree with {file}, or undo its edit, and convert again"
    );
    let problem = |conflict: &Conflict| {
        let message = conflict.message([&file, "the workbook"]);
        let mut problem = Diagnostic::error("conflict", message).help(&help);
        let mut of_kind = cells.of_kind(&conflict.kind);
        if let Some(record) = of_kind.find(|record| record.label() == conflict.label) {
            let name = conflict.path.split(' ').next().unwrap_or_default();
            let fields = &record.fields;
            let field = fields.child(name).or_else(|| fields.child(&wording::plural(name)));
            problem = problem.on(record, field.unwrap_or(fields));
        }
        sheet.places.locate(problem).in_file(sheet.path.display())
    };
    Error::verdict(conflicts.iter().map(problem).collect())
}
