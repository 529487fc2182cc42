//! `--update`: adds and changes records, and removes none.

use loreport_diff::{Certainty, Conflict, Op, Side};
use loreport_ir::{Dataset, Record, Result, SECTION_FIELD, Schema};

/// `current` with the records of `incoming` added or changed. A record that has the key of another
/// and is not sure to be it is a conflict, which is settled for the side to `prefer`.
pub fn update(
    current: &Dataset,
    incoming: &Dataset,
    schema: &dyn Schema,
    prefer: Side,
) -> Result<(Dataset, Vec<Conflict>)> {
    let pairing = loreport_diff::align_records(&current.records, &incoming.records);
    let (mut records, mut conflicts) = (current.records.clone(), Vec::new());
    for (position, record) in incoming.records.iter().enumerate() {
        let counterpart = pairing.old_of[position].map(|index| (index, &current.records[index]));
        // Two characters may each have a sword.
        let is_in_section = |(_, old): &(_, &Record)| {
            let sections =
                old.fields.text_of(SECTION_FIELD).zip(record.fields.text_of(SECTION_FIELD));
            sections.is_none_or(|(old, new)| old == new)
        };
        // Content is no evidence here: a record that was left out must not pass for a renamed one.
        let has_same_key = pairing.certainty[position] >= Certainty::SameKey;
        match counterpart.filter(is_in_section) {
            Some((index, old)) if has_same_key && record.is_document() => {
                records[index] = updated_document(current, old, record, schema)?;
            }
            Some((index, _)) if has_same_key => records[index] = record.clone(),
            Some((index, old)) if old.key() == record.key() && !old.identity.is_empty() => {
                let actions = [old, record]
                    .map(|version| format!("has {} under the key {}", version.title(), old.key()));
                let (kind, label) = (old.kind().into(), old.label().into());
                conflicts.push(Conflict { kind, label, field: None, path: String::new(), actions });
                if prefer == Side::Theirs {
                    records[index] = record.clone();
                }
            }
            _ => records.push(record.clone()),
        }
    }
    records.sort_by_key(Record::is_document);
    Ok((current.with_records(records), conflicts))
}

/// `old` with what `new` adds or changes. A `document` record holds lists, such as the categories.
fn updated_document(
    dataset: &Dataset,
    old: &Record,
    new: &Record,
    schema: &dyn Schema,
) -> Result<Record> {
    let [old, new] = [old, new].map(|record| dataset.with_records(vec![record.clone()]));
    let mut changes = loreport_diff::diff(&old, &new, schema).changes;
    for change in &mut changes {
        change.fields.retain(|field| field.op() != Op::Removed);
    }
    Ok(loreport_diff::patch(&old, &changes, schema)?.dataset.records.remove(0))
}
