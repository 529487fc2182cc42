//! `convert`: from any input to a carrier or to native files.

mod existing;
mod from_sheet;
mod to_ir;
mod to_native;
mod to_sheet;

use std::path::{Path, PathBuf};

use loreport_ir::{Dataset, Diagnostic, Format, Result};
use loreport_report::printable;

use crate::carrier::Carrier;
use crate::commit::Plan;
use crate::discard::discard;
use crate::error::public;
use crate::formats::{Choice, FORMATS};
use crate::input::{Input, Opened, Origin};
use crate::migrate::{Extras, Translation, translate};
use crate::store::{FileSystem, extension};
use crate::{Colour, Outcome, ReadOptions};

/// How to [`convert`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// How to read the input.
    pub read: ReadOptions,
    /// `FORMAT` or `FORMAT:DIALECT` to convert to, or a carrier for an output that has no name.
    pub to: Option<String>,
    /// Start from this file, and keep its layout, instead of the output.
    pub onto: Option<PathBuf>,
    /// Add and change records, and remove none.
    pub update: bool,
    /// Use no layout at all.
    pub fresh: bool,
    /// The kind of record that a csv or tsv output is to hold, instead of the main one.
    pub kind: Option<String>,
    /// Write every approximated, dropped and filled value here, as JSON, Markdown or HTML.
    pub report: Option<PathBuf>,
    /// Write a starter map here, listing every value that needs a decision.
    pub write_map: Option<PathBuf>,
    /// Write nothing if anything would be approximated, dropped or filled.
    pub strict: bool,
    /// Neither write nor use a residue.
    pub no_residue: bool,
    /// Write even if edits made in a spreadsheet introduce errors.
    pub allow_errors: bool,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Overwrite what looks unrelated, or holds edits that are saved nowhere else.
    pub force: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Converts `input` to `output`, whose extension picks a carrier or else keeps the format.
///
/// If `output` exists and holds the same format, it gets the input's data in its own layout.
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &ConvertOptions,
) -> crate::Result<Outcome> {
    public(|| {
        let opened = Opened::read(&FileSystem, input.as_ref(), &options.read)?;
        let outcome = match &opened {
            Opened::Data(input) => write(input, output.as_ref(), options),
            Opened::Sheet(sheet) => from_sheet::convert(sheet, output.as_ref(), options),
        };
        discard(opened);
        outcome
    })
}

/// Converts data that has been read already.
pub(crate) fn write(input: &Input, output: &Path, options: &ConvertOptions) -> Result<Outcome> {
    match &input.origin {
        Origin::Sheet(sheet) => from_sheet::convert(sheet, output, options),
        _ => Job::new(input, output, options)?.run(),
    }
}

/// What `--to` asks for.
#[derive(Clone, Copy)]
struct Target {
    carrier: Option<Carrier>,
    choice: Option<Choice>,
}

impl Target {
    fn of(options: &ConvertOptions) -> Result<Self> {
        let carrier = options.to.as_deref().and_then(Carrier::named);
        let choice = options.to.as_deref().filter(|_| carrier.is_none());
        Ok(Self { carrier, choice: choice.map(Choice::parse).transpose()? })
    }

    /// The carrier to write, for data that is now in `format`.
    fn carrier(self, format: &dyn Format, output: &Path) -> Option<Carrier> {
        let format = self.choice.map_or(format, |choice| choice.format);
        self.carrier.or_else(|| Carrier::for_output(format, output))
    }
}

/// One conversion, with its target resolved.
struct Job<'a> {
    input: &'a Input,
    output: &'a Path,
    options: &'a ConvertOptions,
    carrier: Option<Carrier>,
    /// The format to write.
    format: &'static dyn Format,
    /// The data to write, in that format.
    dataset: Dataset,
    extras: Extras,
    /// The starting point, if `dataset` is that with a sheet's edits, and so has been read already.
    edited: Option<Input>,
    /// What becomes of a workbook's sidecar, once the output is written.
    sidecar: Plan,
}

impl<'a> Job<'a> {
    fn new(input: &'a Input, output: &'a Path, options: &'a ConvertOptions) -> Result<Self> {
        let target = Target::of(options)?;
        let format = target.choice.map_or(input.format, |choice| choice.format);
        let carrier = target.carrier(format, output);
        require_fitting_name(format, carrier, input, output)?;
        let dialect = target.choice.and_then(|choice| choice.dialect);
        let Translation { dataset, extras } = translate(input, format, dialect, output, options)?;
        Ok(Self {
            input,
            output,
            options,
            carrier,
            format,
            dataset,
            extras,
            edited: None,
            sidecar: Plan::default(),
        })
    }

    fn run(mut self) -> Result<Outcome> {
        let mut outcome = match self.carrier {
            None => self.write_native(),
            Some(Carrier::Ir) => self.write_ir(),
            Some(carrier) => self.write_sheet(carrier),
        }?;
        let notes = self.input.notes.iter().chain(&self.extras.notes);
        outcome.notes.splice(..0, notes.map(|note| printable(note).into_owned()));
        Ok(outcome)
    }
}

/// Refuses to put one syntax in a file named for another, which no game would load.
fn require_fitting_name(
    format: &dyn Format,
    carrier: Option<Carrier>,
    input: &Input,
    output: &Path,
) -> Result<()> {
    let extension = extension(output);
    if carrier == Some(Carrier::Ods) || matches!(extension.as_str(), "xls" | "xlsm" | "xlsb") {
        let xlsx = output.with_extension("xlsx");
        let help = format!("write \"{}\", which every spreadsheet program opens", xlsx.display());
        let message = "loreport writes workbooks only as .xlsx";
        let problem = Diagnostic::error("wrong-extension", message).in_file(output.display());
        return Err(problem.help(help).into());
    }
    let uses = |format: &dyn Format| format.about().extensions.contains(&extension.as_str());
    let others: Vec<_> = FORMATS.iter().filter(|it| uses(**it)).map(|it| it.about().name).collect();
    if carrier.is_some() || uses(format) || (others.is_empty() && extension != "json") {
        return Ok(());
    }
    let command = format!("loreport convert \"{}\"", input.path.display());
    let ir_name = output.with_extension("lore.json");
    let mut ways =
        vec![format!("for JSON that converts back: {command} \"{}\"", ir_name.display())];
    ways.retain(|_| extension == "json");
    ways.extend(others.first().map(|other| {
        format!("for another game's format: {command} \"{}\" --to {other}", output.display())
    }));
    let (name, usual) = (format.about().name, format.about().extensions[0]);
    let message = format!("{name} data is stored in .{usual} files, not in .{extension} files");
    let problem = Diagnostic::error("wrong-extension", message).in_file(output.display());
    Err(problem.help(ways.join("; ")).into())
}
