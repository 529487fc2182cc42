//! `check --fix`: the corrections that a check is certain of.

use std::path::Path;

use loreport_engine::check::fixes;
use loreport_engine::files::folder_of;
use loreport_engine::save::{Revision, save};
use loreport_engine::{Colour, ReadOptions, Settings};

use crate::{Findings, Plan, Result, Session};

/// How to make the corrections.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// How the inputs were read for the check.
    pub read: ReadOptions,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

impl Session<'_> {
    /// Makes the corrections that `findings` are certain of, each as a small edit of its file.
    /// `None` if there are none.
    pub fn fix(&self, findings: &Findings, options: &FixOptions) -> Result<Option<Plan>> {
        let fixable = findings.0.findings.iter().filter(|finding| finding.fix.is_some());
        let files: Vec<_> =
            fixable.filter_map(|finding| finding.file.as_deref()).map(Path::new).collect();
        let Some(first) = files.first() else { return Ok(None) };
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let root = first.ancestors().find(holds_all).unwrap_or(folder_of(first));
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let FixOptions { read, dry_run, colour } = options.clone();
        let plan = self.plan(|context| {
            let fixed = fixes::fixed(context, &findings.0.findings, &read)?;
            let revisions = fixed.iter().map(|(as_read, dataset)| Revision {
                as_read,
                dataset,
                keys: Vec::new(),
            });
            let settings = Settings { read, dry_run, colour, ..Settings::default() };
            save(context, root, &revisions.collect::<Vec<_>>(), settings)
        });
        plan.map(Some)
    }
}
