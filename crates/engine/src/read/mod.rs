//! Opens whatever the user names, and finds out from its content what it is.

use crate::UNRECOGNISED;
use crate::files::{Candidate, has_own_tables, packs};
use loreport_ir::all_or_errors;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{Diagnostic, Disk, Format, Hints, Result, Syntax};
use loreport_report::notes::{Importing, Note};
use loreport_syntax::{Encoding, Source};

use crate::files::Carrier;
use crate::native::{NativeFile, regroup};
use crate::stored::ir_file;
use crate::stored::ir_file::IrFile;
use crate::{Choice, Context, ReadOptions};

mod cells;
mod completion;
mod exported;
mod input;
mod matching;
mod recognise;
mod sheet;

pub(crate) use self::cells::{filled_from, match_own_table, read_cells};
pub use self::cells::{has_edits, import, read_each, read_sheet};
pub use self::exported::Exported;
pub use self::input::{Input, Origin};
pub use self::matching::Aim;
pub(crate) use self::matching::ColumnMatching;
pub use self::sheet::Sheet;

/// What a path holds.
#[allow(clippy::large_enum_variant, reason = "it is taken apart as soon as it is returned")]
pub enum Opened {
    /// A dataset.
    Data(Input),
    /// Cells, whose meaning may depend on the data that they are applied to.
    Sheet(Arc<Sheet>),
}

/// Whether a file that no game's format claims is read in the fallback format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unclaimed {
    /// It is.
    Read,
    /// It is, even if it has the fields that the map names, since those are the target's.
    Import,
    /// It is unrecognised, unless the options name that format.
    Refuse,
}

/// Opens the dataset at `path`. A sheet gives the data that it holds by itself.
pub fn open(context: Context<'_>, path: &Path, options: &ReadOptions) -> Result<Input> {
    open_if(Unclaimed::Read, context, path, options)
}

/// As [`open`], for a file that may have been found and not named.
pub fn open_if(
    unclaimed: Unclaimed,
    context: Context<'_>,
    path: &Path,
    options: &ReadOptions,
) -> Result<Input> {
    match open_any_if(unclaimed, context, path, options)? {
        Opened::Data(input) => Ok(input),
        Opened::Sheet(sheet) => read_sheet(&sheet),
    }
}

/// Opens the dataset at `path`, or each of those in the workbook of a folder.
pub fn open_each(
    unclaimed: Unclaimed,
    context: Context<'_>,
    path: &Path,
    options: &ReadOptions,
) -> Vec<Result<Input>> {
    match open_any_if(unclaimed, context, path, options) {
        Ok(Opened::Data(input)) => vec![Ok(input)],
        Ok(Opened::Sheet(sheet)) => read_each(&sheet),
        Err(error) => vec![Err(error)],
    }
}

/// The games' own datasets under `folder`. There is at least one.
pub fn datasets_under(
    context: Context<'_>,
    folder: &Path,
    options: &ReadOptions,
) -> Result<Vec<Input>> {
    let choice = options.choice(context.formats)?;
    let is_native = |found: &Candidate| match Carrier::of(&found.files[0]) {
        Some(Carrier::Csv | Carrier::Tsv) => context.formats.iter().any(has_own_tables),
        Some(_) => false,
        None => found.is_data(context, choice),
    };
    let [mut found] = packs::discover_with_packs([(context, folder)], choice);
    found.retain(|found| found.files.len() > 1 || is_native(found));
    let opened =
        found.par_iter().filter_map(|found| match open_any(context, &found.path, options) {
            Ok(Opened::Data(input)) if !input.files().is_empty() => Some(Ok(input)),
            Err(error) if !error.has_code(UNRECOGNISED) => Some(Err(error)),
            _ => None,
        });
    let inputs = all_or_errors(opened.collect::<Vec<_>>())?;
    if inputs.is_empty() {
        let message = format!("there is no data that loreport knows in {}", folder.display());
        return Err(Diagnostic::error(UNRECOGNISED, message).into());
    }
    Ok(inputs)
}

/// The one dataset at `path`, or all of those under it.
pub fn open_all(context: Context<'_>, path: &Path, options: &ReadOptions) -> Result<Vec<Input>> {
    match open(context, path, options) {
        Err(error) if error.has_code("not-a-dataset") && context.is_folder(path) => {
            datasets_under(context, path, options)
        }
        opened => Ok(vec![opened?]),
    }
}

/// Opens the dataset or the sheet at `path`.
pub fn open_any(context: Context<'_>, path: &Path, options: &ReadOptions) -> Result<Opened> {
    open_any_if(Unclaimed::Read, context, path, options)
}

/// As [`open_any`], for a file that may have been found and not named.
pub fn open_any_if(
    unclaimed: Unclaimed,
    context: Context<'_>,
    path: &Path,
    options: &ReadOptions,
) -> Result<Opened> {
    let choice = options.choice(context.formats)?;
    let dialect = choice.and_then(|choice| choice.dialect);
    let hints = Hints { dialect, map: options.map(context)?, ..Hints::default() };
    let encoding = options.stated_encoding()?;
    let is_folder = context.is_folder(path);
    let pack =
        if is_folder { packs::filling(context, path, choice) } else { Some(path.to_owned()) };
    let members = pack.map(|pattern| packs::members(context, &pattern)).unwrap_or_default();
    let fallback = context.formats.candidates(choice).find(|format| format.about().is_fallback);
    let opened = if let Some(format) = fallback.filter(|_| !members.is_empty()) {
        if choice.is_none() && unclaimed == Unclaimed::Refuse {
            Err(context.formats.unknown_file())
        } else {
            open_files(
                context,
                path,
                (format, &members),
                &Hints { is_pack: true, ..hints },
                encoding,
            )
            .map(Opened::Data)
        }
    } else if is_folder {
        open_folder(context, path, choice, &hints, encoding).map(Opened::Data)
    } else {
        open_file(context, path, choice, &hints, encoding, unclaimed)
    };
    let opened = opened.and_then(|opened| {
        if let Opened::Data(input) = &opened {
            loreport_ir::limits::require_manageable(&input.dataset, 1)?;
        }
        Ok(opened)
    });
    opened.map_err(|error| error.in_file(path.display()))
}

