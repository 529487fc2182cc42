//! Sets apart the things of different sorts that share a name, so that each is judged by its like.
//!
//! `<set name="level">` becomes `set[level]`, and an item whose `type` is `weapon` becomes `item[weapon]`.

use foldhash::HashMap;
use loreport_ir::{Dataset, Node, Str, Value};

use crate::{Class, Shape};

/// The fields that say what sort of thing a record is, best first.
const SORTS: [&str; 4] = ["type", "@type", "kind", "@kind"];

/// The fields that say what a nested value is a value of, best first.
const NAMES: [&str; 6] = ["@name", "@key", "key", "type", "@type", "name"];

/// What a table's records show when each sort is taken by itself.
pub(crate) struct Sorts {
    /// In how many records each name occurs with each sort.
    counts: HashMap<(Str, Str), usize>,
    pub(super) shape: Shape,
}

impl Sorts {
    /// `None` unless some things of one name are of several sorts, and a sort recurs.
    pub(crate) fn learn(dataset: &Dataset) -> Option<Self> {
        let mut seen: HashMap<(&str, &str), (usize, usize)> = HashMap::default();
        for (number, record) in (1..).zip(dataset.items()) {
            record.fields.walk(&mut |node| {
                let Some(sort) = sort_in(node, std::ptr::eq(node, &record.fields)) else { return };
                let (count, last) = seen.entry((&node.name, sort)).or_default();
                *count += usize::from(std::mem::replace(last, number) != number);
            });
        }
        let mut variety: HashMap<&str, usize> = HashMap::default();
        seen.keys().for_each(|(name, _)| *variety.entry(name).or_default() += 1);
        let recurring =
            seen.into_iter().filter(|((name, _), (count, _))| *count > 1 && variety[name] > 1);
        let counts: HashMap<_, _> = recurring
            .map(|((name, sort), (count, _))| ((name.into(), sort.into()), count))
            .collect();
        let mut sorts = (!counts.is_empty()).then(|| Self { counts, shape: Shape::default() })?;
        let records: Vec<_> = dataset.items().map(|record| sorts.apply(&record.fields)).collect();
        sorts.shape = Shape::learn(&records);
        Some(sorts)
    }

    /// The `fields` of a record, with each thing named after its sort too.
    pub(super) fn apply(&self, fields: &Node) -> Node {
        self.renamed(fields, true).unwrap_or_else(|| fields.clone())
    }

    fn renamed(&self, node: &Node, is_record: bool) -> Option<Node> {
        let sort = sort_in(node, is_record)
            .filter(|&sort| self.counts.contains_key(&(node.name.clone(), sort.into())));
        let mut new =
            sort.map(|sort| Node { name: format!("{}[{sort}]", node.name).into(), ..node.clone() });
        for (index, child) in node.children().iter().enumerate() {
            if let Some(child) = self.renamed(child, false) {
                new.get_or_insert_with(|| node.clone()).children_mut()[index] = child;
            }
        }
        new
    }
}

/// What sort of thing the record with these `fields` is, if it says.
pub(crate) fn sort_of(fields: &Node) -> Option<&str> {
    sort_in(fields, true)
}

fn sort_in(node: &Node, is_record: bool) -> Option<&str> {
    let Value::Map(_) = node.value else { return None };
    let names = if is_record { &SORTS[..] } else { &NAMES };
    names
        .iter()
        .find_map(|name| node.child(name)?.as_text())
        .filter(|sort| Class::of(sort) == Class::Text)
}

/// Whether a field of this name says what sort its holder is.
pub(super) fn tells_sort(name: &str) -> bool {
    SORTS.contains(&name) || NAMES.contains(&name)
}

/// `set[level]` as `set` and `level`.
pub(super) fn parts(name: &str) -> (&str, Option<&str>) {
    match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((plain, sort)) => (plain, Some(sort)),
        None => (name, None),
    }
}
