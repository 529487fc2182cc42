//! Saves datasets that an editor has changed back into their own files.

use std::path::Path;

use loreport_diff::Side;
use loreport_ir::{Dataset, Result, Str, all_or_errors};

use crate::read::open;
use crate::write::{Author, Delivery, Incoming, Manner};
use crate::{Context, Destination, Input, Plan, Settings};

/// One dataset that has been edited.
pub struct Revision<'a> {
    /// The dataset as it was read.
    pub as_read: &'a Input,
    /// Its data now.
    pub dataset: &'a Dataset,
    /// The old and the new key of each record that has another now.
    pub keys: Vec<(Str, Str)>,
}

impl Revision<'_> {
    /// The `current` data with these edits. What has changed there since it was read stays.
    pub fn onto(
        &self,
        current: &Input,
        destination: &Destination<'_>,
        delivery: &mut Delivery,
    ) -> Result<Dataset> {
        if current.dataset == self.as_read.dataset {
            return Ok(self.dataset.clone());
        }
        let winner = destination.settings.on_conflict.winner().unwrap_or(Side::Ours);
        let sides = [&self.as_read.dataset, &current.dataset, self.dataset];
        let merged = loreport_diff::merge(sides, current.schema().as_ref(), winner);
        delivery.notes.extend(destination.settled(&merged.conflicts, &current.path, None)?);
        Ok(merged.dataset)
    }
}

/// How an editor's edits are called beside a file's.
pub const EDITS: &str = "the edited data";

/// Plans saving `revisions`, which are of the datasets at or under `root`.
pub fn save(
    context: Context<'_>,
    root: &Path,
    revisions: &[Revision<'_>],
    settings: Settings,
) -> Result<Plan> {
    let destination = Destination::open(context, Path::new(EDITS), root, settings);
    let deliver = |revision: &Revision<'_>| {
        let (path, mut merging) = (&revision.as_read.path, Delivery::default());
        let current = open(context, path, &destination.settings.read)?;
        current.require_same_format(revision.as_read)?;
        current.files().iter().for_each(|file| context.will_replace(&file.path));
        let incoming = Incoming {
            dataset: revision.onto(&current, &destination, &mut merging)?,
            author: Some(Author::Editor),
            renames: Some(revision.keys.clone()),
            ..Incoming::of(&current, Manner::Edit)
        };
        let mut delivery = destination.prepare(&destination.slot_for(path, &current), incoming)?;
        delivery.notes.extend(merging.notes);
        Ok(delivery)
    };
    let deliveries = all_or_errors(revisions.iter().map(deliver))?;
    destination.plan_of(deliveries)
}
