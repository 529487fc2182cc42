//! One entry of a list as a record's fields, and back.
//!
//! A well-known value drops its usual `type`, so `duration` is `"1"` and not an object. An effect's
//! `label` gives way to the fields that it is made of.

use loreport_ir::{Node, Result, TEXT, Value};

use crate::{EFFECT, TYPE, label};

const LABEL: &str = "label";

/// Goes before the name of an effect's own child that is called like a part of its label.
const ESCAPE: char = '_';

pub(crate) fn usual_type(name: &str) -> Option<&'static str> {
    match name {
        "duration" | "init" | "isactive" | "isgmonly" | "carried" | "count" => Some("number"),
        LABEL | "name" | "description" | "notes" | "effect" | "source_name" | "apply" | "unit" => {
            Some("string")
        }
        _ => None,
    }
}

pub(super) fn read(kind: &str, entry: &Node) -> Node {
    let mut entry = Node { name: kind.into(), ..entry.clone() };
    let mut wants_label = kind == EFFECT;
    for child in std::mem::take(entry.children_mut()) {
        let fields = entry.children_mut();
        if wants_label && child.name == LABEL && child.elements().next().is_none() {
            wants_label = false;
            let attributes = child.children().iter().filter(|part| part.is_attribute()).cloned();
            let unusual = without_usual_type(Node::element(LABEL, attributes));
            fields.extend(Some(unusual).filter(|attributes| attributes.as_text().is_none()));
            fields.extend(label::read(child.child(TEXT).unwrap_or(&child)));
        } else if kind == EFFECT && is_reserved(&child.name) {
            fields.push(Node { name: format!("{ESCAPE}{}", child.name).into(), ..child });
        } else {
            fields.push(without_usual_type(child));
        }
    }
    entry
}

pub(super) fn write(fields: &Node) -> Result<Node> {
    let is_effect = fields.name == EFFECT;
    let mut label = is_effect.then(|| label_element(fields)).transpose()?;
    let children = fields.children().iter().filter_map(|field| {
        let unescaped =
            field.name.strip_prefix(ESCAPE).filter(|name| is_effect && is_reserved(name));
        match unescaped {
            Some(name) => Some(Node { name: name.into(), ..field.clone() }),
            None if is_effect && (label::is_part(field) || field.name == LABEL) => label.take(),
            None => Some(with_usual_type(field.clone())),
        }
    });
    Ok(fields.with_value(Value::markup(children.collect())))
}

fn is_reserved(name: &str) -> bool {
    let bare = name.trim_start_matches(ESCAPE);
    bare == LABEL || label::FIELDS.contains(&bare)
}

fn label_element(fields: &Node) -> Result<Node> {
    let mut element = fields.child(LABEL).cloned().unwrap_or_else(|| Node::leaf(LABEL, ""));
    element.children_mut().push(Node::leaf(TEXT, label::write(fields)?));
    Ok(with_usual_type(element.at(fields.span)))
}

/// A value with no `type` at all gets an empty one, to tell it from one with the usual type.
fn without_usual_type(mut value: Node) -> Node {
    let Some(usual) = usual_type(&value.name) else { return value };
    let mut children = std::mem::take(value.children_mut());
    match &children[..children.iter().take_while(|child| child.is_attribute()).count()] {
        [] => children.insert(0, Node::leaf(TYPE, "")),
        [only] if only.name == TYPE && only.text() == usual => drop(children.remove(0)),
        _ => {}
    }
    let span = match children.as_slice() {
        [text] if text.name == TEXT && text.span.is_known() => text.span,
        _ => value.span,
    };
    Node::element(value.name, children).at(span)
}

fn with_usual_type(mut value: Node) -> Node {
    let Some(usual) = usual_type(&value.name) else { return value };
    let mut children = std::mem::take(value.children_mut());
    match &children[..children.iter().take_while(|child| child.is_attribute()).count()] {
        [] => children.insert(0, Node::leaf(TYPE, usual)),
        [only] if only.name == TYPE && only.text().is_empty() => drop(children.remove(0)),
        _ => {}
    }
    value.with_value(Value::markup(children))
}
