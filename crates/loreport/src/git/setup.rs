//! `git-setup`: registers the drivers in the current repository.

use std::path::Path;

use loreport_report::notes::Repository;

use super::program::{ask, run};
use super::{Drivers, attributes};
use crate::error::public;
use crate::{Note, Outcome};

impl Drivers {
    /// Makes git in the current repository diff and merge data files with `program`, which is the
    /// path of the `loreport` executable. Only the clone's own settings change, and no tracked file.
    pub fn setup(self, program: impl AsRef<Path>) -> crate::Result<Outcome> {
        public(|| {
            // git runs a driver through a POSIX shell, on Windows too.
            let program =
                program.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let program = format!("'{}'", program.replace('\'', r"'\''"));
            let flags = if self.takes_records { "--from records --" } else { "--" };
            let mut outcome = attributes::update(self)?;
            for (key, value) in [
                ("diff.loreport.command", format!("{program} git-diff {flags}")),
                ("merge.loreport.name", "merge by record and field".to_owned()),
                ("merge.loreport.driver", format!("{program} git-merge {flags} %O %A %B %P")),
            ] {
                let present = run(&["config", "--local", "--get", key], &[])?.stdout;
                if present.trim_ascii_end() != value.as_bytes() {
                    ask(Path::new("."), &["config", "--local", key, &value])?;
                    outcome.notes.push(Note::new(Repository::Configured(key, value)));
                }
            }
            if outcome.notes.is_empty() {
                outcome.notes.push(Note::new(Repository::AlreadySetUp));
            }
            Ok(outcome)
        })
    }
}
