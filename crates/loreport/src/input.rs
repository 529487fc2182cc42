//! Opens whatever the user names, and finds out from its content what it is.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{
    Dataset, Diagnostic, Document, Error, Format, Hints, Result, Schema, Span, Syntax,
};
use loreport_sheet::Import;
use loreport_syntax::{Parsed, Source};
use rayon::prelude::*;

use crate::carrier::{Carrier, Sheet};
use crate::formats::{self, Choice, FORMATS};
use crate::native::{self, Basis, NativeFile};
use crate::store::{FileSystem, Store};
use crate::stored::ir_file::{self, StoredLayout};

/// How to read an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// `FORMAT` or `FORMAT:DIALECT`, to insist on it. Otherwise the content decides.
    pub from: Option<String>,
    /// A TOML file that names fields and translates vocabulary.
    pub map: Option<PathBuf>,
}

/// A dataset, and where it came from.
pub(crate) struct Input {
    /// The path that the user named.
    pub(crate) path: PathBuf,
    pub(crate) format: &'static dyn Format,
    pub(crate) dataset: Dataset,
    pub(crate) origin: Origin,
    /// What the user should know about how it was read.
    pub(crate) notes: Vec<String>,
}

pub(crate) enum Origin {
    /// The format's own files. A span's file number is a position here.
    Native(Vec<NativeFile>),
    Ir {
        source: Source,
        layout: Option<StoredLayout>,
    },
    /// A workbook or a table. Spans stand for its cells.
    Sheet(Arc<Sheet>),
}

/// What a path holds.
#[allow(clippy::large_enum_variant, reason = "it is taken apart as soon as it is returned")]
pub(crate) enum Opened {
    Data(Input),
    /// Cells, whose meaning may depend on the data that they are applied to.
    Sheet(Arc<Sheet>),
}

impl Opened {
    pub(crate) fn read(store: &dyn Store, path: &Path, options: &ReadOptions) -> Result<Self> {
        let choice = options.from.as_deref().map(Choice::parse).transpose()?;
        let map =
            options.map.as_deref().map(crate::migrate::read_map).transpose()?.unwrap_or_default();
        let hints = &Hints { dialect: choice.and_then(|choice| choice.dialect), map };
        let opened = if store.is_folder(path) {
            Input::open_folder(store, path, choice, hints).map(Self::Data)
        } else {
            store.read(path).and_then(|bytes| Self::file(store, path, bytes, choice, hints))
        };
        opened.map_err(|error| error.in_file(path.display()))
    }

    fn file(
        store: &dyn Store,
        path: &Path,
        bytes: Vec<u8>,
        choice: Option<Choice>,
        hints: &Hints,
    ) -> Result<Self> {
        if loreport_sheet::is_workbook(&bytes) {
            return Sheet::workbook(path, &bytes, choice).map(Self::Sheet);
        }
        let source = Source::decode(bytes)?;
        if ir_file::is_stored(path, &source.text) {
            return ir_file::read(path, source).map(Self::Data);
        }
        let file = NativeFile::parse(path, source, 0)?;
        let document = file.document();
        // A table is a carrier, unless it is read as a format whose own files are tables.
        let is_table = document.syntax == Syntax::Table;
        let is_meant = |format: &&dyn Format| {
            let has_tables = Carrier::Csv.is_native_to(*format);
            // Only such a format has no fixed names for its fields, so a map of them points to it.
            let is_mapped = has_tables && !hints.map.fields.is_empty();
            is_mapped || (choice.is_some() && (has_tables || !is_table))
        };
        let recognised = candidates(choice).find(|format| format.recognises(&document));
        let Some(format) = recognised.or_else(|| candidates(choice).find(is_meant)) else {
            let file = Some(file).filter(|_| is_table).ok_or_else(unrecognised)?;
            return Sheet::users_table(file, choice).map(Self::Sheet);
        };
        let files = match format.gather(path, store).as_slice() {
            [] | [_] => vec![file],
            paths => parse_all(store, paths)?,
        };
        Input::from_files(path, format, files, hints).map(Self::Data)
    }
}

