//! A workbook or a table that has been read, and the data that it holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loreport_ir::{Dataset, Diagnostic, Error, Format, Hints, Record, Result, wording};
use loreport_sheet::{Baseline, Book, Fit, Import, Imported, Places};
use loreport_syntax::Source;

use super::Carrier;
use crate::formats::{self, Choice};
use crate::input::{self, Input, Origin, UNRECOGNISED};
use crate::native::NativeFile;
use crate::stored::ir_file::StoredLayout;

/// The cells of a workbook or a table.
pub(crate) struct Sheet {
    pub(crate) path: PathBuf,
    pub(crate) places: Places,
    /// What its hidden sheet says, if it is a workbook that we exported.
    pub(crate) exported: Option<Exported>,
    /// Its data, if it is headed as a format's own tables are, and so was read as one of those.
    pub(crate) native: Option<(&'static dyn Format, Dataset)>,
    /// The file, if it is a table whose headings merely resemble those of a format's own tables.
    lookalike: Option<(&'static dyn Format, NativeFile)>,
    book: Book,
    /// What `--from` or the table itself says that it holds.
    stated: Option<Choice>,
}

/// The data and the layout that a workbook was made from.
pub(crate) struct Exported {
    pub(crate) format: &'static dyn Format,
    pub(crate) dataset: Dataset,
    sheets: Vec<(String, String)>,
    layout: Option<StoredLayout>,
}

impl Exported {
    /// `dataset` as the starting point of a [`Sidecar`](super::Sidecar) that is not a workbook's.
    pub(crate) fn without_sheets(format: &'static dyn Format, dataset: Dataset) -> Self {
        Self { format, dataset, sheets: Vec::new(), layout: None }
    }

    fn new(baseline: Baseline) -> Result<Self> {
        let format = formats::named(&baseline.format)?;
        let mut dataset = nothing(format, Some(format.about().dialect(&baseline.dialect)?));
        let records = |schema: Box<dyn loreport_ir::Schema>, all: Vec<loreport_ir::Node>| {
            all.into_iter().map(|fields| Record::new(fields, schema.as_ref())).collect()
        };
        // A schema may depend on the data, and a record's identity on the schema.
        dataset.records = records(format.schema(&dataset), baseline.records.clone());
        dataset.records = records(format.schema(&dataset), baseline.records);
        let layout = baseline.layout.map(|layout| serde_json::from_str(layout.get())).transpose();
        let layout = layout.map_err(|error| {
            let message = format!("the layout in the hidden sheet is damaged: {error}");
            Diagnostic::error("damaged-workbook", message).help("delete the sheet `loreport`")
        })?;
        Ok(Self { format, dataset, sheets: baseline.sheets, layout })
    }

    /// Applies rows to the data as it was exported.
    pub(crate) fn import(&self) -> Import<'_> {
        Import { exported_sheets: Some(&self.sheets), ..Import::onto(self.format, &self.dataset) }
    }

    /// Applies rows to the data of the `last` import, if there was one, so that a column or a sheet
    /// that has been deleted since does not take back its edits.
    pub(crate) fn import_since<'a>(&'a self, last: Option<&'a Dataset>) -> Import<'a> {
        let exported = last.map(|_| &self.dataset.records[..]);
        Import { base: last.unwrap_or(&self.dataset), exported, ..self.import() }
    }
}

impl Sheet {
    pub(crate) fn workbook(path: &Path, bytes: &[u8], from: Option<Choice>) -> Result<Arc<Self>> {
        let (book, baseline) = Book::from_workbook(bytes)?;
        let mut sheet = Self::new(path, book, baseline.map(Exported::new).transpose()?, from)?;
        if sheet.exported.is_none() && sheet.book.mark().is_none() {
            sheet.native = sheet.read_as_native(from)?;
        }
        Ok(Arc::new(sheet))
    }

