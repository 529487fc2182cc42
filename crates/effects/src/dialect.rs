//! Takes a dataset from a text list to XML or back. What that loses is measured by the caller.

use loreport_ir::{Dataset, Node, Record};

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
