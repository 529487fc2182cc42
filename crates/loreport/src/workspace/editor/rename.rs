//! Finds the field that holds a record's name or id, and changes it.

use loreport_ir::{Node, Number, Record, Schema, Value};

use super::Editor;

/// No format keeps a name deeper in its record.
const DEEPEST: usize = 3;

/// All that `record` is called by. Any may be empty.
pub(crate) fn names(record: &Record, schema: &dyn Schema) -> [loreport_ir::Str; 4] {
    let (own, cited) = (record.identity.clone(), schema.referred_to_as(record));
    [own.id, own.name, cited.id, cited.name]
}

impl Editor<'_> {
    /// `record` with `new` in the one field that makes it go by `old`.
    pub(crate) fn renamed(&self, record: &Record, old: &str, new: &str) -> Option<Record> {
        let schema = self.schema.as_ref();
        let count =
            |record: &Record| names(record, schema).iter().filter(|name| *name == old).count();
        let versions = replacements(&record.fields, old, new, DEEPEST).into_iter();
        versions
            .map(|fields| Record::new(fields, schema))
            .find(|renamed| count(renamed) < count(record))
    }
}

/// For each field of `node` that reads `old`, a version of `node` in which that one reads `new`.
fn replacements(node: &Node, old: &str, new: &str, depth: usize) -> Vec<Node> {
    let mut versions = Vec::new();
    for (index, child) in node.children().iter().enumerate().filter(|_| depth > 0) {
        let own = child.value.scalar().filter(|text| text.trim() == old.trim()).map(|_| {
            let number = Number::parse(new).filter(|_| matches!(child.value, Value::Number(_)));
            child.with_value(number.map_or_else(|| new.into(), Value::Number))
        });
        for child in own.into_iter().chain(replacements(child, old, new, depth - 1)) {
            let mut version = node.clone();
            version.children_mut()[index] = child;
            versions.push(version);
        }
    }
    versions
}
