//! Makes workbooks and tables. Each is read back and compared with the data before it is returned.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::{Dataset, Diagnostic, Format, Result, Severity};
use loreport_sheet::{Baseline, Export, Import, kinds_of};
use loreport_syntax::Source;

use super::Sheet;
use crate::check::check_input;
use crate::input::Input;
use crate::stored::ir_file::StoredLayout;

/// An xlsx file of `dataset`, and that file as it reads.
pub(crate) fn workbook(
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
            stand_alone(&mut export, format, dataset, path)?;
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
    let examples = format.examples(dataset.dialect);
    let bytes = loreport_sheet::write_xlsx(export, examples, baseline.as_ref())?;
    let back = Sheet::workbook(path, &bytes, None)?.read(false)?;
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
    format: &'static dyn Format,
    dataset: &Dataset,
    kind: &str,
    is_tabbed: bool,
    path: &Path,
) -> Result<(Vec<u8>, Arc<Sheet>)> {
    let mut export = Export::new(format, dataset, &[kind])?;
    let unmarked = || Sheet::in_memory(path, export.as_book())?.open();
    let is_clear = format.kinds(dataset.dialect).first() == Some(&kind)
        && unmarked().is_ok_and(|Input { dataset: back, .. }| {
            (back.format, back.dialect) == (dataset.format, dataset.dialect)
                && back.records.first().is_some_and(|first| first.kind() == kind)
        });
    if !is_clear {
        export.mark(dataset);
    }
    stand_alone(&mut export, format, dataset, path)?;
    let bytes =
        loreport_sheet::write_delimited(&export.tables[0], if is_tabbed { '\t' } else { ',' });
    let sheet = Arc::new(Sheet::table(path, Source::decode(bytes.clone())?, None)?);
    let of_kind = |all: &Dataset| all.with_records(all.of_kind(kind).cloned().collect());
    let back = Arc::clone(&sheet).open()?.dataset;
    require_same(format, dataset, &of_kind(dataset), &of_kind(&back))?;
    Ok((bytes, sheet))
}

/// Adds the columns that say what a hidden sheet otherwise would.
fn stand_alone(
    export: &mut Export,
    format: &'static dyn Format,
    dataset: &Dataset,
    path: &Path,
) -> Result<()> {
    export.state_order(format, dataset)?;
    let sheet = Sheet::in_memory(path, export.as_book())?;
    let imported = sheet.import(Import::onto(format, &dataset.with_records(Vec::new())))?;
    let mut errors = check_input(&sheet.input(format, imported.dataset));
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
