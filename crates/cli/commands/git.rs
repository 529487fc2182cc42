//! `loreport git-setup`, and the two hidden commands that it has git call.

use std::path::PathBuf;

use crate::Finished;
use crate::terminal::{Status, Terminal};

/// Make git diff and merge data files by record, in the current repository
///
/// Only this clone's settings change, and running it twice is safe. Files that are not game data
/// keep git's own diff and merge.
#[derive(clap::Args)]
pub(crate) struct Setup {}

impl Setup {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let program = std::env::current_exe().unwrap_or_else(|_| "loreport".into());
        Ok(terminal.report(&loreport::git::setup(program)?))
    }
}

/// git's external diff driver
#[derive(clap::Args)]
pub(crate) struct Diff {
    /// The path; the old copy, its hash and mode; the new copy, its hash and mode
    #[arg(required = true)]
    arguments: Vec<PathBuf>,
}

impl Diff {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let [name, old, _, old_mode, new, _, new_mode, renamed @ ..] = &self.arguments[..] else {
            terminal.say(&format!("* Unmerged path {}", self.arguments[0].display()));
            return Ok(Status::Clean);
        };
        let names = [name, renamed.first().unwrap_or(name)].map(PathBuf::as_path);
        let modes = [old_mode, new_mode].map(|mode| mode.to_str().unwrap_or_default());
        let colour = terminal.colour(None);
        Ok(terminal.report(&loreport::git::diff_driver(names, [old, new], modes, colour)?))
    }
}

/// git's merge driver
#[derive(clap::Args)]
pub(crate) struct Merge {
    base: PathBuf,
    ours: PathBuf,
    theirs: PathBuf,
    /// The file's real name
    name: PathBuf,
}

impl Merge {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let Self { base, ours, theirs, name } = &self;
        Ok(terminal.report(&loreport::git::merge_driver(name, base, ours, theirs)?))
    }
}
