//! `loreport git-setup`, and the two hidden commands that it has git call.

use std::path::PathBuf;

use loreport::git::Drivers;

use crate::Finished;
use crate::terminal::{Status, Terminal};

/// Make git diff and merge data files by record, in the current repository
///
/// Only this clone's settings change, and running it twice is safe. Files that are not game data
/// keep git's own diff and merge.
#[derive(clap::Args)]
pub(crate) struct Setup {
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
struct Scope {
    /// Also take the XML, JSON and YAML files that are no game's own
    #[arg(long, value_name = "FORMAT", value_parser = ["records"])]
    from: Option<String>,
}

impl Scope {
    fn drivers(&self) -> Drivers {
        let mut drivers = Drivers::default();
        drivers.takes_records = self.from.is_some();
        drivers
    }
}

impl Setup {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        Ok(terminal.report(&self.scope.drivers().setup(&terminal.own_path)?))
    }
}

/// git's external diff driver
#[derive(clap::Args)]
pub(crate) struct Diff {
    /// The path; the old copy, its hash and mode; the new copy, its hash and mode
    #[arg(required = true)]
    arguments: Vec<PathBuf>,
    #[command(flatten)]
    scope: Scope,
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
        // After the new name, git passes the lines that its own header would have.
        let header = renamed.get(1).map(|lines| lines.to_string_lossy()).unwrap_or_default();
        let mut drivers = self.scope.drivers();
        drivers.is_copy = header
            .lines()
            .any(|line| line.contains("copy from ") && !line.contains("rename from "));
        Ok(terminal.report(&drivers.diff(names, [old, new], modes, colour)?))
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
    #[command(flatten)]
    scope: Scope,
}

impl Merge {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let Self { base, ours, theirs, name, scope } = &self;
        Ok(terminal.report(&scope.drivers().merge(name, base, ours, theirs)?))
    }
}
