//! Makes workbooks and tables. Each is read back and compared with the data before it is returned.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::map::Map;
use loreport_ir::translation::Phrase;
use loreport_ir::{Dataset, Diagnostic, Format, Result, Severity};
use loreport_sheet::{Baseline, Choices, Export, Import, kinds_of};
use loreport_syntax::Source;

use crate::check::check_input;
use crate::native::StoredLayout;
use crate::read::{Sheet, import, read_cells, read_sheet};
use crate::stored::pieces;
use crate::{Context, Input};

/// An xlsx file of `dataset`, and that file as it reads.
pub(crate) fn workbook(
    context: Context<'_>,
    format: &'static dyn Format,
    dataset: &Dataset,
    hidden: Hidden<'_>,
    path: &Path,
) -> Result<(Vec<u8>, Input)> {
    // The cells are held twice: as they are written, and as they are read back.
    loreport_ir::limits::require_manageable(dataset, 2)
        .map_err(|error| error.in_file(path.display()))?;
    let (export, baseline) = match hidden {
        Hidden::Nothing => {
            let mut export = Export::new(format, dataset, &kinds_of(format, dataset))?;
            export.mark(dataset);
            stand_alone(context, &mut export, format, dataset, path)?;
            (export, None)
        }
        Hidden::Baseline { view, layout, source } => {
            let (export, baseline) = view.with_baseline(format, dataset, layout)?;
            let source = source.map(|source| to_json(&pieces::split(dataset, source)));
            (export, Some(Baseline { source, ..baseline }))
        }
    };
    let examples = match hidden {
        Hidden::Baseline { view: View::Phrases(_), .. } => &[],
        _ => format.tabular().examples(dataset.dialect),
    };
    let bytes = loreport_sheet::write_xlsx(export, examples, baseline.as_ref())?;
    let sheet = Sheet::workbook(context.formats, path, &bytes, None, Map::default())?;
    let back = read_back(&sheet, dataset)?;
    Ok((bytes, back))
}

/// The data in a workbook that was just made, which must be `dataset`.
pub(crate) fn read_back(sheet: &Arc<Sheet>, dataset: &Dataset) -> Result<Input> {
    let back = read_cells(sheet, false)?;
    if back.dataset != *dataset {
        require_same(back.format, dataset, dataset, &back.dataset)?;
    }
    Ok(back)
}

/// What a workbook keeps in its hidden sheet.
#[derive(Clone, Copy)]
pub(crate) enum Hidden<'a> {
    /// It has no hidden sheet.
    Nothing,
    /// The data and its layout. The other sheets can then show any view of the data.
    Baseline {
        view: View<'a>,
        layout: &'a MakeLayout<'a>,
        /// What the data was derived from, if it does not stand in a file as it is.
        source: Option<&'a Dataset>,
    },
}

/// Works out the layout of the data, if it has one. That is done while the tables are made.
pub(crate) type MakeLayout<'a> = dyn Fn() -> Result<Option<StoredLayout>> + Sync + 'a;

/// What the visible sheets show.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// The records, with these names for their drop-down lists.
    Records(&'a Choices<'a>),
    /// The texts of a language file, beside their originals.
    Phrases(&'a [Phrase]),
}

impl View<'_> {
    /// The tables of this view of `dataset`, and the baseline that goes with them.
    pub(crate) fn with_baseline(
        self,
        format: &dyn Format,
        dataset: &Dataset,
        layout: &MakeLayout<'_>,
    ) -> Result<(Export, Baseline)> {
        let tables = || match self {
            Self::Records(choices) => Export::with_baseline(format, dataset, choices),
            Self::Phrases(phrases) => {
                Ok(Export::for_translator(phrases, format.schema(dataset).model()))
            }
        };
        let (export, layout) = rayon::join(tables, layout);
        let (export, layout) = (export?, layout?);
        let baseline = Baseline {
            format: dataset.format.to_owned(),
            dialect: dataset.dialect.to_owned(),
            sheets: export
                .tables
                .iter()
                .map(|table| (table.name.clone(), table.kind.clone()))
                .collect(),
            layout: layout.as_ref().map(to_json),
            source: None,
            file: None,
            records: dataset.records.iter().map(|record| record.fields.clone()).collect(),
        };
        Ok((export, baseline))
    }
}

fn to_json(value: &impl serde::Serialize) -> Box<serde_json::value::RawValue> {
    serde_json::value::to_raw_value(value).expect("stored values always serialise")
}

/// A csv or tsv file of the records of one kind, and its cells as they read.
pub(crate) fn table(
    context: Context<'_>,
    format: &'static dyn Format,
    dataset: &Dataset,
    kind: &str,
    delimiter: char,
    path: &Path,
) -> Result<(Vec<u8>, Arc<Sheet>)> {
    let mut export = Export::new(format, dataset, &[kind])?;
    let unmarked = || read_sheet(&Sheet::in_memory(context.formats, path, export.as_book())?);
    let is_clear = format.tabular().kinds(dataset.dialect).first() == Some(&kind)
        && unmarked().is_ok_and(|Input { dataset: back, .. }| {
            (back.format, back.dialect) == (dataset.format, dataset.dialect)
                && back.records.first().is_some_and(|first| first.kind() == kind)
        });
    if !is_clear {
        export.mark(dataset);
    }
    stand_alone(context, &mut export, format, dataset, path)?;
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
    format: &'static dyn Format,
    dataset: &Dataset,
    phrases: &[Phrase],
    delimiter: char,
    path: &Path,
) -> Result<Vec<u8>> {
    let mut export = Export::for_translator_in_one(phrases, format.schema(dataset).model());
    export.mark(dataset);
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
