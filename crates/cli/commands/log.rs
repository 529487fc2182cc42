//! `loreport log`.

use std::path::PathBuf;

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::Terminal;

/// Follow a dataset, or one record, through git history
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport log data/mentors.xml
  loreport log data/mentors.xml Heron")]
pub(crate) struct Args {
    /// A file, or a dataset's folder, in a git repository
    path: PathBuf,
    /// An id or a name that the record has or once had, or a part of the name
    name: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let options = loreport::ReadOptions::from(self.reading);
        let history = loreport::history::log(&self.path, self.name.as_deref(), &options)?;
        let text = history.to_text(terminal.colour(self.output.path()));
        let subjects: Vec<_> = [self.path].into_iter().chain(options.map).collect();
        Ok(terminal.report(&loreport::save_report(self.output.or_stdout(), text, &subjects)?))
    }
}
