//! `loreport layer`.

use std::path::{Path, PathBuf};

use loreport::layer::{self, ApplyOptions, MakeOptions};

use crate::Finished;
use crate::shared_args::Output;
use crate::terminal::Terminal;

/// Apply or make Chummer custom data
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
    /// Allow OUT to replace BASE or a layer file
    #[arg(long)]
    force: bool,
}

/// Turn an edited copy of Chummer's data into a custom-data folder
///
/// Running it again replaces the files that it made for the same data file, and keeps the rest.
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
    /// Keep the folder's earlier rules, and remove no record that EDITED lacks
    #[arg(long)]
    update: bool,
    /// Write nothing, and print how the data that Chummer loads would change
    #[arg(long)]
    dry_run: bool,
    /// Replace hand-written layer files for the same data file, or remove most of its records
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let outcome = match self.action {
            Action::Apply(Apply { base, folders, output, force }) => {
                let mut options = ApplyOptions::default();
                options.force = force;
                layer::apply(base, &folders, output.path().unwrap_or(Path::new("-")), &options)
            }
            Action::Make(Make { base, edited, output, update, dry_run, force }) => {
                let mut options = MakeOptions::default();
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
