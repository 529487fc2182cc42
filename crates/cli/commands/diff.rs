//! `loreport diff`.

use std::path::PathBuf;

use loreport::{DiffFormat, DiffOptions};

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Report what changed between two versions, record by record
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport diff old/mentors.xml new/mentors.xml
  loreport diff old/mentors.xml new/mentors.xml --format json -o fix.patch.json")]
pub(crate) struct Args {
    /// The earlier version
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// How to write the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 even if only comments, spacing or other presentation differs
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For programs, and the patch that `loreport patch` applies
    Json,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = DiffOptions::default();
        options.read = self.reading.into();
        let diff = loreport::diff(&self.old, &self.new, &options)?;
        let format = match self.format {
            Format::Text => DiffFormat::Text,
            Format::Json => DiffFormat::Json,
        };
        let output = self.output.path();
        terminal.deliver(diff.render(format, terminal.colour(output))?, output)?;
        Ok(Status::found_if(diff.data_differs() || (self.exact && diff.presentation_differs())))
    }
}
