//! Compares two versions of one dataset.

use std::borrow::Cow;
use std::collections::BTreeSet;

use loreport_diff::Op;
use loreport_ir::{DOCUMENT, Dataset, Record, Result};
use loreport_report::{Comparison, Presentation};

use crate::Input;
use crate::compare::presentation;
use crate::native::{regroup, regrouped};
use crate::read::filled_from;
use crate::stored::patch_file::{DatasetPatch, PatchSide};

/// A dataset that one or both of two releases have.
pub struct Pair {
    /// Its path within the release, with `/`. `None` if it is what the user named.
    pub name: Option<String>,
    /// The old version, unless the dataset was added.
    pub old: Option<Input>,
    /// The new version, unless the dataset was removed.
    pub new: Option<Input>,
    /// How they differ.
    pub comparison: Comparison,
}

impl Pair {
    /// Compares two versions, of which at least one exists.
    pub fn new(name: Option<String>, old: Option<Input>, new: Option<Input>) -> Result<Self> {
        // What a table cannot hold is not thereby added or removed.
        let (mut old, mut new) = match (old, new) {
            (Some(old), Some(new)) if !old.is_partial() => {
                let new = filled_from(new, &old)?;
                (Some(old), Some(new))
            }
            (Some(old), Some(new)) if !new.is_partial() => {
                (Some(filled_from(old, &new)?), Some(new))
            }
            versions => versions,
        };
        if let Some((old, new)) = old.as_mut().zip(new.as_mut()) {
            regroup(new.format, [&mut new.dataset, &mut old.dataset]);
        }
        Ok(Self { name, comparison: comparison(old.as_ref(), new.as_ref())?, old, new })
    }

    /// The dataset's share of a patch.
    pub(super) fn as_part(&self) -> Result<DatasetPatch<'_>> {
        let [old, new] =
            [&self.old, &self.new].map(|version| {
                let input = version.as_ref()?;
                Some(input.as_native().and_then(|files| {
                    PatchSide::of(input.format, &input.dataset, files.as_deref())
                }))
            });
        let format =
            self.new.as_ref().or(self.old.as_ref()).expect("one of the versions exists").format;
        Ok(DatasetPatch {
            name: self.name.as_deref(),
            format,
            old: old.transpose()?,
            new: new.transpose()?,
            comparison: &self.comparison,
        })
    }

    /// What happened to the dataset.
    pub fn op(&self) -> Op {
        op([self.old.is_some(), self.new.is_some()])
    }
}

/// What happened to something, given whether each version has it.
pub(super) fn op(is_present: [bool; 2]) -> Op {
    match is_present {
        [false, _] => Op::Added,
        [_, false] => Op::Removed,
        _ => Op::Changed,
    }
}

/// How two versions differ. A missing one, of which there is at most one, has no records.
pub fn comparison(old: Option<&Input>, new: Option<&Input>) -> Result<Comparison> {
    let newest = new.or(old).expect("one of the versions exists");
    let schema = newest.schema();
    let (Some(old), Some(new)) = (old, new) else {
        let empty = newest.dataset.with_records(Vec::new());
        let [was, now] = [old, new].map(|version| version.map_or(&empty, |input| &input.dataset));
        let diff = loreport_diff::diff(was, now, schema.as_ref());
        return Ok(Comparison { diff, presentation: Presentation::default(), schema });
    };
    old.require_same_format(new)?;
    let [now, was] = regrouped(new.format, [&new.dataset, &old.dataset]);
    let schema = if let Cow::Owned(now) = &now { new.format.schema(now) } else { schema };
    let one_sided = one_sided_documents(&was, &now);
    let collapse = |dataset: &Dataset| {
        if one_sided.is_empty() {
            None
        } else {
            new.format.file_set().collapse(dataset, &one_sided)
        }
    };
    let collapsed = (collapse(&was), collapse(&now));
    let (was, now) = (collapsed.0.as_ref().unwrap_or(&was), collapsed.1.as_ref().unwrap_or(&now));
    let (diff, presentation) = rayon::join(
        || loreport_diff::diff(was, now, schema.as_ref()),
        || -> Result<_> {
            let files = old.as_native()?.zip(new.as_native()?);
            let compare = |(was, now): &(Cow<'_, _>, Cow<'_, _>)| {
                presentation::compare(new.format, [was, now], &new.dataset)
            };
            files.as_ref().map(compare).transpose()
        },
    );
    let with_moves = |mut found: Presentation| {
        found.summary.splice(..0, presentation::moves(&diff));
        found.summary.extend(presentation::renamed_files([old, new]));
        found
    };
    let presentation = presentation?.map(with_moves).unwrap_or_default();
    Ok(Comparison { diff, presentation, schema })
}

/// The keys of the files that only one version has.
fn one_sided_documents<'a>(old: &'a Dataset, new: &'a Dataset) -> Vec<&'a str> {
    let keys =
        |dataset: &'a Dataset| dataset.of_kind(DOCUMENT).map(Record::key).collect::<BTreeSet<_>>();
    keys(old).symmetric_difference(&keys(new)).copied().collect()
}
