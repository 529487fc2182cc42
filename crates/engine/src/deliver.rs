//! Puts the result of a patch or a merge where the user asked.

use std::path::Path;

use loreport_ir::Result;

use crate::carrier::Carrier;
use crate::context::Context;
use crate::discard::discard;
use crate::files::is_standard_stream;
use crate::input::Input;
use crate::native::{self, NativeFile};
use crate::options::ConvertOptions;
use crate::placement::writes_for;
use crate::plan::Plan;

/// Plans the writing of `files`, which are what became of `source`, as they are or into a carrier.
pub(crate) fn deliver(
    context: Context<'_>,
    source: &Input,
    files: Vec<NativeFile>,
    output: &Path,
) -> Result<Plan> {
    if Carrier::for_output(source.format, output).is_some() {
        let hints = source.format.hints_for(&source.dataset);
        let result = Input::from_files(&source.path, source.format, files, &hints)?;
        return crate::convert::write(
            context,
            &result,
            &result.dataset,
            output,
            &ConvertOptions::default(),
        );
    }
    let files = if is_standard_stream(output) { worth_printing(source, files) } else { files };
    let writes = writes_for(context, source.format, Some(source), &files, output)?;
    discard(files);
    Plan::new(context, output, writes)
}

/// Standard output takes one file, which will do if the dataset's others are as they were.
fn worth_printing(source: &Input, mut files: Vec<NativeFile>) -> Vec<NativeFile> {
    let before = source.files();
    let pairs = native::pair(source.format, &native::documents(before), &native::documents(&files));
    let is_wanted = |&index: &usize| match pairs[index].map(|old| &before[old]) {
        Some(old) => old.path == source.path || old.parsed.text() != files[index].parsed.text(),
        None => true,
    };
    let wanted: Vec<_> = (0..files.len()).filter(is_wanted).collect();
    match wanted[..] {
        [only] if files.len() == before.len() => vec![files.swap_remove(only)],
        _ => files,
    }
}
