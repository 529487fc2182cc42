//! Takes a dataset from a text list to XML or back. What that loses is measured by the caller.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Dataset, Node, Record};

use crate::database::is_in_master_list;
use crate::schema::Fields;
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
        Some(Record::new(Node::map(EFFECT, label::read(&Node::leaf("", line))), &Fields))
    });
    Dataset { format: dataset.format, dialect, records: records.collect() }
}

/// The XML file `existing` with the labels of `converted`, which knows nothing of ids, durations
/// or the rest of a campaign. Only the master list gains and loses entries. `None` for a list.
pub(crate) fn adopt(converted: &Dataset, existing: &Dataset) -> Option<Dataset> {
    let old = Some(&existing.records).filter(|_| existing.dialect != LIST)?;
    let mut unmatched: Vec<_> = converted.of_kind(EFFECT).collect();
    let mut partners = vec![None; old.len()];
    let by_id: Key = |it| Some(it.identity.id.to_string()).filter(|id| !id.is_empty());
    let by_name: Key = |it| (it.kind() == EFFECT).then(|| it.identity.name.to_string());
    let passes = [true, false].map(|is_master| [by_id, line, by_name].map(|key| (is_master, key)));
    for (is_master, key) in passes.into_iter().flatten() {
        let mut free: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, record) in old.iter().enumerate().rev() {
            let is_free = partners[index].is_none() && is_in_master_list(record) == is_master;
            if let Some(key) = key(record).filter(|_| is_free && !record.is_document()) {
                free.entry(key).or_default().push(index);
            }
        }
        unmatched.retain(|&record| {
            let found = key(record).and_then(|key| free.get_mut(&key)?.pop());
            found.inspect(|&index| partners[index] = Some(record)).is_none()
        });
    }
    let kept = old.iter().zip(partners).filter_map(|(record, partner)| match partner {
        Some(new) if record.kind() == EFFECT => Some(relabelled(&record.fields, new)),
        None if is_in_master_list(record) => None,
        _ => Some(record.clone()),
    });
    let added = unmatched.into_iter().map(|new| relabelled(&Node::map(EFFECT, []), new));
    let mut records: Vec<_> = kept.chain(added).collect();
    records.sort_by_key(Record::is_document);
    Some(existing.with_records(records))
}

/// What two records must share to be the same entry.
type Key = fn(&Record) -> Option<String>;

fn relabelled(fields: &Node, new: &Record) -> Record {
    let parts = new.fields.children().iter().filter(|field| label::is_part(field));
    Record::new(label::replaced(fields, parts.cloned()), &Fields)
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
