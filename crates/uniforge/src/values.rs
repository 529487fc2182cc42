//! An entry's values, named by their sources, as a record's typed fields, and back. The same in
//! XML and in a table.

use loreport_ir::{Diagnostic, Node, Result, Value};

use crate::field::{Field, is_blank};
use crate::mapping::Mapping;
use crate::pair::FieldPair;
use crate::prerequisites::{self, Requirements};

/// Goes before the name of an unrecognised value that is called like one of our fields.
const ESCAPE: char = '_';

/// The fields for `values`. What is not recognised, and any repeat, keeps its own name.
pub(crate) fn read(values: impl IntoIterator<Item = Node>, mapping: &Mapping) -> Vec<Node> {
    let mut fields = Vec::new();
    let mut seen = Vec::new();
    for value in values {
        let field = mapping.field(&value.name).filter(|field| !seen.contains(field));
        match field.zip(value.as_text()) {
            Some((field, text)) => {
                seen.push(field);
                fields.extend(
                    typed(field, text, mapping).into_iter().map(|node| node.at(value.span)),
                );
            }
            None if is_reserved(&value.name) => {
                fields.push(Node { name: format!("{ESCAPE}{}", value.name).into(), ..value });
            }
            None => fields.push(value),
        }
    }
    fields
}

/// The values for `fields`: the inverse of [`read`].
pub(crate) fn write(fields: &[Node], mapping: &Mapping) -> Result<Vec<Node>> {
    let mut values = Vec::new();
    let mut written = Vec::new();
    for node in fields {
        let Some(field) = Field::named(&node.name) else {
            let unescaped = node.name.strip_prefix(ESCAPE).filter(|name| is_reserved(name));
            values.push(Node { name: unescaped.unwrap_or(&node.name).into(), ..node.clone() });
            continue;
        };
        if written.contains(&field) {
            return Err(unwritable(node, "is given twice"));
        }
        let (holder, text) = match mapping.shared(field) {
            Some((pair, _)) if written.contains(&pair.other(field)) => (None, spell(node)?),
            Some((pair, holder)) => {
                let half = |member: Field| fields.iter().find(|node| node.name == member.name());
                let halves = pair.0.map(|member| half(member).map_or("", Node::text));
                let text = spell(node).map(|_| pair.join(holder, halves))?;
                if !pair.comes_apart(holder, halves) {
                    let [first, second] = pair.0.map(Field::name);
                    let message = format!(
                        "this file has one place for both {first} and {second}, and `{text}` would not come apart again"
                    );
                    return Err(Diagnostic::error("read-back", message).at(node.span).into());
                }
                (Some(holder), text)
            }
            None => (Some(field), spell(node)?),
        };
        written.push(field);
        if let Some(holder) = holder {
            let source = mapping.source(holder);
            let source = source.ok_or_else(|| unwritable(node, "has no place in this file"))?;
            values.push(Node::leaf(source, text).at(node.span));
        }
    }
    Ok(values)
}

fn typed(field: Field, text: &str, mapping: &Mapping) -> Vec<Node> {
    if let Some((pair, holder)) = mapping.shared(field) {
        let halves = pair.0.into_iter().zip(pair.split(holder, text));
        let filled = halves.filter(|(_, text)| !text.is_empty());
        let fields: Vec<_> = filled.map(|(half, text)| Node::leaf(half.name(), text)).collect();
        return if fields.is_empty() { vec![Node::leaf(holder.name(), "")] } else { fields };
    }
    let value = match field {
        Field::Prerequisites => {
            Requirements::parse(text).map_or_else(|_| text.into(), |parsed| parsed.to_node().value)
        }
        _ if FieldPair::of(field).is_some() && is_blank(text) => Value::from(""),
        _ if field.is_number() => text.trim().into(),
        _ => text.into(),
    };
    vec![Node::new(field.name(), value)]
}

fn spell(node: &Node) -> Result<String> {
    if node.name != Field::Prerequisites.name() {
        return node.as_text().map(str::to_owned).ok_or_else(|| unwritable(node, "must be text"));
    }
    prerequisites::spell(node).ok_or_else(|| {
        unwritable(node, "must be text, or one list, `all` or `any`, of `name` and `level`")
    })
}

fn is_reserved(name: &str) -> bool {
    Field::named(name.trim_start_matches(ESCAPE)).is_some()
}

pub(crate) fn unwritable(field: &Node, fault: &str) -> loreport_ir::Error {
    Diagnostic::error("unwritable", format!("`{}` {fault}", field.name)).at(field.span).into()
}
