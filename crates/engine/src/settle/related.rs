//! The one test of whether two datasets are versions of each other.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Node, Record};

/// Whether `other` is the same dataset as `one` at another time, however much it has changed.
///
/// The test is lenient, because related data is merged, and a merge loses nothing. One record that
/// both have for certain is enough. Failing that, a third of the records must share a name, or
/// content that few others have.
pub fn are_versions(one: &Dataset, other: &Dataset) -> bool {
    if one.format != other.format {
        return false;
    }
    let certain: HashSet<_> = one.items().map(certain_identity).collect();
    if other.items().any(|record| certain.contains(&certain_identity(record))) {
        return true;
    }
    let labels: HashSet<_> = one.items().map(|record| (record.kind(), record.label())).collect();
    let mut holders: HashMap<Content<'_>, usize> = HashMap::default();
    for record in one.items() {
        *holders.entry(content(record)).or_default() += 1;
    }
    // Filled-in values make unrelated records alike, so content that many have proves nothing.
    let most_holders = (one.records.len() / 10).max(1);
    let is_shared = |record: &&Record| {
        labels.contains(&(record.kind(), record.label()))
            || holders.get(&content(record)).is_some_and(|&count| count <= most_holders)
    };
    let fewest = one.items().count().min(other.items().count());
    3 * other.items().filter(is_shared).count() >= fewest
}

/// A record's kind and key. Any two datasets may count from 1, so a number needs the name too.
fn certain_identity(record: &Record) -> [&str; 3] {
    let is_number = record.key().bytes().all(|byte| byte.is_ascii_digit());
    [record.kind(), record.key(), if is_number { record.label() } else { "" }]
}

/// A record's kind, and the values that it holds besides its id and name.
pub(crate) type Content<'a> = (&'a str, Vec<&'a Node>);

pub(crate) fn content(record: &Record) -> Content<'_> {
    let identity = [record.identity.id.as_str(), record.identity.name.as_str()];
    let mut leaves = Vec::new();
    record.fields.walk(&mut |node| {
        if node.value.scalar().is_some_and(|text| !identity.contains(&text)) {
            leaves.push(node);
        }
    });
    (record.kind(), leaves)
}
