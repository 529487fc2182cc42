//! Brings the data in a file that an earlier release stored up to date. Every reader of stored data
//! calls this, and no later step knows how old the file was.

use loreport_ir::{Dataset, Document, Format, Result};

use crate::native;
use crate::native::{Basis, NativeFile, StoredLayout};

/// `dataset`, which was stored with `layout`, as this release would have read it from its files.
pub(crate) fn upgraded(
    format: &dyn Format,
    dataset: Dataset,
    layout: Option<&StoredLayout>,
) -> Dataset {
    let Some(layout) = layout.filter(|layout| layout.has_yaml() && !layout.has_tags) else {
        return dataset;
    };
    // Data that cannot be written stays as it is, and whoever writes it says why.
    with_tags(format, &dataset, Basis::Layout(layout)).ok().flatten().unwrap_or(dataset)
}

/// `dataset` as a release saw it to which YAML's tags were presentation. `None` if it has none.
pub(crate) fn without_tags(format: &dyn Format, dataset: &Dataset) -> Result<Option<Dataset>> {
    if !dataset.records.iter().any(|record| record.fields.has_tags()) {
        return Ok(None);
    }
    let mut documents = format.write(dataset)?;
    documents.iter_mut().for_each(|document| document.root = document.root.without_tags());
    format.read(&documents, &format.hints_for(dataset)).map(Some)
}

/// `dataset`, which has no tags, with those that `basis` has. `None` if that has none either.
pub(crate) fn with_tags(
    format: &dyn Format,
    dataset: &Dataset,
    basis: Basis<'_>,
) -> Result<Option<Dataset>> {
    let drafts = native::drafts(format, dataset, basis)?;
    let has_tags = |file: &NativeFile| file.parsed.root.has_tags();
    if !drafts.iter().any(|draft| draft.template.as_deref().is_some_and(has_tags)) {
        return Ok(None);
    }
    let documents = drafts.into_iter().map(|draft| match draft.template {
        Some(file) => Document {
            root: loreport_syntax::with_tags_of(&file.parsed.root, &draft.wanted.root),
            ..draft.wanted
        },
        None => draft.wanted,
    });
    format.read(&documents.collect::<Vec<_>>(), &format.hints_for(dataset)).map(Some)
}
