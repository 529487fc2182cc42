//! `convert`: from any input to a carrier or to native files.

mod existing;
mod to_carrier;
mod to_native;

use std::path::{Path, PathBuf};

use loreport_ir::{Dataset, Diagnostic, Format, Result};

use crate::carrier::Carrier;
use crate::error::public;
use crate::formats::{Choice, FORMATS};
use crate::input::Input;
use crate::migrate::{Extras, Translation, translate};
use crate::store::extension;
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
    public(|| write(&Input::open(input.as_ref(), &options.read)?, output.as_ref(), options))
}

/// One conversion, with its target resolved.
struct Job<'a> {
    input: &'a Input,
    output: &'a Path,
    options: &'a ConvertOptions,
    /// The format to write.
    format: &'static dyn Format,
    /// The data to write, in that format.
    dataset: Dataset,
    extras: Extras,
}

pub(crate) fn write(input: &Input, output: &Path, options: &ConvertOptions) -> Result<Outcome> {
    let named_carrier = options.to.as_deref().and_then(Carrier::named);
    let choice = options.to.as_deref().filter(|_| named_carrier.is_none());
    let choice = choice.map(Choice::parse).transpose()?;
    let format = choice.map_or(input.format, |choice| choice.format);
    let extension = extension(output);
    // A csv is one of UniForge's own files, and a carrier for every other format.
    let is_native = extension != "json" && format.about().extensions.contains(&extension.as_str());
    let carrier = named_carrier.or_else(|| Carrier::of(output).filter(|_| !is_native));
    if carrier.is_none() {
        require_fitting_name(format, input, output)?;
    }
    let dialect = choice.and_then(|choice| choice.dialect);
    let Translation { dataset, extras } = translate(input, format, dialect, output, options)?;
    let notes = [input.notes.clone(), extras.notes.clone()].concat();
    let job = Job { input, output, options, format, dataset, extras };
    let mut outcome = match carrier {
        Some(carrier) => job.write_carrier(carrier),
        None => job.write_native(),
    }?;
    outcome.notes.splice(..0, notes);
    Ok(outcome)
}

/// Refuses to put one syntax in a file named for another, which no game would load.
fn require_fitting_name(format: &dyn Format, input: &Input, output: &Path) -> Result<()> {
    let extension = extension(output);
    let uses = |format: &dyn Format| format.about().extensions.contains(&extension.as_str());
    let others: Vec<_> = FORMATS.iter().filter(|it| uses(**it)).map(|it| it.about().name).collect();
    if uses(format) || (others.is_empty() && extension != "json") {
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
