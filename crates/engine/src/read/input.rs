//! A dataset that has been read, and where it came from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{
    Dataset, Diagnostic, Error, Format, Hints, Remedy, Result, Schema, Span, Syntax,
};
use loreport_report::notes::Note;
use loreport_sheet::{Book, Places, Stamps};
use loreport_syntax::Source;

use crate::files::has_own_tables;
use crate::native::{Basis, NativeFile, StoredLayout};
use crate::read::ir_file::Stamped;
use crate::read::{Exported, Sheet};
use crate::{Formats, native};

/// A dataset, and where it came from.
#[derive(Clone)]
pub struct Input {
    /// The path that the user named.
    pub path: PathBuf,
    /// The dataset's format.
    pub format: &'static dyn Format,
    /// The data.
    pub dataset: Dataset,
    /// What held it.
    pub origin: Origin,
    /// What the user should know about how it was read.
    pub notes: Vec<Note>,
}

/// What a dataset was read from.
#[derive(Clone)]
pub enum Origin {
    /// The format's own files. A span's file number is a position here.
    Native(Vec<NativeFile>),
    /// An IR file.
    Ir {
        /// Its text.
        source: Source,
        /// The layout that it holds.
        layout: Option<StoredLayout>,
        /// What it remembers of its export.
        stamped: Option<Arc<Stamped>>,
    },
    /// A workbook or a table. Spans stand for its cells.
    Sheet(Arc<Sheet>),
    /// No file holds the data yet.
    Unsaved,
}

impl Input {
    /// Reads `files` as a dataset of `format`.
    pub fn from_files(
        path: &Path,
        format: &'static dyn Format,
        files: Vec<NativeFile>,
        hints: &Hints,
    ) -> Result<Self> {
        let documents = native::documents(&files);
        let dataset = format
            .read(&documents, hints)
            .map_err(|error| error.map(|problem| native::locate(&files, problem)))?;
        let notes = format.notes(&documents, hints).into_iter().map(Note::Reading).collect();
        Ok(Self { path: path.to_owned(), format, dataset, origin: Origin::Native(files), notes })
    }

    /// `dataset` as if it were the file at `path`, which holds something else or nothing yet.
    pub fn unsaved(path: &Path, format: &'static dyn Format, dataset: Dataset) -> Self {
        Self { path: path.to_owned(), format, dataset, origin: Origin::Unsaved, notes: Vec::new() }
    }

    /// `dataset`, as an input whose findings name the cells of `sheet`.
    pub fn from_sheet(sheet: &Arc<Sheet>, format: &'static dyn Format, dataset: Dataset) -> Self {
        let origin = Origin::Sheet(Arc::clone(sheet));
        Self { path: sheet.path.clone(), format, dataset, origin, notes: sheet.notes.clone() }
    }

    /// The path that says what the dataset is called: its own, or the one that it has in the
    /// workbook of a folder.
    pub fn own_name(&self) -> &Path {
        match &self.origin {
            Origin::Sheet(sheet) => sheet.path_in_folder.as_deref().map_or(&self.path, Path::new),
            _ => &self.path,
        }
    }

    /// What it remembers of its export, if it is a workbook or an IR file that does.
    pub(crate) fn stamps(&self) -> Option<&Stamps> {
        match &self.origin {
            Origin::Ir { stamped, .. } => Some(&stamped.as_ref()?.export),
            Origin::Sheet(sheet) => {
                Some(&sheet.exported.as_ref().filter(|_| !sheet.book.is_for_translator())?.stamps)
            }
            Origin::Native(_) | Origin::Unsaved => None,
        }
    }

    /// Whether it is a stamped table or a translator's workbook, whose stamps no other carrier can take over.
    pub(crate) fn has_bare_stamps(&self) -> bool {
        matches!(&self.origin, Origin::Sheet(sheet) if sheet.export_id().is_some())
            && self.stamps().is_none()
    }

    /// Its records as rows, if it is a stamped IR file.
    pub fn as_rows(&self, formats: Formats) -> Option<Arc<Sheet>> {
        let Origin::Ir { stamped: Some(stamped), .. } = &self.origin else { return None };
        Sheet::of_stamped(formats, self, stamped).ok().map(Arc::new)
    }

    /// Whether it is in files of its format's own.
    pub(crate) fn is_native(&self) -> bool {
        matches!(&self.origin, Origin::Native(_))
            || matches!(&self.origin, Origin::Sheet(sheet) if sheet.native.is_some())
    }

    /// What is known of the dataset's fields.
    pub fn schema(&self) -> Box<dyn Schema> {
        self.format.schema(&self.dataset)
    }

