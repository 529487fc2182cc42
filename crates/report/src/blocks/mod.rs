//! What a report says, before it has a notation. A report builds these blocks, and each of the
//! three writers knows only how to spell them, so users' text is escaped in one place for each.

mod html;
mod markdown;
pub(crate) mod text;

use anstyle::Style;
use loreport_diff::Op;

/// A report that can be written as text, Markdown or HTML.
pub struct Page {
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

/// Every text in a block is printable.
pub(crate) enum Block {
    /// The sentences that sum the report up.
    Lead(Vec<String>),
    Heading(String),
    Table {
        columns: Vec<(&'static str, ColumnType)>,
        rows: Vec<Vec<String>>,
    },
    List(Vec<Item>),
}

/// What a table's column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ColumnType {
    Words,
    Count,
    /// One of a few words of ours, which a page gives a colour.
    Outcome,
}

/// One line of a list, and those under it.
#[derive(Default)]
pub(crate) struct Item {
    pub(crate) line: Line,
    pub(crate) children: Vec<Item>,
    /// Further children, which a reader opens with a click where that is possible.
    pub(crate) folded: Vec<Item>,
}

/// Text in several faces.
#[derive(Clone, Default)]
pub(crate) struct Line(pub(crate) Vec<Inline>);

#[derive(Clone)]
pub(crate) struct Inline {
    pub(crate) text: String,
    pub(crate) face: Face,
    /// Its colour in a terminal.
    pub(crate) colour: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Face {
    Plain,
    Strong,
    Emphasised,
    /// Its look-alike characters are named, since they may be all that changed.
    Revealed,
    /// It was removed from a text, or added to it.
    Marked(Op),
}

impl Page {
    /// Adds a list under a heading, unless it is empty.
    pub(crate) fn section(&mut self, heading: &str, items: Vec<Item>) {
        if !items.is_empty() {
            self.blocks.extend([Block::Heading(heading.to_owned()), Block::List(items)]);
        }
    }
}

impl Line {
    pub(crate) fn of(face: Face, text: impl Into<String>) -> Self {
        Self(vec![Inline { text: text.into(), face, colour: Style::new() }])
    }

    pub(crate) fn strong(text: impl Into<String>) -> Self {
        Self::of(Face::Strong, text)
    }

    pub(crate) fn emphasised(text: impl Into<String>) -> Self {
        Self::of(Face::Emphasised, text)
    }

    pub(crate) fn coloured(colour: Style, line: impl Into<Self>) -> Self {
        Self(line.into().0.into_iter().map(|inline| Inline { colour, ..inline }).collect())
    }

    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.append(&mut more.into().0);
        self
    }

    pub(crate) fn over(self, children: Vec<Item>) -> Item {
        Item { line: self, children, folded: Vec::new() }
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::of(Face::Plain, text)
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Self::of(Face::Plain, text)
    }
}

impl<T: Into<Self>> From<Option<T>> for Line {
    fn from(line: Option<T>) -> Self {
        line.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Line>> From<T> for Item {
    fn from(line: T) -> Self {
        Self { line: line.into(), ..Self::default() }
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}
