//! Makes workbooks and tables. Each is read back and compared with the data before it is returned.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::map::Map;
use loreport_ir::translation::Phrase;
use loreport_ir::{Dataset, Diagnostic, Format, Model, Result, Severity};
use loreport_sheet::{Choices, Comment, Export, Hidden, Import, Stamps, kinds_of, notation};
use loreport_syntax::Source;

use crate::check::check_input;
use crate::native::StoredLayout;
use crate::read::{Sheet, import, read_cells, read_sheet};
use crate::{Context, Input};

/// An xlsx file of `dataset`, and that file as it reads.
pub(crate) fn workbook(
    context: Context<'_>,
    format: &'static dyn Format,
    dataset: &Dataset,
    contents: Option<WorkbookParts<'_>>,
    path: &Path,
) -> Result<(Vec<u8>, Input)> {
    // The cells are held twice: as they are written, and as they are read back.
    loreport_ir::limits::require_manageable(dataset, 2)
        .map_err(|error| error.in_file(path.display()))?;
    let (export, hidden) = if let Some(contents) = contents {
        let (export, hidden) = contents.export(format, dataset)?;
        (export, Some(hidden))
    } else {
        let mut export = Export::new(format, dataset, &kinds_of(format, dataset))?;
        export.mark(dataset);
        stand_alone(context, &mut export, format, dataset, path)?;
        (export, None)
    };
    let bytes = loreport_sheet::write_xlsx(
        export,
        format.tabular().examples(dataset.dialect),
        hidden.as_ref(),
    )?;
    let sheet = Sheet::workbook(context.formats, path, &bytes, None, Map::default())?;
    let back = read_back(&sheet, dataset)?;
    Ok((bytes, back))
}

use loreport_report::notes::{Importing, Note};

/// The data in a workbook that was just made, which must be `dataset`.
pub(crate) fn read_back(sheet: &Arc<Sheet>, dataset: &Dataset) -> Result<Input> {
    let back = read_cells(sheet, false)?;
    if back.dataset != *dataset {
        require_same(back.format, dataset, dataset, &back.dataset)?;
    }
    Ok(back)
}

/// How to stamp an export.
#[derive(Clone, Copy)]
pub(crate) struct Stamping<'a> {
    pub(crate) origin: loreport_sheet::Baseline<'a>,
    /// Makes the export's identity of the one that its data would give it.
    pub(crate) identity: &'a (dyn Fn(&str) -> String + Sync),
}

impl<'a> Stamping<'a> {
    /// For an export that no file will know of.
    pub(crate) fn of(dataset: &'a Dataset) -> Self {
        Self { origin: loreport_sheet::Baseline::Data(dataset), identity: &str::to_owned }
    }

    /// The stamps of an IR file of `dataset`.
    pub(crate) fn of_records(self, format: &dyn Format, dataset: &Dataset) -> Stamps {
        let mut stamps = Stamps::of(format, dataset);
        stamps.start_from(self.origin, format, dataset);
        self.name(&mut stamps, "ir");
        stamps
    }

    fn name(self, stamps: &mut Stamps, carrier: &str) {
        stamps.id = (self.identity)(&format!("{carrier}-{:.16}", stamps.id));
    }
}

/// What goes into a workbook that has a hidden sheet.
#[derive(Clone, Copy)]
pub(crate) struct WorkbookParts<'a> {
    pub(crate) view: View<'a>,
    pub(crate) layout: &'a MakeLayout<'a>,
    pub(crate) stamping: Stamping<'a>,
}

/// Works out the layout of the data, if it has one. That is done while the tables are made.
type MakeLayout<'a> = dyn Fn() -> Result<Option<(StoredLayout, Vec<Comment>)>> + Sync + 'a;

/// What the visible sheets show.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// The records, with these names for their drop-down lists.
    Records(&'a Choices<'a>),
    /// The texts of a language file, beside their originals.
    Phrases(&'a [Phrase]),
}

impl WorkbookParts<'_> {
    /// The tables of `dataset`, and the hidden sheet that goes with them.
    pub(crate) fn export(self, format: &dyn Format, dataset: &Dataset) -> Result<(Export, Hidden)> {
        let Self { view, layout, stamping } = self;
        let earlier = if let loreport_sheet::Baseline::Rows(rows, _) = stamping.origin {
            Some(rows)
        } else {
            None
        };
        let tables = || match view {
            View::Records(choices) => Export::for_workbook(format, dataset, choices, earlier),
            View::Phrases(phrases) => {
                Ok(Export::for_translator(phrases, format.schema(dataset).model()))
            }
        };
        let (export, layout) = rayon::join(tables, layout);
        let (mut export, (layout, comments)) = (export?, layout?.unzip());
        let comments = comments.unwrap_or_default();
        let mut stamps = if let (View::Phrases(_), Some(translations)) =
            (view, format.tabular().translations())
        {
            let stamps = export.stamp_translations(&comments);
            export.add_outline(translations, dataset, &comments)?;
            stamps
        } else {
            export.stamp(format, dataset, stamping.origin, &comments)
        };
        stamping.name(&mut stamps, "xlsx");
        let hidden = Hidden {
            format: dataset.format.to_owned(),
            dialect: dataset.dialect.to_owned(),
            sheets: export.sheets(),
            layout: layout.map(|layout| {
                serde_json::value::to_raw_value(&layout).expect("a layout always serialises")
            }),
            stamps: Some(stamps),
            grouping: format
                .hints_for(dataset)
                .grouping
                .map(|grouping| notation::entries([&grouping], "", Model::Typed)),
            source: None,
            file: None,
            records: Vec::new(),
        };
        Ok((export, hidden))
    }
}

