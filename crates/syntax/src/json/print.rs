//! Prints values as fresh JSON.

use std::fmt::Write;

use loreport_ir::{Node, Value};

use crate::Style;
use crate::style::Margin;

pub(super) fn entry(node: &Node, has_key: bool, at: Margin<'_>, style: &Style, out: &mut String) {
    if has_key {
        string(&node.name, style, out);
        out.push_str(&style.colon);
    }
    value(&node.value, at, style, out);
}

pub(super) fn value(value: &Value, at: Margin<'_>, style: &Style, out: &mut String) {
    match value {
        Value::Text(text) => string(text, style, out),
        Value::Map(entries) => container(['{', '}'], entries, at, style, out),
        Value::List(items) if style.inline_lists && are_scalars(items) => {
            container(['[', ']'], items, Margin::default(), style, out);
        }
        Value::List(items) => container(['[', ']'], items, at, style, out),
        scalar => out.extend(scalar.scalar()),
    }
}

pub(super) fn are_scalars(items: &[Node]) -> bool {
    items.iter().all(|item| item.value.scalar().is_some())
}

fn container(ends: [char; 2], children: &[Node], at: Margin<'_>, style: &Style, out: &mut String) {
    out.push(ends[0]);
    for (index, child) in children.iter().enumerate() {
        if index > 0 {
            out.push_str(if at.is_inline() { &style.comma } else { "," });
        }
        at.deeper().break_line(style, out);
        entry(child, ends[0] == '{', at.deeper(), style, out);
    }
    if !children.is_empty() {
        at.break_line(style, out);
    }
    out.push(ends[1]);
}

fn string(text: &str, style: &Style, out: &mut String) {
    out.push('"');
    escape(text, style, out);
    out.push('"');
}

pub(super) fn escape(text: &str, style: &Style, out: &mut String) {
    let spell_out = |letter| style.ascii || !style.encoding.holds(letter);
    let is_special = |byte| matches!(byte, b'"' | b'\\' | ..b' ' | 0x7F..);
    // A fold has no early exit, so it compiles to vector instructions.
    if !text.bytes().fold(false, |found, byte| found | is_special(byte)) {
        return out.push_str(text);
    }
    for letter in text.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if letter.is_control() || (!letter.is_ascii() && spell_out(letter)) => {
                for unit in letter.encode_utf16(&mut [0; 2]) {
                    // Writing to a String cannot fail.
                    let _ = write!(out, "\\u{unit:04x}");
                }
            }
            _ => out.push(letter),
        }
    }
}
