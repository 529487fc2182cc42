//! `loreport check`.

use std::path::PathBuf;

use loreport::{CheckOptions, Session};

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Find what the game would reject or silently ignore
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport check mentors.xml
  loreport check data/ --format json
  loreport check data/ --since main --format github")]
pub(crate) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How to write the findings [default: json if OUT ends so, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Chummer's own data file or folder: try the layers in PATH on it, or list what a language file leaves untranslated
    #[arg(long, value_name = "BASE")]
    base: Option<PathBuf>,
    /// Report only what is new since this earlier copy or git revision
    #[arg(long, value_name = "OLD")]
    since: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for a GitHub Actions workflow
    Github,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = CheckOptions::default();
        options.read = self.reading.into();
        options.base = self.base;
        let session = Session::on_disk();
        let findings = match &self.since {
            Some(old) => session.check_since(old, &self.paths, &options)?,
            None => session.check(&self.paths, &options)?,
        };

        let text = match self.format.unwrap_or(if self.output.is_json() {
            Format::Json
        } else {
            Format::Text
        }) {
            Format::Text => findings.to_text(terminal.colour(self.output.path())),
            Format::Json => findings.to_json(),
            Format::Github => findings.to_github(),
        };
        terminal.deliver(&session, text, self.output.path())?;
        let mut status = Status::found_if(findings.has_errors());
        for unreadable in findings.unreadable() {
            terminal.say(&format!("not checked: {unreadable}"));
            status = Status::Trouble;
        }
        Ok(status)
    }
}
