//! A workbook or a table that has been read, and what it says of its data.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use loreport_diff::Side;
use loreport_import::HeadedBy;
use loreport_ir::map::Map;
use loreport_ir::{Dataset, Diagnostic, Flag, Format, Hints, Result};
use loreport_report::notes::Note;
use loreport_sheet::{Book, Hidden, Import, Imported, Places, Roster, Since, Stamps, Start};
use loreport_syntax::Source;

use crate::files::has_own_tables;
use crate::native::{NativeFile, StoredLayout};
use crate::read::{Carrier, Exported};
use crate::{Choice, Formats, read};

/// The cells of a workbook or a table.
pub struct Sheet {
    /// Where it was read from.
    pub path: PathBuf,
    /// Turns the spans of its data into cells.
    pub places: Places,
    /// What its hidden sheet says, if it is a workbook that we exported.
    pub exported: Option<Exported>,
    /// Its datasets, if it is the workbook of a folder. It then has no cells of its own.
    pub parts: Vec<Arc<Sheet>>,
    /// The dataset's path inside the folder, if this is one of those parts.
    pub path_in_folder: Option<String>,
    /// Its data, if it is headed as a format's own tables are, and so was read as one of those.
    pub(crate) native: Option<(&'static dyn Format, Dataset)>,

    /// The file, if it is a csv or tsv that someone wrote.
    pub(super) file: Option<NativeFile>,
    pub(crate) book: Book,
    /// The map given with `--map`, or an empty one.
    pub(crate) map: Map,
    /// What the user should know about how the file was read.
    pub notes: Vec<Note>,
    /// Whether the cells are the values of a file of records.
    pub(super) is_from_records: bool,
    pub(super) formats: Formats,
    /// What `--from` or the table itself says that it holds.
    pub(super) stated: Option<Choice>,
}

impl Sheet {
    pub(crate) fn workbook(
        formats: Formats,
        path: &Path,
        bytes: &[u8],
        from: Option<Choice>,
        map: Map,
    ) -> Result<Arc<Self>> {
        let (book, hidden) = Book::from_workbook(bytes)?;
        if book.is_of_folder() {
            let part = |(book, hidden)| Self::part(formats, path, book, hidden).map(Arc::new);
            let parts = book.split().into_iter().map(part).collect::<Result<_>>()?;
            return Ok(Arc::new(Self {
                parts,
                ..Self::new(formats, path, Book::default(), None, None)?
            }));
        }
        let exported =
            hidden.map(|hidden| Exported::of_workbook(formats, hidden, &book)).transpose()?;
        let mut sheet = Self { map, ..Self::new(formats, path, book, exported, from)? };
        if sheet.exported.is_none()
            && sheet.book.mark().is_none()
            && sheet.map.choices.is_empty()
            && sheet.book.grids().iter().all(|grid| !grid.look.hides_anything())
        {
            sheet.native = sheet.read_as_native(from)?;
        }
        Ok(Arc::new(sheet))
    }

    /// One dataset of a folder's workbook.
    fn part(formats: Formats, path: &Path, book: Book, mut hidden: Hidden) -> Result<Self> {
        let file = hidden.file.take().unwrap_or_default();
        // The workbook may come from anyone, and must not lead outside the folder that the user names.
        let is_name = |part| matches!(part, Component::Normal(_));
        if file.is_empty() || !Path::new(&file).components().all(is_name) {
            let message = format!("the hidden sheet names a file outside its folder: `{file}`");
            return Err(Diagnostic::error("damaged-workbook", message)
                .help("export the folder again")
                .into());
        }
        let exported = Exported::of_workbook(formats, hidden, &book)?;
        let sheet = Self::new(formats, path, book, Some(exported), None)?;
        Ok(Self { path_in_folder: Some(file), ..sheet })
    }

    /// The cells, sheet by sheet.
    pub fn grids(&self) -> &[loreport_sheet::Grid] {
        self.book.grids()
    }

    /// What a message calls it.
    pub(crate) fn noun(&self) -> &'static str {
        match Carrier::of(&self.path) {
            Some(Carrier::Ir) => "the IR file",
            Some(Carrier::Csv | Carrier::Tsv) => "the table",
            _ => "the workbook",
        }
    }

    fn read_as_native(
        &self,
        from: Option<Choice>,
    ) -> Result<Option<(&'static dyn Format, Dataset)>> {
        for format in self.formats.candidates(from).filter(|format| has_own_tables(*format)) {
            if let Some(table) =
                self.book.as_table(|table| format.recognises(table, &Hints::default()))?
            {
                let dataset = format.read(&[table], &self.hints());
                return Ok(Some((
                    format,
                    dataset.map_err(|error| error.map(|problem| self.places.locate(problem)))?,
                )));
            }
        }
        Ok(None)
    }

