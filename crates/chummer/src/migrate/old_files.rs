//! Custom files that were written for the SR4 Chummer, of any table.

use loreport_ir::entry::Ledger;
use loreport_ir::{Node, Value};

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
