//! Tells a workbook that was edited further from a second copy that was saved in its place.
//!
//! A copy made before the last import lacks all of that import's edits, and merging it would take
//! them back. Nothing in the file says which of the two it is, so the cells are the only evidence.

use foldhash::{HashMap, HashSet};
use loreport_diff::{Change, Op, diff};
use loreport_ir::{Dataset, Schema, wording};

use super::Baseline;

/// What the incoming data does to the edits of its last import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LastImport {
    /// It keeps some, or there was no import.
    Kept,
    /// It takes them all back, and has no others.
    Undone,
    /// It keeps none, and has others instead.
    Replaced,
}

/// What became of one edit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Undone,
    /// The same cell has a third value.
    Overwritten,
    /// An added record has another name. It may as well be another record.
    Renamed,
}

pub(super) fn judge(
    baseline: &Baseline,
    current: &Dataset,
    incoming: &Dataset,
    schema: &dyn Schema,
) -> LastImport {
    let Some(before) = &baseline.before_last_import else { return LastImport::Kept };
    // An output that has lost the import already has nothing of it to lose.
    if current == before || *incoming == baseline.dataset {
        return LastImport::Kept;
    }
    let imported = diff(before, &baseline.dataset, schema).changes;
    let since_before = diff(before, incoming, schema).changes;
    let since_import = diff(&baseline.dataset, incoming, schema).changes;
    let (still_made, made_later) = (by_old_key(&since_before), by_old_key(&since_import));

    let mut fates = Vec::new();
    let mut renamed = HashSet::default();
    for edit in &imported {
        if let Some(old) = &edit.old {
            fates.extend(fates_of_change(edit, still_made.get(&(&edit.kind, &old.key)).copied()));
            continue;
        }
        let later = made_later.get(&(edit.kind.as_str(), edit.key())).copied();
        let fate = fate_of_addition(edit, later);
        if fate == Fate::Renamed {
            renamed.extend(later.map(|change| (&change.kind, change.key())));
        }
        fates.push(fate);
    }

    let any = |fate| fates.contains(&fate);
    let has_other_edits =
        since_before.iter().any(|change| !renamed.contains(&(&change.kind, change.key())));
    if any(Fate::Kept) {
        LastImport::Kept
    } else if since_before.is_empty() && !imported.is_empty() {
        LastImport::Undone
    } else if any(Fate::Undone) || (any(Fate::Renamed) && has_other_edits) {
        LastImport::Replaced
    } else {
        LastImport::Kept
    }
}

fn by_old_key(changes: &[Change]) -> HashMap<(&str, &str), &Change> {
    let keyed = changes.iter().filter_map(|change| {
        Some(((change.kind.as_str(), change.old.as_ref()?.key.as_str()), change))
    });
    keyed.collect()
}

/// The fate of each part of `edit`. `now` is how the same record differs in the incoming data.
fn fates_of_change(edit: &Change, now: Option<&Change>) -> Vec<Fate> {
    let Some(now) = now else { return vec![Fate::Undone] };
    match (edit.op(), now.op()) {
        (Op::Removed, Op::Removed) => vec![Fate::Kept],
        (Op::Removed, _) => vec![Fate::Undone],
        (_, Op::Removed) => vec![Fate::Overwritten],
        _ => {
            let fate = |field: &loreport_diff::FieldChange| {
                let mut same_place = now.fields.iter().filter(|other| other.path == field.path);
                if same_place.clone().any(|other| other.new == field.new) {
                    Fate::Kept
                } else if same_place.next().is_some() {
                    Fate::Overwritten
                } else {
                    Fate::Undone
                }
            };
            edit.fields.iter().map(fate).collect()
        }
    }
}

/// `later` is what the incoming data does to the record that was `added`.
fn fate_of_addition(added: &Change, later: Option<&Change>) -> Fate {
    let Some(later) = later else { return Fate::Kept };
    let is_respelt = || wording::closest(later.label(), [added.label()]).is_some();
    if later.op() == Op::Removed {
        Fate::Undone
    } else if later.renamed_from().is_none() || is_respelt() {
        Fate::Kept
    } else {
        Fate::Renamed
    }
}
