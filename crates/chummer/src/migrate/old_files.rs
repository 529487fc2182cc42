//! Custom files that were written for the SR4 Chummer, of any table.

use loreport_ir::entry::Ledger;
use loreport_ir::{Document, Node, Value};

use super::words;
use crate::MENTOR;
use crate::file_name::{AMEND_CONTROLS, FileName, Layer};

/// Whether `document` is an old custom file. Such a file has no version, so only the missing ids
/// tell: SR5 does without them in a few small tables, and in the layers that refer to other records.
pub(crate) fn is_old_custom_file(document: &Document) -> bool {
    let records = || document.root.elements().flat_map(Node::elements);
    let layer = FileName::parse(document.file_name()).and_then(|name| name.layer);
    let is_whole = |record: &Node| {
        let has = |field| record.child(field).is_some();
        let has_game_values = has("source") && record.elements().count() > 3;
        record.name != MENTOR
            && has("name")
            && (has_game_values || (record.name == "book" && has("code")))
    };
    let is_of_sr5 = |record: &Node| {
        let mut has_controls = false;
        record.walk(&mut |node| has_controls |= AMEND_CONTROLS.contains(&&*node.name));
        has_controls
            || record.child("id").is_some()
            || record.text_of("source").is_some_and(words::is_sr5_book)
    };
    matches!(layer, None | Some(Layer::Custom))
        && !records().any(is_of_sr5)
        && records().any(is_whole)
}

/// Lists the accessories and the mods of the SR4 weapon `source` in `fields` as SR5 does: all as
/// accessories, each with a `name`.
pub(super) fn carry_accessories(source: &Node, fields: &mut Node, ledger: &mut Ledger<'_>) {
    let is_list = |field: &Node| field.name == "accessories" || field.name == "mods";
    let Some(position) = fields.children().iter().position(is_list) else { return };
    let mut accessories = Vec::new();
    for list in source.children().iter().filter(|field| is_list(field)) {
        ledger.keep(list);
        if list.name == "mods" && !list.children().is_empty() {
            ledger.approximate(list, "SR5 has no weapon mods, so they have become accessories");
        }
        accessories.extend(list.elements().map(accessory));
    }
    let children = fields.children_mut();
    children.retain(|field| !is_list(field));
    children.insert(position, Node::new("accessories", Value::markup(accessories)));
}

/// `<mod rating="2">Gas Vent</mod>` as `<accessory><name>Gas Vent</name><rating>2</rating>`.
fn accessory(old: &Node) -> Node {
    if old.elements().next().is_some() {
        return Node::new("accessory", old.value.clone());
    }
    let attributes = old.children().iter().filter(|child| child.is_attribute());
    let settings = attributes.map(|attribute| Node::leaf(&attribute.name[1..], attribute.text()));
    Node::map(
        "accessory",
        [Node::leaf("name", old.text()).at(old.span)].into_iter().chain(settings),
    )
}
