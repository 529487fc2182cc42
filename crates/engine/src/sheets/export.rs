//! Makes workbooks and tables. Each is read back and compared with the data before it is returned.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::map::Map;
use loreport_ir::{Dataset, Diagnostic, Format, Result, Severity};
use loreport_sheet::{Baseline, Export, Import, kinds_of};
use loreport_syntax::Source;

use super::import::{import, read, read_cells};
use crate::carrier::Sheet;
use crate::context::Context;
use crate::input::Input;
use crate::native::StoredLayout;
use crate::rules::check_input;

/// An xlsx file of `dataset`, and that file as it reads.
pub(crate) fn workbook(
    context: Context<'_>,
    format: &'static dyn Format,
    dataset: &Dataset,
    hidden: Hidden<'_>,
    path: &Path,
) -> Result<(Vec<u8>, Input)> {
    let (export, layout) = rayon::join(
        || Export::new(format, dataset, &kinds_of(format, dataset)),
        || match hidden {
            Hidden::Nothing => Ok(None),
            Hidden::Baseline(layout) => layout(),
        },
    );
    let (mut export, layout) = (export?, layout?);
    let baseline = match hidden {
        Hidden::Nothing => {
            export.mark(dataset);
            stand_alone(context, &mut export, format, dataset, path)?;
            None
        }
        Hidden::Baseline(_) => {
            export.leave_out_bulk();
            Some(Baseline {
                format: dataset.format.to_owned(),
                dialect: dataset.dialect.to_owned(),
                sheets: export.tables.iter().map(|it| (it.name.clone(), it.kind.clone())).collect(),
                layout: layout.as_ref().map(|it| {
                    serde_json::value::to_raw_value(it).expect("a layout always serialises")
                }),
                records: dataset.records.iter().map(|record| record.fields.clone()).collect(),
            })
        }
    };
    let examples = format.tabular().examples(dataset.dialect);
    let bytes = loreport_sheet::write_xlsx(export, examples, baseline.as_ref())?;
    let back = read_cells(
        context,
        &Sheet::workbook(context.formats, path, &bytes, None, Map::default())?,
        false,
    )?;
    if back.dataset != *dataset {
        require_same(format, dataset, dataset, &back.dataset)?;
    }
    Ok((bytes, back))
}

/// What a workbook keeps in its hidden sheet.
pub(crate) enum Hidden<'a> {
    /// It has no hidden sheet.
    Nothing,
    /// The data, and its layout if it has one, which is worked out while the tables are.
    Baseline(&'a (dyn Fn() -> Result<Option<StoredLayout>> + Sync)),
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
    let unmarked = || read(context, &Sheet::in_memory(context.formats, path, export.as_book())?);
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
    let back = read(context, &sheet)?.dataset;
    require_same(format, dataset, &of_kind(dataset), &of_kind(&back))?;
    Ok((bytes, sheet))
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
    let imported =
        import(context, &sheet, Import::onto(format, &dataset.with_records(Vec::new())))?;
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
    let help = "nothing was written; an .xlsx workbook without --fresh holds any data";
    Err(Diagnostic::error("read-back", message).help(help).into())
}
