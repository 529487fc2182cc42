//! Lifts records out of a tree, at any depth, and puts them back exactly where they were.
//!
//! What remains of the tree is the *frame*. A *section* is a node of the frame that holds records,
//! and its address is the names that lead to it, such as `mentors` or `sheets[de-de]`. Whatever
//! stands between two records stays in the frame behind an `#after` marker, which names the record
//! that it follows, or is empty for what follows them all.

use std::cell::LazyCell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};

use crate::{Identity, Node, Str, Value};

/// The marker that stands in the frame for the records before it.
pub const AFTER: &str = "#after";

/// What a child of a section is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A record, to be lifted out.
    Record,
    /// Something that may hold records.
    Section,
    /// Something that stays in the frame whole.
    Other,
}

/// A record and the address of its section. The root's own address is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The address.
    pub section: Str,
    /// The record as it stands in the tree.
    pub node: Node,
}

/// Says what each child is of the last of the given nodes, which lead down from the root.
pub type Classify<'a> = dyn Fn(&[&Node]) -> Vec<Part> + 'a;

/// The frame of `root`, and its records in document order.
pub fn split(root: &Node, classify: &Classify<'_>) -> (Node, Vec<Placed>) {
    let mut records = Vec::new();
    let frame = split_section(&mut vec![root], root, "", classify, &mut records);
    (frame, records)
}

/// Puts `records` into `frame`, making any section that is missing.
pub fn join(frame: &Node, records: impl IntoIterator<Item = Placed>) -> Node {
    let mut addresses = Vec::new();
    let mut by_section: HashMap<Str, Vec<Node>> = HashMap::new();
    for Placed { section, node } in records {
        let nodes = by_section.entry(section).or_insert_with_key(|section| {
            addresses.push(section.clone());
            Vec::new()
        });
        nodes.push(node);
    }
    let mut root = join_section(frame, "", &mut by_section);
    for address in addresses {
        if let Some(nodes) = by_section.remove(&address) {
            make_section(&mut root, &address).children_mut().extend(nodes);
        }
    }
    root
}

fn split_section<'a>(
    ancestors: &mut Vec<&'a Node>,
    section: &'a Node,
    address: &str,
    classify: &Classify<'_>,
    records: &mut Vec<Placed>,
) -> Node {
    let parts = classify(ancestors);
    if parts.iter().all(|part| *part == Part::Other) {
        return section.clone();
    }
    let children = section.children();
    let last_record = parts.iter().rposition(|part| *part == Part::Record);
    let mut steps = Steps::default();
    let mut kept = Vec::new();
    let anchors = LazyCell::new(|| {
        anchors(
            children.iter().zip(&parts).filter(|pair| *pair.1 == Part::Record).map(|pair| pair.0),
        )
    });
    let mut lifted = 0;
    for (index, (child, part)) in children.iter().zip(&parts).enumerate() {
        if *part == Part::Record {
            records.push(Placed { section: address.into(), node: child.clone() });
            lifted += 1;
            continue;
        }
        if let Some(previous) = index.checked_sub(1).filter(|&i| parts[i] == Part::Record) {
            let is_last = Some(previous) == last_record;
            let anchor = if is_last { Str::default() } else { anchors[lifted - 1].clone() };
            kept.push(Node::leaf(AFTER, anchor));
        }
        let address = steps.address(address, child);
        if *part == Part::Section {
            ancestors.push(child);
            kept.push(split_section(ancestors, child, &address, classify, records));
            ancestors.pop();
        } else {
            kept.push(child.clone());
        }
    }
    section.with_value(Value::markup(kept))
}

fn join_section(section: &Node, address: &str, records: &mut HashMap<Str, Vec<Node>>) -> Node {
    let own = records.remove(address).unwrap_or_default();
    if own.is_empty() && section.children().is_empty() {
        return section.clone();
    }
    // For each anchor, how many records follow the one that it names.
    let has_anchors = section.all(AFTER).any(|marker| !marker.text().is_empty());
    let named = if has_anchors { anchors(own.iter()) } else { Vec::new() };
    let following: HashMap<_, _> = named.into_iter().rev().zip(0..).collect();
    let mut waiting = VecDeque::from(own);
    let mut section = section.clone();
    let mut steps = Steps::default();
    let mut children = Vec::new();
    for child in section.children_mut().drain(..) {
        if child.name == AFTER {
            let left = following.get(child.text()).copied().unwrap_or(0);
            children.extend(waiting.drain(..waiting.len().saturating_sub(left)));
        } else {
            children.push(join_section(&child, &steps.address(address, &child), records));
        }
    }
    children.extend(waiting);
    section.with_value(Value::markup(children))
}

fn make_section<'a>(root: &'a mut Node, address: &str) -> &'a mut Node {
    address.split('/').fold(root, |parent, step| {
        let name = step.split('[').next().unwrap_or(step);
        let children = parent.children_mut();
        let index = children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            children.push(Node::leaf(name, ""));
            children.len() - 1
        });
        &mut children[index]
    })
}

/// What an `#after` marker calls each of the records of a section.
pub fn anchors<'a>(records: impl Iterator<Item = &'a Node>) -> Vec<Str> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let anchor = |record: &Node| {
        let name = format!("{} {}", record.name, Identity::conventional(record).key());
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name}#{count}").into() }
    };
    records.map(anchor).collect()
}

/// Gives the children of one section their addresses, in order. An attribute tells sections of
/// one name apart where it can, because a count would shift when a section is inserted.
#[derive(Default)]
struct Steps(HashMap<String, usize>);

impl Steps {
    fn address(&mut self, parent: &str, child: &Node) -> String {
        let naming = ["@name", "@file", "@lang"].iter().find_map(|name| child.text_of(name));
        let mut step = match naming {
            Some(value) => format!("{}[{}]", child.name, value.replace('/', " ")),
            None => child.name.to_string(),
        };
        let count = self.0.entry(step.clone()).or_default();
        *count += 1;
        if *count > 1 {
            step = format!("{step}[{count}]");
        }
        if parent.is_empty() { step } else { format!("{parent}/{step}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(name: &str) -> Node {
        Node::map("item", [Node::leaf("name", name)])
    }

    fn classify(ancestors: &[&Node]) -> Vec<Part> {
        let part = |child: &Node| match child.name.as_str() {
            "item" => Part::Record,
            "items" => Part::Section,
            _ => Part::Other,
        };
        ancestors.last().unwrap().children().iter().map(part).collect()
    }

    #[test]
    fn what_stands_between_records_returns_to_its_place() {
        let stray = |text| Node::leaf("#text", text);
        let first = Node::map("items", [stray("a"), item("x"), stray("b"), item("y"), stray("c")]);
        let root = Node::map("root", [first, Node::map("items", [item("z")])]);
        let (frame, records) = split(&root, &classify);
        let sections: Vec<_> = records.iter().map(|record| record.section.as_str()).collect();
        assert_eq!(sections, ["items", "items", "items[2]"]);
        assert_eq!(join(&frame, records), root);
    }

    #[test]
    fn a_missing_section_is_made() {
        let placed = Placed { section: "items".into(), node: item("x") };
        let expected = Node::map("root", [Node::map("items", [item("x")])]);
        assert_eq!(join(&Node::leaf("root", ""), [placed]), expected);
    }
}
