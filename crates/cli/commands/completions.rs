//! `loreport completions` and the hidden `loreport manual`: what is generated from the flags.

use clap::CommandFactory;

use crate::shared_args::Output;
use crate::terminal::{Status, Terminal};
use crate::{Finished, Program};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loreport completions bash -o loreport.bash")]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Program::command(), "loreport", &mut script);
        terminal.deliver(
            &loreport::Session::on_disk(),
            String::from_utf8_lossy(&script).into_owned(),
            self.output.path(),
        )?;
        Ok(Status::Clean)
    }
}

/// Write the man pages into a folder
#[derive(clap::Args)]
pub(crate) struct Manual {
    /// A folder that exists
    folder: std::path::PathBuf,
}

impl Manual {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let Err(error) = clap_mangen::generate_to(Program::command(), &self.folder) else {
            return Ok(Status::Clean);
        };
        terminal.say(&format!("error: cannot write to {}: {error}", self.folder.display()));
        Ok(Status::Trouble)
    }
}
