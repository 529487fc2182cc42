//! `diff`: what changed between two versions of a dataset, or of a folder of them.

mod change;
mod dataset;
mod folders;
mod version;

use std::fmt;
use std::path::{Path, PathBuf};

use loreport_diff::Summary;
use loreport_ir::{Diagnostic, Result};
use loreport_report::{DatasetChange, FileChange, Release};

pub use self::change::{Change, Counts, Op};
use self::dataset::Pair;
pub(crate) use self::dataset::comparison;
use self::version::Version;
use crate::error::public;
use crate::stored::patch_file::{self, Part};
use crate::{Colour, Finding, ReadOptions};

/// How to [`diff`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How to read both inputs.
    pub read: ReadOptions,
    /// Chummer custom data folders, to be told what the changes break in them.
    pub layers: Vec<PathBuf>,
    /// Chummer language files, to be told what the changes break in them.
    pub languages: Vec<PathBuf>,
}

/// A way to write a [`Diff`] out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffFormat {
    /// For a terminal.
    #[default]
    Text,
    /// For programs. It is also what [`patch`](crate::patch) applies.
    Json,
    /// Release notes.
    Markdown,
    /// One page that needs no other file.
    Html,
}

/// The differences between two versions.
pub struct Diff {
    /// The two versions as the user wrote them.
    versions: [String; 2],
    pairs: Vec<Pair>,
    files: Vec<FileChange>,
    /// Whether the user named one dataset, so that other files beside it are no part of the data.
    is_one_dataset: bool,
    breakage: Vec<Diagnostic>,
}

/// Compares two versions record by record.
///
/// Each is a file, a carrier, a dataset's folder, a folder of datasets, or any of these in a git
/// revision of the current repository: `v1.2:data/mentors.xml`. In folders, a file that cannot be
/// read is no error: see [`Diff::unreadable`].
pub fn diff(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &DiffOptions,
) -> crate::Result<Diff> {
    let named = [old.as_ref(), new.as_ref()];
    public(|| {
        let [old, new] = [&Version::named(named[0])?, &Version::named(named[1])?];
        let found = if old.is_folder() && new.is_folder() {
            folders::compare([old, new], &options.read)?
        } else {
            let open = |it: &Version| it.open(it.store(), it.path(), &options.read);
            let (old, new) = rayon::join(|| open(old), || open(new));
            let pairs = vec![Pair::new(None, Some(old?), Some(new?))?];
            folders::Differences { pairs, files: Vec::new(), is_one_dataset: true }
        };
        let folders::Differences { pairs, files, is_one_dataset } = found;
        let versions = named.map(|path| path.display().to_string());
        Ok(Diff { versions, breakage: breakage(&pairs, options)?, pairs, files, is_one_dataset })
    })
}

fn breakage(pairs: &[Pair], options: &DiffOptions) -> Result<Vec<Diagnostic>> {
    let DiffOptions { layers, languages, .. } = options;
    let mut found = Vec::new();
    for pair in pairs {
        let broken = match (&pair.old, &pair.new) {
            (Some(old), Some(new)) => crate::layer::breakage(old, new, layers, languages),
            (Some(old), None) if !layers.is_empty() => crate::layer::stranded(old, layers),
            _ => continue,
        };
        match broken {
            // A folder holds other things than the data that layers build on.
            Err(error) if pair.name.is_some() && error.has_code("not-a-base") => {}
            result => found.extend(result?),
        }
    }
    Ok(found)
}

impl Diff {
    /// Whether any data differs, or may: in a folder, a changed file that was not compared counts.
    pub fn data_differs(&self) -> bool {
        let may_be_data = |file: &FileChange| !self.is_one_dataset || file.problem.is_some();
        self.changes().next().is_some() || self.files.iter().any(may_be_data)
    }

    /// Whether comments, spacing, encoding or anything else that is not data differs.
    pub fn presentation_differs(&self) -> bool {
        (self.is_one_dataset && !self.files.is_empty())
            || self.pairs.iter().any(|pair| !pair.comparison.presentation.is_empty())
    }

    /// The records that differ, dataset by dataset: the removed, then the rest in their new order.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.pairs.iter().flat_map(|pair| {
            let dataset = pair.name.as_deref();
            pair.comparison.diff.changes.iter().map(move |inner| Change { dataset, inner })
        })
    }

    /// How many of the [`changes`](Self::changes) there are of each sort.
    pub fn counts(&self) -> Counts {
        let Summary { added, removed, changed, .. } = self.changes().map(|it| it.inner).collect();
        Counts { added, removed, changed }
    }

    /// For each file in a folder that differs and looks like data but cannot be read, the reason.
    pub fn unreadable(&self) -> impl Iterator<Item = Finding<'_>> {
        self.files.iter().filter_map(|file| file.problem.as_ref().map(Finding))
    }

    /// What the changes break in [`DiffOptions::layers`] and [`DiffOptions::languages`].
    pub fn breakage(&self) -> impl Iterator<Item = Finding<'_>> {
        self.breakage.iter().map(Finding)
    }

    /// The report. Only text is ever coloured.
    pub fn render(&self, format: DiffFormat, colour: Colour) -> crate::Result<String> {
        Ok(match format {
            DiffFormat::Text => loreport_report::release_text(&self.release(), colour.paint()),
            DiffFormat::Json => public(|| self.patch())?,
            DiffFormat::Markdown => loreport_report::release_markdown(&self.release()),
            DiffFormat::Html => loreport_report::release_html(&self.release()),
        })
    }

    fn release(&self) -> Release<'_> {
        let datasets = self.pairs.iter().map(|pair| DatasetChange {
            name: pair.name.as_deref(),
            op: pair.op(),
            comparison: &pair.comparison,
        });
        Release {
            versions: self.versions.each_ref().map(String::as_str),
            datasets: datasets.collect(),
            files: &self.files,
            findings: &self.breakage,
        }
    }

    fn patch(&self) -> Result<String> {
        let parts = self.pairs.iter().map(|Pair { name, old, new, comparison }| Part {
            name: name.as_deref(),
            old: old.as_ref(),
            new: new.as_ref(),
            comparison,
        });
        let files = self.files.iter().map(|FileChange { name, op, problem }| {
            problem.clone().unwrap_or_else(|| {
                let message =
                    format!("this file was {}, and is not data that loreport knows", op.as_str());
                Diagnostic::note("not-compared", message).in_file(name)
            })
        });
        let findings: Vec<_> = files.chain(self.breakage.iter().cloned()).collect();
        let unread: Vec<_> = self.files.iter().map(|file| file.name.as_str()).collect();
        patch_file::write(&parts.collect::<Vec<_>>(), &unread, &findings)
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Diff({:?}, {:?})", self.versions[0], self.versions[1])
    }
}
