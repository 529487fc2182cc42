//! Turns the cells of a sheet into data.

use std::sync::Arc;

use loreport_ir::{Error, Hints, Result, Severity};
use loreport_report::notes::Note;
use loreport_sheet::{Import, Imported};

use crate::carrier::Sheet;
use crate::context::Context;
use crate::input::{Input, Origin};
use crate::new_findings::new_findings_in_sheet;
use crate::regroup::regroup;

/// The data that `sheet` holds by itself.
pub fn read(context: Context<'_>, sheet: &Arc<Sheet>) -> Result<Input> {
    match as_own_file(sheet) {
        Some(input) => Ok(input),
        None => read_cells(context, sheet, true),
    }
}

/// The table as a native file, if it resembles one. That keeps its bytes, and is the better reading
/// whenever there is no other data to apply it to.
pub(crate) fn as_own_file(sheet: &Sheet) -> Option<Input> {
    let (format, file) = sheet.lookalike.as_ref()?;
    Input::from_files(&sheet.path, *format, vec![file.clone()], &Hints::default()).ok()
}

/// The data in the cells. See [`Import::locates_all`].
pub(super) fn read_cells(
    context: Context<'_>,
    sheet: &Arc<Sheet>,
    locates_all: bool,
) -> Result<Input> {
    if let Some((format, dataset)) = &sheet.native {
        return Ok(Input::from_sheet(sheet, *format, dataset.clone()));
    }
    let (format, empty) = sheet.recognise()?;
    let how = match &sheet.exported {
        Some(exported) => Import { locates_all, ..exported.import() },
        None => Import::onto(format, &empty),
    };
    let mut imported = import(context, sheet, how)?;
    regroup(format, [&mut imported.dataset]);
    let notes = imported.notes.into_iter().map(Note::Reading).collect();
    Ok(Input { notes, ..Input::from_sheet(sheet, format, imported.dataset) })
}

/// The data with the sheet's edits. If a cell cannot be read, the error lists what the other rows
/// do wrong too, so that all can be corrected at once.
pub fn import(context: Context<'_>, sheet: &Arc<Sheet>, how: Import<'_>) -> Result<Imported> {
    let imported = sheet.apply(how)?;
    if imported.unreadable.is_empty() {
        return Ok(imported);
    }
    let before = how.base.items().next().is_some().then_some(how.base);
    let mut problems =
        new_findings_in_sheet(context, sheet, how.format, before, &imported, &sheet.path);
    problems.retain(|problem| {
        problem.severity == Severity::Error && imported.is_on_readable_row(problem)
    });
    problems.extend(imported.unreadable);
    problems.sort_by_key(|problem| (problem.span.file, problem.span.start));
    let error = Error::failure(problems).map(|problem| sheet.places.locate(problem));
    Err(error.in_file(sheet.path.display()))
}

/// Gives a table the kinds and the columns that it lacks from `whole`, as importing it would, so
/// that they do not count as removed. Any other input is unchanged.
pub(crate) fn filled_from(context: Context<'_>, input: Input, whole: &Input) -> Result<Input> {
    match &input.origin {
        Origin::Sheet(sheet) if sheet.is_partial() && sheet.suits(whole.format, &whole.dataset) => {
            let dataset =
                import(context, sheet, Import::onto(whole.format, &whole.dataset))?.dataset;
            Ok(Input { format: whole.format, dataset, ..input })
        }
        _ => Ok(input),
    }
}
