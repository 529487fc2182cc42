//! Gives rendered files their paths.

use std::path::Path;

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Disk, Format, Result, wording};

use super::file::{NativeFile, documents};
use super::pairing::pair;
use crate::context::Context;
use crate::files::{ignoring_case, is_standard_stream, without_dots};
use crate::plan::{Step, Writes};

/// The writes that put `files` at `output`, in place of the dataset `existing`.
pub(crate) fn place(
    context: Context<'_>,
    format: &dyn Format,
    files: &[NativeFile],
    output: &Path,
    existing: &[NativeFile],
) -> Result<Writes> {
    if is_standard_stream(output) {
        let [file] = files else {
            let count = wording::count(files.len(), "file");
            let message = format!("the result is {count}, and standard output can take only one");
            return Err(Diagnostic::error("several-files", message).help("name an output").into());
        };
        return Ok(Writes::file(output, bytes_of(file, output)?));
    }
    let (old, new) = (documents(existing), documents(files));
    let paths = format.file_set().place(&new, output, &old, &context)?;
    if paths.iter().map(|path| ignoring_case(path)).collect::<HashSet<_>>().len() < paths.len() {
        let message = "two files of the dataset would have the same name";
        return Err(Diagnostic::error("several-files", message).in_file(output.display()).into());
    }
    let mut removals = Writes::default();
    let kept: HashSet<_> = paths.iter().map(|path| without_dots(path)).collect();
    for file in existing {
        context.will_replace(&file.path);
        if !kept.contains(&without_dots(&file.path)) {
            removals.remove(&file.path);
        }
    }
    // Only where a file goes can another be the same one under a new name.
    let predecessors =
        if removals.0.is_empty() { vec![None; files.len()] } else { pair(format, &old, &new) };
    let mut writes = Writes::default();
    for ((file, path), predecessor) in files.iter().zip(paths).zip(predecessors) {
        let predecessor = match predecessor {
            Some(index) if !context.is_file(&path) => Some(existing[index].path.clone()),
            _ => None,
        };
        let content = Some(bytes_of(file, &path)?);
        writes.0.push(Step { path, content, predecessor, expected: None });
    }
    writes.append(removals);
    Ok(writes)
}

fn bytes_of(file: &NativeFile, path: &Path) -> Result<Vec<u8>> {
    file.parsed.source.bytes().map_err(|error| error.in_file(path.display()))
}
