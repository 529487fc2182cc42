//! `--update`: adds and changes records, and removes none.

use loreport_diff::Op;
use loreport_ir::{Dataset, Record, Result, SECTION_FIELD, Schema};

/// `current` with the records of `incoming` added or changed.
pub fn update(current: &Dataset, incoming: &Dataset, schema: &dyn Schema) -> Result<Dataset> {
    let pairing = loreport_diff::align_records(&current.records, &incoming.records);
    let mut records = current.records.clone();
    for (record, counterpart) in incoming.records.iter().zip(pairing.old_of) {
        match counterpart {
            Some(index) if is_same_record(&current.records[index], record) => {
                records[index] = if record.is_document() {
                    updated_document(current, &records[index], record, schema)?
                } else {
                    record.clone()
                };
            }
            _ => records.push(record.clone()),
        }
    }
    records.sort_by_key(Record::is_document);
    Ok(current.with_records(records))
}

/// Likeness is no evidence here: a record that was left out must not pass for a renamed one.
fn is_same_record(old: &Record, new: &Record) -> bool {
    // Two characters may each have a sword.
    let sections = old.fields.text_of(SECTION_FIELD).zip(new.fields.text_of(SECTION_FIELD));
    let may_be_same = sections.is_none_or(|(old, new)| old == new);
    let (old, new) = (&old.identity, &new.identity);
    old.key() == new.key() || (may_be_same && old.name == new.name && !new.name.is_empty())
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
