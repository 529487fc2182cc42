//! A category that is the element around its entries: `<category name="Sight"><power>...`.
//!
//! While entries are out of the tree, each carries a copy of that name as a value of its own. An
//! entry whose category has been edited then moves to the element that fits.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Node, Str, Value};

use crate::field::Field;
use crate::mapping::Mapping;

/// What the source of such a category starts with.
pub(super) const PREFIX: &str = "../";

/// The category's source, and its name within the enclosing element.
fn source(mapping: &Mapping) -> Option<(&str, &str)> {
    let source = mapping.source(Field::Category)?;
    Some((source, source.strip_prefix(PREFIX)?))
}

/// `root` with a copy of the category in each of the entries at `paths`.
pub(super) fn lend(root: &Node, paths: &[Str], mapping: &Mapping) -> Node {
    fn descend(parent: &mut Node, path: &str, names: (&str, &str)) {
        let (step, rest) =
            path.split_once('/').map_or((path, None), |(first, rest)| (first, Some(rest)));
        if parent.child(step).is_none() {
            return;
        }
        let copy =
            parent.child(names.1).map(|child| Node::leaf(names.0, child.text()).at(child.span));
        for child in parent.children_mut().iter_mut().filter(|child| child.name == step) {
            match rest {
                Some(rest) => descend(child, rest, names),
                None => child.children_mut().extend(copy.clone()),
            }
        }
    }
    let mut root = root.clone();
    if let Some(names) = source(mapping) {
        let below_root = paths.iter().filter_map(|path| path.splitn(3, '/').nth(2));
        below_root.for_each(|path| descend(&mut root, path, names));
    }
    root
}

/// Gives an entry that has no category a null one, so that [`regroup`] knows it for an entry.
pub(super) fn mark(values: &mut Vec<Node>, mapping: &Mapping) {
    let lacking =
        source(mapping).filter(|(source, _)| values.iter().all(|value| value.name != source));
    values.extend(lacking.map(|(source, _)| Node::new(source, Value::Null)));
}

/// Takes the copies out again, and puts each entry in an element of its category.
pub(super) fn regroup(node: &mut Node, mapping: &Mapping) {
    let Some((source, name)) = source(mapping) else { return };
    if node.elements().next().is_none() {
        return;
    }
    let groups = node.children_mut();
    let key = |group: &Node, category: Option<&str>| (group.name.clone(), category.map(Str::from));
    let mut positions = HashMap::new();
    let mut strays = Vec::new();
    for (position, group) in groups.iter_mut().enumerate() {
        let own = key(group, group.text_of(name));
        positions.entry(own.clone()).or_insert(position);
        if group.children().iter().all(|child| child.child(source).is_none()) {
            regroup(group, mapping);
            continue;
        }
        let mut staying = Vec::new();
        for mut child in std::mem::take(group.children_mut()) {
            let copy = child.remove(source);
            if copy.is_some() {
                child.value = Value::markup(child.children().to_vec());
            }
            match copy.map(|copy| key(group, copy.as_text())).filter(|wanted| *wanted != own) {
                Some(wanted) => strays.push((wanted, child)),
                None => staying.push(child),
            }
        }
        group.value = Value::markup(staying);
    }
    for (wanted, entry) in strays {
        let position = *positions.entry(wanted).or_insert_with_key(|(element, category)| {
            let category = category.clone().map(|category| Node::leaf(name, category));
            groups.push(Node::map(element.clone(), category));
            groups.len() - 1
        });
        groups[position].children_mut().push(entry);
    }
}
