//! Applies the rows of a workbook that loreport exported, and has the import recorded.

use std::path::Path;
use std::sync::Arc;

use loreport_diff::are_versions;
use loreport_ir::{Dataset, Format, Result};
use loreport_report::notes::Note;
use loreport_sheet::Import;

use crate::check::Cells;
use crate::files::Carrier;
use crate::read::{Exported, Sheet};
use crate::stored::sidecar::Sidecar;
use crate::stored::upgrade;
use crate::write::{Baseline, Writes};
use crate::{Destination, Input};

/// What the rows of a sheet come to.
pub struct Rows {
    /// The rows, and their data.
    pub cells: Cells,
    /// The data that they were compared with, if the data that they go to is to keep all else.
    pub baseline: Option<Baseline>,
    /// The writes that put the import on record.
    pub record: Writes,
}

impl Rows {
    /// The data, as an input whose findings name the cells.
    pub fn input(&self, format: &'static dyn Format) -> Input {
        let Cells { sheet, imported } = &self.cells;
        let mut input = Input::from_sheet(sheet, format, imported.dataset.clone());
        if self.baseline.is_none() {
            input.dataset = upgrade::upgraded(format, input.dataset, sheet.layout());
        }
        input.notes.extend(imported.notes.iter().cloned().map(Note::Reading));
        input
    }
}

impl Destination<'_> {
    /// The rows of `sheet` on their way to `output`, where they are applied to `start`. That has the
    /// earlier imports to the path that is given with it. An `update` removes no record.
    pub fn rows_of_workbook(
        &self,
        (sheet, exported): (&Arc<Sheet>, &Exported),
        start: Option<(&Dataset, Option<&Path>)>,
        output: &Path,
        update: bool,
    ) -> Result<Rows> {
        let (context, format) = (self.context, exported.format);
        let sidecar = Sidecar::read(context, &sheet.sidecar_stem(), format, &exported.dataset)?;
        let mut baseline = None;
        if let Some((start, path)) = start {
            let found = path.map_or_else(
                || Ok(exported.dataset.clone().into()),
                |path| sidecar.baseline(path),
            )?;
            // An update adds the records of one dataset to any other.
            baseline = Some(found).filter(|found| !update || are_versions(&found.dataset, start));
        }
        let how = match baseline.as_ref().zip(start) {
            None => exported.import(),
            Some((baseline, (start, _))) => Import {
                keep_missing: update,
                others: &start.records,
                // The cells that still differ from the file are listed in the end.
                locates_all: baseline.dataset != *start,
                ..exported.import_since(baseline.is_import().then_some(&baseline.dataset))
            },
        };
        let cells = Cells::read(context, sheet, how)?;
        // A stream cannot be found again, and another sheet is no place where edits are saved.
        let is_recorded = !context.is_stream(&sheet.path)
            && !context.is_stream(output)
            && !self.is_sheet(format, output);
        let record = if is_recorded {
            sidecar.record(output, &cells.imported.dataset)
        } else {
            Writes::default()
        };
        Ok(Rows { cells, baseline, record })
    }

    /// Whether data of `format` goes into a workbook or a table at `path`.
    pub(crate) fn is_sheet(&self, format: &dyn Format, path: &Path) -> bool {
        self.carrier(format, path).is_some_and(|carrier| carrier != Carrier::Ir)
    }
}
