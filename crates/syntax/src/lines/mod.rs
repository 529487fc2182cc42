//! Plain text with one item a line.
//!
//! Blank lines, the blanks at both ends of a line, and lines that start with `#` or `//` are
//! presentation. An item that starts like a comment is written with a `\` before it. A first line
//! such as `# loreport: effects` names the root, for a list that nothing else would identify.

mod splice;

#[cfg(test)]
mod tests;

use std::ops::Range;

use loreport_ir::limits::ValueCount;
use loreport_ir::{Node, Result, Span, Value};
pub(crate) use splice::{print_lines, splice_lines};

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

const LINE_ENDS: [char; 2] = ['\r', '\n'];
const ESCAPE: char = '\\';
const NAMING: &str = "# loreport: ";

pub(crate) struct Lines;

impl Notation for Lines {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        // A format parses each line further, into about one value for every four bytes.
        ValueCount::default().add(source.text.len() / 4)?;
        let items = items(&source.text).map(|(range, line)| {
            let unescaped = line.strip_prefix(ESCAPE).filter(|rest| needs_escape(rest));
            Node::leaf("", unescaped.unwrap_or(line)).at(Span::new(file, range))
        });
        let name = naming(&source.text).map_or("", |(_, name)| name);
        Ok(Node::new(name, Value::List(items.collect())))
    }

    fn learn(&self, _: &Parsed, _: &mut Style) {}

    fn print(&self, root: &Node, style: &Style) -> String {
        with_name(print_lines(root, style, &print_item), &root.name, style)
    }

    fn print_child(&self, _: &Node, child: &Node, _: Margin<'_>, _: &Style, out: &mut String) {
        print_item(child, None, out);
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        with_name(splice_lines(template, wanted, style, &print_item), &wanted.name, style)
    }

    fn comments(&self, file: &Parsed) -> Vec<Range<usize>> {
        // The naming line is ours, and nobody's comment.
        let lines = filled(file.text()).skip(usize::from(naming(file.text()).is_some()));
        lines.filter(|(_, line)| is_comment(line)).map(|(range, _)| range).collect()
    }

    fn objection(&self, node: &Node) -> Option<String> {
        let text = node.as_text()?;
        let fault = match text {
            "" => "is empty",
            _ if text.contains(LINE_ENDS) => "holds a line break",
            _ if trim(text) != text => "starts or ends with a blank",
            _ => return None,
        };
        Some(format!("\"{text}\" {fault}, so it cannot be a line of a list"))
    }
}

/// The lines that are neither blank nor comments, with their ranges.
pub(crate) fn items(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    filled(text).filter(|(_, line)| !is_comment(line))
}

/// The line that names the root, and the name.
fn naming(text: &str) -> Option<(Range<usize>, &str)> {
    let (range, line) = filled(text).next()?;
    Some((range, line.strip_prefix(NAMING)?))
}

/// `text` with the naming line that its root needs, and no other.
fn with_name(mut text: String, name: &str, style: &Style) -> String {
    while let Some((line, _)) = naming(&text).filter(|(_, other)| *other != name) {
        let next = text.len() - text[line.end..].trim_start_matches(LINE_ENDS).len();
        text.replace_range(line.start..next, "");
    }
    if !name.is_empty() && naming(&text).is_none() {
        text.insert_str(0, &[NAMING, name, &style.newline].concat());
    }
    text
}

fn filled(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = text.split(LINE_ENDS).scan(0, |next, line| {
        let start = *next + line.len() - line.trim_start_matches([' ', '\t']).len();
        *next += line.len() + 1;
        Some((start..start + trim(line).len(), trim(line)))
    });
    lines.filter(|(_, line)| !line.is_empty())
}

fn trim(line: &str) -> &str {
    line.trim_matches([' ', '\t'])
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

fn needs_escape(item: &str) -> bool {
    is_comment(item.trim_start_matches(ESCAPE))
}

fn print_item(item: &Node, _replaced: Option<&Node>, out: &mut String) {
    out.extend(needs_escape(item.text()).then_some(ESCAPE));
    out.push_str(item.text());
}
