//! Strict JSON. Key order, repeated keys and every digit of a number are kept.

pub(crate) mod lines;
mod parse;
mod print;
mod splice;

#[cfg(test)]
mod tests;

use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Node, Result, Value};
use serde_json::value::RawValue;

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// In loreport's own files, a level of the data can take three levels of JSON.
const MAX_STORED_DEPTH: usize = 3 * MAX_DEPTH + 8;

/// Parses one of loreport's own files.
pub fn parse_stored(source: &Source) -> Result<Node> {
    parse::parse(&source.text, 0, MAX_STORED_DEPTH)
        .map_err(|error| error.map(|problem| source.locate(problem)))
}

/// Parses one value that serde_json has found in `source`, so that a large file's tree need never
/// be held whole.
pub fn parse_stored_part(source: &Source, part: &RawValue) -> Result<Node> {
    let start = part.get().as_ptr().addr() - source.text.as_ptr().addr();
    parse::parse_part(&source.text, start..start + part.get().len(), 0, MAX_STORED_DEPTH)
}

/// Appends `value` as JSON with two-space indentation, on a line that starts with `pad`.
pub fn print_stored(value: &Value, pad: &str, out: &mut String) {
    static STYLE: std::sync::LazyLock<Style> = std::sync::LazyLock::new(Style::default);
    print::value(value, Margin::after(pad), &STYLE, out);
}

pub(crate) struct Json;

impl Notation for Json {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        parse::parse(&source.text, file, MAX_DEPTH)
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        splice::learn(file.text(), &file.root, style);
        style.ascii = file.text().is_ascii() && file.text().contains("\\u");
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        let mut out = String::new();
        print::value(&root.value, Margin::top(style), style, &mut out);
        out.extend(style.final_newline.then_some(style.newline.as_str()));
        out
    }

    fn print_child(
        &self,
        parent: &Node,
        child: &Node,
        at: Margin<'_>,
        style: &Style,
        out: &mut String,
    ) {
        print::entry(child, matches!(parent.value, Value::Map(_)), at, style, out);
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        splice::document(template, wanted, style)
    }

    fn objection(&self, node: &Node) -> Option<String> {
        match &node.value {
            Value::Number(number) if !number.is_finite() => {
                Some(format!("`{}` is {}, which JSON cannot hold", node.name, number.as_str()))
            }
            _ => None,
        }
    }
}
