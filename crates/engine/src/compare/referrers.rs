//! Finds what in the new version still names a record that was removed or renamed.

use std::path::Path;

use foldhash::HashMap;
use loreport_diff::Change;
use loreport_ir::Use;
use loreport_report::Referrer;

use super::Pair;
use crate::Context;
use crate::check::catalog::{name_in_catalog, with_all_uses};
use crate::check::{Neighbours, Surroundings};

/// For each change of `pair`, the records that it leaves with a name that leads nowhere.
pub(super) fn find(
    context: Context<'_>,
    pair: &Pair,
    neighbours: &Neighbours,
) -> Vec<Vec<Referrer>> {
    let changes = &pair.comparison.diff.changes;
    let (Some(old), Some(new)) = (&pair.old, &pair.new) else { return Vec::new() };
    if changes.iter().all(|change| change.breaking.is_none()) {
        return Vec::new();
    }
    let catalog = with_all_uses(&Surroundings::new(context, new, neighbours), Some(&old.dataset));
    let own_file = name_in_catalog(new);
    let old_records: HashMap<_, _> =
        old.dataset.records.iter().map(|record| ((record.kind(), record.key()), record)).collect();
    let referrer = |place: Use| {
        let name = Path::new(&place.file).file_name().unwrap_or_default().to_string_lossy();
        Referrer { file: (place.file != own_file).then(|| name.into_owned()), record: place.holder }
    };
    let referrers = |change: &Change| {
        let record = change
            .old
            .as_ref()
            .and_then(|old| old_records.get(&(change.kind.as_str(), old.key.as_str())));
        let (Some(record), Some(_)) = (record, &change.breaking) else { return Vec::new() };
        let dangling =
            catalog.uses(&own_file, record).into_iter().filter(|place| place.is_dangling);
        let mut referrers: Vec<_> = dangling.map(referrer).collect();
        referrers.dedup();
        referrers
    };
    changes.iter().map(referrers).collect()
}
