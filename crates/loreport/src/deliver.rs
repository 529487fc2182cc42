//! Puts the result of a patch or a merge where the user asked.

use std::path::Path;

use loreport_ir::{Format, Result};

use crate::carrier::Carrier;
use crate::commit::Plan;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::store::is_standard_stream;
use crate::{ConvertOptions, Outcome, ReadOptions};

/// Writes `files`, which are what became of `source`, as they are or into a carrier.
pub(crate) fn deliver(source: &Input, files: Vec<NativeFile>, output: &Path) -> Result<Outcome> {
    if Carrier::for_output(source.format, output).is_none() {
        let plan = plan(source.format, Some(source), &files, output)?;
        crate::discard::discard(files);
        return plan.commit();
    }
    let hints = source.format.hints_for(&source.dataset);
    let result = Input::from_files(&source.path, source.format, files, &hints)?;
    crate::convert::write(&result, output, &ConvertOptions::default())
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
