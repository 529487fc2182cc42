//! `loreport log`.

use std::path::PathBuf;

use crate::shared_args::{Output, Reading};
use crate::terminal::Terminal;
use crate::{Finished, Status};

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
        let session = loreport::Session::on_disk();
        let history = session.log(&self.path, self.name.as_deref(), &options)?;
        let text = history.to_text(terminal.colour(self.output.path()));
        terminal.deliver(&session, text, self.output.path())?;
        Ok(Status::Clean)
    }
}