    /// The layout that the data came with.
    pub fn basis(&self) -> Basis<'_> {
        let stored = match &self.origin {
            Origin::Native(files) => return Basis::Files(files),
            Origin::Ir { layout, .. } => layout.as_ref(),
            Origin::Sheet(sheet) => sheet.layout(),
            Origin::Unsaved => None,
        };
        stored.map_or(Basis::Fresh, Basis::Layout)
    }

    /// The native files that were read. A carrier has none.
    pub fn files(&self) -> &[NativeFile] {
        match &self.origin {
            Origin::Native(files) => files,
            _ => &[],
        }
    }

    /// The native files that this is or stands for. `None` for a carrier without a layout.
    pub fn as_native(&self) -> Result<Option<Cow<'_, [NativeFile]>>> {
        Ok(match self.basis() {
            Basis::Fresh => None,
            Basis::Files(files) => Some(files.into()),
            basis => Some(self.render(&self.dataset, basis)?.into()),
        })
    }

    /// `dataset` as this format's files. An error points into this input where it can.
    pub fn render(&self, dataset: &Dataset, basis: Basis<'_>) -> Result<Vec<NativeFile>> {
        self.render_as(self.format, dataset, basis)
    }

    /// As [`render`](Self::render), for data that has become one of `format`.
    pub(crate) fn render_as(
        &self,
        format: &dyn Format,
        dataset: &Dataset,
        basis: Basis<'_>,
    ) -> Result<Vec<NativeFile>> {
        native::render(format, dataset, basis).map_err(|error| self.locate_all(error))
    }

    /// The text that `span` is in.
    pub fn source(&self, span: Span) -> Option<&Source> {
        match &self.origin {
            Origin::Native(files) => Some(&files.get(span.file as usize)?.parsed.source),
            Origin::Ir { source, .. } => Some(source),
            Origin::Sheet(_) | Origin::Unsaved => None,
        }
    }

    /// Gives a diagnostic about this input its file, and its line or cell.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        let located = match &self.origin {
            Origin::Native(files) => native::locate(files, problem),
            Origin::Ir { source, .. } if problem.span.is_known() && problem.file.is_none() => {
                source.locate(problem)
            }
            Origin::Sheet(sheet) => sheet.places.locate(problem),
            Origin::Ir { .. } | Origin::Unsaved => problem,
        };
        located.in_file(self.path.display())
    }

    /// Locates each of an error's diagnostics.
    pub fn locate_all(&self, error: Error) -> Error {
        error.map(|problem| self.locate(problem))
    }

    /// Whether this is a table or a bare workbook, which may hold only part of a dataset.
    pub fn is_partial(&self) -> bool {
        matches!(&self.origin, Origin::Sheet(sheet) if sheet.is_partial())
    }

    /// Whether this is someone's table, of a format whose own files are tables.
    pub(crate) fn is_own_table(&self) -> bool {
        match &self.origin {
            Origin::Native(files) => files.iter().any(|file| file.parsed.syntax == Syntax::Table),
            Origin::Sheet(sheet) => sheet.native.is_some(),
            Origin::Ir { .. } | Origin::Unsaved => false,
        }
    }

    /// Refuses to go on with `other` unless it is of the same format.
    pub fn require_same_format(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.dataset.format, other.dataset.format);
        if ours == theirs {
            return Ok(());
        }
        let (first, second) = (self.path.display(), other.path.display());
        let message = format!("{first} holds {ours} data, and {second} holds {theirs} data");
        let command = format!("convert \"{second}\" OUT --to {ours}");
        let remedy = Remedy::Command(command, "makes them alike".to_owned());
        Err(Diagnostic::error("different-formats", message).remedy(remedy).into())
    }
}

impl Sheet {
    /// The records of the IR file at `path` as rows, which have no cells to name.
    pub(super) fn of_stamped(
        formats: Formats,
        Input { path, format, dataset, .. }: &Input,
        stamped: &Stamped,
    ) -> Result<Self> {
        let book = Book::of_stamped(*format, dataset, &stamped.records, &stamped.export.rows);
        let exported = Exported::of_records(*format, dataset, stamped.export.clone());
        Ok(Self {
            places: Places::default(),
            ..Self::new(formats, path, book, Some(exported), None)?
        })
    }

    /// The csv as a file of `format`'s own, which keeps its bytes, if the format has such files.
    pub(crate) fn as_own_file(&self, format: &'static dyn Format) -> Option<Input> {
        let file = self.file.clone().filter(|_| has_own_tables(format))?;
        let input = Input::from_files(&self.path, format, vec![file], &self.hints()).ok()?;
        Some(Input { notes: [self.notes.clone(), input.notes].concat(), ..input })
    }
}
