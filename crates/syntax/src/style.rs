//! The habits of a file, which new text imitates.

use std::collections::{BTreeMap, BTreeSet};

use loreport_ir::Node;
use serde::{Deserialize, Serialize};

use crate::Encoding;

/// How a file spells what the data leaves open. A syntax ignores the fields that it has no use
/// for. This is stored in layouts, so a new field needs a default that keeps old output the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// How the text is stored.
    pub encoding: Encoding,
    /// What ends a line.
    pub newline: String,
    /// One level of indentation.
    pub indent: String,
    /// Whether a fresh file ends with a line end.
    pub final_newline: bool,
    /// The quote around attribute values and strings.
    pub quote: char,
    /// How an empty XML element ends: ` />`, `/>`, or `></` for a separate end tag.
    pub empty_tag: String,
    /// Whether characters beyond ASCII are written as escapes.
    pub ascii: bool,
    /// The file's own spelling of particular characters.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub escapes: BTreeMap<char, String>,
    /// What stands between a key and its value.
    pub colon: String,
    /// What stands between two items on one line.
    pub comma: String,
    /// Whether a list of scalars is written on one line.
    pub inline_lists: bool,
    /// What separates the cells of a table's row.
    pub delimiter: char,
    /// Whether the dashes of a YAML list stand directly under its key, and not further in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub flush_lists: bool,
    /// The keys whose text is quoted even where YAML would do without. List items have no name.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub quoted_keys: BTreeSet<String>,
    /// Whether a splice pairs items only by id, name and likeness. A patch's text edits are offsets
    /// into the result of such a splice, so that pairing is part of the patch format.
    #[serde(skip)]
    pub ignores_learned_keys: bool,
    /// Whether YAML's tags are left to chance, as the text edits of a patch without tags expect.
    #[serde(skip)]
    pub ignores_tags: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            encoding: Encoding::default(),
            newline: "\n".into(),
            indent: "  ".into(),
            final_newline: true,
            quote: '"',
            empty_tag: " />".into(),
            ascii: false,
            escapes: BTreeMap::new(),
            colon: ": ".into(),
            comma: ", ".into(),
            inline_lists: false,
            delimiter: ',',
            flush_lists: false,
            quoted_keys: BTreeSet::new(),
            ignores_learned_keys: false,
            ignores_tags: false,
        }
    }
}

impl From<loreport_ir::HouseStyle> for Style {
    fn from(house: loreport_ir::HouseStyle) -> Self {
        Self {
            indent: house.indent.into(),
            final_newline: house.final_newline,
            inline_lists: house.inline_lists,
            delimiter: house.delimiter,
            quoted_keys: house.quoted_keys.iter().map(|&key| key.to_owned()).collect(),
            ..Self::default()
        }
    }
}

/// How many nodes are looked at to learn a file's habits. A large file shows them long before its
/// end, and this keeps the cost of an edit independent of the file's size.
const SAMPLE: usize = 4000;

/// Calls `visit` on `node` and the first few thousand nodes under it.
pub(crate) fn sample<'a>(node: &'a Node, visit: &mut impl FnMut(&'a Node)) {
    let mut pending = vec![std::slice::from_ref(node).iter()];
    let mut seen = 0;
    while seen < SAMPLE
        && let Some(level) = pending.last_mut()
    {
        match level.next() {
            Some(node) => {
                visit(node);
                seen += 1;
                pending.push(node.children().iter());
            }
            None => drop(pending.pop()),
        }
    }
}

/// Counts the spellings seen of one thing.
pub(crate) struct Votes<T>(BTreeMap<T, usize>);

impl<T> Default for Votes<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Ord> Votes<T> {
    pub(crate) fn add(&mut self, spelling: T) {
        *self.0.entry(spelling).or_default() += 1;
    }

    pub(crate) fn total(&self) -> usize {
        self.0.values().sum()
    }

    /// Sets `habit` to the commonest spelling, if any was seen.
    pub(crate) fn decide<H: From<T>>(self, habit: &mut H) {
        if let Some((spelling, _)) = self.0.into_iter().max_by_key(|(_, count)| *count) {
            *habit = spelling.into();
        }
    }
}

/// The blanks before `offset`, if nothing else precedes it on its line.
pub(crate) fn indent_at(text: &str, offset: u32) -> Option<&str> {
    let before = &text[..offset as usize];
    let line = before.trim_end_matches([' ', '\t']);
    (line.is_empty() || line.ends_with(['\n', '\r'])).then(|| &before[line.len()..])
}

/// Learns the unit of indentation from how far children stand in from their parents.
pub(crate) fn learn_indent(text: &str, node: &Node, style: &mut Style) {
    let mut units = Votes::default();
    sample(node, &mut |parent| {
        let first = parent.children().iter().find(|child| !child.is_attribute());
        let inner = first.and_then(|child| indent_at(text, child.span.start));
        if let Some((inner, outer)) = inner.zip(indent_at(text, parent.span.start))
            && let Some(unit) = inner.strip_prefix(outer)
        {
            units.add(unit);
        }
    });
    units.decide(&mut style.indent);
}

/// Learns the commonest line end in the first lines of `text`.
pub(crate) fn learn_newline(text: &str, style: &mut Style) {
    let mut ends = Votes::default();
    let bytes = text.as_bytes();
    for at in memchr::memchr2_iter(b'\n', b'\r', bytes).take(SAMPLE) {
        match bytes[at..] {
            [b'\r', b'\n', ..] => ends.add("\r\n"),
            [b'\r', ..] => ends.add("\r"),
            _ if !bytes[..at].ends_with(b"\r") => ends.add("\n"),
            _ => {}
        }
    }
    ends.decide(&mut style.newline);
}

/// Where a node is printed: at the start of a line, or within one, where it must not add lines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Margin<'a> {
    /// The line end and indentation of the node's line.
    line: Option<(&'a str, &'a str)>,
    /// Further levels of indentation.
    depth: usize,
    /// Whether a comma came before the line end, which in YAML means a flow collection.
    follows_comma: bool,
}

impl<'a> Margin<'a> {
    /// The margin of a root.
    pub(crate) fn top(style: &'a Style) -> Self {
        Self { line: Some((&style.newline, "")), depth: 0, follows_comma: false }
    }

    /// The margin of what follows the white space `pad`.
    pub(crate) fn after(pad: &'a str) -> Self {
        let line = pad.rfind(['\n', '\r']).filter(|&at| pad[at..].trim().is_empty()).map(|at| {
            let (ends, indent) = pad.split_at(at + 1);
            (if ends.ends_with("\r\n") { "\r\n" } else { &ends[at..] }, indent)
        });
        Self { line, depth: 0, follows_comma: pad.contains(',') }
    }

    pub(crate) fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    pub(crate) fn is_inline(self) -> bool {
        self.line.is_none()
    }

    pub(crate) fn follows_comma(self) -> bool {
        self.follows_comma
    }

    /// Starts a new line at this margin, unless it is inline.
    pub(crate) fn break_line(self, style: &Style, out: &mut String) {
        if let Some((newline, indent)) = self.line {
            out.push_str(newline);
            out.push_str(indent);
            out.extend(std::iter::repeat_n(style.indent.as_str(), self.depth));
        }
    }

    /// What [`break_line`](Self::break_line) writes.
    pub(crate) fn pad(self, style: &Style) -> String {
        let mut pad = String::new();
        self.break_line(style, &mut pad);
        pad
    }
}
