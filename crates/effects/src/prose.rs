//! Effects amid ordinary text, as in an Edge's description.
//!
//! Typed prose is mixed content: runs of `#text`, kept exactly, with an `effect` field in place of
//! each pair of brackets that is an effect.

use loreport_ir::{Node, Result, TEXT, Value};

use crate::EFFECT;
use crate::bracket::{self, excerpt};
use crate::expression::fields::{EXPRESSION, print_brackets};

/// The elements that Fantasy Grounds or its extensions are known to look for effects in.
const FIELDS: [&str; 7] = ["description", "notes", "note", "text", "benefit", "gear", "effect"];

/// Whether a field of this name holds prose.
pub(crate) fn is_name(name: &str) -> bool {
    FIELDS.contains(&name)
}

/// Whether `node` stands for a pair of brackets, given that it is within prose.
pub(crate) fn is_effect(node: &Node) -> bool {
    let children = node.children();
    node.name == EFFECT && !children.is_empty() && children.iter().all(|it| it.name == EXPRESSION)
}

/// A field of prose with its effects typed, at any depth.
pub(crate) fn read(field: &Node) -> Node {
    if field.as_text().is_some() {
        return field.with_value(Value::markup(pieces(field)));
    }
    let children = field.children().iter().flat_map(|child| match child.name.as_str() {
        TEXT => pieces(child),
        _ if child.is_element() => vec![read(child)],
        _ => vec![child.clone()],
    });
    field.with_value(Value::markup(children.collect()))
}

/// A field of prose with its effects printed: the inverse of [`read`].
pub(crate) fn write(field: &Node) -> Result<Node> {
    if field.children().is_empty() {
        return Ok(field.clone());
    }
    let children = field.children().iter().map(|child| match is_effect(child) {
        true => Ok(Node::leaf(TEXT, print_brackets(child)?)),
        false => write(child),
    });
    Ok(field.with_value(Value::markup(children.collect::<Result<_>>()?)))
}

/// `node` with every field of prose under it [`read`].
pub(crate) fn read_all(node: &Node) -> Node {
    if node.elements().next().is_none() {
        return node.clone();
    }
    let children =
        node.children().iter().map(|it| if is_name(&it.name) { read(it) } else { read_all(it) });
    node.with_value(Value::Map(children.collect()))
}

/// `node` with every field of prose under it [written](write).
pub(crate) fn write_all(node: &Node) -> Result<Node> {
    if node.elements().next().is_none() {
        return Ok(node.clone());
    }
    let children =
        node.children().iter().map(|it| if is_name(&it.name) { write(it) } else { write_all(it) });
    Ok(node.with_value(Value::Map(children.collect::<Result<_>>()?)))
}

fn pieces(source: &Node) -> Vec<Node> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for (found, parsed) in bracket::effects(source.text()) {
        pieces.push(excerpt(TEXT, source, done..found.start));
        let place = bracket::part(source, found.range());
        pieces.push(Node::map(EFFECT, found.fields(&parsed, source)).at(place));
        done = found.range().end;
    }
    pieces.push(excerpt(TEXT, source, done..source.text().len()));
    pieces
}
