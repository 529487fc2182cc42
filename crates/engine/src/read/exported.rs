//! What a workbook or an IR file remembers of its export, and the ways to import by that.

use std::borrow::Cow;

use loreport_ir::{Dataset, Diagnostic, Format, Model, Node, Result};
use loreport_sheet::{Book, Hidden, Import, Roster, Since, Stamps, identified, notation};

use crate::Formats;
use crate::native::{StoredLayout, regrouped};
use crate::stored::pieces::RecordRun;
use crate::stored::{pieces, upgrade};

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
    pub(super) sheets: Vec<(String, String)>,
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
            let pieces: Option<Vec<RecordRun>> = serde_json::from_str(source.get()).ok();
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
