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
  loreport check data/ --skip missing-field,unknown-word
  loreport check data/ --fix --dry-run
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
    /// Leave out the findings with these codes
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    skip: Vec<String>,
    /// Make the corrections that are certain, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix: write nothing, and print what would change
    #[arg(long, requires = "fix", conflicts_with_all = ["format", "output"])]
    dry_run: bool,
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
        options.skip = self.skip;
        let session = Session::on_disk();
        let check = || match &self.since {
            Some(old) => session.check_since(old, &self.paths, &options),
            None => session.check(&self.paths, &options),
        };
        let mut findings = check()?;
        if self.fix {
            let mut how = loreport::FixOptions::default();
            (how.read, how.dry_run, how.colour) =
                (options.read.clone(), self.dry_run, terminal.colour(None));
            match session.fix(&findings, &how)? {
                Some(plan) => _ = terminal.report(&plan.commit_to_disk()?),
                None => terminal
                    .say("no finding has a correction that is certain, so nothing was changed"),
            }
            if self.dry_run {
                return Ok(status(&findings, terminal));
            }
            findings = check()?;
        }

        let text = match self.format.unwrap_or(if self.output.is_json() {
            Format::Json
        } else {
            Format::Text
        }) {
            Format::Text => findings.to_text(terminal.colour(self.output.path())),
            Format::Json => findings.to_json(),
            Format::Github => findings.with_repository_paths().to_github(),
        };
        terminal.deliver(&session, text, self.output.path())?;
        Ok(status(&findings, terminal))
    }
}

/// Names what could not be checked, and gives the exit code.
fn status(findings: &loreport::Findings, terminal: &Terminal) -> Status {
    let mut status = Status::found_if(findings.has_errors());
    for unreadable in findings.unreadable() {
        terminal.say(&format!("not checked: {unreadable}"));
        status = Status::Trouble;
    }
    status
}
