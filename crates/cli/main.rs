//! The `loreport` program: arguments in, text and an exit code out. The work is the library's.

mod commands;
mod shared_args;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::terminal::{Status, Terminal};

/// Convert, check, diff and merge tabletop-game data files without losing a byte
#[derive(Parser)]
#[command(
    name = "loreport",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  loreport diff old/mentors.xml new/mentors.xml    what changed, record by record
  loreport convert mentors.xml mentors.xlsx        edit the data in a spreadsheet ...
  loreport convert mentors.xlsx mentors.xml        ... and change only what you edited
  loreport check mentors.xml                       find what the game would ignore

Exit codes: 0 done, nothing to report; 1 data differs, errors found or a conflict; \
2 the job could not be done."
)]
struct Program {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let program = Program::parse();
    let terminal = Terminal::new();
    let status = program.command.run(&terminal).unwrap_or_else(|error| terminal.fail(&error));
    ExitCode::from(terminal.close().max(status) as u8)
}

/// The result of a command.
type Finished = loreport::Result<Status>;
