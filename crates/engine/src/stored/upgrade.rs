//! Brings the data in a file that an earlier release stored up to date. Every reader of stored data
//! calls this, and no later step knows how old the file was.

use std::path::Path;

use loreport_ir::{Dataset, Document, Format, Result};
use loreport_sheet::{Stamps, Typed};

use crate::native::{self, Basis, NativeFile, StoredLayout, regroup};
use crate::read::{Exported, Sheet};
use crate::stored::ir_file::Stamped;
use crate::stored::pieces::Piece;
use crate::stored::sidecar::{Copied, Entry};
use crate::stored::{pieces, sidecar};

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

/// The stamps that an IR file of version 1 would have, if its `dataset` is as it was exported.
pub(crate) fn stamped(format: &dyn Format, dataset: &mut Dataset) -> Stamped {
    regroup(format, [&mut *dataset]);
    let export = Stamps::of(format, dataset);
    Stamped {
        records: (0..dataset.records.len() as u64).map(|key| export.rows.stamp(key)).collect(),
        export,
    }
}

/// The entry for an `import` from `sheet` that an earlier release recorded in the sidecar at `path`.
pub(crate) fn entry(sheet: &Sheet, import: &Copied, path: &Path) -> Result<Option<Entry>> {
    let Some(exported @ Exported { format, stamps, copy: Some([shown, data]), .. }) =
        &sheet.exported
    else {
        return Ok(None);
    };
    let rows = |pieces: &[Piece]| {
        let later = pieces::join(*format, shown, pieces).ok_or_else(|| sidecar::damaged(path))?;
        sheet.book.changes_up_to(
            *format,
            stamps,
            [data, &upgraded(*format, later, exported.layout.as_ref())],
        )
    };
    let before = import.earlier.first().map(|pieces| rows(pieces)).transpose()?.unwrap_or_default();
    // The sidecar was named after the workbook, and for a folder's after its file too.
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let part = sheet
        .path_in_folder
        .as_ref()
        .map_or(String::new(), |file| format!(".{}", file.replace(['/', '\\'], "+")));
    let from = name.strip_suffix(&part).unwrap_or(&name).to_owned();
    Ok(Some(Entry {
        export: stamps.id.clone(),
        from,
        to: import.to.clone(),
        rows: rows(&import.records)?,
        before: Typed::of(&stamps.id, &before),
    }))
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
