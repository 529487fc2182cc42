//! Saves a workspace, and renames through one.

use loreport_engine::Settings;
use loreport_engine::native::Basis;
use loreport_engine::save::Revision;
use loreport_ir::Str;

use super::{Open, Workspace};
use crate::error::public;
use crate::{Colour, Files, OnConflict, Plan, Result};

/// A dataset of this many bytes is written within a frame, so it is tried whole after each batch.
const QUICKLY_WRITTEN: usize = 64 << 10;

/// How to save.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveOptions {
    /// Save even if that removes most records, or replaces a layer's hand-written files.
    pub force: bool,
    /// Save even if the edits introduce errors.
    pub allow_errors: bool,
    /// What to do where a file has changed the same value since it was read. Ours is the file.
    pub on_conflict: OnConflict,
    /// Write nothing, and return the diff that saving would make.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

impl Open {
    fn revision(&self) -> Revision<'_> {
        let now: foldhash::HashMap<_, _> = self.ids.iter().zip(self.input.dataset.keys()).collect();
        let keys = self.first_ids.iter().zip(self.as_read.dataset.keys());
        let keys: Vec<(Str, Str)> = keys
            .filter_map(|(id, old)| Some((old, now.get(id)?.clone())))
            .filter(|(old, new)| old != new)
            .collect();
        Revision { as_read: &self.as_read, dataset: &self.input.dataset, keys }
    }
}

impl Workspace {
    /// Whether there is anything to save.
    pub fn is_edited(&self) -> bool {
        self.open.iter().any(Open::is_edited)
    }

    /// Refuses data that its files could not hold, among the records that a batch has `applied` to. Saving
    /// would refuse it too, but only after more edits.
    pub fn require_writable(&self, applied: &super::Applied) -> Result<()> {
        let touched: foldhash::HashSet<_> = applied.added.iter().chain(&applied.changed).collect();
        for Open { input, ids, .. } in
            self.open.iter().filter(|open| open.ids.iter().any(|id| touched.contains(id)))
        {
            let records = ids
                .iter()
                .zip(&input.dataset.records)
                .filter(|(id, record)| record.is_document() || touched.contains(id));
            let part =
                input.dataset.with_records(records.map(|(_, record)| record.clone()).collect());
            let size: usize = input.files().iter().map(|file| file.parsed.text().len()).sum();
            // A part can also fail for lack of the rest, so only the whole can refuse.
            if size <= QUICKLY_WRITTEN || input.render(&part, Basis::Fresh).is_err() {
                public(|| input.render(&input.dataset, input.basis()))?;
            }
        }
        Ok(())
    }

    /// The data files as Chummer loads them, where the workspace's layer makes a difference.
    pub fn layered_files(&self) -> Result<Vec<(&std::path::Path, Vec<u8>)>> {
        let (session, mut files) = (self.session(), Vec::new());
        for Open { input, .. } in &self.open {
            let own = session.read(&input.path, &self.options.read)?.input;
            if own.dataset != input.dataset {
                for file in public(|| own.render(&input.dataset, own.basis()))? {
                    files.push((input.path.as_path(), public(|| file.parsed.source.bytes())?));
                }
            }
        }
        Ok(files)
    }

    /// Puts `data` in the place of the dataset at its path, to be saved. Nothing follows its renames, and
    /// nothing before this can be undone.
    pub fn replace(&mut self, data: &crate::Data) -> Result<()> {
        let file = public(|| self.file_at(&data.input.path))?;
        let (open, records) = (&mut self.open[file], &data.input.dataset.records);
        let pairing = loreport_diff::align_records(&open.input.dataset.records, records);
        open.ids = pairing
            .old_of
            .iter()
            .map(|old| old.map_or_else(|| self.next_id.take(), |old| open.ids[old]))
            .collect();
        open.input.dataset.records.clone_from(records);
        (open.origins, self.done, self.undone) = Default::default();
        self.revise_catalogs();
        Ok(())
    }

    /// What saving would write. Only what was edited changes, and what a file has gained since it was read stays.
    pub fn plan(&self, options: &SaveOptions) -> Result<Plan> {
        let SaveOptions { force, allow_errors, on_conflict, dry_run, colour } = *options;
        let settings = Settings {
            read: self.options.read.clone(),
            force,
            allow_errors,
            on_conflict,
            dry_run,
            colour,
            ..Settings::default()
        };
        let revisions: Vec<_> =
            self.open.iter().filter(|open| open.is_edited()).map(Open::revision).collect();
        self.session().plan(|context| match &self.options.layer {
            Some(layer) => loreport_layer::save(context, &self.path, layer, &revisions, settings),
            None => loreport_engine::save::save(context, &self.path, &revisions, settings),
        })
    }

    /// Commits the [`plan`](Self::plan) to the disk, and goes on from what the files hold then.
    #[cfg(feature = "disk")]
    pub fn save(&mut self, options: &SaveOptions) -> Result<crate::Outcome> {
        let outcome = self.plan(options)?.commit_to_disk()?;
        if !options.dry_run {
            self.reload(crate::Disk)?;
        }
        Ok(outcome)
    }

    /// Reads the data again from `files`, which have been saved to. The records keep their ids, and edits that
    /// the files lack are given up.
    pub fn reload(&mut self, files: impl Files + Send + 'static) -> Result<()> {
        self.files = Box::new(files);
        let (inputs, mut earlier) = (public(|| self.read())?, std::mem::take(&mut self.open));
        for input in inputs {
            let old = earlier
                .iter()
                .position(|open| open.input.path == input.path)
                .map(|at| earlier.swap_remove(at));
            let (records, ids) = old
                .as_ref()
                .map_or((&[][..], &[][..]), |old| (&old.input.dataset.records, &old.ids));
            let pairing = loreport_diff::align_records(records, &input.dataset.records);
            let ids = pairing
                .old_of
                .iter()
                .map(|old| old.map_or_else(|| self.next_id.take(), |old| ids[old]))
                .collect();
            self.open.push(Open::new(input, ids));
        }
        (self.done, self.undone) = Default::default();
        Ok(())
    }

    /// Plans changing the name or id `old` to `new`, with all that refers to it.
    #[cfg(feature = "disk")]
    pub(crate) fn plan_rename(
        mut self,
        [old, new]: [&str; 2],
        kind: Option<&str>,
        options: &SaveOptions,
    ) -> Result<Plan> {
        let (file, index, _) =
            public(|| self.place(self.find(old, kind).map_err(crate::Error::into_inner)?))?;
        let renamed = public(|| self.renamed(file, index, [old, new], options.force))?;
        let before = self.snapshots();
        self.open[file].input.dataset.records[index] = renamed;
        self.follow_renames(&before, &mut super::Applied::default());
        self.plan(options)
    }
}
