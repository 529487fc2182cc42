//! What each syntax provides, and the parsed file that it works on.

use std::ops::Range;

use loreport_ir::{Node, Result, Syntax};

use crate::style::Margin;
use crate::{Source, Style};

/// One syntax. Printing cannot fail: what it cannot express shows when the output is read back,
/// and [`Notation::objection`] then says why.
pub(crate) trait Notation: Sync {
    /// The tree of `source`, with spans in the file numbered `file`.
    fn parse(&self, source: &Source, file: u32) -> Result<Node>;

    /// Adjusts `style` to the habits of the whole file.
    fn learn(&self, file: &Parsed, style: &mut Style);

    /// A whole file.
    fn print(&self, root: &Node, style: &Style) -> String;

    /// One child of `parent`, as the span of a parsed child would cover it. Layouts rely on this
    /// output, so it must stay the same between releases for the same style.
    fn print_child(
        &self,
        parent: &Node,
        child: &Node,
        at: Margin<'_>,
        style: &Style,
        out: &mut String,
    );

    /// The text of `template`, changed as little as possible to hold `wanted`.
    fn splice(&self, template: &Parsed, wanted: &Node, style: &Style) -> String;

    /// The comments of a file, in order, with their delimiters.
    fn comments(&self, _file: &Parsed) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// A stable hash of `child`, by which a layout finds one that has no key.
    fn fingerprint(&self, child: &Node) -> String {
        loreport_ir::fingerprint([child])
    }

    /// Why this syntax cannot hold `node` itself, leaving its children aside.
    fn objection(&self, node: &Node) -> Option<String>;
}

/// A file's text and its tree.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The syntax.
    pub syntax: Syntax,
    /// The text.
    pub source: Source,
    /// The tree, whose spans point into the text.
    pub root: Node,
}

impl Parsed {
    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}

/// Where one node is spelt.
#[derive(Default)]
pub(crate) struct Spots {
    /// Its name, which XML has twice.
    pub(crate) names: Vec<Range<usize>>,
    /// Its value, if that is a scalar.
    pub(crate) value: Option<Range<usize>>,
}
