//! YAML 1.2 with the core schema, one document a file.
//!
//! Aliases are expanded in the tree, so anchors and tags are presentation. In a block collection,
//! the span of a child runs from its key or dash to the end of its last line, comment included.

mod block_scalar;
mod cursor;
mod learn;
mod links;
mod parse;
mod print;
mod scalar;
mod spelling;
mod splice;

#[cfg(test)]
mod tests;

use std::ops::Range;

use loreport_ir::{Node, Result, Value};

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// YAML's own limit for a key that is not introduced by `?`.
const MAX_KEY_LENGTH: usize = 1024;

pub(crate) struct Yaml;

impl Notation for Yaml {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        parse::tree(&source.text, file)
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        learn::habits(file.text(), &parse::spellings(file.text()), &file.root, style);
        style.final_newline |= file.text().is_empty();
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        let mut out = String::new();
        print::root(root, style, &mut out);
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
        let has_key = matches!(parent.value, Value::Map(_));
        if at.is_inline() || at.follows_comma() {
            print::flow_child(child, has_key, style, out);
        } else {
            print::block_child(child, has_key, &at.pad(style), style, out);
        }
    }

    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String {
        splice::document(template, wanted, style)
    }

    fn comments(&self, file: &Parsed) -> Vec<Range<usize>> {
        parse::spellings(file.text()).comments
    }

    fn objection(&self, node: &Node) -> Option<String> {
        (node.name.chars().count() > MAX_KEY_LENGTH).then(|| {
            format!("a key is longer than the {MAX_KEY_LENGTH} characters that YAML allows")
        })
    }
}
