//! `loreport layer`.

use std::path::{Path, PathBuf};

use loreport::layer::{self, ApplyOptions, MakeOptions};

use crate::Finished;
use crate::shared_args::{Output, Reading, Writing, on_conflict};
use crate::terminal::Terminal;

/// Apply, make or rebase Chummer custom data
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport layer make data/mentors.xml mentors.xlsx -o \"customdata/House Rules\"
  loreport layer apply data/mentors.xml \"customdata/House Rules\" -o layered.xml
  loreport check \"customdata/House Rules\" --base data")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Apply(Apply),
    Make(Make),
    Rebase(Rebase),
}

/// Repair custom-data folders in place for a new release of Chummer's data
///
/// Rules follow the records that were renamed. What needs a person is listed, first each value
/// that the release changed and a rule overrides, and the exit code is then 1.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  loreport layer rebase old/data new/data \"customdata/House Rules\""
)]
struct Rebase {
    /// The data file or folder that the rules were written for
    old: PathBuf,
    /// The new release of that
    new: PathBuf,
    /// Custom-data folders, in the order in which they are enabled
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    /// Write nothing, and print what would change
    #[arg(long)]
    dry_run: bool,
}

/// Give the data that Chummer would load with these custom-data folders enabled
///
/// Where Chummer would show an error and carry on, the result is written and the exit code is 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport layer apply data/mentors.xml \"House Rules\" | loreport diff data/mentors.xml -
  loreport layer apply data \"House Rules\" \"Errata\" -o layered")]
struct Apply {
    /// Chummer's own data file, or its data folder
    #[arg(value_name = "BASE")]
    base: PathBuf,
    /// Custom-data folders or single layer files, in the order in which they are enabled
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    writing: Writing,
}

/// Turn an edited copy of Chummer's data into a custom-data folder
///
/// The folder's earlier rules stay unless EDITED sets out to change them.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport layer make data/mentors.xml mentors.xlsx -o \"customdata/House Rules\"
  loreport layer make data edited-data -o \"customdata/House Rules\"")]
struct Make {
    /// Chummer's own data file, or its data folder
    #[arg(value_name = "BASE")]
    base: PathBuf,
    /// Your copy: XML, a workbook, an IR file, or a folder of XML files
    #[arg(value_name = "EDITED")]
    edited: PathBuf,
    /// The custom-data folder to write
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Keep the folder's earlier rules, and remove no record that EDITED lacks
    #[arg(long)]
    update: bool,
    /// Write nothing, and print how the data that Chummer loads would change
    #[arg(long)]
    dry_run: bool,
    /// Where EDITED clashes with an earlier rule, keep the rule
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,
    /// Where EDITED clashes with an earlier rule, take EDITED's value
    #[arg(long)]
    theirs: bool,
    /// Write even if the edits introduce errors
    #[arg(long)]
    allow_errors: bool,
    /// Give up earlier rules and hand-written files for the same data file, or most of its records
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let outcome = match self.action {
            Action::Apply(Apply { base, folders, output, writing }) => {
                let mut options = ApplyOptions::default();
                (options.dry_run, options.force) = (writing.dry_run, writing.force);
                options.colour = terminal.colour(None);
                layer::apply(base, &folders, output.path().unwrap_or(Path::new("-")), &options)
            }
            Action::Rebase(Rebase { old, new, folders, dry_run }) => {
                let mut options = layer::RebaseOptions::default();
                (options.dry_run, options.colour) = (dry_run, terminal.colour(None));
                layer::rebase(old, new, &folders, &options)
            }
            Action::Make(Make {
                base,
                edited,
                output,
                reading,
                update,
                dry_run,
                ours,
                theirs,
                allow_errors,
                force,
            }) => {
                let mut options = MakeOptions::default();
                options.on_conflict = on_conflict(ours, theirs);
                options.read = reading.into();
                options.allow_errors = allow_errors;
                options.update = update;
                options.dry_run = dry_run;
                options.colour = terminal.colour(None);
                options.force = force;
                layer::make(base, edited, output, &options)
            }
        };
        Ok(terminal.report(&outcome?))
    }
}
