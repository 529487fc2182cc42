//! Carries the new names and ids of records into everything that names the old ones.

use std::path::{Path, PathBuf};

use loreport_ir::{Rename, Result};
use loreport_report::notes::{Converting, Note};
use loreport_shape::Followed;

use super::renamed::Renamed;
use super::{Destination, Writes};
use crate::files::{Context, Overlay, Reads};
use crate::read::open;

impl Destination<'_> {
    /// Adds to `writes` the files that follow the renames. One that is written anyway gets both changes.
    pub(super) fn follow_renames(&mut self, writes: &mut Writes) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        let all: Vec<_> =
            self.deliveries.iter_mut().filter_map(|delivery| delivery.renamed.take()).collect();
        for renamed in &all {
            let edited: Vec<_> =
                self.deliveries.iter().filter_map(|delivery| delivery.edits.as_ref()).collect();
            let followed =
                self.with_writes(writes, |context| Ok(renamed.follow(context, &edited)))?;
            let in_datasets =
                self.with_writes(writes, |context| self.rendered(context, renamed, &followed))?;
            let mut files = self.rewrite(writes, in_datasets);
            files.splice(..0, renamed.has_followed.then(|| renamed.path.clone()));
            for edits in self.deliveries.iter_mut().filter_map(|delivery| delivery.edits.as_mut()) {
                if let Some((_, dataset)) =
                    followed.datasets.iter().find(|(name, _)| Path::new(name) == edits.path)
                {
                    edits.after = dataset.clone();
                }
            }
            let in_files = self.with_writes(writes, |context| {
                let mut rewritten = Writes::default();
                let Some(renaming) = renamed.format.renaming() else { return Ok(rewritten) };
                for path in renaming.referring_files(&renamed.path, &context) {
                    renamed
                        .in_file(context, renaming, &path)?
                        .into_iter()
                        .for_each(|bytes| rewritten.write(&path, bytes));
                }
                Ok(rewritten)
            })?;
            files.extend(self.rewrite(writes, in_files));
            if !files.is_empty() {
                let changes = renamed.renames.iter().flat_map(Rename::changes);
                let mut renames: Vec<_> =
                    changes.map(|(old, new)| (old.to_owned(), new.to_owned())).collect();
                renames.dedup();
                notes.push(Converting::ReferencesFollow { renames, files }.into());
            }
            notes.extend(
                (!renamed.unsure.is_empty())
                    .then(|| Converting::ReferencesStay(renamed.unsure.clone()).into()),
            );
        }
        Ok(notes)
    }

    /// The files of the datasets that have `followed`, other than the `renamed` one.
    fn rendered(
        &self,
        context: Context<'_>,
        renamed: &Renamed,
        followed: &Followed,
    ) -> Result<Writes> {
        let (options, mut writes) = (
            self.settings.read.for_other_file(Some(renamed.format.about().name)),
            Writes::default(),
        );
        for (name, dataset) in
            followed.datasets.iter().filter(|(name, _)| Path::new(name) != renamed.path)
        {
            let holder = open(context, Path::new(name), &options)?;
            for (old, new) in holder.files().iter().zip(holder.render(dataset, holder.basis())?) {
                writes.write(&old.path, new.parsed.source.bytes()?);
            }
        }
        Ok(writes)
    }

    /// Runs `look` on the files as they will be after `writes`.
    fn with_writes<T>(
        &self,
        writes: &Writes,
        look: impl FnOnce(Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let (files, reads) =
            (Overlay::new(self.context.files, writes.contents()), Reads::default());
        look(Context { files: &files, reads: &reads, ..self.context })
    }

    /// Puts `rewritten` in the place of any earlier `writes` of those files, and gives their paths.
    fn rewrite(&self, writes: &mut Writes, rewritten: Writes) -> Vec<PathBuf> {
        let paths: Vec<_> = rewritten.contents().map(|(path, _)| path.to_owned()).collect();
        for path in &paths {
            // Reading it puts on record what it must still hold when the plan is committed.
            drop(self.context.read(path));
            self.context.will_replace(path);
            writes.0.retain(|step| !self.context.is_same_file(&step.path, path));
        }
        writes.append(rewritten);
        paths
    }
}
