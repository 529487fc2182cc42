//! Finds what in the new version still names a record that was removed or renamed.

use std::path::Path;

use foldhash::HashMap;
use loreport_ir::Use;
use loreport_report::Referrer;
use rayon::prelude::*;

use super::{Pair, Version};
use crate::Input;
use crate::check::catalog::{name_in_catalog, with_all_uses};
use crate::check::{Neighbours, Surroundings};
use crate::native::discard;

/// For each change of each of `pairs`, the records that it leaves with a name that leads nowhere.
pub(super) fn find(new: &Version<'_>, pairs: &[Pair]) -> Vec<Vec<Vec<Referrer>>> {
    if !pairs.iter().any(may_break) {
        return Vec::new();
    }
    let neighbours = Neighbours::among(&Vec::from_iter(pairs.iter().flat_map(|pair| &pair.new)));
    let found = pairs.par_iter().map(|pair| in_pair(new, pair, &neighbours)).collect();
    discard(neighbours);
    found
}

fn may_break(pair: &Pair) -> bool {
    pair.comparison.diff.changes.iter().any(|change| change.breaking.is_some())
}

fn in_pair(version: &Version<'_>, pair: &Pair, neighbours: &Neighbours) -> Vec<Vec<Referrer>> {
    let changes = &pair.comparison.diff.changes;
    let Some(old) = pair.old.as_ref().filter(|_| may_break(pair)) else { return Vec::new() };
    let emptied = || {
        let path = version.path.join(pair.name.as_deref().unwrap_or_default());
        Input::unsaved(&path, old.format, old.dataset.with_records(Vec::new()))
    };
    let emptied = pair.new.is_none().then(emptied);
    let Some(new) = pair.new.as_ref().or(emptied.as_ref()) else { return Vec::new() };
    let old_records: HashMap<_, _> =
        old.dataset.records.iter().map(|record| ((record.kind(), record.key()), record)).collect();
    let broken = changes.iter().enumerate().filter_map(|(position, change)| {
        let key = change.breaking.as_ref().and(change.old.as_ref())?.key.as_str();
        Some((position, *old_records.get(&(change.kind.as_str(), key))?))
    });
    let (positions, records): (Vec<_>, Vec<_>) = broken.unzip();

    let catalog =
        with_all_uses(&Surroundings::new(version.context, new, neighbours), Some(&old.dataset));
    let own_file = name_in_catalog(new);
    let referrer = |place: Use| {
        let name = Path::new(&place.file).file_name().unwrap_or_default().to_string_lossy();
        Referrer { file: (place.file != own_file).then(|| name.into_owned()), record: place.holder }
    };
    let mut referrers: Vec<Vec<_>> = changes.iter().map(|_| Vec::new()).collect();
    for (position, uses) in positions.into_iter().zip(catalog.uses_of_each(&own_file, &records)) {
        referrers[position]
            .extend(uses.into_iter().filter(|place| place.is_dangling).map(referrer));
        referrers[position].dedup();
    }
    referrers
}
