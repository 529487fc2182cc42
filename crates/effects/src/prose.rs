//! Effects amid ordinary text, as in an Edge's description.
//!
//! Typed prose is mixed content: runs of `#text`, kept exactly, with an `effect` field in place of
//! each pair of brackets that is an effect.

use loreport_ir::{Node, Result, TEXT, Value};

use crate::bracket::{self, excerpt};
use crate::expression::fields::{EXPRESSION, print_brackets};
use crate::{EFFECT, TYPE};

/// The elements that Fantasy Grounds or its extensions are known to look for effects in.
const DESCRIPTIONS: [&str; 7] =
    ["description", "notes", "note", "text", "benefit", "gear", "effect"];

/// The strings in which an NPC sums up what a character has lists for, under the same names.
const SUMMARIES: [&str; 5] = ["edges", "hindrances", "specialabilities", "special", "powers"];

/// Whether a field of this name always holds prose.
pub(crate) fn is_description(name: &str) -> bool {
    DESCRIPTIONS.contains(&name)
}

/// Whether `field` may have effects amid its text.
pub(crate) fn is_prose(field: &Node) -> bool {
    is_description(&field.name) || is_summary(field)
}

fn is_summary(field: &Node) -> bool {
    SUMMARIES.contains(&field.name.as_str())
        && (field.child(TYPE).is_some() || field.elements().all(is_effect))
}

/// Whether an NPC's string under `node` has an effect that is still plain text.
pub(crate) fn has_untyped_summary(node: &Node) -> bool {
    node.elements().any(|field| {
        if is_summary(field) { read(field) != *field } else { has_untyped_summary(field) }
    })
}

/// Whether `node` stands for a pair of brackets, given that it is within prose.
pub(crate) fn is_effect(node: &Node) -> bool {
    let children = node.children();
    node.name == EFFECT
        && !children.is_empty()
        && children.iter().all(|child| child.name == EXPRESSION)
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
    let children = field.children().iter().map(|child| {
        if is_effect(child) { Ok(Node::leaf(TEXT, print_brackets(child)?)) } else { write(child) }
    });
    Ok(field.with_value(Value::markup(children.collect::<Result<_>>()?)))
}

/// `node` with every field of prose under it [`read`].
pub(crate) fn read_all(node: &Node) -> Node {
    read_fields(node, is_prose)
}

/// `node` with every field under it that `is_wanted` [`read`] as prose.
pub(crate) fn read_fields(node: &Node, is_wanted: fn(&Node) -> bool) -> Node {
    if node.elements().next().is_none() {
        return node.clone();
    }
    let children = node
        .children()
        .iter()
        .map(|field| if is_wanted(field) { read(field) } else { read_fields(field, is_wanted) });
    node.with_value(Value::Map(children.collect()))
}

/// `node` with every field of prose under it [written](write).
pub(crate) fn write_all(node: &Node) -> Result<Node> {
    if node.elements().next().is_none() {
        return Ok(node.clone());
    }
    let children = node
        .children()
        .iter()
        .map(|child| if is_prose(child) { write(child) } else { write_all(child) });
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
