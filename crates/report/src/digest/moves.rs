//! Finds the records that left one dataset for another.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use loreport_diff::{Change, Op};
use loreport_ir::{DOCUMENT, Dataset, Node, Record, SECTION_FIELD, Schema};

use super::TableChanges;

/// The position of a table, and of an entry in it.
type EntryIndex = (usize, usize);

/// Turns each removal that has its addition in another table into one entry of that table.
pub(super) fn find(tables: &mut [TableChanges<'_>]) {
    let mut gone = HashSet::new();
    for (from, to) in pairs(tables) {
        let (old, new) = (&tables[from.0].entries[from.1], &tables[to.0].entries[to.1]);
        let change = compared(&old.change, &new.change, tables[to.0].schema);
        let (source, referrers) = (tables[from.0].name.clone(), old.referrers);
        let entry = &mut tables[to.0].entries[to.1];
        (entry.change, entry.moved_from, entry.referrers) = (Cow::Owned(change), source, referrers);
        gone.insert(from);
    }
    for (position, table) in tables.iter_mut().enumerate() {
        let mut positions = 0..;
        table
            .entries
            .retain(|_| positions.next().is_some_and(|at| !gone.contains(&(position, at))));
    }
}

/// Where each moved record was and is. Its key is the same, and so is most of its content.
fn pairs(tables: &[TableChanges<'_>]) -> Vec<(EntryIndex, EntryIndex)> {
    let whole_records = |op: Op| {
        let entries = tables.iter().enumerate().flat_map(|(position, table)| {
            table.entries.iter().enumerate().map(move |(at, entry)| ((position, at), &entry.change))
        });
        entries.filter_map(move |(place, change)| {
            let record = change.record.as_ref()?;
            (change.op() == op && change.kind != DOCUMENT).then_some((place, change.key(), record))
        })
    };
    let mut arrivals: HashMap<&str, Vec<(EntryIndex, &Node)>> = HashMap::new();
    for (place, key, record) in whole_records(Op::Added) {
        arrivals.entry(key).or_default().push((place, record));
    }
    let mut pairs = Vec::new();
    for (from, key, old) in whole_records(Op::Removed) {
        let Some(candidates) = arrivals.get_mut(key) else { continue };
        let fits = |(to, new): &(EntryIndex, &Node)| to.0 != from.0 && is_mostly_same(old, new);
        if let Some(found) = candidates.iter().position(fits) {
            pairs.push((from, candidates.remove(found).0));
        }
    }
    pairs
}

/// A translation has its original's id and name too, and so does not pass.
fn is_mostly_same(old: &Node, new: &Node) -> bool {
    let (old, new) = (without_place(old), without_place(new));
    let before: HashSet<_> = old.children().iter().collect();
    let kept = new.children().iter().filter(|field| before.contains(field)).count();
    2 * kept > old.children().len().max(new.children().len())
}

fn without_place(record: &Node) -> Node {
    let mut record = record.clone();
    record.remove(SECTION_FIELD);
    record
}

/// The change that leads from the `removed` record to the `added` one.
fn compared(removed: &Change, added: &Change, schema: &dyn Schema) -> Change {
    let [old, new] = [removed, added].map(|change| {
        let fields = change.record.as_ref().map(without_place).unwrap_or_default();
        let record = Record::new(Node { name: added.kind.clone(), ..fields }, schema);
        Dataset { format: "", dialect: "", records: vec![record] }
    });
    let mut changes = loreport_diff::diff(&old, &new, schema).changes.into_iter();
    changes.find(|change| change.op() == Op::Changed).unwrap_or_else(|| Change {
        kind: added.kind.clone(),
        old: removed.old.clone(),
        new: added.new.clone(),
        ..Change::default()
    })
}
