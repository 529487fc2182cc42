//! Decides which files an output consists of, beside those that hold the data.

use std::path::Path;

use foldhash::HashSet;
use loreport_ir::{Document, Format, Result};

use crate::context::{Context, Reads};
use crate::discover::discover;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::open::open;
use crate::options::ReadOptions;
use crate::plan::{Step, Writes};

/// As [`native::place`], with the other files that a new output needs: those of the folder that the
/// data came from, or else the format's scaffolding.
pub(crate) fn place(
    context: Context<'_>,
    format: &dyn Format,
    files: &[NativeFile],
    source: Option<&Path>,
    output: &Path,
    existing: &[NativeFile],
) -> Result<Writes> {
    let file_set = format.file_set();
    if let Some(source) = source.filter(|source| file_set.is_copied_whole(source, output, &context))
    {
        return into_copy(
            context,
            native::place(context, format, files, source, &[])?,
            source,
            output,
        );
    }
    let mut writes = native::place(context, format, files, output, existing)?;
    for Document { path, syntax, root } in
        file_set.scaffolding(&native::documents(files), output, &context)
    {
        let style = format.house_style(format.about().dialects[0].0).into();
        writes.write(path, loreport_syntax::write(syntax, &root, None, &style)?.source.bytes()?);
    }
    Ok(writes)
}

/// The writes that make `output` what `folder` would be after `writes`.
pub(crate) fn into_copy(
    context: Context<'_>,
    mut writes: Writes,
    folder: &Path,
    output: &Path,
) -> Result<Writes> {
    let touched: HashSet<_> = writes.0.iter().map(|step| step.path.clone()).collect();
    for path in discover(context, folder).into_iter().flat_map(|candidate| candidate.files) {
        if !touched.contains(&path) {
            let bytes = context.peek(&path)?;
            writes.write(path, bytes);
        }
    }
    let moved = writes.0.into_iter().filter_map(|step| {
        let path = output.join(step.path.strip_prefix(folder).ok()?);
        Some(Step { path, predecessor: None, ..step })
    });
    Ok(Writes(moved.collect()))
}

/// The writes that put `files` at `output`. A file there is removed only if `source` had one in
/// the same role and the result has none.
pub(crate) fn writes_for(
    context: Context<'_>,
    format: &dyn Format,
    source: Option<&Input>,
    files: &[NativeFile],
    output: &Path,
) -> Result<Writes> {
    let opened;
    let existing = match source {
        _ if context.is_stream(output) => None,
        Some(source) if source.path == output => Some(source),
        _ => {
            // Whatever else is there may be overwritten, so looking must not make it an input.
            let reads = Reads::default();
            opened =
                open(Context { reads: &reads, ..context }, output, &ReadOptions::default()).ok();
            opened.as_ref().filter(|opened| opened.dataset.format == format.about().name)
        }
    };
    if existing.is_some() {
        context.will_replace(output);
    }
    let existing = existing.map_or(&[][..], Input::files);
    let source_path = source.map(|source| source.path.as_path());
    let mut writes = place(context, format, files, source_path, output, existing)?;

    let role = |file: &NativeFile| format.file_set().role(&file.document());
    let roles: HashSet<_> =
        source.map_or(&[][..], Input::files).iter().chain(files).map(role).collect();
    let replaced = existing.iter().filter(|file| roles.contains(&role(file)));
    let replaced: HashSet<_> = replaced.map(|file| &file.path).collect();
    writes.0.retain(|step| step.content.is_some() || replaced.contains(&step.path));
    Ok(writes)
}
