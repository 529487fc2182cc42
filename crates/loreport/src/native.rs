//! A dataset as its format's own files. Every native file that loreport writes is made here, and
//! is read back and compared with the data before anyone can save it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use loreport_diff::{Change, Op};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Document, Format, Node, Result, TEXT, wording};
use loreport_syntax::{Parsed, Style};
use rayon::prelude::*;

use crate::commit::Plan;
use crate::store::{FileSystem, is_standard_stream};
use crate::stored::ir_file::StoredLayout;

/// One of a format's own files.
#[derive(Clone, Debug)]
pub(crate) struct NativeFile {
    /// Where it was read from, or its usual path within the dataset if it was rendered.
    pub(crate) path: PathBuf,
    pub(crate) parsed: Parsed,
}

/// Where the layout of new files comes from.
#[derive(Clone, Copy)]
pub(crate) enum Basis<'a> {
    /// The format's house style.
    Fresh,
    Files(&'a [NativeFile]),
    Layout(&'a StoredLayout),
}

pub(crate) fn documents(files: &[NativeFile]) -> Vec<Document> {
    files.iter().map(NativeFile::document).collect()
}

/// Gives a diagnostic whose span is in one of `files` its file and line.
pub(crate) fn locate(files: &[NativeFile], problem: Diagnostic) -> Diagnostic {
    match files.get(problem.span.file as usize) {
        Some(file) if problem.span.is_known() && problem.file.is_none() => {
            file.parsed.source.locate(problem).in_file(file.path.display())
        }
        _ => problem,
    }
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
        Basis::Files(files) => {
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
        templates.iter().flatten().next().map(|(it, style)| (it.parsed.syntax, style.clone()));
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

/// The role of each file. Faulty data can give two files one role, so a repeat is numbered.
pub(crate) fn roles(format: &dyn Format, documents: &[Document]) -> Vec<String> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let role = |document| {
        let role = format.role(document);
        let count = *seen.entry(role.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count == 1 { role } else { format!("{role}#{count}") }
    };
    documents.iter().map(role).collect()
}

/// For each of `new`, the one of `old` that it replaces: by role, and failing that by content.
pub(crate) fn pair(format: &dyn Format, old: &[Document], new: &[Document]) -> Vec<Option<usize>> {
    let mut free: HashMap<_, _> = roles(format, old).into_iter().zip(0..).collect();
    let mut pairs: Vec<_> = roles(format, new).iter().map(|role| free.remove(role)).collect();
    let mut spare: Vec<_> = free.into_values().collect();
    spare.sort_unstable();
    let lacking: Vec<_> = (0..new.len()).filter(|&index| pairs[index].is_none()).collect();
    // A filler keeps a lone file on each side from being taken for one field with a new value.
    let roots = |all: &[Document], indices: &[usize]| -> Vec<Node> {
        let roots = indices.iter().map(|&index| Node::new("file", all[index].root.value.clone()));
        roots.chain([Node::leaf("file", "")]).collect()
    };
    let by_content = loreport_diff::align_for_splicing(&roots(old, &spare), &roots(new, &lacking));
    for (was, now) in by_content.pairs() {
        if let Some((&was, &now)) = spare.get(was).zip(lacking.get(now)) {
            pairs[now] = Some(was);
        }
    }
    let same_syntax =
        |(at, new): (Option<usize>, &Document)| at.filter(|&at| old[at].syntax == new.syntax);
    pairs.into_iter().zip(new).map(same_syntax).collect()
}

/// The files that hold `dataset`, in the layout of `basis`.
pub(crate) fn render(
    format: &dyn Format,
    dataset: &Dataset,
    basis: Basis<'_>,
) -> Result<Vec<NativeFile>> {
    let drafts = drafts(format, dataset, basis)?;
    let written = drafts.par_iter().map(|Draft { wanted, template, style }| {
        let template = template.as_deref().map(|file| &file.parsed);
        let parsed = loreport_syntax::write(wanted.syntax, &wanted.root, template, style)?;
        Ok(NativeFile { path: wanted.path.clone(), parsed })
    });
    let files = written.collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
    // These trees equal the ones just parsed, and share their nodes with the dataset, which makes
    // the comparison quick.
    let trees: Vec<_> = drafts.into_iter().map(|draft| draft.wanted).collect();
    require_same_data(format, dataset, &trees)?;
    Ok(files)
}

/// The syntax has checked the trees. This checks the format's way from trees back to records.
fn require_same_data(format: &dyn Format, dataset: &Dataset, trees: &[Document]) -> Result<()> {
    let back = format.read(trees, &format.hints_for(dataset))?;
    let diff = loreport_diff::diff(dataset, &back, format.schema(dataset).as_ref());
    let Some((change, path)) = diff.changes.iter().find_map(|it| Some((it, loss(it)?))) else {
        return Ok(());
    };
    let place = [change.title(), path.to_owned()];
    let place = wording::series(place.iter().filter(|part| !part.is_empty()), "at");
    let message = format!("{place} cannot be stored in a {} file as it is", dataset.format);
    let help = "nothing was written; compare the record with one that `loreport show` prints";
    Err(Diagnostic::error("read-back", message).help(help).into())
}

/// The path of what `change` loses. A file may add the frame around its records, and may restate
/// the `#` fields, which say where things stand.
fn loss(change: &Change) -> Option<&str> {
    let is_frame = change.kind == DOCUMENT;
    if change.op() != Op::Changed {
        return (!is_frame || change.op() == Op::Removed).then_some("");
    }
    let lost = change.fields.iter().find(|field| {
        let name = field.old.as_ref().or(field.new.as_ref()).map_or("", |node| &node.name);
        let is_placement = name.starts_with('#') && name != TEXT;
        !(is_placement || (is_frame && field.op() == Op::Added))
    });
    lost.map(|field| field.path.as_str())
}

/// The writes that put `files` at `out`, in place of the dataset `existing`.
pub(crate) fn plan(
    format: &dyn Format,
    files: &[NativeFile],
    out: &Path,
    existing: &[NativeFile],
) -> Result<Plan> {
    let paths = match files {
        [_] if is_standard_stream(out) => vec![out.to_owned()],
        _ if is_standard_stream(out) => {
            let count = wording::count(files.len(), "file");
            let message = format!("the result is {count}, and standard output can take only one");
            return Err(Diagnostic::error("several-files", message).help("name an output").into());
        }
        _ => format.place(&documents(files), out, &documents(existing), &FileSystem)?,
    };
    // Windows and macOS take two names that differ only in case for one file.
    let folded = |path: &PathBuf| path.to_string_lossy().to_lowercase();
    let taken: foldhash::HashSet<_> = paths.iter().map(folded).collect();
    if taken.len() < paths.len() {
        let message = "two files of the dataset would have the same name";
        return Err(Diagnostic::error("several-files", message).in_file(out.display()).into());
    }
    let stale = existing.iter().map(|file| file.path.clone());
    let removals: Vec<_> =
        stale.filter(|it| !is_standard_stream(out) && !taken.contains(&folded(it))).collect();
    let mut predecessors = HashMap::default();
    if !removals.is_empty() {
        let pairs = paths.iter().zip(pair(format, &documents(existing), &documents(files)));
        let renamed = pairs.filter(|(path, _)| !path.exists());
        predecessors.extend(
            renamed.filter_map(|(path, at)| Some((path.clone(), existing[at?].path.clone()))),
        );
    }
    let writes = files.iter().zip(paths).map(|(file, path)| {
        let bytes = file.parsed.source.bytes().map_err(|error| error.in_file(path.display()))?;
        Ok((path, bytes))
    });
    Ok(Plan { writes: writes.collect::<Result<_>>()?, removals, predecessors })
}
