//! `loreport diff`.

use std::path::{Path, PathBuf};

use loreport::{DiffFormat, DiffOptions, ReportOptions, Session};

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Report what changed between two versions, record by record
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport diff old/mentors.xml new/mentors.xml
  loreport diff v1.2:data/mentors.xml data/mentors.xml     against a git revision
  loreport diff v1.2:data v1.3:data --format markdown      release notes for a whole folder
  loreport diff v1.2:data v1.3:data --summary              the same on one page
  loreport diff main...topic --summary                     what a branch has changed
  loreport diff old/ new/ --only weapon.cost               price changes alone
  loreport diff old/ new/ -o changes.html                  a page with search and filters
  loreport diff old/ new/ -o changes.xlsx                  a row for each changed value, also as .csv
  loreport diff old/mentors.xml new/mentors.xml --format json -o fix.patch.json")]
pub(crate) struct Args {
    /// The earlier version: a file, a folder, or REVISION:PATH in git. Or both, as main...topic
    old: PathBuf,
    /// The later version. After a range, the path to compare [default: the whole repository]
    new: Option<PathBuf>,
    /// How to write the report [default: by OUT's extension, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Fit one page: counts by table, what breaks, what is new, and as many changes as there is room for
    #[arg(long)]
    summary: bool,
    /// Report only these kinds and fields, such as weapon,cost or weapon.cost
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out these kinds and fields
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip: Vec<String>,
    /// Exit with 1 even if only comments, spacing or other presentation differs
    #[arg(long)]
    exact: bool,
    /// Chummer custom data folders: report what the changes break in them
    #[arg(long, value_name = "FOLDER", num_args = 1..)]
    layers: Vec<PathBuf>,
    /// Chummer language files: report what the changes break in them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    lang: Vec<PathBuf>,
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
    /// Release notes
    #[value(alias = "md")]
    Markdown,
    /// One page that needs no other file
    Html,
}

impl Format {
    fn of(output: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(output.extension()?.to_str()?, true).ok()
    }
}

fn is_table(output: &Path) -> bool {
    output.extension().is_some_and(|own| {
        ["xlsx", "csv", "tsv"].iter().any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = DiffOptions::default();
        options.read = self.reading.into();
        options.layers = self.layers;
        options.languages = self.lang;
        let session = Session::on_disk();
        let diff = match &self.new {
            Some(new) => session.diff(&self.old, new, &options)?,
            None => session.diff_range(&self.old, &options)?,
        };
        let output = self.output.path();
        let mut wanted = ReportOptions::default();
        wanted.format = match self.format.or_else(|| Format::of(output?)) {
            Some(Format::Text) | None => DiffFormat::Text,
            Some(Format::Json) => DiffFormat::Json,
            Some(Format::Markdown) => DiffFormat::Markdown,
            Some(Format::Html) => DiffFormat::Html,
        };
        wanted.colour = terminal.colour(output);
        (wanted.summary, wanted.only, wanted.skip) = (self.summary, self.only, self.skip);
        let (plan, data_differs, unmatched) = if let Some(output) =
            output.filter(|output| is_table(output) && self.format.is_none() && !self.summary)
        {
            let mut table = diff.table(&wanted);
            let (data_differs, unmatched) =
                (table.data_differs, std::mem::take(&mut table.unmatched));
            (session.save_table(output, table)?, data_differs, unmatched)
        } else {
            let report = diff.report(&wanted)?;
            (
                session.save_report(self.output.or_stdout(), report.text)?,
                report.data_differs,
                report.unmatched,
            )
        };
        terminal.report(&plan.commit_to_disk()?);
        for name in unmatched {
            terminal.say(&format!("no change matches {name:?}"));
        }
        let mut status =
            Status::found_if(data_differs || (self.exact && diff.presentation_differs()));
        for unreadable in diff.unreadable() {
            terminal.say(&format!("not compared: {unreadable}"));
            status = Status::Trouble;
        }
        // The program is about to end, and freeing two large trees would only delay that.
        std::mem::forget(diff);
        Ok(status)
    }
}
