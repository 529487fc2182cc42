//! Tells a workbook that was edited further from a second copy that was saved in its place.
//!
//! A copy made before the last import lacks all of that import's edits, and merging it would take
//! them back. Nothing in the file says which of the two it is, so the cells are the only evidence.

use foldhash::{HashMap, HashSet};
use loreport_diff::{Change, Op, diff};
use loreport_ir::{Dataset, Schema, wording};

use crate::write::Baseline;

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
    let Some((before, older)) = baseline.earlier.split_first() else { return LastImport::Kept };
    // An output that has lost the import already has nothing of it to lose.
    if current == before || *incoming == baseline.dataset {
        return LastImport::Kept;
    }
    let since_import = diff(&baseline.dataset, incoming, schema).changes;
    let review = |start| Review::of([start, &baseline.dataset, incoming], &since_import, schema);
    let last = review(before);
    if last.has(Fate::Kept) || last.fates.is_empty() {
        return LastImport::Kept;
    }
    if last.is_back_at_start {
        return LastImport::Undone;
    }
    if last.has(Fate::Undone) || (last.has(Fate::Renamed) && last.has_other_edits) {
        return LastImport::Replaced;
    }
    // A copy that has edited the same cells as the last import still lacks the earlier ones.
    let reviews: Vec<_> = older.iter().map(review).collect();
    if reviews.iter().any(|review| review.is_back_at_start) {
        LastImport::Undone
    } else if reviews.iter().any(|review| review.has(Fate::Undone)) {
        LastImport::Replaced
    } else {
        LastImport::Kept
    }
}

/// What the incoming data does to the edits that were imported since some starting point.
struct Review {
    fates: Vec<Fate>,
    /// Whether the incoming data is the starting point again.
    is_back_at_start: bool,
    /// Whether it differs from the starting point in more than the renamed additions.
    has_other_edits: bool,
}

impl Review {
    /// `since_import` leads from `imported` to `incoming`.
    fn of(
        [start, imported, incoming]: [&Dataset; 3],
        since_import: &[Change],
        schema: &dyn Schema,
    ) -> Self {
        let since_start = diff(start, incoming, schema).changes;
        let (still_made, made_later) = (by_old_key(&since_start), by_old_key(since_import));
        let mut fates = Vec::new();
        let mut renamed = HashSet::default();
        for edit in &diff(start, imported, schema).changes {
            if let Some(old) = &edit.old {
                fates.extend(fates_of_change(
                    edit,
                    still_made.get(&(&edit.kind, &old.key)).copied(),
                ));
                continue;
            }
            let later = made_later.get(&(edit.kind.as_str(), edit.key())).copied();
            let fate = fate_of_addition(edit, later);
            if fate == Fate::Renamed {
                renamed.extend(later.map(|change| (&change.kind, change.key())));
            }
            fates.push(fate);
        }
        let has_other_edits =
            since_start.iter().any(|change| !renamed.contains(&(&change.kind, change.key())));
        Self { fates, is_back_at_start: since_start.is_empty(), has_other_edits }
    }

    fn has(&self, fate: Fate) -> bool {
        self.fates.contains(&fate)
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
