//! The `loreport` program: arguments in, text and an exit code out. The work is the library's.

mod commands;
mod shared_args;
mod terminal;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser};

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

/// Runs the command in `arguments` and gives its exit code. `own_path` is how git can start this program.
pub fn run(arguments: Vec<OsString>, own_path: PathBuf) -> u8 {
    #[cfg(unix)]
    exit_cleanly_without_memory();
    let mut definition = Program::command();
    let matches = definition.clone().get_matches_from(arguments);
    let program = Program::from_arg_matches(&matches)
        .unwrap_or_else(|error| error.format(&mut definition).exit());
    let terminal = Terminal::new(flags_of(&definition, &matches), own_path);
    let status = program.command.run(&terminal).unwrap_or_else(|error| terminal.fail(&error));
    terminal.close().max(status) as u8
}

/// Most jobs that lack memory are refused beforehand. Where that estimate is too low, Rust says that
/// an allocation failed and aborts, which should end as any other job that could not be done.
#[cfg(unix)]
fn exit_cleanly_without_memory() {
    let (signal, always) = (signal_hook::consts::SIGABRT, std::sync::Arc::new(true.into()));
    // Without the handler, only the exit code is different.
    let _ =
        signal_hook::flag::register_conditional_shutdown(signal, Status::Trouble as i32, always);
}

/// The long flags of the command that the user has chosen.
fn flags_of(command: &clap::Command, matches: &clap::ArgMatches) -> Vec<String> {
    match matches
        .subcommand()
        .and_then(|(name, matches)| Some((command.find_subcommand(name)?, matches)))
    {
        Some((chosen, matches)) => flags_of(chosen, matches),
        None => {
            command.get_arguments().filter_map(|flag| Some(flag.get_long()?.to_owned())).collect()
        }
    }
}

/// The result of a command.
type Finished = loreport::Result<Status>;
