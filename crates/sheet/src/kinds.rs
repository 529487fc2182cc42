//! The kinds of record in a dataset, each of which is a table.

use foldhash::HashMap;
use loreport_ir::{DOCUMENT, Dataset, Format, wording};

/// The kinds of record in `dataset`: the main one, the others, and last the documents.
pub fn kinds_of<'a>(format: &dyn Format, dataset: &'a Dataset) -> Vec<&'a str> {
    let usual = format.tabular().kinds(dataset.dialect);
    let mut groups = group_by_kind(dataset);
    if dataset.items().next().is_none() {
        groups.extend(usual.first().map(|kind| (*kind, Vec::new())));
    }
    let rank = |kind| usual.iter().position(|known| *known == kind).unwrap_or(usize::MAX);
    groups
        .sort_by_key(|(kind, all)| (*kind == DOCUMENT, rank(*kind), std::cmp::Reverse(all.len())));
    groups.into_iter().map(|(kind, _)| kind).collect()
}

/// The kind of record that `name` is, in the singular or the plural.
pub fn kind_named<'a>(format: &dyn Format, dataset: &'a Dataset, name: &str) -> Option<&'a str> {
    let mut kinds = kinds_of(format, dataset)
        .into_iter()
        .chain(format.tabular().kinds(dataset.dialect).iter().copied());
    kinds.find(|kind| {
        [kind, &*wording::plural(kind)].iter().any(|form| form.eq_ignore_ascii_case(name))
    })
}

/// The positions of the records of each kind, in order of first appearance.
pub(crate) fn group_by_kind(dataset: &Dataset) -> Vec<(&str, Vec<usize>)> {
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    let mut positions = HashMap::default();
    for (index, record) in dataset.records.iter().enumerate() {
        let position = *positions.entry(record.kind()).or_insert_with(|| {
            groups.push((record.kind(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(index);
    }
    groups
}
