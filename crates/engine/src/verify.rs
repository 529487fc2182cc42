//! `verify`: takes the user's own data through each carrier and back, in memory.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use loreport_ir::{Diagnostic, Result};
use loreport_report::printable;
use loreport_sheet::{Comment, Import};
use loreport_syntax::{Encoding, Source};

use crate::check::each_dataset;
use crate::native::{Basis, NativeFile, StoredLayout};
use crate::read::{Sheet, import};
use crate::stored::ir_file;
use crate::stored::ir_file::IrFile;
use crate::verify::sheets::Stamping;
use crate::write::sheets;
use crate::{Context, Input, ReadOptions, native};

/// What verifying found for one dataset.
#[derive(Clone, Debug)]
pub struct Proof {
    subject: String,
    trials: Vec<RoundTrip>,
}

/// One way there and back.
#[derive(Clone, Debug)]
struct RoundTrip {
    route: String,
    claim: &'static str,
    failure: Option<String>,
}

impl Proof {
    /// Whether the data survived every route.
    pub fn holds(&self) -> bool {
        self.trials.iter().all(|trial| trial.failure.is_none())
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", printable(&self.subject))?;
        self.trials.iter().try_for_each(|RoundTrip { route, claim, failure }| match failure {
            None => writeln!(out, "  ok      {}: {claim}", printable(route)),
            Some(failure) => {
                writeln!(out, "  FAILED  {}: {}", printable(route), printable(failure))
            }
        })
    }
}

/// Proves that each dataset in `paths`, or under them, comes back whole from each carrier. There
/// is one result for each dataset, and no file is written.
pub fn verify(
    context: Context<'_>,
    paths: &[&Path],
    options: &ReadOptions,
) -> Result<Vec<Result<Proof>>> {
    let results = each_dataset(context, paths, options, |input| prove(context, &input))?;
    Ok(results.into_iter().map(Result::flatten).collect())
}

fn prove(context: Context<'_>, input: &Input) -> Result<Proof> {
    let Some(files) = &input.as_native()? else {
        // Data that never was a file first gets what only a file has, such as a root element.
        let files = input.render(&input.dataset, Basis::Fresh)?;
        let hints = input.format.hints_for(&input.dataset);
        return prove(context, &Input::from_files(&input.path, input.format, files, &hints)?);
    };
    let layout = StoredLayout::of(input.format, &input.dataset, files)?;
    let through_ir = |layout| {
        let text = ir_file::write(input.format, &input.dataset, layout, None)?;
        let source = Source::new(text, Encoding::default());
        let IrFile { format, dataset, layout, .. } = ir_file::read(context.formats, &source)?;
        native::render(format, &dataset, layout.as_ref().map_or(Basis::Fresh, Basis::Layout))
    };
    // Of a file that loreport can only read, the data is all that can come back.
    let has_bytes = files.iter().all(|file| file.parsed.syntax.is_writable());
    let unchanged = |route, back: Result<Vec<NativeFile>>| {
        if has_bytes {
            RoundTrip::of(
                route,
                "same bytes",
                back.and_then(|back| same_bytes(input, files, &back)),
            )
        } else {
            RoundTrip::of(route, "same data", back.and_then(|back| same_data(input, back)))
        }
    };
    let tables = tables(context, input);
    let trials = vec![
        unchanged("IR file", through_ir(Some(&layout))),
        RoundTrip::of(
            "IR file without layout",
            "same data",
            through_ir(None).and_then(|back| same_data(input, back)),
        ),
        unchanged("xlsx", through_xlsx(context, input, &layout)),
        RoundTrip::of("csv", "same data", tables.as_ref().map(|_| ()).map_err(Clone::clone)),
        unchanged(
            "csv onto the original",
            tables.and_then(|tables| through_csv(input, files, &tables)),
        ),
    ];
    let (dataset, path) = (&input.dataset, input.path.display());
    let count = loreport_ir::wording::count(dataset.items().count(), "record");
    Ok(Proof {
        subject: format!("{path} ({}:{}, {count})", dataset.format, dataset.dialect),
        trials,
    })
}

fn through_xlsx(
    context: Context<'_>,
    input: &Input,
    layout: &(StoredLayout, Vec<Comment>),
) -> Result<Vec<NativeFile>> {
    let (_, back) = sheets::workbook(
        context,
        input.format,
        &input.dataset,
        Some(sheets::WorkbookParts {
            view: sheets::View::Records(&|_| Vec::new()),
            layout: &|| Ok(Some(layout.clone())),
            stamping: Stamping::of(&input.dataset),
        }),
        &input.path,
    )?;
    back.render(&back.dataset, back.basis())
}

/// The csv of each kind of record. Each has been read back by itself, and compared with the data.
fn tables(context: Context<'_>, input: &Input) -> Result<Vec<Arc<Sheet>>> {
    let table = |kind| {
        sheets::table(context, (input.format, &input.dataset), kind, None, (',', &input.path))
    };
    let kinds = loreport_sheet::kinds_of(input.format, &input.dataset);
    kinds.into_iter().map(|kind| Ok(table(kind)?.1)).collect()
}

fn through_csv(
    input: &Input,
    files: &[NativeFile],
    tables: &[Arc<Sheet>],
) -> Result<Vec<NativeFile>> {
    let mut dataset = input.dataset.clone();
    for table in tables {
        dataset = import(table, Import::onto(input.format, &dataset))?.dataset;
    }
    input.render(&dataset, Basis::Files(files))
}

impl RoundTrip {
    fn of(route: impl Into<String>, claim: &'static str, result: Result<()>) -> Self {
        Self { route: route.into(), claim, failure: result.err().map(|error| error.to_string()) }
    }
}

fn mismatch(message: String) -> Result<()> {
    Err(Diagnostic::error("read-back", message).into())
}

fn same_bytes(input: &Input, files: &[NativeFile], back: &[NativeFile]) -> Result<()> {
    let pairs = native::pair(input.format, &native::documents(back), &native::documents(files));
    for (file, at) in files.iter().zip(pairs) {
        let (name, source) = (file.path.display(), &file.parsed.source);
        let Some(other) = at.map(|at| &back[at].parsed.source) else {
            return mismatch(format!("{name} did not come back"));
        };
        if source.bytes()? != other.bytes()? {
            let shared = source.text.bytes().zip(other.text.bytes()).take_while(|(a, b)| a == b);
            return mismatch(format!(
                "{name} differs from line {}",
                source.line(shared.count() as u32)
            ));
        }
    }
    if back.len() > files.len() { mismatch("a file too many came back".to_owned()) } else { Ok(()) }
}

fn same_data(input: &Input, back: Vec<NativeFile>) -> Result<()> {
    let hints = input.format.hints_for(&input.dataset);
    let back = Input::from_files(&input.path, input.format, back, &hints)?;
    match loreport_diff::diff(&input.dataset, &back.dataset, input.schema().as_ref())
        .changes
        .first()
    {
        Some(change) => mismatch(format!("{} came back {}", change.title(), change.op().as_str())),
        None => Ok(()),
    }
}
