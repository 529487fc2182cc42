//! Every native file that loreport writes is made here, and is read back and compared with the data
//! before anyone can save it.

use std::borrow::Cow;

use loreport_diff::{Change, Op};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Document, Format, Node, Result, Syntax, wording};
use loreport_syntax::Style;
use rayon::prelude::*;

use super::file::NativeFile;
use super::layout::StoredLayout;
use super::pairing::pair;
use crate::native::{documents, regrouped};

/// Where the layout of new files comes from.
#[derive(Clone, Copy)]
pub enum Basis<'a> {
    /// The format's house style.
    Fresh,
    /// Existing files.
    Files(&'a [NativeFile]),
    /// Existing files, spliced in the one way that the text edits of every patch rely on.
    Patch {
        /// The files.
        files: &'a [NativeFile],
        /// Whether the patch knows of YAML's tags.
        has_tags: bool,
    },
    /// The layout that a carrier holds.
    Layout(&'a StoredLayout),
}

/// A tree to be written, with the text and the style that it is to follow.
pub(crate) struct Draft<'a> {
    pub(crate) wanted: Document,
    pub(crate) template: Option<Cow<'a, NativeFile>>,
    pub(crate) style: Style,
}

/// Pairs each file of `dataset` with its template from `basis`.
pub(crate) fn drafts<'a>(
    format: &dyn Format,
    dataset: &Dataset,
    basis: Basis<'a>,
) -> Result<Vec<Draft<'a>>> {
    let wanted = format.write(dataset)?;
    let hints = format.hints_for(dataset);
    let house = Style::from(format.house_style(dataset.dialect));
    let mut templates: Vec<Option<(Cow<'a, NativeFile>, Style)>> = match basis {
        Basis::Fresh => Vec::new(),
        Basis::Files(files) | Basis::Patch { files, .. } => {
            let house = Style {
                ignores_learned_keys: matches!(basis, Basis::Patch { .. }),
                ignores_tags: matches!(basis, Basis::Patch { has_tags: false, .. }),
                ..house.clone()
            };
            let styled =
                |file: &'a NativeFile| (Cow::Borrowed(file), file.parsed.style(house.clone()));
            files.par_iter().map(styled).map(Some).collect()
        }
        Basis::Layout(layout) => (layout.templates(format, &wanted)?.into_iter())
            .map(|(file, style)| Some((Cow::Owned(file), style)))
            .collect(),
    };
    let present: Vec<_> = templates.iter().flatten().map(|(file, _)| file.document()).collect();
    let sibling_style =
        templates.iter().flatten().next().map(|(file, style)| (file.parsed.syntax, style.clone()));
    let drafts = pair(format, &present, &wanted).into_iter().zip(wanted).map(|(at, mut wanted)| {
        let Some((template, style)) = at.and_then(|at| templates[at].take()) else {
            let sibling = sibling_style.as_ref().filter(|(syntax, _)| *syntax == wanted.syntax);
            let style = sibling.map_or(&house, |(_, style)| style).clone();
            return Draft { wanted, template: None, style };
        };
        format.conform(&mut wanted, &template.document(), &hints);
        Draft { wanted, template: Some(template), style }
    });
    Ok(drafts.collect())
}

/// The files that hold `dataset`, in the layout of `basis`.
pub fn render(format: &dyn Format, dataset: &Dataset, basis: Basis<'_>) -> Result<Vec<NativeFile>> {
    let [dataset] = &regrouped(format, [dataset]);
    let drafts = drafts(format, dataset, basis)?;
    let written = drafts.par_iter().map(|Draft { wanted, template, style }| {
        let template = template.as_deref().map(|file| &file.parsed);
        let parsed = loreport_syntax::write(wanted.syntax, &wanted.root, template, style)?;
        Ok(NativeFile { path: wanted.path.clone(), parsed })
    });
    // The syntax makes sure that its text parses as these trees. They share their nodes with the
    // dataset, which makes the comparison quick.
    let trees: Vec<_> = drafts.iter().map(|draft| draft.wanted.clone()).collect();
    let (files, verdict) = rayon::join(
        || written.collect::<Vec<Result<_>>>(),
        || require_same_data(format, dataset, &trees),
    );
    let files = files.into_iter().collect::<Result<_>>()?;
    verdict.and(Ok(files))
}

/// Checks the format's way from trees back to records.
pub(crate) fn require_same_data(
    format: &dyn Format,
    dataset: &Dataset,
    trees: &[Document],
) -> Result<()> {
    let back = format.read(trees, &format.hints_for(dataset))?;
    let diff = loreport_diff::diff(dataset, &back, format.schema(dataset).as_ref());
    let Some((change, path)) = diff.changes.iter().find_map(|change| Some((change, loss(change)?)))
    else {
        return Ok(());
    };
    let place = [change.title(), path.to_owned()];
    let place = wording::series(place.iter().filter(|part| !part.is_empty()), "at");
    let message = format!("{place} cannot be stored in a {} file as it is", dataset.format);
    let help = "nothing was written; compare the record with one that the game has";
    Err(Diagnostic::error("read-back", message).help(help).into())
}

/// The path of what `change` loses. A file may add the frame around its records, which is empty
/// where it lies in another record, and may restate the `#` fields, which say where things stand.
fn loss(change: &Change) -> Option<&str> {
    let is_frame = change.kind == DOCUMENT;
    if change.op() != Op::Changed {
        return (!is_frame || change.op() == Op::Removed).then_some("");
    }
    let lost = change.fields.iter().find(|field| {
        let is_placement =
            field.old.as_ref().or(field.new.as_ref()).is_some_and(Node::is_placement);
        let is_empty = field.new.as_ref().is_some_and(|node| node.as_text() == Some(""));
        !(is_placement || ((is_frame || is_empty) && field.op() == Op::Added))
    });
    lost.map(|field| field.path.as_str())
}

/// `dataset`, in which each YAML alias of `basis` that was not edited follows its anchor.
pub(crate) fn following_aliases(
    format: &dyn Format,
    dataset: &Dataset,
    basis: Basis<'_>,
) -> Result<Dataset> {
    let is_yaml = |file: &NativeFile| file.parsed.syntax == Syntax::Yaml;
    if !matches!(basis, Basis::Files(files) if files.iter().any(is_yaml)) {
        return Ok(dataset.clone());
    }
    // Data that cannot be written stays as it is, and whoever writes it says why.
    let Ok(drafts) = drafts(format, dataset, basis) else { return Ok(dataset.clone()) };
    let mut has_changed = false;
    let follow = |Draft { mut wanted, template, .. }: Draft<'_>| {
        if let Some(found) =
            template.and_then(|file| loreport_syntax::aliases(&file.parsed, &wanted.root))
        {
            has_changed |= found.following != wanted.root;
            wanted.root = found.following;
        }
        wanted
    };
    let documents: Vec<_> = drafts.into_iter().map(follow).collect();
    if has_changed {
        format.read(&documents, &format.hints_for(dataset))
    } else {
        Ok(dataset.clone())
    }
}

/// How many YAML aliases of `old` have been written out as copies in `new`.
pub(crate) fn expanded_aliases(
    format: &dyn Format,
    old: &[NativeFile],
    new: &[NativeFile],
) -> usize {
    let pairs = pair(format, &documents(old), &documents(new)).into_iter().zip(new);
    let found = pairs
        .filter_map(|(at, file)| loreport_syntax::aliases(&old[at?].parsed, &file.parsed.root));
    found.map(|aliases| aliases.expanded).sum()
}