impl Input {
    pub(crate) fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::open_in(&FileSystem, path, options)
    }

    pub(crate) fn open_in(store: &dyn Store, path: &Path, options: &ReadOptions) -> Result<Self> {
        match Opened::read(store, path, options)? {
            Opened::Data(input) => Ok(input),
            Opened::Sheet(sheet) => sheet.open(),
        }
    }

    fn open_folder(
        store: &dyn Store,
        path: &Path,
        choice: Option<Choice>,
        hints: &Hints,
    ) -> Result<Self> {
        let gathered = candidates(choice).map(|format| (format, format.gather(path, store)));
        let Some((format, paths)) = gathered.into_iter().find(|(_, paths)| !paths.is_empty())
        else {
            let problem = Diagnostic::error("not-a-dataset", "this folder is not one dataset");
            return Err(problem.help("name one of the files in it").into());
        };
        let mut input = Self::from_files(path, format, parse_all(store, &paths)?, hints)?;
        input.notes.extend(format.passed_over(&paths, store));
        Ok(input)
    }

    pub(crate) fn from_files(
        path: &Path,
        format: &'static dyn Format,
        files: Vec<NativeFile>,
        hints: &Hints,
    ) -> Result<Self> {
        let documents = native::documents(&files);
        let dataset = format
            .read(&documents, hints)
            .map_err(|error| error.map(|problem| native::locate(&files, problem)))?;
        let origin = Origin::Native(files);
        Ok(Self {
            path: path.to_owned(),
            format,
            dataset,
            origin,
            notes: format.notes(&documents, hints),
        })
    }

    pub(crate) fn schema(&self) -> Box<dyn Schema> {
        self.format.schema(&self.dataset)
    }

    /// The layout that the data came with.
    pub(crate) fn basis(&self) -> Basis<'_> {
        match &self.origin {
            Origin::Native(files) => Basis::Files(files),
            Origin::Ir { layout, .. } => layout.as_ref().map_or(Basis::Fresh, Basis::Layout),
            Origin::Sheet(sheet) => sheet.layout().map_or(Basis::Fresh, Basis::Layout),
        }
    }

    /// The native files that were read. A carrier has none.
    pub(crate) fn files(&self) -> &[NativeFile] {
        match &self.origin {
            Origin::Native(files) => files,
            _ => &[],
        }
    }

    /// The native files that this is or stands for. `None` for a carrier without a layout.
    pub(crate) fn as_native(&self) -> Result<Option<Cow<'_, [NativeFile]>>> {
        Ok(match self.basis() {
            Basis::Fresh => None,
            Basis::Files(files) => Some(files.into()),
            basis => Some(self.render(&self.dataset, basis)?.into()),
        })
    }

    /// `dataset` as this format's files. An error points into this input where it can.
    pub(crate) fn render(&self, dataset: &Dataset, basis: Basis<'_>) -> Result<Vec<NativeFile>> {
        native::render(self.format, dataset, basis).map_err(|error| self.locate_all(error))
    }

    /// The text that `span` is in.
    pub(crate) fn source(&self, span: Span) -> Option<&Source> {
        match &self.origin {
            Origin::Native(files) => Some(&files.get(span.file as usize)?.parsed.source),
            Origin::Ir { source, .. } => Some(source),
            Origin::Sheet(_) => None,
        }
    }

    /// Gives a diagnostic about this input its file and line.
    pub(crate) fn locate(&self, problem: Diagnostic) -> Diagnostic {
        let located = match &self.origin {
            Origin::Native(files) => native::locate(files, problem),
            Origin::Ir { source, .. } if problem.span.is_known() && problem.file.is_none() => {
                source.locate(problem)
            }
            Origin::Ir { .. } => problem,
            Origin::Sheet(sheet) => sheet.places.locate(problem),
        };
        located.in_file(self.path.display())
    }

    pub(crate) fn locate_all(&self, error: Error) -> Error {
        error.map(|problem| self.locate(problem))
    }

    /// Whether this is a table or a bare workbook, which may hold only part of a dataset.
    pub(crate) fn is_partial(&self) -> bool {
        matches!(&self.origin, Origin::Sheet(sheet) if sheet.is_partial())
    }

    /// Gives a table what it has no place for from `whole`, as importing it would, so that the
    /// kinds and the columns that it lacks do not count as removed. Any other input is unchanged.
    pub(crate) fn filled_from(self, whole: &Self) -> Result<Self> {
        match &self.origin {
            Origin::Sheet(sheet)
                if sheet.is_partial() && sheet.suits(whole.format, &whole.dataset) =>
            {
                let dataset = sheet.import(Import::onto(whole.format, &whole.dataset))?.dataset;
                Ok(Self { format: whole.format, dataset, ..self })
            }
            _ => Ok(self),
        }
    }

    /// Refuses to go on with `other` unless it is of the same format.
    pub(crate) fn require_same_format(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.dataset.format, other.dataset.format);
        if ours == theirs {
            return Ok(());
        }
        let (first, second) = (self.path.display(), other.path.display());
        let message = format!("{first} holds {ours} data, and {second} holds {theirs} data");
        let help = format!("convert one first: loreport convert \"{second}\" OUT --to {ours}");
        Err(Diagnostic::error("different-formats", message).help(help).into())
    }
}

pub(crate) fn candidates(choice: Option<Choice>) -> impl Iterator<Item = &'static dyn Format> {
    let is_chosen = move |format: &&dyn Format| {
        choice.is_none_or(|choice| choice.format.about().name == format.about().name)
    };
    FORMATS.iter().copied().filter(is_chosen)
}

fn parse_all(store: &dyn Store, paths: &[PathBuf]) -> Result<Vec<NativeFile>> {
    let parsed = paths.par_iter().enumerate().map(|(at, path)| parse(store, path, at as u32));
    // Collected in order first, so that the error reported is the same on every run.
    parsed.collect::<Vec<_>>().into_iter().collect()
}

/// One file, whose spans get the number `file`.
pub(crate) fn parse(store: &dyn Store, path: &Path, file: u32) -> Result<NativeFile> {
    let source = store.read(path).and_then(Source::decode);
    let parsed = source.and_then(|source| NativeFile::parse(path, source, file));
    parsed.map_err(|error| error.in_file(path.display()))
}

/// The code of the error for a file that is sound but is no data of ours.
pub(crate) const UNRECOGNISED: &str = "unrecognised";

pub(crate) fn unrecognised() -> Error {
    Diagnostic::error(UNRECOGNISED, "this is not a file of any format that loreport knows")
        .help(format!("if it is {}, say so with --from", formats::names()))
        .into()
}

impl NativeFile {
    fn parse(path: &Path, source: Source, file: u32) -> Result<Self> {
        let syntax = loreport_syntax::guess(path, &source.text).ok_or_else(unrecognised)?;
        Ok(Self { path: path.to_owned(), parsed: Parsed::new(syntax, source, file)? })
    }

    pub(crate) fn document(&self) -> Document {
        let Parsed { syntax, root, .. } = &self.parsed;
        Document { path: self.path.clone(), syntax: *syntax, root: root.clone() }
    }
}
