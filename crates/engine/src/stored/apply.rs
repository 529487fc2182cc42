//! Applies a diff's changes to a dataset that may gain or lose whole files.

use loreport_diff::{Change, Op, Patched, PatchedData, Side};
use loreport_ir::{DOCUMENT, Dataset, Format, Result};

/// `dataset` with `changes` made. A diff shows a file that only one side has as one record, so
/// such files are collapsed in the same way first.
pub(crate) fn apply_changes(
    target: PatchedData,
    format: &dyn Format,
    dataset: &Dataset,
    changes: &[Change],
    prefer: Side,
) -> Result<Patched> {
    let is_whole_file = |change: &&Change| change.kind == DOCUMENT && change.op() != Op::Changed;
    let whole_files: Vec<_> = changes.iter().filter(is_whole_file).collect();
    let removed = whole_files.iter().filter(|change| change.op() == Op::Removed).count();
    // A dataset that comes or goes whole has no other files to tell these from.
    let is_whole_dataset = removed == dataset.of_kind(DOCUMENT).count()
        && (removed == 0 || removed == whole_files.len());
    let keys: Vec<_> = if is_whole_dataset {
        Vec::new()
    } else {
        whole_files.into_iter().map(Change::key).collect()
    };
    let collapsed = format.file_set().collapse(dataset, &keys);
    let start = collapsed.as_ref().unwrap_or(dataset);
    let mut patched =
        loreport_diff::patch_as(target, start, changes, format.schema(dataset).as_ref(), prefer);
    if !keys.is_empty() && format.file_set().collapse(&patched.dataset, &keys).is_some() {
        patched.dataset =
            format.read(&format.write(&patched.dataset)?, &format.hints_for(dataset))?;
    }
    Ok(patched)
}