/// A csv or tsv file of the records of one kind, and its cells as they read.
pub(crate) fn table(
    context: Context<'_>,
    (format, dataset): (&'static dyn Format, &Dataset),
    kind: &str,
    stamping: Option<Stamping<'_>>,
    (delimiter, path): (char, &Path),
) -> Result<(Vec<u8>, Arc<Sheet>)> {
    let mut export = Export::new(format, dataset, &[kind])?;
    let unmarked = || read_sheet(&Sheet::in_memory(context.formats, path, export.as_book())?);
    let is_clear = format.tabular().kinds(dataset.dialect).first() == Some(&kind)
        && unmarked().is_ok_and(|Input { dataset: back, notes, .. }| {
            // A field may have a name that reads as someone's own word for another.
            let is_foreign =
                notes.iter().any(|note| matches!(note, Note::Importing(Importing::Matched { .. })));
            !is_foreign
                && (back.format, back.dialect) == (dataset.format, dataset.dialect)
                && back.records.first().is_some_and(|first| first.kind() == kind)
        });
    if !is_clear {
        export.mark(dataset);
    }
    stand_alone(context, &mut export, format, dataset, path)?;
    if let Some(Stamping { origin, identity }) = stamping {
        export.stamp_table(format, dataset, origin, |tally| identity(&tally));
    }
    let bytes = loreport_sheet::write_delimited(&export.tables[0], delimiter);
    let sheet =
        Arc::new(Sheet::table(context.formats, path, Source::decode(bytes.clone())?, None)?);
    let of_kind = |all: &Dataset| all.with_records(all.of_kind(kind).cloned().collect());
    let back = read_sheet(&sheet)?.dataset;
    require_same(format, dataset, &of_kind(dataset), &of_kind(&back))?;
    Ok((bytes, sheet))
}

/// A csv or tsv file of the `phrases` of `dataset`.
pub(crate) fn table_for_translator(
    context: Context<'_>,
    (format, dataset): (&'static dyn Format, &Dataset),
    phrases: &[Phrase],
    stamping: Option<Stamping<'_>>,
    (delimiter, path): (char, &Path),
) -> Result<Vec<u8>> {
    let mut export = Export::for_translator_in_one(phrases, format.schema(dataset).model());
    export.mark(dataset);
    if let Some(stamping) = stamping {
        let stamps = export.stamp_translations(&[]);
        export.name_in_heading(&(stamping.identity)(&stamps.id));
    }
    let bytes = loreport_sheet::write_delimited(&export.tables[0], delimiter);
    let sheet =
        Arc::new(Sheet::table(context.formats, path, Source::decode(bytes.clone())?, None)?);
    let back = import(&sheet, Import::onto(format, dataset))?.dataset;
    require_same(format, dataset, dataset, &back)?;
    Ok(bytes)
}

/// Adds the columns that say what a hidden sheet otherwise would.
fn stand_alone(
    context: Context<'_>,
    export: &mut Export,
    format: &'static dyn Format,
    dataset: &Dataset,
    path: &Path,
) -> Result<()> {
    export.state_order(format, dataset)?;
    let sheet = Sheet::in_memory(context.formats, path, export.as_book())?;
    let imported = import(&sheet, Import::onto(format, &dataset.with_records(Vec::new())))?;
    let mut errors = check_input(context, &Input::from_sheet(&sheet, format, imported.dataset));
    errors.retain(|finding| finding.severity == Severity::Error);
    errors.extend(imported.findings);
    export.state_errors(&errors);
    Ok(())
}

fn require_same(
    format: &dyn Format,
    whole: &Dataset,
    data: &Dataset,
    back: &Dataset,
) -> Result<()> {
    let diff = loreport_diff::diff(data, back, format.schema(whole).as_ref());
    let Some(change) = diff.changes.first() else { return Ok(()) };
    let message = format!("{} would not read back from the sheet as it is", change.title());
    let help = "nothing was written; an ordinary .xlsx workbook holds any data";
    Err(Diagnostic::error("read-back", message).help(help).into())
}
