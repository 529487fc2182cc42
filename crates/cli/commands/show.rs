//! `loreport show`.

use std::path::PathBuf;

use loreport::Session;

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Print records for a person or a program to read
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  loreport show mentors.xml Heron\n  loreport show data --format json"
)]
pub(crate) struct Args {
    /// The dataset; for JSON, also a folder of them
    path: PathBuf,
    /// Show only the records with this id, name or part of a name, and where they are used
    name: Option<String>,
    /// How to write the records [default: json if OUT ends so, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// Each record's fields, and what it shares with other games
    Json,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let session = Session::on_disk();
        if self.format.map_or(self.output.is_json(), |format| format == Format::Json) {
            let records =
                session.records(&self.path, self.name.as_deref(), &self.reading.into())?;
            terminal.deliver(&session, records.to_json(), self.output.path())?;
            return Ok(Status::Clean);
        }
        let data = session.read(&self.path, &self.reading.into())?;
        data.notes().for_each(|note| terminal.note(note));
        let text =
            session.show(&data, self.name.as_deref(), terminal.colour(self.output.path()))?;
        terminal.deliver(&session, text, self.output.path())?;
        Ok(Status::Clean)
    }
}
