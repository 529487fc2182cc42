//! Takes a dataset from a text list to XML or back. What that loses is measured by the caller.

use loreport_ir::{Dataset, Matching, Node, Record};

use crate::database::is_in_master_list;
use crate::{EFFECT, LIST, bracket, label, prose};

/// `dataset` in `dialect`. A list becomes a master effect list. XML becomes a line for each
/// effect, and one for each Edge, item or the like that has effects in its text.
pub(crate) fn convert(dataset: &Dataset, dialect: &'static str) -> Dataset {
    if dialect != LIST || dataset.dialect == LIST {
        return Dataset { dialect, ..dataset.clone() };
    }
    let records = dataset.items().filter_map(|record| {
        let line = line(record)?.replace(['\r', '\n'], " ");
        let line = Some(line.trim_matches([' ', '\t'])).filter(|line| !line.is_empty())?;
        Some(crate::identity::record(Node::map(EFFECT, label::read(&Node::leaf("", line)))))
    });
    Dataset { format: dataset.format, dialect, records: records.collect() }
}

/// Updates the labels in the XML file `existing` from `converted`, keeping its ids, durations and
/// the rest of the campaign. Only the master list gains and loses entries. `None` if `existing` is
/// a text list.
pub(crate) fn adopt(converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
    if existing.dialect == LIST {
        return None;
    }
    let old = &existing.records;
    let new: Vec<_> = converted.of_kind(EFFECT).collect();
    let mut matching = Matching::new(&new, old);
    let by_id: EntryKey = |record| Some(record.identity.id.to_string()).filter(|id| !id.is_empty());
    let by_name: EntryKey =
        |record| (record.kind() == EFFECT).then(|| record.identity.name.to_string());
    let passes = [true, false].map(|is_master| [by_id, line, by_name].map(|key| (is_master, key)));
    for (is_master, key) in passes.into_iter().flatten() {
        let is_due =
            |record: &Record| is_in_master_list(record) == is_master && !record.is_document();
        matching.pass(
            |record| key(record),
            |new| Some(new).filter(|record| is_due(record)).and_then(key),
        );
    }
    let kept = old.iter().zip(matching.left_of).filter_map(|(record, partner)| match partner {
        Some(at) if record.kind() == EFFECT => Some(relabelled(&record.fields, new[at])),
        None if is_in_master_list(record) => None,
        _ => Some(record.clone()),
    });
    let unmatched = new.iter().zip(matching.right_of).filter(|(_, partner)| partner.is_none());
    let added = unmatched.map(|(new, _)| relabelled(&Node::map(EFFECT, []), new));
    let mut records: Vec<_> = kept.chain(added).collect();
    records.sort_by_key(Record::is_document);
    Some(existing.with_records(records))
}

/// What two records must share to be the same entry.
type EntryKey = fn(&Record) -> Option<String>;

fn relabelled(fields: &Node, new: &Record) -> Record {
    let parts = new.fields.children().iter().filter(|field| label::is_part(field));
    crate::identity::record(label::replaced(fields, parts.cloned()))
}

fn line(record: &Record) -> Option<String> {
    if record.kind() == EFFECT {
        return label::write(&record.fields).ok();
    }
    let mut expressions = Vec::new();
    record.fields.walk(&mut |node| {
        if prose::is_effect(node) {
            expressions.extend(node.children().iter().cloned());
        }
    });
    let name = Node::leaf(label::NAME, record.label());
    let line = label::write(&Node::map(EFFECT, [name].into_iter().chain(expressions))).ok()?;
    let has_effect = bracket::effects(&line).next().is_some();
    has_effect.then_some(line)
}
