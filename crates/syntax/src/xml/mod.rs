//! XML 1.0 without entity declarations.
//!
//! White space between elements is presentation. In an element that mixes text and elements, text
//! is kept exactly, and so is a blank between two elements on one line.

mod learn;
mod parse;
mod print;
mod splice;
mod tag;
mod text;

#[cfg(test)]
mod tests;

use std::ops::Range;

use loreport_ir::{Node, Result, TEXT, Value};

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

pub(crate) struct Xml;

impl Notation for Xml {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        parse::parse(source, file)
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        learn::from_element(file.text(), &file.root, style);
        learn::escapes(file, style);
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        let mut out = format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>{}", style.newline);
        print::node(root, Margin::top(style), style, &mut out);
        out.extend(style.final_newline.then_some(style.newline.as_str()));
        out
    }

    fn print_child(&self, _: &Node, child: &Node, at: Margin<'_>, style: &Style, out: &mut String) {
        print::node(child, at, style, out);
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        splice::document(template, wanted, style)
    }

    fn comments(&self, file: &Parsed) -> Vec<Range<usize>> {
        text::comments(file.text())
    }

    fn objection(&self, node: &Node) -> Option<String> {
        let name = &node.name;
        let mut attributes = foldhash::HashSet::default();
        let repeated = (node.children().iter())
            .find(|child| child.is_attribute() && !attributes.insert(&child.name));
        match &node.value {
            _ if name != TEXT && !tag::is_name(name.strip_prefix('@').unwrap_or(name)) => {
                Some(format!("`{name}` is not a name that XML allows"))
            }
            Value::Text(text) => {
                text.chars().find(|&letter| !text::is_allowed(letter)).map(|letter| {
                    let code = u32::from(letter);
                    format!(
                        "`{name}` holds the control character U+{code:04X}, which XML cannot store"
                    )
                })
            }
            Value::Map(_) if node.is_element() => {
                repeated.map(|child| format!("`{name}` has the attribute `{}` twice", child.name))
            }
            _ => Some(format!("`{name}` must hold plain text in XML")),
        }
    }
}
