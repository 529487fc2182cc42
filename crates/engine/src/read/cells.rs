//! Turns the cells of a sheet into data.

use std::sync::Arc;

use loreport_ir::{Dataset, Error, Format, Result};
use loreport_report::notes::Note;
use loreport_sheet::{Author, Book, Import, Imported, Roster, TableMatch, Target};
use rayon::prelude::*;

use crate::files::has_own_tables;
use crate::native::regroup;
use crate::read::{Matching, Sheet};
use crate::stored::map_file::read_map;
use crate::{Context, Input, Origin, ReadOptions};

/// The data that `sheet` holds by itself.
pub fn read_sheet(sheet: &Arc<Sheet>) -> Result<Input> {
    if sheet.is_partial()
        && let Some(input) = as_own_file(sheet, sheet.recognise()?.0)?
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

/// The sheet as a table of `format`'s own, if the format has such tables and takes this for one.
/// That keeps a file's bytes, and the columns that hold no known field.
pub(crate) fn as_own_file(
    sheet: &Arc<Sheet>,
    format: &'static dyn Format,
) -> Result<Option<Input>> {
    if !has_own_tables(format) || !sheet.is_partial() {
        return Ok(None);
    }
    if let Some(file) = &sheet.file {
        let input = Input::from_files(&sheet.path, format, vec![file.clone()], &sheet.hints()).ok();
        return Ok(input
            .map(|input| Input { notes: [sheet.notes.clone(), input.notes].concat(), ..input }));
    }
    let tables = sheet.match_columns(format, &Dataset::empty(format.about(), None), None)?;
    let Some(table) = tables.iter().find(|table| table.is_foreign) else { return Ok(None) };
    let documents =
        [sheet.book.matched_table(table).map_err(|e| e.in_file(sheet.path.display()))?];
    let Ok(dataset) = format.read(&documents, &sheet.hints()) else { return Ok(None) };
    let mut input = Input::from_sheet(sheet, format, dataset);
    input.notes.extend(format.notes(&documents, &sheet.hints()).into_iter().map(Note::Reading));
    Ok(Some(input))
}

/// How the columns match, if `input` was read as a table of its format's own.
pub(crate) fn match_own_table(
    context: Context<'_>,
    input: &Input,
    options: &ReadOptions,
) -> Result<Vec<TableMatch>> {
    let (format, model) = (input.format, &input.dataset.with_records(Vec::new()));
    match (&input.origin, input.files()) {
        _ if !input.is_own_table() => Ok(Vec::new()),
        (Origin::Sheet(sheet), _) => sheet.match_columns(format, model, None),
        (_, files) => {
            let map = &read_map(context, options.map.as_deref())?;
            let book = Book::from_text("", files[0].parsed.source.clone())?;
            book.match_columns(Target { format, model, kind: None, map, author: Author::Unknown })
        }
    }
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
    let mut matching = Matching::default();
    let mut imported = sheet.require_readable(matching.apply(sheet, how, how.base))?;

    regroup(format, [&mut imported.dataset]);
    let mut input = Input::from_sheet(sheet, format, imported.dataset);
    input.notes.extend(matching.notes.into_iter().map(Note::from));
    input.notes.extend(imported.notes.into_iter().map(Note::Reading));
    Ok(input)
}

/// The data with the sheet's edits. It is an error if a cell cannot be read.
pub fn import(sheet: &Sheet, how: Import<'_>) -> Result<Imported> {
    sheet.require_readable(Matching::default().apply(sheet, how, how.base))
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
