//! One module for each command: its flags, and the call into the library.

mod check;
mod completions;
mod convert;
mod diff;
mod formats;
mod git;
mod layer;
mod log;
mod merge;
mod patch;
mod rename;
mod show;
mod verify;

use crate::Finished;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Convert(convert::Args),
    Verify(verify::Args),
    Check(check::Args),
    Show(show::Args),
    Diff(diff::Args),
    Patch(patch::Args),
    Merge(merge::Args),
    Rename(rename::Args),
    Log(log::Args),
    Layer(layer::Args),
    Formats(formats::Args),
    Completions(completions::Args),
    GitSetup(git::Setup),
    #[command(hide = true)]
    GitDiff(git::Diff),
    #[command(hide = true)]
    GitMerge(git::Merge),
    #[command(hide = true)]
    Manual(completions::Manual),
}

impl Command {
    pub(crate) fn run(self, terminal: &Terminal) -> Finished {
        match self {
            Self::Convert(args) => args.run(terminal),
            Self::Verify(args) => args.run(terminal),
            Self::Check(args) => args.run(terminal),
            Self::Show(args) => args.run(terminal),
            Self::Diff(args) => args.run(terminal),
            Self::Rename(args) => args.run(terminal),
            Self::Log(args) => args.run(terminal),
            Self::Layer(args) => args.run(terminal),
            Self::Formats(args) => args.run(terminal),
            Self::Completions(args) => args.run(terminal),
            Self::Patch(args) => args.run(terminal),
            Self::Merge(args) => args.run(terminal),
            Self::GitSetup(args) => args.run(terminal),
            Self::GitDiff(args) => args.run(terminal),
            Self::GitMerge(args) => args.run(terminal),
            Self::Manual(args) => args.run(terminal),
        }
    }
}
