//! Takes a dataset between XML and tables. What that loses is measured by the caller.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Dataset, Node, Record};

use crate::field::Field;
use crate::mapping::Mapping;
use crate::table::OTHER_DELIMITER;
use crate::xml::entry_paths;
use crate::{XML, dataset};

/// `source` in `dialect`. Between csv and tsv nothing changes. Otherwise the result is in our own
/// layout, or under the program's labels, with the unrecognised fields that it can hold.
pub(crate) fn convert(source: &Dataset, dialect: &'static str) -> Dataset {
    if source.dialect == dialect {
        return source.clone();
    }
    if source.dialect != XML && dialect != XML {
        let unmarked = |record: &Record| {
            let mut fields = record.fields.clone();
            fields.remove(OTHER_DELIMITER);
            fields
        };
        return dataset(dialect, source.records.iter().map(unmarked));
    }
    let records = source.items().map(|record| {
        let fields = record.fields.children().iter().filter(|field| !field.name.starts_with('#'));
        let mut seen = HashSet::default();
        let fields = fields.filter_map(|field| match dialect {
            XML => Some(Node { name: xml_name(&field.name).into(), ..field.clone() }),
            _ => (fits_a_cell(field) && seen.insert(&field.name)).then(|| field.clone()),
        });
        Node::element(record.kind(), fields).at(record.fields.span)
    });
    let mut converted = dataset(dialect, records);
    converted.records.retain(|record| !record.fields.children().is_empty());
    converted
}

/// The records of `converted` in the file `existing`, under its names. A record that it has already
/// keeps its place, and every field that the conversion's source had no room for.
pub(crate) fn adopt(converted: &Dataset, existing: &Dataset) -> Dataset {
    let given = converted.items().flat_map(|record| record.fields.children());
    let given: HashSet<_> = given.map(|field| xml_name(&field.name)).collect();
    let mut namesakes: HashMap<&str, Vec<&Record>> = HashMap::new();
    for record in existing.records.iter().rev().filter(|record| !record.is_document()) {
        namesakes.entry(&record.identity.name).or_default().push(record);
    }
    let records = converted.items().map(|record| {
        let old = namesakes.get_mut(record.identity.name.as_str()).and_then(Vec::pop);
        let old = old.map_or(&[][..], |old| old.fields.children());
        let new = record.fields.children().iter().filter(|field| !field.name.starts_with('#'));
        Node::element(record.kind(), overlay(old, new.collect(), &given))
    });
    dataset(
        existing.dialect,
        records.chain(existing.document().map(|document| document.fields.clone())),
    )
}

/// Whether `new`, in the dialect of `existing`, was laid out for another file: a table that lacks
/// some of its columns, or XML with other names.
pub(crate) fn is_foreign(new: &Dataset, existing: &Dataset) -> bool {
    let [own, theirs] = [new, existing].map(Mapping::for_writing);
    if existing.dialect != XML {
        return Field::all().any(|field| theirs.has_place_for(field) && !own.has_place_for(field));
    }
    let is_renamed = |(field, source)| own.source(field).is_some_and(|name| name != source);
    let paths = entry_paths(existing);
    theirs.iter().any(is_renamed) || !entry_paths(new).iter().any(|path| paths.contains(path))
}

/// `old` with the values of `new`. Of the `given` names, one that `new` lacks has been cleared.
fn overlay(old: &[Node], new: Vec<&Node>, given: &HashSet<String>) -> Vec<Node> {
    let names = new.iter().enumerate().rev().map(|(index, field)| (xml_name(&field.name), index));
    let positions: HashMap<_, _> = names.collect();
    let mut new: Vec<_> = new.into_iter().map(Some).collect();
    let mut fields = Vec::new();
    for field in old {
        let name = xml_name(&field.name);
        let is_cleared =
            given.contains(&name) && fits_a_cell(field) && !field.name.starts_with('#');
        fields.extend(match positions.get(&name).map(|&index| new[index].take()) {
            Some(Some(value)) => Some(field.with_value(value.value.clone())),
            None if is_cleared => None,
            _ => Some(field.clone()),
        });
    }
    fields.extend(new.into_iter().flatten().cloned());
    fields
}

fn fits_a_cell(field: &Node) -> bool {
    field
        .as_text()
        .map_or(field.name == Field::Prerequisites.name(), |text| !text.trim().is_empty())
}

/// A heading as a name that XML allows. One that came from an attribute goes back to one.
fn xml_name(heading: &str) -> String {
    let (prefix, name) = heading.strip_prefix('@').map_or(("", heading), |name| ("@", name));
    let is_allowed =
        |letter: char| letter.is_alphabetic() || letter.is_ascii_digit() || "-._".contains(letter);
    let name = name.trim().replace(|letter| !is_allowed(letter), "_");
    let starts_well = name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
    // Trimming must not turn an unrecognised heading into the name of a known field.
    let clashes = name != heading && prefix.is_empty() && Field::named(&name).is_some();
    format!("{prefix}{}{name}", if starts_well && !clashes { "" } else { "_" })
}
