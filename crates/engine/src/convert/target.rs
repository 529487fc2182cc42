//! What `--to` and the output's name ask for.

use std::path::Path;

use loreport_ir::{Dataset, Diagnostic, Format, Result};

use crate::carrier::Carrier;
use crate::files::extension;
use crate::formats::{Choice, Formats};
use crate::options::ConvertOptions;

/// What `--to` asks for: a carrier, a format, or neither.
#[derive(Clone, Copy)]
pub(super) struct Target {
    carrier: Option<Carrier>,
    pub(super) choice: Option<Choice>,
}

impl Target {
    pub(super) fn parse(formats: Formats, to: Option<&str>) -> Result<Self> {
        let carrier = to.and_then(Carrier::named);
        let choice = match to {
            Some(to) if carrier.is_none() => Some(formats.choice(to)?),
            _ => None,
        };
        Ok(Self { carrier, choice })
    }

    /// The format to write, for data that is now in `format`.
    pub(super) fn format(self, format: &'static dyn Format) -> &'static dyn Format {
        self.choice.map_or(format, |choice| choice.format)
    }

    /// The carrier to write, for data that is now in `format`.
    pub(super) fn carrier(self, format: &'static dyn Format, output: &Path) -> Option<Carrier> {
        self.carrier.or_else(|| Carrier::for_output(self.format(format), output))
    }

    /// Whether the output is a workbook, whatever the data is.
    pub(super) fn is_workbook(self, output: &Path) -> bool {
        self.carrier.or_else(|| Carrier::of(output)) == Some(Carrier::Xlsx)
    }

    /// Whether data that is now in `format` goes into a workbook or a table.
    pub(super) fn is_sheet(self, format: &'static dyn Format, output: &Path) -> bool {
        self.carrier(format, output).is_some_and(|carrier| carrier != Carrier::Ir)
    }

    /// Whether `--to` leaves data like `dataset` in its format and dialect.
    pub(super) fn accepts(self, dataset: &Dataset) -> bool {
        self.choice.is_none_or(|choice| {
            choice.format.about().name == dataset.format
                && choice.dialect.is_none_or(|dialect| dialect == dataset.dialect)
        })
    }
}

/// Refuses to put one syntax in a file named for another, which no game would load.
pub(super) fn require_fitting_name(
    formats: Formats,
    format: &dyn Format,
    carrier: Option<Carrier>,
    input: &Path,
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
    let others: Vec<_> = formats
        .iter()
        .filter(|other| uses(*other) && !other.is_fallback())
        .map(|other| other.about().name)
        .collect();
    if carrier.is_some() || uses(format) || (others.is_empty() && extension != "json") {
        return Ok(());
    }
    let command = format!("loreport convert \"{}\"", input.display());
    let ir_name = output.with_extension("lore.json");
    let mut ways = Vec::new();
    if extension == "json" {
        ways.push(format!("for JSON that converts back: {command} \"{}\"", ir_name.display()));
    }
    ways.extend(others.first().map(|other| {
        format!("for another game's format: {command} \"{}\" --to {other}", output.display())
    }));
    let (name, usual) = (format.about().name, format.about().extensions[0]);
    let message = format!("{name} data is stored in .{usual} files, not in .{extension} files");
    let problem = Diagnostic::error("wrong-extension", message).in_file(output.display());
    Err(problem.help(ways.join("; ")).into())
}

/// Refuses a `--delimiter` that is none of those which can be read back, or an output that has none.
pub(super) fn require_usable_delimiter(options: &ConvertOptions, output: &Path) -> Result<()> {
    let Some(delimiter) = options.delimiter else { return Ok(()) };
    let carrier = options.to.as_deref().and_then(Carrier::named).or(Carrier::of(output));
    let (message, help) = match (delimiter, carrier) {
        (',' | ';' | '|', Some(Carrier::Csv)) | ('\t', Some(Carrier::Tsv)) => return Ok(()),
        (_, Some(Carrier::Csv)) => {
            ("a csv's delimiter is `,`, `;` or `|`", "for tabs, end the output's name with .tsv")
        }
        _ => ("--delimiter is for a csv output", "end the output's name with .csv"),
    };
    Err(Diagnostic::error("bad-delimiter", message).help(help).in_file(output.display()).into())
}