    fn read_as_native(
        &self,
        from: Option<Choice>,
    ) -> Result<Option<(&'static dyn Format, Dataset)>> {
        for format in input::candidates(from).filter(|it| Carrier::Csv.is_native_to(*it)) {
            if let Some(table) = self.book.as_table(|table| format.recognises(table))? {
                let dataset = format.read(&[table], &Hints::default());
                return Ok(Some((
                    format,
                    dataset.map_err(|error| error.map(|it| self.places.locate(it)))?,
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn table(path: &Path, source: Source, from: Option<Choice>) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(path, Book::from_text(&name, source)?, None, from)
    }

    /// A table that no format has recognised as a file of its own.
    pub(crate) fn users_table(file: NativeFile, from: Option<Choice>) -> Result<Arc<Self>> {
        let mut sheet = Self::table(&file.path, file.parsed.source.clone(), from)?;
        let format = sheet.recognise().ok().map(|(format, _)| format);
        sheet.lookalike = format.filter(|it| Carrier::Csv.is_native_to(*it)).map(|it| (it, file));
        Ok(Arc::new(sheet))
    }

    /// The table as a native file, which keeps its bytes. That is the better reading whenever
    /// there is no other data to lay it over.
    pub(crate) fn as_own_file(&self) -> Option<Input> {
        let (format, file) = self.lookalike.as_ref()?;
        Input::from_files(&self.path, *format, vec![file.clone()], &Hints::default()).ok()
    }

    /// Cells that are not in a file yet.
    pub(super) fn in_memory(path: &Path, book: Book) -> Result<Arc<Self>> {
        Self::new(path, book, None, None).map(Arc::new)
    }

    fn new(
        path: &Path,
        book: Book,
        exported: Option<Exported>,
        from: Option<Choice>,
    ) -> Result<Self> {
        let marked = book.mark().map(|mark| Choice::parse(mark.choice)).transpose()?;
        let own = exported.as_ref().map(|it| it.format).or(marked.map(|it| it.format));
        if let Some((own, from)) =
            own.zip(from).map(|(a, b)| (a.about().name, b.format.about().name))
            && own != from
        {
            let message = format!("this sheet holds {own} data, not {from}");
            return Err(Diagnostic::error("wrong-format", message).help("leave out --from").into());
        }
        let stated = from.filter(|from| from.dialect.is_some()).or(marked).or(from);
        Ok(Self {
            path: path.to_owned(),
            places: book.places(),
            exported,
            native: None,
            lookalike: None,
            book,
            stated,
        })
    }

    /// Whether it holds only what its cells show.
    pub(crate) fn is_partial(&self) -> bool {
        self.exported.is_none() && self.native.is_none()
    }

    pub(crate) fn layout(&self) -> Option<&StoredLayout> {
        self.exported.as_ref()?.layout.as_ref()
    }

    /// The data that the sheet holds by itself.
    pub(crate) fn open(self: Arc<Self>) -> Result<Input> {
        self.as_own_file().map_or_else(|| self.read(true), Ok)
    }

    pub(super) fn read(self: Arc<Self>, locates_all: bool) -> Result<Input> {
        if let Some((format, dataset)) = &self.native {
            return Ok(self.input(*format, dataset.clone()));
        }
        let (format, imported) = match &self.exported {
            Some(exported) => {
                (exported.format, self.import(Import { locates_all, ..exported.import() })?)
            }
            None => {
                let (format, nothing) = self.recognise()?;
                (format, self.import(Import::onto(format, &nothing))?)
            }
        };
        Ok(Input { notes: imported.notes, ..self.input(format, imported.dataset) })
    }

    /// The data with the sheet's edits. If a cell cannot be read, the error lists what the other
    /// rows do wrong too, so that all can be corrected at once.
    pub(crate) fn import(self: &Arc<Self>, import: Import<'_>) -> Result<Imported> {
        let imported =
            import.run(&self.book).map_err(|error| error.in_file(self.path.display()))?;
        if imported.unreadable.is_empty() {
            return Ok(imported);
        }
        let before = Some(import.base).filter(|base| base.items().next().is_some());
        let mut problems = super::new_errors(self, import.format, before, &imported, &self.path);
        problems.retain(|problem| imported.is_on_readable_row(problem));
        problems.extend(imported.unreadable);
        problems.sort_by_key(|problem| (problem.span.file, problem.span.start));
        Err(Error::failure(problems).map(|it| self.places.locate(it)).in_file(self.path.display()))
    }

    /// `dataset`, as an input whose findings name this sheet's cells.
    pub(crate) fn input(self: &Arc<Self>, format: &'static dyn Format, dataset: Dataset) -> Input {
        let origin = Origin::Sheet(Arc::clone(self));
        Input { path: self.path.clone(), format, dataset, origin, notes: Vec::new() }
    }

    /// The format that the sheet is in, and an empty dataset of its dialect.
    pub(crate) fn recognise(&self) -> Result<(&'static dyn Format, Dataset)> {
        if let Some(Exported { format, dataset, .. }) = &self.exported {
            return Ok((*format, dataset.with_records(Vec::new())));
        }
        let mut fits = self.fits();
        fits.retain(|(fit, ..)| self.stated.is_some() || fit.is_convincing);
        let most = fits.iter().map(|(fit, ..)| fit.known).max();
        fits.retain(|(fit, ..)| Some(fit.known) == most);
        // Among the dialects of one format, the first is the default.
        fits.dedup_by_key(|(.., dataset)| dataset.format);
        if let [(_, format, dataset)] = &fits[..] {
            return Ok((*format, dataset.clone()));
        }
        let message = match wording::series(fits.iter().map(|it| it.2.format), "and").as_str() {
            "" => {
                "the headings of this table are not those of any format that loreport knows".into()
            }
            names => format!("the headings of this table fit {names} equally well"),
        };
        let help = format!("if it is {}, say so with --from", formats::names());
        Err(Error::from(Diagnostic::error(UNRECOGNISED, message).help(help))
            .in_file(self.path.display()))
    }

    /// Whether the sheet can be read as data like `dataset`: nothing says otherwise, and the
    /// headings fit nothing else better.
    pub(crate) fn suits(&self, format: &dyn Format, dataset: &Dataset) -> bool {
        match self.stated {
            Some(stated) if stated.format.about().name != dataset.format => false,
            Some(Choice { dialect: Some(dialect), .. }) => dialect == dataset.dialect,
            _ => {
                let own = self.book.fit(format, dataset);
                own.known > 0 && self.fits().iter().all(|(other, ..)| other.filled <= own.filled)
            }
        }
    }

    /// How well the headings fit each dialect that the sheet could be in.
    fn fits(&self) -> Vec<(Fit, &'static dyn Format, Dataset)> {
        let stated_dialect = self.stated.and_then(|stated| stated.dialect);
        let dialects = input::candidates(self.stated).flat_map(|format| {
            let names = format.about().dialects.iter().map(|(name, _)| *name);
            let names = names.filter(move |name| stated_dialect.is_none_or(|it| it == *name));
            names.map(move |name| (format, nothing(format, Some(name))))
        });
        dialects.map(|(format, empty)| (self.book.fit(format, &empty), format, empty)).collect()
    }
}

/// A dataset without records, in `dialect` or else in the default one.
pub(crate) fn nothing(format: &dyn Format, dialect: Option<&'static str>) -> Dataset {
    let about = format.about();
    let dialect = dialect.unwrap_or(about.dialects[0].0);
    Dataset { format: about.name, dialect, records: Vec::new() }
}
