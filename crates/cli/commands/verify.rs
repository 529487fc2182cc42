//! `loreport verify`.

use std::path::PathBuf;

use loreport::Session;

use crate::Finished;
use crate::shared_args::{Output, Reading};
use crate::terminal::{Status, Terminal};

/// Prove that your own files come back whole from each carrier; no file is changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loreport verify mentors.xml data/")]
pub(crate) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let (mut text, mut status) = (String::new(), Status::Clean);
        let session = Session::on_disk();
        for result in session.verify(&self.paths, &self.reading.into())? {
            status = status.max(match result {
                Ok(proof) => {
                    text += &proof.to_string();
                    Status::found_if(!proof.holds())
                }
                Err(error) => terminal.fail(&error),
            });
        }
        terminal.deliver(&session, text, self.output.path())?;
        Ok(status)
    }
}