fn open_file(
    context: Context<'_>,
    path: &Path,
    choice: Option<Choice>,
    hints: &Hints,
    encoding: Option<Encoding>,
    unclaimed: Unclaimed,
) -> Result<Opened> {
    let formats = context.formats;
    let bytes = context.read(path)?;
    if loreport_sheet::is_workbook(&bytes) {
        return Sheet::workbook(formats, path, &bytes, choice, hints.map.clone())
            .map(Opened::Sheet);
    }
    // An IR file is UTF-8, whatever the other inputs of the command are.
    let is_ir_file = Carrier::of(path) == Some(Carrier::Ir);
    let source = Source::decode_as(bytes, if is_ir_file { None } else { encoding })?;
    if ir_file::is_stored(path, &source.text) {
        let IrFile { format, mut dataset, layout, stamped } = ir_file::read(formats, &source)?;
        regroup(format, [&mut dataset]);
        let (path, origin) =
            (path.to_owned(), Origin::Ir { source, layout, stamped: stamped.map(Arc::new) });
        return Ok(Opened::Data(Input { path, format, dataset, origin, notes: Vec::new() }));
    }
    let file = NativeFile::parse(formats, path, source, 0)?;
    let no_hints = Hints::default();
    let clues = if unclaimed == Unclaimed::Import { &no_hints } else { hints };
    let Some(format) = format_of(context, &file, choice, clues) else {
        if file.parsed.syntax != Syntax::Table {
            return Err(formats.unknown_file());
        }
        let notes = encoding_notes(std::slice::from_ref(&file), encoding);
        return Sheet::users_table(formats, file, choice, hints.map.clone(), notes)
            .map(Opened::Sheet);
    };
    if format.about().is_fallback && choice.is_none() && unclaimed == Unclaimed::Refuse {
        return Err(formats.unknown_file());
    }
    let files = match format.file_set().gather(path, &context).as_slice() {
        [] | [_] => vec![file],
        paths => parse_all(context, paths, encoding)?,
    };
    let mut input = Input::from_files(path, format, files, hints)?;
    input.notes.extend(encoding_notes(input.files(), encoding));
    Ok(Opened::Data(input))
}

/// A note for each of `files` that was taken for Windows-1252 because no encoding was `stated`.
fn encoding_notes(files: &[NativeFile], stated: Option<Encoding>) -> Vec<Note> {
    if stated.is_some() {
        return Vec::new();
    }
    let guessed = files.iter().filter(|file| file.parsed.source.is_undeclared_windows_1252());
    guessed.map(|file| Importing::TakenForWindows1252(file.path.clone()).into()).collect()
}

/// The format that `file` is a native file of.
fn format_of(
    context: Context<'_>,
    file: &NativeFile,
    choice: Option<Choice>,
    hints: &Hints,
) -> Option<&'static dyn Format> {
    let document = file.document();
    let Some(Choice { format, .. }) = choice else {
        return context.formats.iter().find(|format| format.recognises(&document, hints));
    };
    // A table is a carrier, unless it is read as a format whose own files are tables.
    (document.syntax != Syntax::Table || has_own_tables(format)).then_some(format)
}

fn open_folder(
    context: Context<'_>,
    path: &Path,
    choice: Option<Choice>,
    hints: &Hints,
    encoding: Option<Encoding>,
) -> Result<Input> {
    for format in context.formats.candidates(choice) {
        let paths = format.file_set().gather(path, &context);
        if !paths.is_empty() {
            let mut input = open_files(context, path, (format, &paths), hints, encoding)?;
            let passed_over = format.file_set().passed_over(&paths, &context);
            input.notes.extend(passed_over.into_iter().map(Note::Reading));
            return Ok(input);
        }
    }
    let problem = Diagnostic::error("not-a-dataset", "this folder is not one dataset");
    Err(problem
        .help("name one of the files in it; only an .xlsx workbook holds a whole folder")
        .into())
}

fn open_files(
    context: Context<'_>,
    path: &Path,
    (format, files): (&'static dyn Format, &[PathBuf]),
    hints: &Hints,
    encoding: Option<Encoding>,
) -> Result<Input> {
    let mut input = Input::from_files(path, format, parse_all(context, files, encoding)?, hints)?;
    input.notes.extend(encoding_notes(input.files(), encoding));
    Ok(input)
}

fn parse_all(
    context: Context<'_>,
    paths: &[PathBuf],
    encoding: Option<Encoding>,
) -> Result<Vec<NativeFile>> {
    let numbered = paths.par_iter().enumerate();
    let parsed =
        numbered.map(|(number, path)| NativeFile::read_as(context, path, number as u32, encoding));
    // Collected in order first, so that the error reported is the same on every run.
    parsed.collect::<Vec<_>>().into_iter().collect()
}
