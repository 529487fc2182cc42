//! Tells the lists and objects of JSON and YAML that hold records from those that do not.

use foldhash::HashMap;
use loreport_ir::{Node, Value};

/// A list of plain values is easier to edit in one cell until it is this long.
pub(crate) const LONG_LIST: usize = 20;

/// A group with fewer keys than this, such as `{"min": 1, "max": 6}`, is not worth a sheet.
pub(crate) const SMALLEST_TABLE: usize = 3;

fn is_object(node: &Node) -> bool {
    matches!(node.value.untagged(), Value::Map(_))
}

pub(crate) fn holds_objects(node: &Node) -> bool {
    2 * node.children().iter().filter(|item| is_object(item)).count() > node.children().len()
}

/// Whether `node` is more than a plain value or a list of them.
pub(crate) fn is_structured(node: &Node) -> bool {
    is_object(node) || holds_objects(node)
}

/// Whether the entries of an object are records of one table, and not tables themselves.
pub(crate) fn are_alike(entries: &[Node]) -> bool {
    let objects: Vec<_> = entries.iter().filter(|entry| is_object(entry)).collect();
    // A few texts may stand among the records, as remarks do in a language without comments.
    if objects.len() * 5 < entries.len() * 4 {
        return false;
    }
    let fields = || objects.iter().flat_map(|object| object.children());
    if let [only] = objects[..] {
        return only.child("name").is_some() && only.children().len() < LONG_LIST;
    }
    let mut uses: HashMap<&str, usize> = HashMap::default();
    fields().for_each(|field| *uses.entry(&field.name).or_default() += 1);
    let shared: usize = uses.values().filter(|&&count| count > 1).sum();
    let total = fields().count();
    let are_small = total < SMALLEST_TABLE * objects.len() && !fields().any(is_structured);
    2 * shared >= total || are_small
}
