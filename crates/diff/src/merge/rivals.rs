//! Two different records to which the two sides of a merge gave one key.

use foldhash::HashMap;
use loreport_ir::{Dataset, Record, Schema};

use super::Conflict;
use crate::align::Pairing;

/// A record that one side added, or gave another key.
#[derive(Clone, Copy)]
pub(crate) struct NewKey<'a> {
    index: usize,
    record: &'a Record,
    before: Option<&'a Record>,
}

fn claims<'a>(
    base: &'a Dataset,
    side: &'a Dataset,
    pairing: &'a Pairing,
) -> impl Iterator<Item = NewKey<'a>> {
    let all = side.records.iter().zip(&pairing.old_of).enumerate();
    let all = all.map(|(index, (record, was))| NewKey {
        index,
        record,
        before: was.map(|was| &base.records[was]),
    });
    all.filter(|NewKey { record, before, .. }| {
        let is_new = before.is_none_or(|before| before.key() != record.key());
        is_new && !record.is_document() && !record.identity.is_empty()
    })
}

/// Our claim and theirs, for each key that both lay claim to. Two additions are no rivals: they
/// are merged as one record.
pub(crate) fn find<'a>(
    [base, ours, theirs]: [&'a Dataset; 3],
    pairings: &'a [Pairing; 2],
) -> Vec<[NewKey<'a>; 2]> {
    let key = |claim: &NewKey<'a>| (claim.record.kind(), claim.record.key());
    let mut by_us: HashMap<_, Vec<_>> = HashMap::default();
    claims(base, ours, &pairings[0])
        .for_each(|claim| by_us.entry(key(&claim)).or_default().push(claim));
    let rivals = claims(base, theirs, &pairings[1]).filter_map(|theirs| {
        // A side that uses a key twice does not mind sharing it.
        let [ours] = by_us.get(&key(&theirs))?[..] else { return None };
        (ours.before != theirs.before).then_some([ours, theirs])
    });
    rivals.collect()
}

pub(crate) fn conflict(rivals: &[NewKey<'_>; 2]) -> Conflict {
    let record = rivals[0].record;
    let what = if record.identity.id.is_empty() { "name" } else { "id" };
    let actions = rivals.map(|claim| match claim.before {
        Some(before) => format!("gave {} the {what} {}", before.title(), record.key()),
        None => format!("added a record with the {what} {}", record.key()),
    });
    let (kind, label) = (record.kind().into(), record.label().into());
    Conflict { kind, label, field: None, path: String::new(), actions }
}

/// `side` as if it had not made these claims.
pub(crate) fn withdraw<'a>(
    side: &Dataset,
    claims: impl Iterator<Item = NewKey<'a>>,
    schema: &dyn Schema,
) -> Dataset {
    let mut records: Vec<_> = side.records.iter().cloned().map(Some).collect();
    for NewKey { index, record, before } in claims {
        records[index] = before.map(|before| with_key_of(before, record, schema));
    }
    side.with_records(records.into_iter().flatten().collect())
}

/// `record` with the one field put back that holds the key, so that its other edits stay.
fn with_key_of(before: &Record, record: &Record, schema: &dyn Schema) -> Record {
    let fields = record.fields.children().iter().enumerate();
    let mut trials = fields.filter_map(|(index, field)| {
        let old = before.fields.child(&field.name).filter(|old| *old != field)?;
        let mut fields = record.fields.clone();
        fields.children_mut()[index] = old.clone();
        Some(Record::new(fields, schema))
    });
    trials.find(|trial| trial.key() == before.key()).unwrap_or_else(|| before.clone())
}
