//! Puts the result of a patch or a merge where the user asked.

use std::path::{Path, PathBuf};

use loreport_ir::{Format, Result};

use crate::carrier::Carrier;
use crate::commit::Plan;
use crate::discover::discover;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::store::{FileSystem, Store, is_standard_stream};
use crate::{ConvertOptions, Outcome, ReadOptions};

/// Writes `files`, which are what became of `source`, as they are or into a carrier.
pub(crate) fn deliver(source: &Input, files: Vec<NativeFile>, output: &Path) -> Result<Outcome> {
    if Carrier::for_output(source.format, output).is_none() {
        let files = if is_standard_stream(output) { worth_printing(source, files) } else { files };
        let plan = plan(source.format, Some(source), &files, output)?;
        crate::discard::discard(files);
        return plan.commit_resumably(output);
    }
    let hints = source.format.hints_for(&source.dataset);
    let result = Input::from_files(&source.path, source.format, files, &hints)?;
    crate::convert::write(&result, output, &ConvertOptions::default())
}

/// Standard output takes one file, which will do if the dataset's others are as they were.
fn worth_printing(source: &Input, mut files: Vec<NativeFile>) -> Vec<NativeFile> {
    let before = source.files();
    let pairs = native::pair(source.format, &native::documents(before), &native::documents(&files));
    let origin = |index: usize| pairs[index].map(|at| &before[at]);
    let is_changed = |&index: &usize| {
        origin(index).is_none_or(|it| it.parsed.text() != files[index].parsed.text())
    };
    let is_named = |&index: &usize| origin(index).is_some_and(|it| it.path == source.path);
    let wanted: Vec<_> = (0..files.len()).filter(|it| is_changed(it) || is_named(it)).collect();
    match wanted[..] {
        [only] if files.len() == before.len() => vec![files.swap_remove(only)],
        _ => files,
    }
}

/// The writes that make `output` what `folder` would be after `plan`.
pub(crate) fn into_copy(plan: Plan, folder: &Path, output: &Path) -> Result<Plan> {
    let touched: foldhash::HashSet<_> =
        plan.writes.iter().map(|(path, _)| path).chain(&plan.removals).collect();
    let files = discover(&FileSystem, folder).into_iter().flat_map(|candidate| candidate.files);
    let copies = files
        .filter(|path| !touched.contains(path))
        .map(|it| Ok((it.clone(), FileSystem.read(&it)?)));
    let copies = copies.collect::<Result<Vec<_>>>()?;
    let moved = |path: PathBuf| Some(output.join(path.strip_prefix(folder).ok()?));
    let writes = plan
        .writes
        .into_iter()
        .chain(copies)
        .filter_map(|(path, bytes)| Some((moved(path)?, bytes)));
    let removals = plan.removals.into_iter().filter_map(moved).filter(|path| path.is_file());
    Ok(Plan { writes: writes.collect(), removals: removals.collect(), ..Plan::default() })
}

/// The writes that put `files` at `output`. A file there is removed only if `source` had one in
/// the same role and the result has none.
pub(crate) fn plan(
    format: &dyn Format,
    source: Option<&Input>,
    files: &[NativeFile],
    output: &Path,
) -> Result<Plan> {
    let role = |file: &NativeFile| format.role(&file.document());
    let roles: foldhash::HashSet<_> =
        source.map_or(&[][..], Input::files).iter().chain(files).map(role).collect();
    let opened;
    let existing = match source {
        _ if is_standard_stream(output) => &[][..],
        Some(source) if source.path == output => source.files(),
        _ => {
            opened = Input::open(output, &ReadOptions::default()).ok();
            let same_format = opened.as_ref().filter(|it| it.dataset.format == format.about().name);
            same_format.map_or(&[][..], Input::files)
        }
    };
    let mut plan = native::plan(format, files, output, existing)?;
    let replaced: foldhash::HashSet<_> =
        existing.iter().filter(|it| roles.contains(&role(it))).map(|it| &it.path).collect();
    plan.removals.retain(|path| replaced.contains(path));
    Ok(plan)
}
