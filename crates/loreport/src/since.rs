//! `check --since`: only the findings that an earlier version does not have.

use std::path::Path;

use loreport_engine::UNRECOGNISED;
use loreport_engine::check::{Earlier, remove_earlier};
use loreport_engine::compare::{Differences, Version, compare};
use loreport_ir::{Diagnostic, Disk as _};

use crate::{CheckOptions, Error, Findings, Result, Session};

impl Session<'_> {
    /// As [`check`](Self::check), without the findings that `old` has too.
    ///
    /// `old` is an earlier copy of the file or folder. On disk it may also be a git revision, in
    /// which the same `paths` are checked, or `REVISION:PATH`.
    pub fn check_since(
        &self,
        old: impl AsRef<Path>,
        paths: &[impl AsRef<Path>],
        options: &CheckOptions,
    ) -> Result<Findings> {
        let (old, paths): (_, Vec<_>) = (old.as_ref(), paths.iter().map(AsRef::as_ref).collect());
        if self.context().is_file(old) || self.context().is_folder(old) {
            return self.check_against(self, &[old], &paths, options);
        }
        #[cfg(feature = "git")]
        if self.has_revisions {
            let extras = [&options.base, &options.read.map].into_iter().flatten();
            let (files, old_paths) =
                crate::git::Rewound::to(old, &paths, extras).map_err(Error::new)?;
            let old_paths: Vec<_> = old_paths.iter().map(AsRef::as_ref).collect();
            return self.check_against(&Session::new(&files), &old_paths, &paths, options);
        }
        let problem = Diagnostic::error("unreadable", "there is no such file or folder");
        Err(Error::new(problem.in_file(old.display())))
    }

    fn check_against(
        &self,
        earlier: &Session<'_>,
        old_paths: &[&Path],
        paths: &[&Path],
        options: &CheckOptions,
    ) -> Result<Findings> {
        let Findings(mut checked) = self.check(paths, options)?;
        let known = match earlier.check(old_paths, options).map_err(Error::into_inner) {
            Ok(Findings(known)) => known.findings,
            // There was no data yet, so every finding is new.
            Err(error) if error.has_code(UNRECOGNISED) => Vec::new(),
            Err(error) => return Err(Error::new(error)),
        };
        let renames = || {
            let between = |new: &&Path| {
                let old = old_paths.iter().find(|old| *old == new).or(old_paths.first())?;
                let [old, new] = [(earlier.context(), old), (self.context(), new)]
                    .map(|(context, path)| Version { context, path: path.into(), revision: None });
                // Where the versions cannot be compared, no record is known to be renamed.
                compare([&old, &new], &options.read).ok()
            };
            let found: Vec<_> = paths.iter().filter_map(between).collect();
            let changes = found
                .iter()
                .flat_map(Differences::datasets)
                .flat_map(|dataset| &dataset.comparison.diff.changes);
            changes
                .filter_map(|change| {
                    Some((change.renamed_from()?.to_owned(), change.label().to_owned()))
                })
                .collect()
        };
        remove_earlier(
            self.context(),
            &mut checked,
            paths,
            Earlier { findings: &known, paths: old_paths, context: earlier.context() },
            renames,
        );
        Ok(Findings(checked))
    }
}