    pub(crate) fn table(
        formats: Formats,
        path: &Path,
        source: Source,
        from: Option<Choice>,
    ) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(formats, path, Book::from_text(&name, source)?, None, from)
    }

    /// A table that no format has recognised as a file of its own.
    pub(crate) fn users_table(
        formats: Formats,
        file: NativeFile,
        from: Option<Choice>,
        map: Map,
        notes: Vec<Note>,
    ) -> Result<Arc<Self>> {
        let sheet = Self::table(formats, &file.path, file.parsed.source.clone(), from)?;
        Ok(Arc::new(Self { file: Some(file), map, notes, ..sheet }))
    }

    /// The cells of `book`, which were made from the records of the file at `path`.
    pub(crate) fn of_records(
        formats: Formats,
        path: &Path,
        book: Book,
        map: Map,
        notes: Vec<Note>,
    ) -> Result<Arc<Self>> {
        let sheet = Self::new(formats, path, book, None, None)?;
        Ok(Arc::new(Self { map, notes, is_from_records: true, ..sheet }))
    }

    /// Whether loreport wrote it.
    pub fn is_own(&self) -> bool {
        self.author() == HeadedBy::Loreport
    }

    /// Who chose the headings.
    pub(crate) fn author(&self) -> HeadedBy {
        match self.exported {
            Some(_) => HeadedBy::Loreport,
            None if self.is_from_records => HeadedBy::User,
            None if self.book.is_own() => HeadedBy::Loreport,
            None => HeadedBy::Unknown,
        }
    }

    /// What a format is told in reading the sheet as one of its own tables.
    pub(crate) fn hints(&self) -> Hints {
        Hints { map: self.map.clone(), ..Hints::default() }
    }

    /// Cells that are not in a file yet.
    pub(crate) fn in_memory(formats: Formats, path: &Path, book: Book) -> Result<Arc<Self>> {
        Self::new(formats, path, book, None, None).map(Arc::new)
    }

    pub(super) fn new(
        formats: Formats,
        path: &Path,
        book: Book,
        exported: Option<Exported>,
        from: Option<Choice>,
    ) -> Result<Self> {
        let marked = book.mark().map(|mark| formats.choice(mark.choice)).transpose()?;
        let own =
            exported.as_ref().map(|exported| exported.format).or(marked.map(|mark| mark.format));
        if let Some((own, from)) =
            own.zip(from).map(|(a, b)| (a.about().name, b.format.about().name))
            && own != from
        {
            let message = format!("this sheet holds {own} data, not {from}");
            return Err(Diagnostic::error("wrong-format", message)
                .remedy(Flag::From.which("is not needed for it"))
                .into());
        }
        let stated = from.filter(|from| from.dialect.is_some()).or(marked).or(from);
        Ok(Self {
            path: path.to_owned(),
            places: book.places(),
            exported,
            parts: Vec::new(),
            path_in_folder: None,
            native: None,
            file: None,

            book,
            map: Map::default(),
            notes: Vec::new(),
            is_from_records: false,
            formats,
            stated,
        })
    }

    /// Whether nothing in it says which format and kind of record it holds.
    pub fn is_plain(&self) -> bool {
        self.is_partial() && self.parts.is_empty() && self.stated.is_none()
    }

    /// Whether it holds only what its cells show.
    pub(crate) fn is_partial(&self) -> bool {
        self.exported.is_none() && self.native.is_none()
    }

    pub(crate) fn layout(&self) -> Option<&StoredLayout> {
        self.exported.as_ref()?.layout.as_ref()
    }

    /// The dialect that `--from` or the table itself names.
    pub(crate) fn stated_dialect(&self) -> Option<&'static str> {
        self.stated?.dialect
    }
}

impl Sheet {
    /// The identity of the export, if the sheet is stamped.
    pub fn export_id(&self) -> Option<&str> {
        self.exported.as_ref().map_or_else(
            || self.book.export_id().filter(|_| self.native.is_none()),
            |exported| Some(&exported.stamps.id),
        )
    }

    /// Whether this stamped sheet was exported from `dataset`, as that is now or was then.
    pub fn is_export_of(&self, dataset: &Dataset) -> bool {
        let sheets = self.exported.as_ref().map(|exported| &exported.sheets);
        let has_kind =
            |(_, kind): &(String, String)| dataset.items().any(|record| record.kind() == kind);
        self.recognise().is_ok_and(|(_, empty)| empty.format == dataset.format)
            && sheets.is_none_or(|sheets| {
                dataset.items().next().is_none() || sheets.iter().any(has_kind)
            })
            && self
                .since_export(dataset, &Roster::default())
                .is_ok_and(|imported| imported.is_related)
    }

    /// What the edits of this stamped sheet make of `dataset`, other than those that were `imported`.
    /// The sheet wins every conflict.
    pub(crate) fn since_export(&self, dataset: &Dataset, imported: &Roster) -> Result<Imported> {
        let (format, empty) = self.recognise()?;
        let base = if dataset.format == empty.format { dataset } else { &empty };
        let run =
            |how: Import<'_>| read::import(self, Import { imported, prefer: Side::Theirs, ..how });
        let Some(exported) = &self.exported else {
            return run(Import { since: Since::Stamps, ..Import::onto(format, base) });
        };
        let Stamps { rows, start, .. } = &exported.stamps;
        let rows = if let Start::Earlier(changes) = start {
            Cow::Owned(rows.with(changes))
        } else {
            Cow::Borrowed(rows)
        };
        run(exported.onto(&exported.divided(base), Some(&rows)))
    }

    /// Whether the sidecar at `path` is one that an earlier release kept for this part of a folder's workbook alone.
    pub(crate) fn has_sidecar_of_its_own(&self, path: &Path) -> bool {
        let file = self.path_in_folder.as_ref().map(|file| file.replace(['/', '\\'], "+"));
        file.is_some_and(|file| {
            path.with_extension("").to_string_lossy().ends_with(&format!(".{file}"))
        })
    }
}
