//! How each part of a file is spelt: what a splice needs to know, and the tree does not hold.

use std::ops::Range;

use foldhash::HashMap;
use loreport_ir::{Node, Value};

use super::block_scalar::Block;
use crate::notation::Spots;

/// The spelling of a whole file.
#[derive(Default)]
pub(crate) struct Spellings {
    pub(super) root: EntrySpelling,
    /// By the offset at which each starts.
    pub(super) entries: HashMap<u32, EntrySpelling>,
    /// The block scalars, by the offset at which each ends.
    pub(super) blocks: HashMap<usize, Block>,
    /// The anchors and aliases, in order.
    pub(super) links: Vec<AnchorUse>,
    pub(super) comments: Vec<Range<usize>>,
}

impl Spellings {
    /// The spelling of a child, at any depth, of the file's root.
    pub(super) fn of(&self, node: &Node) -> Option<&EntrySpelling> {
        self.entries.get(&node.span.start)
    }
}

/// A mapping's entry, a list's item or the root.
///
/// ```text
/// key: &anchor !tag value # comment
///     ^head_end                    ^end
/// ```
#[derive(Clone, Default)]
pub(super) struct EntrySpelling {
    pub(super) key: Option<Token>,
    /// After the colon or the dash. Where there is neither, the start of the entry.
    pub(super) head_end: usize,
    pub(super) value: Token,
    pub(super) end: usize,
    /// Whether it is spelt in one of the rare ways that an edit does not keep, such as `? key`.
    pub(super) is_irregular: bool,
}

/// A key or a value.
#[derive(Clone, Default)]
pub(super) struct Token {
    pub(super) form: TokenForm,
    /// Where the anchor and the tag are, or would be.
    pub(super) properties: Range<usize>,
    /// The anchor's name.
    pub(super) anchor: Option<Range<usize>>,
    pub(super) tag: Option<Range<usize>>,
    pub(super) content: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum TokenForm {
    /// Nothing at all, which is null.
    #[default]
    Omitted,
    Plain,
    /// A scalar between two of this quote.
    Quoted(char),
    BlockScalar,
    Alias,
    Flow,
    /// A flow collection that an edit prints afresh: one without brackets of its own, or with a
    /// comment before a comma.
    OddFlow,
    /// A mapping or a list that is laid out by indentation.
    Indented,
}

impl Spellings {
    /// Where `node` is spelt in `text`. What an alias brings is spelt at its anchor.
    pub(crate) fn spots(&self, node: &Node, text: &str) -> Spots {
        let inside = |token: &Token| match token.form {
            TokenForm::Quoted(_) => Some(token.content.start + 1..token.content.end - 1),
            TokenForm::Plain | TokenForm::BlockScalar => Some(
                token.content.start
                    ..token.content.start + text[token.content.clone()].trim_end().len(),
            ),
            _ => None,
        };
        match self.of(node) {
            Some(entry) => Spots {
                names: entry.key.iter().filter_map(inside).collect(),
                value: inside(&entry.value),
            },
            // A file may be one value.
            None => Spots { names: Vec::new(), value: inside(&self.root.value) },
        }
    }
}

/// An anchor or an alias in the template.
pub(super) struct AnchorUse {
    pub(super) name: Range<usize>,
    pub(super) value: Value,
    pub(super) is_alias: bool,
}
