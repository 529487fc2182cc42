//! What a workbook or an IR file remembers of its export, and the ways to import by that.

use std::borrow::Cow;
use std::path::Path;

use loreport_diff::Side;
use loreport_ir::{Dataset, Diagnostic, Format, Model, Node, Result};
use loreport_sheet::{
    Book, Hidden, Import, Imported, Roster, Since, Stamps, Start, identified, notation,
};

use crate::native::{StoredLayout, regrouped};
use crate::read::Sheet;
use crate::stored::pieces::Piece;
use crate::stored::{pieces, upgrade};
use crate::{Formats, read};

/// What a carrier remembers of its export.
pub struct Exported {
    /// The format.
    pub format: &'static dyn Format,
    /// A dataset of its dialect, without records.
    pub empty: Dataset,
    pub(crate) stamps: Stamps,
    pub(crate) layout: Option<StoredLayout>,
    /// The data in a workbook of an earlier release: as that read it, and as this one would.
    pub copy: Option<[Dataset; 2]>,
    sheets: Vec<(String, String)>,
    /// How the file was divided into records.
    grouping: Option<Node>,
}

impl Exported {
    /// What the `hidden` sheet of `book` says.
    pub(super) fn of_workbook(formats: Formats, hidden: Hidden, book: &Book) -> Result<Self> {
        let format = formats.named(&hidden.format)?;
        let empty = Dataset::empty(format.about(), Some(format.about().dialect(&hidden.dialect)?));
        let damaged = |part: &str| {
            Diagnostic::error(
                "damaged-workbook",
                format!("the {part} in the hidden sheet is damaged"),
            )
            .help("delete the sheet `loreport`")
        };
        let layout = hidden.layout.map(|layout| serde_json::from_str::<StoredLayout>(layout.get()));
        let mut layout = layout.transpose().map_err(|_| damaged("layout"))?;
        layout.iter_mut().for_each(|layout| layout.comments = book.comments());
        let sheets = hidden.sheets;
        if let Some(stamps) = hidden.stamps {
            let grouping = hidden
                .grouping
                .and_then(|text| notation::parse_entries(&text, Model::Typed).ok()?.pop());
            return Ok(Self { format, empty, stamps, layout, copy: None, sheets, grouping });
        }
        let shown = identified(format, &empty, &hidden.records);
        let source = hidden.source.map(|source| {
            let pieces: Option<Vec<Piece>> = serde_json::from_str(source.get()).ok();
            pieces
                .and_then(|pieces| pieces::join(format, &shown, &pieces))
                .ok_or_else(|| damaged("source"))
        });
        let data = upgrade::upgraded(format, shown.clone(), layout.as_ref());
        let stamps = book.stamps_for(format, [&shown, &data], source.transpose()?.as_ref());
        // The first release stated no grouping, and its data is known by being divided in its way.
        let grouping =
            format.hints_for(&data).grouping.filter(|_| *regrouped(format, [&data])[0] == data);
        Ok(Self { format, empty, stamps, layout, copy: Some([shown, data]), sheets, grouping })
    }

    /// What an IR file of `dataset` says, which has these `stamps`.
    pub(super) fn of_records(
        format: &'static dyn Format,
        dataset: &Dataset,
        stamps: Stamps,
    ) -> Self {
        Self {
            format,
            empty: dataset.with_records(Vec::new()),
            stamps,
            layout: None,
            copy: None,
            sheets: Vec::new(),
            grouping: format.hints_for(dataset).grouping,
        }
    }

    /// `dataset`, divided into records as the rows are.
    pub(crate) fn divided<'a>(&self, dataset: &'a Dataset) -> Cow<'a, Dataset> {
        let divided = self
            .format
            .grouping()
            .and_then(|grouping| grouping.divide_as(dataset, self.grouping.as_ref()));
        divided.map_or(Cow::Borrowed(dataset), Cow::Owned)
    }

    /// Makes in `base` the edits since the carrier had these `rows`. Without them, its cells win.
    pub(crate) fn onto<'a>(&'a self, base: &'a Dataset, rows: Option<&'a Roster>) -> Import<'a> {
        Import {
            exported_sheets: Some(&self.sheets),
            since: rows.map_or(Since::Nothing, Since::Rows),
            stamps: Some(&self.stamps),
            earlier: self.copy.as_ref().map_or(&[], |[shown, _]| &shown.records),
            ..Import::onto(self.format, base)
        }
    }

    /// Reads the carrier without the file that it was made from.
    pub fn alone(&self) -> Import<'_> {
        match &self.copy {
            Some([_, data]) => self.onto(data, Some(&self.stamps.rows)),
            None => Import { since: Since::Itself(&self.stamps), ..self.onto(&self.empty, None) },
        }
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
