//! Makes the edits of a stamped carrier in the data that it finds, and has the import recorded.

use std::path::Path;
use std::sync::Arc;

use loreport_diff::Side;
use loreport_ir::{Dataset, Format, Result};
use loreport_report::notes::{Converting, Difference, Note, Risk};
use loreport_sheet::{Import, Roster, Since, Stale, Start};

use crate::check::Cells;
use crate::files::Carrier;
use crate::read::{ColumnMatching, Exported, Sheet};
use crate::write::import_record::{FoundImport, ImportRecord};
use crate::{Destination, Input};

/// What the rows of a sheet come to.
pub struct Rows {
    /// The rows, and their data.
    pub cells: Cells,
    /// Whether that is the data that was there, with the sheet's edits.
    pub is_applied: bool,
    /// What there is to say about how the two met.
    pub notes: Vec<Note>,
    /// The import, if it is to be put on record.
    pub record: Option<ImportRecord>,
}

impl Rows {
    /// The data, as an input whose findings name the cells.
    pub fn input(&self, format: &'static dyn Format) -> Input {
        let Cells { sheet, imported } = &self.cells;
        let mut input = Input::from_sheet(sheet, format, imported.dataset.clone());
        input.notes.extend(imported.notes.iter().cloned().map(Note::Reading));
        input
    }
}

/// The data that rows go into.
#[derive(Clone, Copy)]
pub struct RowTarget<'a> {
    /// The data.
    pub data: &'a Input,
    /// The output under which its earlier imports are on record, unless it has lost them.
    pub imported_to: Option<&'a Path>,
    /// Whether no record is to be removed.
    pub is_update: bool,
    /// Whether the result takes its place.
    pub is_at_risk: bool,
}

