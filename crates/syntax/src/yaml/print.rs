//! Prints values as fresh YAML. A `pad` is the line break and the indentation before a child.

use loreport_ir::{Node, Value};

use super::scalar;
use crate::Style;

pub(super) fn root(root: &Node, style: &Style, out: &mut String) {
    if !is_indented(&root.value, style) {
        return inline(root, false, style, out);
    }
    let has_keys = matches!(root.value, Value::Map(_));
    let between = between_top_children(root, style);
    for (index, child) in root.children().iter().enumerate() {
        out.push_str(if index == 0 { "" } else { &between });
        block_child(child, has_keys, &style.newline, style, out);
    }
}

/// A list of entries at the top of a file has a blank line between them.
pub(super) fn between_top_children(root: &Node, style: &Style) -> String {
    let is_entry = |child: &Node| matches!(child.value, Value::Map(_));
    let is_spaced = matches!(root.value, Value::List(_)) && root.children().iter().all(is_entry);
    style.newline.repeat(1 + usize::from(is_spaced))
}

/// An entry of a block mapping, or an item of a block list with its dash.
pub(super) fn block_child(node: &Node, has_key: bool, pad: &str, style: &Style, out: &mut String) {
    head(node, has_key, style, out);
    after_head(node, has_key, pad, "", style, out);
}

/// The key and its colon, or else the dash.
pub(super) fn head(node: &Node, has_key: bool, style: &Style, out: &mut String) {
    if has_key {
        key(node, false, style, out);
    }
    out.push(if has_key { ':' } else { '-' });
}

/// Quotes would turn a merge key into an ordinary one.
fn key(node: &Node, in_flow: bool, style: &Style, out: &mut String) {
    if node.merged_maps().is_some() {
        out.push_str(&node.name);
    } else {
        scalar::text(&node.name, None, in_flow, style, out);
    }
}

/// The value that follows a colon or a dash, with `trail` at the end of its first line.
pub(super) fn after_head(
    node: &Node,
    has_key: bool,
    pad: &str,
    trail: &str,
    style: &Style,
    out: &mut String,
) {
    if !is_indented(&node.value, style) {
        out.push(' ');
        inline(node, false, style, out);
        return out.push_str(trail);
    }
    let has_keys = matches!(node.value, Value::Map(_));
    let step = match (has_key, has_keys) {
        (false, _) => "  ",
        (true, false) if style.flush_lists => "",
        (true, _) => &style.indent,
    };
    let inner = [pad, step].concat();
    out.push_str(trail);
    for (index, child) in node.children().iter().enumerate() {
        let shares_dash = index == 0 && !has_key && trail.is_empty();
        out.push_str(if shares_dash { " " } else { &inner });
        block_child(child, has_keys, &inner, style, out);
    }
}

/// An entry or an item of a flow collection.
pub(super) fn flow_child(node: &Node, has_key: bool, style: &Style, out: &mut String) {
    if has_key {
        key(node, true, style, out);
        out.push_str(": ");
    }
    inline(node, true, style, out);
}

/// The value of `node` on one line.
pub(super) fn inline(node: &Node, in_flow: bool, style: &Style, out: &mut String) {
    let brackets = match &node.value {
        Value::Map(_) => ['{', '}'],
        Value::List(_) => ['[', ']'],
        Value::Text(text) => {
            let quote = style.quoted_keys.contains(node.name.as_str()).then_some(style.quote);
            return scalar::text(text, quote, in_flow, style, out);
        }
        other => return out.extend(other.scalar()),
    };
    out.push(brackets[0]);
    for (index, child) in node.children().iter().enumerate() {
        out.push_str(if index == 0 { "" } else { &style.comma });
        flow_child(child, brackets[0] == '{', style, out);
    }
    out.push(brackets[1]);
}

/// Whether `value` gets lines of its own.
pub(super) fn is_indented(value: &Value, style: &Style) -> bool {
    match value {
        Value::List(items) if style.inline_lists && are_scalars(items) => false,
        _ => !value.children().is_empty(),
    }
}

pub(super) fn are_scalars(items: &[Node]) -> bool {
    items.iter().all(|item| item.value.scalar().is_some())
}
