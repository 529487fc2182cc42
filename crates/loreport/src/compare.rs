//! `diff`: what changed between two versions.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use loreport_ir::{DOCUMENT, Dataset, Record, Result};
use loreport_report::{Comparison, Presentation};

use crate::error::public;
use crate::input::Input;
use crate::stored::patch_file::{self, Part};
use crate::{Colour, ReadOptions};

/// How to [`diff`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How to read both inputs.
    pub read: ReadOptions,
}

/// A way to write a [`Diff`] out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffFormat {
    /// For a terminal.
    #[default]
    Text,
    /// The patch.
    Json,
}

/// The differences between two versions.
pub struct Diff {
    compared: Compared,
}

/// Two versions of one dataset, and how they differ.
pub(crate) struct Compared {
    pub(crate) old: Input,
    pub(crate) new: Input,
    pub(crate) comparison: Comparison,
}

impl Compared {
    pub(crate) fn new(old: Input, new: Input) -> Result<Self> {
        old.require_same_format(&new)?;
        let schema = new.schema();
        let one_sided = one_sided_documents(&old.dataset, &new.dataset);
        let fold = |it: &Input| {
            (!one_sided.is_empty()).then(|| it.format.fold(&it.dataset, &one_sided))?
        };
        let (was, now) = (fold(&old), fold(&new));
        let (was, now) =
            (was.as_ref().unwrap_or(&old.dataset), now.as_ref().unwrap_or(&new.dataset));
        let diff = loreport_diff::diff(was, now, schema.as_ref());
        let presentation = match (old.as_native()?, new.as_native()?) {
            (Some(was), Some(now)) => {
                crate::presentation::compare(new.format, [&was, &now], &new.dataset, &diff)?
            }
            _ => Presentation::default(),
        };
        Ok(Self { old, new, comparison: Comparison { diff, presentation, schema } })
    }
}

/// The keys of the files that only one version has.
fn one_sided_documents<'a>(old: &'a Dataset, new: &'a Dataset) -> Vec<&'a str> {
    let keys = |it: &'a Dataset| it.of_kind(DOCUMENT).map(Record::key).collect::<BTreeSet<_>>();
    keys(old).symmetric_difference(&keys(new)).copied().collect()
}

/// Compares two versions of a dataset, record by record.
pub fn diff(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &DiffOptions,
) -> crate::Result<Diff> {
    let (old, new) = (old.as_ref(), new.as_ref());
    public(|| {
        let open = |path| Input::open(path, &options.read);
        let (old, new) = rayon::join(|| open(old), || open(new));
        Ok(Diff { compared: Compared::new(old?, new?)? })
    })
}

impl Diff {
    /// Whether any data differs.
    pub fn data_differs(&self) -> bool {
        !self.compared.comparison.diff.is_empty()
    }

    /// Whether comments, spacing, encoding or anything else that is not data differs.
    pub fn presentation_differs(&self) -> bool {
        !self.compared.comparison.presentation.is_empty()
    }

    /// The report. Only text is ever coloured.
    pub fn render(&self, format: DiffFormat, colour: Colour) -> crate::Result<String> {
        public(|| match format {
            DiffFormat::Text => {
                Ok(loreport_report::diff_text(&self.compared.comparison, colour.paint()))
            }
            DiffFormat::Json => {
                let Compared { old, new, comparison } = &self.compared;
                let part = Part { name: None, old: Some(old), new: Some(new), comparison };
                patch_file::write(&[part], &[])
            }
        })
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Compared { old, new, .. } = &self.compared;
        write!(out, "Diff({:?}, {:?})", old.path, new.path)
    }
}
