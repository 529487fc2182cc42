//! `loreport log`.

use std::path::PathBuf;

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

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
        let history =
            loreport::history::log(&self.path, self.name.as_deref(), &self.reading.into())?;
        let output = self.output.path();
        terminal.deliver(history.to_text(terminal.colour(output)), output, &[self.path])?;
        Ok(Status::Clean)
    }
}