impl Destination<'_> {
    /// The rows of a workbook that loreport exported, on their way to `output`. They go into `target`
    /// if they are a version of that.
    pub fn rows_of_workbook(
        &self,
        (sheet, exported): (&Arc<Sheet>, &Exported),
        target: Option<RowTarget<'_>>,
        output: &Path,
    ) -> Result<Rows> {
        if let Some(rows) = target
            .map(|target| self.rows_in(sheet, exported, target, output))
            .transpose()?
            .flatten()
        {
            return Ok(rows);
        }
        let cells = Cells::read(self.context, sheet, exported.alone())?;
        let record = self.first_record(&cells, output)?;
        Ok(Rows { cells, is_applied: false, notes: Vec::new(), record })
    }

    /// The rows of a workbook or an IR file in `target`. `None` if they are of other data.
    pub fn rows_in(
        &self,
        sheet: &Arc<Sheet>,
        exported: &Exported,
        target: RowTarget<'_>,
        output: &Path,
    ) -> Result<Option<Rows>> {
        let base = exported.divided(&target.data.dataset);
        let start = exported.stamps.starting_rows(exported.format, Some(&base));
        self.stamped_rows(
            sheet,
            exported.onto(&base, start.as_deref()),
            (target, output),
            (&base, &mut ColumnMatching::default()),
        )
    }

    /// The rows of a stamped `sheet` in `target`, as `how` says. `None` if they are of other data.
    pub(crate) fn stamped_rows(
        &self,
        sheet: &Arc<Sheet>,
        how: Import<'_>,
        (target, output): (RowTarget<'_>, &Path),
        (model, matching): (&Dataset, &mut ColumnMatching),
    ) -> Result<Option<Rows>> {
        let run = |how: Import<'_>, matching: &mut ColumnMatching| {
            matching.apply(sheet, how, model).map_err(|error| error.in_file(sheet.path.display()))
        };
        let found = target
            .imported_to
            .map(|path| self.imports_of(sheet, Some(path)))
            .transpose()?
            .unwrap_or_default();
        let since = match (how.since, how.stamps) {
            (Since::Nothing, Some(stamps)) if !found.is_empty() => Since::Rows(&stamps.rows),
            (since, _) => since,
        };
        let how = Import {
            since,
            keep_missing: target.is_update,
            prefer: self.settings.on_conflict.winner().unwrap_or(Side::Ours),
            ..how
        };
        let first_time = std::cell::LazyCell::new(|| {
            run(Import { prefer: Side::Theirs, ..how }, &mut ColumnMatching::default()).ok()
        });
        let own = found.iter().rposition(|found| self.is_from(found, &sheet.path));
        let mut known = own.map(|own| found[own].entry.rows.clone()).unwrap_or_default();
        // What came under another name since then counts as far as this carrier has it too.
        for FoundImport { entry, .. } in &found[own.map_or(0, |own| own + 1)..] {
            known = first_time.iter().fold(known, |known, first| {
                known.with(&entry.rows.shared_with(&first.changes, &known))
            });
        }
        let how = Import { imported: &known, ..how };
        let mut taken = Vec::new();
        if !self.settings.taken_cells.is_empty() {
            taken = run(how, &mut ColumnMatching::default())?.conflicts;
            taken.retain(|(conflict, span)| {
                self.settings.taken_cells.contains(
                    &sheet.places.cell(*span).unwrap_or_else(|| conflict.label.to_string()),
                )
            });
        }
        let how = Import { taken: &taken, ..how };
        let imported = run(how, matching)?;
        if !imported.is_related {
            if target.is_at_risk
                && !target.is_update
                && target.data.dataset.items().next().is_some()
            {
                self.permit(&target.data.path, Risk::Unrelated { input: sheet.path.clone() })?;
            }
            matching.forget();
            return Ok(None);
        }
        let cells = Cells::of(self.context, sheet, how, imported)?;
        let mut notes = self.settled_cells(&cells, &target.data.path)?;
        if let Some(last) = found.last()
            && !cells.imported.stale.is_empty()
            && first_time
                .as_ref()
                .is_some_and(|first| !first.has_newer_work && first.conflicts.is_empty())
        {
            notes.push(Converting::EarlierEditsSkipped(last.sidecar.clone()).into());
        }
        notes.extend(newer_work(&cells, &target.data.path, !found.is_empty()));
        let record = match since {
            Since::Nothing => self.first_record(&cells, output)?,
            _ => self.record(&cells, cells.imported.changes.clone(), output).map(|record| {
                ImportRecord {
                    last: own.map(|own| found[own].clone()),
                    sidecar: found
                        .iter()
                        .rev()
                        .map(|found| &found.sidecar)
                        .find(|path| !sheet.has_sidecar_of_its_own(path))
                        .cloned(),
                    takes_back: cells.imported.takes_back,
                    ..record
                }
            }),
        };
        Ok(Some(Rows { cells, is_applied: true, notes, record }))
    }

    /// The record for `cells` that give `output` all its data, so that later imports count from there.
    pub(crate) fn first_record(
        &self,
        cells: &Cells,
        output: &Path,
    ) -> Result<Option<ImportRecord>> {
        let Cells { sheet, imported } = cells;
        let Some(record) = self.record(cells, Roster::default(), output) else { return Ok(None) };
        let found = self.imports_of(sheet, Some(output))?;
        let last = found.iter().rfind(|found| self.is_from(found, &sheet.path)).cloned();
        let is_unknown = sheet
            .exported
            .as_ref()
            .is_some_and(|exported| matches!(exported.stamps.start, Start::Unknown));
        let is_as_exported = imported.unedited.is_some()
            && !imported.has_edits
            && sheet
                .exported
                .as_ref()
                .is_some_and(|exported| !matches!(exported.stamps.start, Start::Earlier(_)));
        let rows = if is_as_exported {
            Roster::default()
        } else {
            sheet.since_export(&imported.dataset, &Roster::default())?.changes
        };
        Ok(Some(ImportRecord {
            rows,
            sidecar: found.last().map(|found| found.sidecar.clone()),
            last,
            is_first_time_special: is_unknown,
            ..record
        }))
    }

    fn record(
        &self,
        Cells { sheet, imported }: &Cells,
        rows: Roster,
        output: &Path,
    ) -> Option<ImportRecord> {
        let format = self.context.formats.named(imported.dataset.format).ok()?;
        // A stream cannot be found again, and another sheet is no place where edits are saved.
        let is_recorded = !self.context.is_stream(&sheet.path)
            && !self.context.is_stream(output)
            && !self.is_sheet(format, output)
            && !self.context.is_same_file(&sheet.path, output);
        let export = sheet.export_id().filter(|_| is_recorded)?.to_owned();
        Some(ImportRecord {
            carrier: sheet.path.clone(),
            export,
            output: output.to_owned(),
            rows,
            last: None,
            sidecar: None,
            is_first_time_special: false,
            takes_back: false,
        })
    }

    /// Whether data of `format` goes into a workbook or a table at `path`.
    pub(crate) fn is_sheet(&self, format: &dyn Format, path: &Path) -> bool {
        self.carrier(format, path).is_some_and(|carrier| carrier != Carrier::Ir)
    }

    /// Whether the stamped `sheet` has edits that no file has got, and that `dataset` lacks.
    pub(super) fn has_unsaved_edits(&self, sheet: &Sheet, dataset: &Dataset) -> bool {
        let found = self.imports_of(sheet, None).unwrap_or_default();
        let is_saved = |known: &Roster| {
            sheet.since_export(dataset, known).is_ok_and(|imported| {
                !imported.has_edits
                    || (imported.dataset == *dataset && imported.conflicts.is_empty())
            })
        };
        !(found.iter().any(|found| is_saved(&found.entry.rows)) || is_saved(&Roster::default()))
    }
}

/// What to say if `cells` still differ from the data at `output`, which has newer work.
fn newer_work(Cells { sheet, imported }: &Cells, output: &Path, was_imported: bool) -> Vec<Note> {
    if imported.stale.is_empty() {
        return Vec::new();
    }
    let difference = |Stale { span, record, path, sides: [shown, held] }: &Stale| Difference {
        cell: sheet.places.cell(*span),
        record: record.clone(),
        path: path.clone(),
        sides: [(sheet.noun(), shown.clone()), ("the file", held.clone())],
    };
    vec![
        Converting::NewerWorkStays {
            output: output.to_owned(),
            workbook: sheet.path.clone(),
            was_imported,
        }
        .into(),
        Converting::StillDiffers(imported.stale.iter().map(difference).collect()).into(),
    ]
}
