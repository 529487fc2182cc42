//! A Fantasy Grounds database as records, and back.
//!
//! Every entry of every list is a record, at any depth. An entry that holds lists, as a character
//! does, is their *owner*: it keeps the empty lists, and their entries follow it as records of
//! their own. All else stays in the document record. Effects in prose are typed wherever they stand.

pub(crate) mod entry;
mod first_release;
pub(crate) mod formatted;
pub(crate) mod guest;
pub(crate) mod ids;
pub(crate) mod links;
mod lists;
pub(crate) mod owners;
pub(crate) mod types;
mod write;

use loreport_ir::outline::Placed;
use loreport_ir::{DOCUMENT, Node, Record, SECTION_FIELD, outline};

use self::ids::{Addresses, REPEAT_FIELD};
use self::lists::{EFFECTS, Within};
use crate::{EFFECT, ID_FIELD, prose};

pub(crate) use self::write::{number_after, write};

const ROOT: &str = "root";
/// The document's field for a root element of another name.
const ROOT_FIELD: &str = "#root";

pub(crate) fn recognises(root: &Node) -> bool {
    let mut has_signs = false;
    let is_marked =
        ["@release", "@dataversion", EFFECTS].iter().any(|field| root.child(field).is_some());
    if root.name == ROOT && !is_marked {
        // A module that was written by hand may name its entries, and still gives its values types.
        let is_typed = |node: &Node| {
            root.child("@version").is_some()
                && matches!(
                    node.text_of("@type"),
                    Some("string" | "number" | "formattedtext" | "windowreference")
                )
        };
        root.walk(&mut |node| has_signs |= ids::is_numbered(node) || is_typed(node));
    }
    root.name == ROOT && (is_marked || has_signs)
}

pub(crate) fn read(root: &Node) -> Vec<Record> {
    let (frame, mut records) = lift(root, "", &mut Addresses::default());
    records.push(document(prose::read_all(&frame)));
    records
}

/// Takes the entries out of `node`, which is the root or the entry at `address`. Returns what is
/// left of it, and the entries with each owner before those that it owns.
fn lift(node: &Node, address: &str, addresses: &mut Addresses) -> (Node, Vec<Record>) {
    let within = if address.is_empty() { Within::Root } else { Within::Entry };
    if within == Within::Entry && !lists::has_fields(node) {
        return (node.clone(), Vec::new());
    }
    let (frame, entries) = outline::split(node, &|ancestors| lists::classify(ancestors, within));
    let mut records = Vec::with_capacity(entries.len());
    for Placed { section, node } in entries {
        let section = ids::join(address, &section);
        let is_repeat = addresses.is_taken(&section, &node.name);
        let (rest, owned) = lift(&node, &addresses.claim(&section, &node.name), addresses);
        records.push(record(&prose::read_all(&rest), &section, is_repeat));
        records.extend(owned);
    }
    (frame, records)
}

fn record(entry: &Node, section: &str, is_repeat: bool) -> Record {
    let mut fields = entry::read(&lists::kind_at(section, &entry.name), entry);
    let children = fields.children_mut();
    children.push(Node::leaf(ID_FIELD, entry.name.clone()));
    if is_repeat {
        children.push(Node::leaf(REPEAT_FIELD, ""));
    }
    if section != EFFECTS {
        children.push(Node::leaf(SECTION_FIELD, section));
    }
    crate::identity::record(fields)
}

fn document(mut frame: Node) -> Record {
    let name = std::mem::replace(&mut frame.name, DOCUMENT.into());
    if name != ROOT {
        frame.children_mut().push(Node::leaf(ROOT_FIELD, name));
    }
    crate::identity::record(frame)
}

/// Where `record` says that it stands. An effect that does not say is in the master list.
fn section_of(record: &Record) -> Option<&str> {
    let master_list = (record.kind() == EFFECT).then_some(EFFECTS);
    record.fields.text_of(SECTION_FIELD).or(master_list)
}

pub(crate) fn is_in_master_list(record: &Record) -> bool {
    record.kind() == EFFECT && section_of(record).map(lists::list_address) == Some(EFFECTS)
}

/// Groups some entries of a list under a heading.
const CATEGORY: &str = "category";
