//! Keeps the `#after` markers of a document true when records come and go around them.
//!
//! A marker names the record that some stray content follows. A record without a name is counted,
//! as in `string #7`, so the marker of either side is stale once both have added records above it.
//! That is our bookkeeping, and never a conflict.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::outline::{AFTER, anchors};
use loreport_ir::{Dataset, Node, Record, SECTION_FIELD, Str};

use crate::align::align_records;

/// Makes each marker in `result` follow the record that it followed in the first of `sources` that
/// has such a marker, or the nearest earlier one that is left.
pub(crate) fn restate(result: &mut Dataset, sources: &[&Dataset]) {
    if markers(result).is_empty() {
        return;
    }
    let mut new_names = vec![Str::default(); result.records.len()];
    for section in sections(result) {
        for (index, name) in section.iter().zip(names(result, &section)) {
            new_names[*index] = name;
        }
    }
    let mut restated: HashMap<Str, Str> = HashMap::new();
    for source in sources {
        for (marker, index) in follow(source, result) {
            restated.entry(marker).or_insert_with(|| new_names[index].clone());
        }
    }
    for document in result.records.iter_mut().filter(|record| record.is_document()) {
        rewrite(&mut document.fields, &restated);
    }
}

/// For the markers of `source` that name exactly one record, where that record is in `result`.
fn follow(source: &Dataset, result: &Dataset) -> Vec<(Str, usize)> {
    let mut found: HashMap<Str, Vec<Option<usize>>> =
        markers(source).into_iter().map(|marker| (marker, Vec::new())).collect();
    let pairing = align_records(&source.records, &result.records);
    for section in sections(source) {
        let mut survivor = None;
        for (index, name) in section.iter().zip(names(source, &section)) {
            survivor = pairing.new_of[*index].or(survivor);
            if let Some(places) = found.get_mut(&name) {
                places.push(survivor);
            }
        }
    }
    let sole = |(marker, places): (Str, Vec<Option<usize>>)| match places[..] {
        [Some(index)] => Some((marker, index)),
        _ => None,
    };
    found.into_iter().filter_map(sole).collect()
}

/// The markers that name a record. An empty one follows them all, and is never stale.
fn markers(dataset: &Dataset) -> Vec<Str> {
    let mut markers = Vec::new();
    for document in dataset.records.iter().filter(|record| record.is_document()) {
        document.fields.walk(&mut |node| {
            if node.name == AFTER && !node.text().is_empty() {
                markers.push(node.text().into());
            }
        });
    }
    markers
}

/// The positions of the records, grouped as they are counted: by section and kind.
fn sections(dataset: &Dataset) -> Vec<Vec<usize>> {
    let mut sections: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, record) in dataset.records.iter().enumerate() {
        let section = (record.kind(), record.fields.text_of(SECTION_FIELD));
        sections.entry(section).or_default().push(index);
    }
    sections.into_values().collect()
}

fn names(dataset: &Dataset, section: &[usize]) -> Vec<Str> {
    let records = section.iter().map(|&index| &dataset.records[index]);
    anchors(records.map(|record: &Record| &record.fields))
}

fn rewrite(node: &mut Node, restated: &HashMap<Str, Str>) {
    if node.name == AFTER {
        if let Some(name) = restated.get(node.text()) {
            node.value = name.as_str().into();
        }
    } else if !node.children().is_empty() {
        for child in node.children_mut() {
            rewrite(child, restated);
        }
    }
}
