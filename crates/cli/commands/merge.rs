//! `loreport merge`.

use std::path::PathBuf;

use loreport::{MergeOptions, OnConflict};

use crate::Finished;
use crate::shared_args::{Output, Reading, Writing, on_conflict};
use crate::terminal::Terminal;

/// Combine two edited copies, by record and field
///
/// The result has OURS's layout and both sides' comments. A conflict is listed, and nothing is
/// written unless a flag says how to settle it.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loreport merge original.xml mine.xml upstream.xml -o mine.xml")]
pub(crate) struct Args {
    /// The version that both sides started from: a file, a folder or a module
    base: PathBuf,
    /// Your version
    #[arg(value_name = "OURS")]
    our_version: PathBuf,
    /// The other version
    #[arg(value_name = "THEIRS")]
    their_version: PathBuf,
    /// Settle conflicts in favour of OURS
    #[arg(long, group = "conflicts")]
    ours: bool,
    /// Settle conflicts in favour of THEIRS
    #[arg(long, group = "conflicts")]
    theirs: bool,
    /// Write git-style markers around the disputed lines; no game can load such a file
    #[arg(long, group = "conflicts")]
    markers: bool,
    /// Write even if the two sides together have errors that neither has alone
    #[arg(long)]
    allow_errors: bool,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = MergeOptions::default();
        options.read = self.reading.into();
        options.on_conflict =
            if self.markers { OnConflict::Markers } else { on_conflict(self.ours, self.theirs) };
        (options.allow_errors, options.colour) = (self.allow_errors, terminal.colour(None));
        (options.dry_run, options.force) = (self.writing.dry_run, self.writing.force);
        let (ours, theirs, output) =
            (self.our_version, self.their_version, self.output.or_stdout());
        Ok(terminal.report(&loreport::merge(self.base, ours, theirs, output, &options)?))
    }
}
