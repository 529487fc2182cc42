//! `loreport patch`.

use std::path::PathBuf;

use loreport::PatchOptions;

use crate::Finished;
use crate::shared_args::{Output, Reading, Writing, on_conflict};
use crate::terminal::Terminal;

/// Apply a JSON diff, to the file that it was made from or to one that has drifted
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport diff old.xml new.xml --format json -o fix.json
  loreport patch mentors.xml fix.json -o mentors.xml
  loreport patch mentors.xml fix.json -o mentors.xml --reverse")]
pub(crate) struct Args {
    /// The dataset to patch; it changes only if -o names it too
    file: PathBuf,
    /// The output of `loreport diff --format json`
    patch: PathBuf,
    /// Undo the patch
    #[arg(long)]
    reverse: bool,
    /// Settle conflicts in favour of FILE
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,
    /// Settle conflicts in favour of the patch
    #[arg(long)]
    theirs: bool,
    /// Write even if the patch introduces errors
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
        let mut options = PatchOptions::default();
        options.read = self.reading.into();
        options.reverse = self.reverse;
        options.on_conflict = on_conflict(self.ours, self.theirs);
        (options.allow_errors, options.colour) = (self.allow_errors, terminal.colour(None));
        (options.dry_run, options.force) = (self.writing.dry_run, self.writing.force);
        Ok(terminal.report(&loreport::patch(
            self.file,
            self.patch,
            self.output.or_stdout(),
            &options,
        )?))
    }
}
