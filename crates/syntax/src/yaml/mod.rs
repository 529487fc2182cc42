//! YAML 1.2 with the core schema, one document a file.
//!
//! Aliases are expanded in the tree, so anchors are presentation. An application's tags are data. In a block collection,
//! the span of a child runs from its key or dash to the end of its last line, comment included.

mod aliases;
mod block_scalar;
mod cursor;
mod learn;
mod links;
mod parse;
mod print;
mod scalar;
mod spelling;
mod splice;
mod tags;

#[cfg(test)]
mod tests;

use std::ops::Range;

use loreport_ir::{Node, Result, Value};

pub use self::aliases::{Aliased, aliases};
pub(crate) use self::parse::spellings;
pub(crate) use self::spelling::Spellings;
pub use self::tags::with_tags_of;
use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// YAML's own limit for a key that is not introduced by `?`.
const MAX_KEY_LENGTH: usize = 1024;

/// Whether `text` opens as Optolith's YAML does, for input that has no name to go by.
pub(crate) fn opens_with_key(text: &str) -> bool {
    let is_preamble =
        |line: &&str| line.is_empty() || line.starts_with(['#', '%']) || *line == "---";
    let first = text.lines().map(str::trim).find(|line| !is_preamble(line)).unwrap_or_default();
    let first = first.strip_prefix("- ").unwrap_or(first).trim_start();
    first.split_once(':').is_some_and(|(key, value)| {
        let is_word = key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        is_word
            && key.starts_with(char::is_lowercase)
            && (value.is_empty() || value.starts_with(' '))
    })
}

pub(crate) struct Yaml;

impl Notation for Yaml {
    fn parse(&self, source: &Source, file: u32) -> Result<Node> {
        parse::tree(&source.text, file)
    }

    fn learn(&self, file: &Parsed, style: &mut Style) {
        learn::habits(
            file.text(),
            &parse::spellings(file.text()),
            &file.root.without_tags(),
            style,
        );
        style.final_newline |= file.text().is_empty();
    }

    fn print(&self, root: &Node, style: &Style) -> String {
        let mut out = String::new();
        print::root(&root.without_tags(), style, &mut out);
        out.extend(style.final_newline.then_some(style.newline.as_str()));
        tags::retag(out, root, style)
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
        let (old, new) = (template.root.without_tags(), wanted.without_tags());
        let text = splice::document(template.text(), &old, &new, style);
        if style.ignores_tags { text } else { tags::retag(text, wanted, style) }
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
