//! Spreads the elements that group an entry's fields, such as `<limits min="1" max="5"/>`, into
//! values named by their paths, and gathers them again.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Str, TEXT, Value};

use super::enclosing::PREFIX;
use crate::mapping::Mapping;

/// The values of `entry`. Only an element that holds a recognised field is spread.
pub(super) fn flatten(entry: &Node, mapping: &Mapping) -> Vec<Node> {
    let mut wrappers: Vec<_> =
        mapping.iter().filter_map(|(_, source)| source.split('/').next()).collect();
    let mut values = Vec::new();
    for child in entry.clone().children_mut().iter() {
        let is_first = wrappers.contains(&child.name.as_str());
        wrappers.retain(|name| child.name != name);
        match spread(child) {
            Some(spread) if is_first => values.extend(spread),
            _ => values.push(child.clone()),
        }
    }
    values.sort_by_key(|value| !value.name.starts_with(PREFIX));
    values
}

/// What `wrapper` holds, named by paths that start with it. Text with markup stays whole.
pub(super) fn spread(wrapper: &Node) -> Option<impl Iterator<Item = Node>> {
    let is_mixed = wrapper.child(TEXT).is_some() && wrapper.elements().next().is_some();
    let values = wrapper.children().iter().map(|child| {
        let path = format!("{}/{}", wrapper.name, child.name);
        let name = if child.name == TEXT { wrapper.name.clone() } else { path.into() };
        Node { name, ..child.clone() }
    });
    (!is_mixed && !wrapper.children().is_empty()).then_some(values)
}

/// The children of an entry with these values.
pub(super) fn unflatten(values: Vec<Node>) -> Vec<Node> {
    let mut children: Vec<Node> = Vec::new();
    // The first child of each name, and whether it has had its own text.
    let mut wrappers: HashMap<Str, (usize, bool)> = HashMap::new();
    for value in values {
        let path = if value.name.starts_with(PREFIX) { None } else { value.name.split_once('/') };
        let (outer, inner) = path.unwrap_or((&value.name, TEXT));
        let is_text = path.is_none();
        let (index, had_text) = wrappers.entry(outer.into()).or_insert((children.len(), false));
        let is_repeat = is_text && (std::mem::replace(had_text, true) || value.as_text().is_none());
        if is_repeat || (is_text && *index == children.len()) {
            children.push(value);
            continue;
        }
        if *index == children.len() {
            children.push(Node::leaf(outer, ""));
        }
        children[*index].children_mut().push(Node { name: inner.into(), ..value.clone() });
    }
    for child in children.iter_mut().filter(|child| !child.children().is_empty()) {
        child.value = Value::markup(std::mem::take(child.children_mut()));
    }
    children
}
