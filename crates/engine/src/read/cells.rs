//! Turns the cells of a sheet into data.

use std::sync::Arc;

use loreport_import::{Goal, Recipe, TableMatch};
use loreport_ir::Syntax;
use loreport_ir::{Dataset, Error, Result};
use loreport_report::notes::Note;
use loreport_sheet::{Book, Import, Imported, Roster};
use rayon::prelude::*;

use crate::native::regroup;
use crate::read::{ColumnMatching, Sheet};
use crate::{Context, Input, Origin, ReadOptions};

/// The data that `sheet` holds by itself.
pub fn read_sheet(sheet: &Arc<Sheet>) -> Result<Input> {
    if sheet.is_partial()
        && let Some(input) = sheet.as_own_file(sheet.recognise()?.0)
    {
        return Ok(input);
    }
    read_cells(sheet, true)
}

/// The data of `sheet`, or each of the datasets in the workbook of a folder.
pub fn read_each(sheet: &Arc<Sheet>) -> Vec<Result<Input>> {
    if sheet.parts.is_empty() {
        return vec![read_sheet(sheet)];
    }
    sheet.parts.par_iter().map(read_sheet).collect()
}

/// Whether the cells of a workbook differ from those that it was exported with.
pub fn has_edits(sheet: &Sheet) -> bool {
    sheet.exported.as_ref().is_none_or(|exported| {
        !sheet
            .since_export(&exported.empty, &Roster::default())
            .is_ok_and(|imported| !imported.has_edits)
    })
}

/// How the columns match, if `input` is a table that was read as a file of its format's own.
pub(crate) fn match_own_table(
    context: Context<'_>,
    input: &Input,
    options: &ReadOptions,
) -> Result<Vec<TableMatch>> {
    let Some(file) = input.files().iter().find(|file| file.parsed.syntax == Syntax::Table) else {
        return Ok(Vec::new());
    };
    let (model, book) =
        (input.dataset.with_records(Vec::new()), Book::from_text("", file.parsed.source.clone())?);
    Ok(Recipe::propose(&book, Goal::new(input.format, &model, &options.map(context)?))?.tables)
}

/// The data in the cells. See [`Import::locates_all`].
pub(crate) fn read_cells(sheet: &Arc<Sheet>, locates_all: bool) -> Result<Input> {
    if let Some((format, dataset)) = &sheet.native {
        return Ok(Input::from_sheet(sheet, *format, dataset.clone()));
    }
    let (format, empty) = sheet.recognise()?;
    let how = match &sheet.exported {
        Some(exported) => Import { locates_all, ..exported.alone() },
        None => Import::onto(format, &empty),
    };
    let mut matching = ColumnMatching::default();
    let mut imported = sheet.require_readable(matching.apply(sheet, how, how.base))?;

    regroup(format, [&mut imported.dataset]);
    let mut input = Input::from_sheet(sheet, format, imported.dataset);
    input.notes.extend(matching.report(&input.dataset));
    input.notes.extend(imported.notes.into_iter().map(Note::Reading));
    Ok(input)
}

/// The data with the sheet's edits. It is an error if a cell cannot be read.
pub fn import(sheet: &Sheet, how: Import<'_>) -> Result<Imported> {
    sheet.require_readable(ColumnMatching::default().apply(sheet, how, how.base))
}

impl Sheet {
    /// Whether this is a workbook of data like `whole` that has lost a column or a sheet since its export.
    fn lacks_columns(&self, whole: &Dataset) -> bool {
        let exported =
            self.exported.as_ref().filter(|exported| exported.empty.format == whole.format);
        exported.is_some_and(|exported| {
            import(self, exported.alone()).is_ok_and(|imported| imported.is_incomplete)
        })
    }
    fn require_readable(&self, imported: Result<Imported>) -> Result<Imported> {
        let imported = imported.and_then(|imported| match imported.unreadable[..] {
            [] => Ok(imported),
            _ => Err(Error::failure(imported.unreadable)),
        });
        imported.map_err(|error| {
            error.map(|problem| self.places.locate(problem)).in_file(self.path.display())
        })
    }
}

/// Gives a table the kinds and the columns that it lacks from `whole`, as importing it would, so
/// that they do not count as removed. Any other input is unchanged.
pub(crate) fn filled_from(input: Input, whole: &Input) -> Result<Input> {
    match &input.origin {
        Origin::Sheet(sheet) if sheet.is_partial() && sheet.suits(whole.format, &whole.dataset) => {
            let dataset = import(sheet, Import::onto(whole.format, &whole.dataset))?.dataset;
            Ok(Input { format: whole.format, dataset, ..input })
        }
        Origin::Sheet(sheet) if sheet.lacks_columns(&whole.dataset) => {
            let exported =
                sheet.exported.as_ref().expect("only an exported workbook knows what it lacks");
            let dataset =
                import(sheet, exported.onto(&exported.divided(&whole.dataset), None))?.dataset;
            Ok(Input { dataset, ..input })
        }
        _ => Ok(input),
    }
}
