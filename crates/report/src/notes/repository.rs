//! The notes of working with git.

use std::path::PathBuf;

use loreport_ir::Diagnostic;
use loreport_ir::wording::{count, series};

/// A note about a git repository.
#[derive(Clone, Debug)]
pub enum Repository {
    /// The setting with this key got this value.
    Configured(&'static str, String),
    /// These patterns are now in the list of attributes at this path.
    Listed(Vec<String>, PathBuf),
    /// There is no data for the drivers to take.
    NoData,
    /// Setting up had nothing to change.
    AlreadySetUp,
    /// git's own diff or merge was used, for this cause.
    FellBack(&'static str, Box<Diagnostic>),
}

impl Repository {
    pub(super) fn line(&self) -> String {
        match self {
            Self::Configured(key, value) => format!("set {key} = {value}"),
            Self::Listed(patterns, list) => {
                let listed = match patterns.len() {
                    ..=8 => series(patterns, "and"),
                    many => count(many, "pattern"),
                };
                format!("listed {listed} in {}", list.display())
            }
            Self::NoData => {
                "found no game data without a driver; set up again when there is some".to_owned()
            }
            Self::AlreadySetUp => "this repository is already set up; nothing changed".to_owned(),
            Self::FellBack(job, cause) => {
                format!("loreport: falling back to git's own {job}: {cause}")
            }
        }
    }
}
