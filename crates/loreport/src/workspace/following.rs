//! What comes of a batch's new names and ids. It is done once for the batch, so two records can swap theirs.

use loreport_engine::check::catalog::name_in_catalog;
use loreport_engine::write::follow;
use loreport_ir::{Diagnostic, Record, Rename, Result};

use super::editor::{names, words};
use super::{Applied, RecordId, Workspace};

/// One dataset's records and their ids before a batch.
pub(super) type Snapshot = (Vec<Record>, Vec<RecordId>);

impl Workspace {
    pub(super) fn snapshots(&self) -> Vec<Snapshot> {
        self.open
            .iter()
            .map(|open| (open.input.dataset.records.clone(), open.ids.clone()))
            .collect()
    }

    /// The position of each record of `file` that is not as it was `before`, and the one that it had then.
    fn touched(&self, file: usize, (records, ids): &Snapshot) -> Vec<(usize, Option<usize>)> {
        let open = &self.open[file];
        let positions =
            std::cell::LazyCell::new(|| foldhash::HashMap::from_iter(ids.iter().zip(0..)));
        let was = |index: usize, id| {
            if ids.get(index) == Some(id) { Some(index) } else { positions.get(id).copied() }
        };
        let pairs = open.ids.iter().enumerate().map(|(index, id)| (index, was(index, id)));
        pairs
            .filter(|(now, was)| {
                was.is_none_or(|was| records[was] != open.input.dataset.records[*now])
            })
            .collect()
    }

    /// Refuses an id that another record has, since nothing could tell the two apart afterwards.
    pub(super) fn require_free_ids(&self, before: &[Snapshot]) -> Result<()> {
        for (file, snapshot) in before.iter().enumerate() {
            let records = &self.open[file].input.dataset.records;
            for (now, was) in self.touched(file, snapshot) {
                let (record, id) = (&records[now], &records[now].identity.id);
                if id.is_empty() || was.is_some_and(|was| snapshot.0[was].identity.id == *id) {
                    continue;
                }
                let is_holder = |other: &&Record| {
                    other.identity.id == *id
                        && other.kind() == record.kind()
                        && !std::ptr::eq(*other, record)
                };
                if let Some(holder) = records
                    .iter()
                    .find(is_holder)
                    .filter(|_| self.editor(file).has_ids(record.kind()))
                {
                    let message = format!("the id `{id}` is taken by \"{}\"", holder.label());
                    return Err(Diagnostic::error("taken-name", message)
                        .about([id.clone()])
                        .help("choose another")
                        .into());
                }
            }
        }
        Ok(())
    }

    /// Carries the names and ids that differ from `before` into what refers to them.
    pub(super) fn follow_renames(&mut self, before: &[Snapshot], applied: &mut Applied) {
        // Following changes other datasets, and that is no rename.
        let all: Vec<_> = before
            .iter()
            .enumerate()
            .map(|(file, snapshot)| self.renames(file, snapshot))
            .collect();
        for (file, renames) in
            all.into_iter().enumerate().filter(|(_, renames)| !renames.is_empty())
        {
            self.revise_catalogs();
            let (input, catalog) = (&self.open[file].input, self.catalog(file));
            let followed =
                follow(catalog, &name_in_catalog(input), (input.format, &input.dataset), &renames);
            // The files that are not open follow when this is saved.
            let outside = renames
                .iter()
                .flat_map(Rename::changes)
                .flat_map(|(old, _)| catalog.outside_uses(old));
            let mention = |place| words::mention(input.dataset.format, place);
            applied.followed.extend(
                followed
                    .changed
                    .iter()
                    .chain(outside.filter(|_| input.format.renaming().is_some()))
                    .map(mention),
            );
            applied.not_followed.extend(followed.unsure.iter().map(mention));
            for (name, dataset) in followed.datasets {
                if let Some(open) =
                    self.open.iter_mut().find(|open| name_in_catalog(&open.input) == name)
                {
                    open.input.dataset = dataset;
                }
            }
        }
    }

    fn renames(&self, file: usize, snapshot: &Snapshot) -> Vec<Rename> {
        let (input, touched) = (&self.open[file].input, self.touched(file, snapshot));
        if touched.is_empty() {
            return Vec::new();
        }
        let (schema, after) = (input.schema(), &input.dataset);
        let pairs = touched.into_iter().filter_map(|(now, was)| Some((was?, now)));
        let pairs: Vec<_> = pairs
            .filter(|&(was, now)| {
                names(&snapshot.0[was], schema.as_ref())
                    != names(&after.records[now], schema.as_ref())
            })
            .collect();
        if pairs.is_empty() {
            return Vec::new();
        }
        Rename::between(
            [&after.with_records(snapshot.0.clone()), after],
            pairs.into_iter(),
            schema.as_ref(),
        )
    }
}
