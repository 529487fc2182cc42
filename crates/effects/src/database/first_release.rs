//! How loreport 0.1 divided a database into records, for the files that it stored.
//!
//! It lifted a character's lists, and a library list only if one of its entries had an effect.
//! Everything else was part of the document.

use loreport_ir::outline::{Part, Placed};
use loreport_ir::{Dataset, Grouping, Node, Record, outline};

use super::ids::Addresses;
use super::lists::{CHARACTER_LISTS, EFFECTS, Within};
use super::{CATEGORY, document, ids, lists, record};
use crate::{Effects, XML, prose};

const LIBRARY_LISTS: [&str; 11] = [
    "edge",
    "hindrance",
    "item",
    "items",
    "inventorylist",
    "weapon",
    "weapons",
    "armor",
    "armors",
    "power",
    "powers",
];

impl Grouping for Effects {
    fn divide_alike(&self, versions: &[&Dataset]) -> Option<Vec<Dataset>> {
        let up_to_date = |&version: &&Dataset| {
            let divided = if is_outdated(version) { divided(version, super::read) } else { None };
            divided.unwrap_or_else(|| version.clone())
        };
        let has_work = versions.iter().any(|version| is_outdated(version));
        has_work.then(|| versions.iter().map(up_to_date).collect())
    }

    fn divide_as(&self, dataset: &Dataset, grouping: Option<&Node>) -> Option<Dataset> {
        if grouping.is_none() && dataset.dialect == XML { divided(dataset, read) } else { None }
    }
}

/// Data that cannot be written stays as it is, and whoever writes it says why.
fn divided(dataset: &Dataset, read: fn(&Node) -> Vec<Record>) -> Option<Dataset> {
    Some(dataset.with_records(read(&super::write(dataset).ok()?)))
}

/// The records that a patch of that release speaks of.
fn read(root: &Node) -> Vec<Record> {
    let typed = prose::read_fields(root, |field| prose::is_description(&field.name));
    let (frame, entries) = outline::split(&typed, &classify);
    let mut addresses = Addresses::default();
    let mut records = Vec::with_capacity(entries.len() + 1);
    for Placed { section, node } in entries {
        records.push(record(&node, &section, addresses.is_taken(&section, &node.name)));
        addresses.claim(&section, &node.name);
    }
    records.push(document(frame));
    records
}

/// Whether `dataset` would have other records if it were written and read again: some entry is
/// still inside another record, or some effect is still plain text.
fn is_outdated(dataset: &Dataset) -> bool {
    dataset.dialect == XML
        && dataset.records.iter().any(|record| {
            let within = if record.is_document() { Within::Root } else { Within::Entry };
            let classify = |ancestors: &[&Node]| lists::classify(ancestors, within);
            let (_, entries) = outline::split(&record.fields, &classify);
            !entries.is_empty() || prose::has_untyped_summary(&record.fields)
        })
}

fn classify(ancestors: &[&Node]) -> Vec<Part> {
    let (list, parent) = match *ancestors {
        [_, .., list, parent] if parent.name == CATEGORY => (list.name.as_str(), parent),
        [_, .., parent] => (parent.name.as_str(), parent),
        [root] => ("", root),
        [] => return Vec::new(),
    };
    let holds_records = lists::kind_in(&CHARACTER_LISTS, list).is_some()
        || (LIBRARY_LISTS.contains(&list) && holds(parent, prose::is_effect));
    let part = |child: &Node| {
        let has_fields = lists::has_fields(child);
        let is_entry = (has_fields || ids::is_numbered(child)) && child.name != CATEGORY;
        // An item with an effect list of its own stayed in the document, and that list was lifted.
        if holds_records && is_entry && (list == EFFECTS || !holds(child, is_effect_list)) {
            Part::Record
        } else if has_fields {
            Part::Section
        } else {
            Part::Other
        }
    };
    parent.children().iter().map(part).collect()
}

fn is_effect_list(node: &Node) -> bool {
    node.name == EFFECTS && node.elements().any(|entry| entry.elements().next().is_some())
}

fn holds(node: &Node, wanted: fn(&Node) -> bool) -> bool {
    node.elements().any(|child| wanted(child) || holds(child, wanted))
}
