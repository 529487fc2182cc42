//! Lifts repeated elements out of XML, and puts them back.
//!
//! A record has its element's attributes and children. The document keeps the root's name in `#root`.

use loreport_ir::outline::{self, Part, Placed};
use loreport_ir::{DOCUMENT, Dataset, Node, Str, Value};

use crate::sections::{SECTIONS_FIELD, Section, Sections};

pub(crate) const ROOT_FIELD: &str = "#root";
const DEFAULT_ROOT: &str = "records";

/// The document's fields, and the fields of each record.
pub(crate) fn lift(root: &Node, sections: &Sections) -> (Node, Vec<Node>) {
    let mut frame = root.clone();
    let mut records = Vec::new();
    for path in parents(sections) {
        let parent = path.iter().try_fold(&mut frame, |node, name| node.child_mut(name));
        let Some(parent) = parent else { continue };
        let section_of = |child: &Node| {
            sections.iter().find(|section| section.path.split_last() == Some((&child.name, path)))
        };
        let part = |child| if section_of(child).is_some() { Part::Record } else { Part::Other };
        let parts: Vec<_> = parent.children().iter().map(part).collect();
        let (rest, lifted) = outline::split(parent, &|_| parts.clone());
        for Placed { node, .. } in lifted {
            records.extend(
                section_of(&node)
                    .map(|section| Node { name: section.kind.clone(), ..node.clone() }),
            );
        }
        *parent = rest;
    }
    let name = std::mem::replace(&mut frame.name, DOCUMENT.into());
    frame.children_mut().push(Node::leaf(ROOT_FIELD, name));
    (frame, records)
}

/// The inverse of [`lift`].
pub(crate) fn put_back(dataset: &Dataset, sections: &Sections) -> Node {
    let mut root =
        dataset.document().map_or_else(Node::default, |document| document.fields.clone());
    root.remove(SECTIONS_FIELD);
    root.name = root.remove(ROOT_FIELD).map_or(DEFAULT_ROOT.into(), |name| name.text().into());
    root.value = Value::markup(root.children().to_vec());
    // Outer parents go last, because joining clears the markers of all that lies below.
    for path in parents(sections).into_iter().rev() {
        let elements = dataset.items().filter_map(|record| {
            let (name, parent) = sections.of_kind(record.kind())?.path.split_last()?;
            let node = Node::element(name.clone(), record.fields.children().iter().cloned());
            let placed = Placed { section: Str::default(), node: node.at(record.fields.span) };
            (parent == path).then_some(placed)
        });
        let elements: Vec<_> = elements.collect();
        let exists = path.iter().try_fold(&root, |node, name| node.child(name)).is_some();
        if exists || !elements.is_empty() {
            let parent = make_path(&mut root, path);
            *parent = outline::join(parent, elements);
        }
    }
    root
}

/// The paths of the elements that hold records, the outermost first.
fn parents(sections: &Sections) -> Vec<&[Str]> {
    fn parent(section: &Section) -> Option<&[Str]> {
        Some(section.path.split_last()?.1)
    }
    let mut parents = Vec::new();
    for path in sections.iter().filter_map(parent) {
        if !parents.contains(&path) {
            parents.push(path);
        }
    }
    parents.sort_by_key(|path| path.len());
    parents
}

fn make_path<'a>(root: &'a mut Node, path: &[Str]) -> &'a mut Node {
    path.iter().fold(root, |node, name| {
        let children = node.children_mut();
        let index = children.iter().position(|child| child.name == *name).unwrap_or_else(|| {
            children.push(Node::leaf(name.clone(), ""));
            children.len() - 1
        });
        &mut children[index]
    })
}
