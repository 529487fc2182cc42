//! The one test of whether two datasets are versions of each other.

use loreport_ir::{Dataset, FILE_NAME_FIELD, Record};

use crate::align::{Certainty, align_records, is_counted};
use crate::subject::{content, shared};

/// Whether `other` is the same dataset as `one` at another time, however much it has changed.
///
/// One record with the same id of its own is enough. Any two files may count from 1 or have a
/// `Bear`, so without that a third of the smaller one's records must be in both.
pub fn are_versions(one: &Dataset, other: &Dataset) -> bool {
    let table = |dataset: &Dataset| {
        let name = dataset.document()?.fields.text_of(FILE_NAME_FIELD)?;
        name.rsplit('_').next().map(str::to_lowercase)
    };
    if one.format != other.format || table(one).zip(table(other)).is_some_and(|(a, b)| a != b) {
        return false;
    }
    let pairing = align_records(&one.records, &other.records);
    let mut in_both = 0;
    for (old, new) in pairing.pairs() {
        let (was, now) = (&one.records[old], &other.records[new]);
        let id = &was.identity.id;
        if was.is_document() {
            continue;
        } else if !id.is_empty() && *id == now.identity.id && !is_counted(id) {
            return true;
        }
        in_both += usize::from(match pairing.certainty[new] {
            Certainty::Equal | Certainty::Renamed => true,
            Certainty::SameKey => has_same_name(was, now) || shares_values(was, now),
            Certainty::Likely => has_same_name(was, now) && shares_values(was, now),
        });
    }
    3 * in_both >= one.items().count().min(other.items().count())
}

fn has_same_name(was: &Record, now: &Record) -> bool {
    !was.identity.name.is_empty() && was.identity.name == now.identity.name
}

/// Whether at least half of the values of `was` are in `now`.
fn shares_values(was: &Record, now: &Record) -> bool {
    let [before, after] = [was, now].map(|record| content(&record.fields, &record.identity));
    !before.is_empty() && 2 * shared(&before, &after) >= before.len()
}
