//! Carries a record's new id into the files around the output that name the old one.

use std::path::{Path, PathBuf};

use loreport_ir::{Dataset, Format, Renames, Result};
use loreport_report::notes::{Converting, Note};

use crate::context::Context;
use crate::native::NativeFile;
use crate::plan::Writes;

/// The files that a rename changes, with their new bytes.
pub(super) struct Followed {
    renames: Renames,
    rewritten: Vec<(PathBuf, Vec<u8>)>,
}

impl Followed {
    /// Follows the renames that lead from `old` to `new`, both of which are data at `output`.
    pub(super) fn renames(
        context: Context<'_>,
        format: &dyn Format,
        [old, new]: [&Dataset; 2],
        output: &Path,
    ) -> Result<Option<Self>> {
        let Some(renaming) = format.renaming() else { return Ok(None) };
        let renames = renaming.renames(old, new);
        if renames.is_empty() {
            return Ok(None);
        }
        let mut rewritten = Vec::new();
        for path in renaming.referring_files(output, &context) {
            // A malformed file stops the rename only if it may be concerned.
            let source = context.peek(&path).and_then(loreport_syntax::Source::decode);
            if source
                .is_ok_and(|source| !renames.keys().any(|id| source.text.contains(id.as_str())))
            {
                continue;
            }
            let NativeFile { parsed, .. } = NativeFile::read(context, &path, 0)?;
            let mut wanted = parsed.root.clone();
            renaming.rename_references(&mut wanted, &renames);
            if wanted != parsed.root {
                let style = parsed.style(format.house_style(new.dialect).into());
                let written = loreport_syntax::write(parsed.syntax, &wanted, Some(&parsed), &style);
                let bytes = written.and_then(|written| written.source.bytes());
                context.will_replace(&path);
                rewritten
                    .push((path.clone(), bytes.map_err(|error| error.in_file(path.display()))?));
            }
        }
        Ok((!rewritten.is_empty()).then_some(Self { renames, rewritten }))
    }

    /// Each file with its new bytes.
    pub(super) fn rewritten(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.rewritten.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// The writes, and the note that tells of them.
    pub(super) fn finish(self) -> (Writes, Note) {
        let renames = self.renames.iter().map(|(old, new)| (old.to_string(), new.to_string()));
        let files = self.rewritten.iter().map(|(path, _)| path.clone()).collect();
        let note = Converting::ReferencesFollow { renames: renames.collect(), files };
        let mut writes = Writes::default();
        self.rewritten.into_iter().for_each(|(path, bytes)| writes.write(path, bytes));
        (writes, note.into())
    }
}
