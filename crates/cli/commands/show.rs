//! `loreport show`.

use std::path::PathBuf;

use loreport::Session;

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Print records for a person to read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loreport show mentors.xml Heron")]
pub(crate) struct Args {
    /// The dataset
    path: PathBuf,
    /// Show only the records with this id, name or part of a name, and where they are used
    name: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let session = Session::on_disk();
        let data = session.read(&self.path, &self.reading.into())?;
        data.notes().for_each(|note| terminal.note(note));
        let text =
            session.show(&data, self.name.as_deref(), terminal.colour(self.output.path()))?;
        terminal.deliver(&session, text, self.output.path())?;
        Ok(Status::Clean)
    }
}
