//! Carries a record's new id into the files around the output that name the old one.

use std::path::{Path, PathBuf};

use loreport_diff::Pairing;
use loreport_ir::{Dataset, Format, Renames, Renaming, Result, Str};
use loreport_report::notes::{Converting, Note};
use loreport_syntax::Source;

use super::{Destination, Writes};
use crate::files::{Context, Overlay, Reads};
use crate::native::NativeFile;

/// The records of one dataset that are sure to have another id now.
pub struct Renamed {
    format: &'static dyn Format,
    dialect: &'static str,
    path: PathBuf,
    renames: Renames,
}

impl Renamed {
    /// `None` if no id changes from `old` to `new`, or no file of the format's follows one. If a carrier has
    /// `stamped` renames, those are the sure ones.
    pub(super) fn between(
        format: &'static dyn Format,
        path: &Path,
        [old, new]: [&Dataset; 2],
        stamped: Option<&[(Str, Str)]>,
        pairing: impl FnOnce() -> Pairing,
    ) -> Option<Self> {
        format.renaming()?;

        let keys = |(was, now): (usize, usize)| {
            (Str::from(old.records[was].key()), Str::from(new.records[now].key()))
        };
        let renames: Renames = if let Some(stamped) = stamped {
            stamped.iter().cloned().collect()
        } else {
            pairing()
                .sure_pairs()
                .filter(|(was, _)| !old.records[*was].is_document())
                .map(keys)
                .filter(|(was, now)| was != now)
                .collect()
        };
        let renamed = Self { format, dialect: new.dialect, path: path.to_owned(), renames };
        (!renamed.renames.is_empty()).then_some(renamed)
    }

    /// The new bytes of the file at `path`, if it names one of the old ids.
    fn rewrite(
        &self,
        context: Context<'_>,
        renaming: &dyn Renaming,
        path: &Path,
    ) -> Result<Option<Vec<u8>>> {
        // A malformed file stops the rename only if it may be concerned.
        let is_unconcerned =
            |source: Source| !self.renames.keys().any(|id| source.text.contains(id.as_str()));
        if context.peek(path).and_then(Source::decode).is_ok_and(is_unconcerned) {
            return Ok(None);
        }
        let NativeFile { parsed, .. } = NativeFile::read(context, path, 0)?;
        let mut wanted = parsed.root.clone();
        renaming.rename_references(&mut wanted, &self.renames);
        if wanted == parsed.root {
            return Ok(None);
        }
        let style = parsed.style(self.format.house_style(self.dialect).into());
        let written = loreport_syntax::write(parsed.syntax, &wanted, Some(&parsed), &style);
        written
            .and_then(|written| written.source.bytes())
            .map(Some)
            .map_err(|error| error.in_file(path.display()))
    }
}

impl Destination<'_> {
    /// Adds to `writes` the files that follow the renames. One that is written anyway gets both
    /// changes.
    pub(super) fn follow_renames(&self, writes: &mut Writes) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        for renamed in self.deliveries.iter().filter_map(|delivery| delivery.renamed.as_ref()) {
            let Some(renaming) = renamed.format.renaming() else { continue };
            let (files, reads) =
                (Overlay::new(self.context.files, writes.contents()), Reads::default());
            let context = Context { files: &files, reads: &reads, ..self.context };
            let mut rewritten = Vec::new();
            for path in renaming.referring_files(&renamed.path, &context) {
                rewritten
                    .extend(renamed.rewrite(context, renaming, &path)?.map(|bytes| (path, bytes)));
            }
            if rewritten.is_empty() {
                continue;
            }
            let renames =
                renamed.renames.iter().map(|(old, new)| (old.to_string(), new.to_string()));
            let files = rewritten.iter().map(|(path, _)| path.clone()).collect();
            notes.push(Converting::ReferencesFollow { renames: renames.collect(), files }.into());
            for (path, bytes) in rewritten {
                // Reading it puts on record what it must still hold when the plan is committed.
                drop(self.context.read(&path));
                self.context.will_replace(&path);
                writes.0.retain(|step| !self.context.is_same_file(&step.path, &path));
                writes.write(path, bytes);
            }
        }
        Ok(notes)
    }
}
