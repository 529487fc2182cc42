//! `loreport rename`.

use std::path::PathBuf;

use loreport::RenameOptions;

use crate::Finished;
use crate::shared_args::Reading;
use crate::terminal::Terminal;

/// Change a record's name or id, and everything that refers to it
///
/// What is sure to mean the record follows, in language files and events too. What only may is listed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport rename data Magician Mage --kind quality
  loreport rename data Magician Mage --kind quality --layer \"customdata/House Rules\"")]
pub(crate) struct Args {
    /// A dataset, a game's data folder or a layer
    path: PathBuf,
    /// The record's name or id
    old: String,
    /// What that is to become
    new: String,
    /// The record's kind, if several have that name
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// Leave Chummer's data as it is, and save the rename as rules in this custom-data folder
    #[arg(long, value_name = "FOLDER")]
    layer: Option<PathBuf>,
    /// Write nothing, and print what would change
    #[arg(long)]
    dry_run: bool,
    /// Write even if the rename introduces errors
    #[arg(long)]
    allow_errors: bool,
    /// Take a name that another record has, or replace a layer's hand-written files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = RenameOptions::default();
        (options.open.read, options.open.layer, options.kind) =
            (self.reading.into(), self.layer, self.kind);
        (options.save.dry_run, options.save.force) = (self.dry_run, self.force);
        (options.save.allow_errors, options.save.colour) =
            (self.allow_errors, terminal.colour(None));
        Ok(terminal.report(&loreport::rename(self.path, &self.old, &self.new, &options)?))
    }
}
