//! The field tree. One shape serves every syntax.
//!
//! An XML element is a node whose attributes are children named `@name`, and whose text, when it
//! has anything beside it, is a child named `#text`. Equality is equality of data, in order: where
//! a node came from plays no part.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::Number;

/// A string that keeps short text inline. Most names and values are short.
pub type Str = compact_str::CompactString;

/// The name of a run of text that stands beside attributes or elements.
pub const TEXT: &str = "#text";

/// The name of a value that has no name of its own: a record that is no object, or what a tag is on.
pub const VALUE: &str = "#value";

/// The name of a YAML value's application tag, such as `!dice`. It is the first child of a map: of
/// the tagged one, or of one made for it, in which [`TEXT`] or [`VALUE`] follows.
pub const TAG: &str = "#tag";

/// A byte range in one of the decoded files that a dataset was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The file's number among those read.
    pub file: u32,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// A range of the file with this number. The limit on file size keeps offsets in 32 bits.
    pub fn new(file: u32, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// The range, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether this points into a file. A node that was made, not parsed, has the default span.
    pub fn is_known(self) -> bool {
        self != Self::default()
    }
}

/// A named value. The items of a [`Value::List`] have an empty name.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The element name, mapping key or column heading.
    pub name: Str,
    /// The content.
    pub value: Value,
    /// The whole entry in its source, name included.
    pub span: Span,
}

/// The content of a [`Node`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// YAML's and JSON's `null`.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// A number, whatever its spelling was.
    Number(Number),
    /// Text. In XML every leaf is text, and an empty element is empty text.
    Text(Str),
    /// Named children in order. A name may repeat.
    Map(Children),
    /// Unnamed children in order. XML has none: it repeats a name instead.
    List(Children),
}

/// A sequence of nodes that is shared until it is edited, so cloning a tree is cheap.
#[derive(Clone, Debug)]
pub struct Children(Storage);

#[derive(Clone, Debug)]
enum Storage {
    /// As parsed. A walk of a large tree waits for memory, and this is one read where a `Vec` is two.
    Fixed(Arc<[Node]>),
    Growable(Arc<Vec<Node>>),
}

impl Children {
    /// The nodes for editing, copied first if another tree shares them.
    pub fn edit(&mut self) -> &mut Vec<Node> {
        if let Storage::Fixed(nodes) = &self.0 {
            *self = nodes.to_vec().into();
        }
        match &mut self.0 {
            Storage::Growable(nodes) => Arc::make_mut(nodes),
            Storage::Fixed(_) => unreachable!("fixed nodes were just copied"),
        }
    }
}

impl Default for Children {
    fn default() -> Self {
        Self(Storage::Fixed(Arc::default()))
    }
}

impl Deref for Children {
    type Target = [Node];

    #[inline]
    fn deref(&self) -> &[Node] {
        match &self.0 {
            Storage::Fixed(nodes) => nodes,
            Storage::Growable(nodes) => nodes,
        }
    }
}

impl From<Vec<Node>> for Children {
    fn from(nodes: Vec<Node>) -> Self {
        Self(Storage::Growable(Arc::new(nodes)))
    }
}

impl FromIterator<Node> for Children {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Self(Storage::Fixed(nodes.into_iter().collect()))
    }
}

impl PartialEq for Children {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[Node]>(&**self, &**other) || **self == **other
    }
}

impl Eq for Children {}

impl Hash for Children {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl PartialEq for Node {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is_called(&other.name) && self.value == other.value
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.value.hash(state);
    }
}

impl Value {
    /// A scalar as it reads, without quotes. `None` for a map or a list.
    #[inline]
    pub fn scalar(&self) -> Option<&str> {
        match self {
            Self::Null => Some("null"),
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            Self::Number(number) => Some(number.as_str()),
            Self::Text(text) => Some(text),
            Self::Map(_) | Self::List(_) => None,
        }
    }

    /// The children of a map or a list. A scalar has none.
    #[inline]
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Map(children) | Self::List(children) => children,
            _ => &[],
        }
    }

    /// What an XML element with these children holds. It has one spelling for each content:
    /// attributes come first, runs of text are joined, no children is empty text, and a lone
    /// `#text` is that text.
    pub fn markup(mut children: Vec<Node>) -> Self {
        if !children.iter().all(Node::is_element) {
            children.sort_by_key(|child| !child.is_attribute());
            children.retain(|child| child.name != TEXT || child.as_text() != Some(""));
            children.dedup_by(|next, run| match (&next.value, &mut run.value) {
                (Self::Text(more), Self::Text(text)) if next.name == TEXT && run.name == TEXT => {
                    text.push_str(more);
                    true
                }
                _ => false,
            });
        }
        match children.as_mut_slice() {
            [] => Self::Text(Str::default()),
            [only] if only.name == TEXT => std::mem::take(&mut only.value),
            _ => Self::Map(children.into()),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl Node {
    /// A node that comes from no file.
    pub fn new(name: impl Into<Str>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), span: Span::default() }
    }

    /// A node that holds text.
    pub fn leaf(name: impl Into<Str>, text: impl Into<Str>) -> Self {
        Self::new(name, Value::Text(text.into()))
    }

    /// A node with named children.
    pub fn map(name: impl Into<Str>, children: impl IntoIterator<Item = Node>) -> Self {
        Self::new(name, Value::Map(children.into_iter().collect()))
    }

    /// A node that holds a list.
    pub fn list(name: impl Into<Str>, items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(name, Value::List(items.into_iter().map(|item| Self::new("", item)).collect()))
    }

    /// An XML element: see [`Value::markup`].
    pub fn element(name: impl Into<Str>, children: impl IntoIterator<Item = Node>) -> Self {
        Self::new(name, Value::markup(children.into_iter().collect()))
    }

    /// This node, located at `span`.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// This node's name and place, with other content.
    #[must_use]
    pub fn with_value(&self, value: Value) -> Self {
        Self { name: self.name.clone(), value, span: self.span }
    }

    /// The children, attributes and text runs included.
    #[inline]
    pub fn children(&self) -> &[Node] {
        self.value.children()
    }

    /// The children for editing. A leaf becomes a map first, keeping any text as `#text`.
    pub fn children_mut(&mut self) -> &mut Vec<Node> {
        if self.value.scalar().is_some() {
            let text = self.as_text().filter(|text| !text.is_empty());
            self.value = Value::Map(text.map(|text| Self::leaf(TEXT, text)).into_iter().collect());
        }
        match &mut self.value {
            Value::Map(children) | Value::List(children) => children.edit(),
            _ => unreachable!("a scalar was just replaced by a map"),
        }
    }

    /// The children that are neither attributes, text runs nor loreport's own `#` fields.
    pub fn elements(&self) -> impl Iterator<Item = &Node> {
        self.children().iter().filter(|child| child.is_element())
    }

    /// Whether the name starts with neither `@` nor `#`.
    #[inline]
    pub fn is_element(&self) -> bool {
        !matches!(self.name.as_bytes().first(), Some(b'@' | b'#'))
    }

    /// Whether this is one of loreport's own fields that only say where something stands.
    pub fn is_placement(&self) -> bool {
        self.name.strip_prefix('#').is_some_and(|rest| {
            !rest.starts_with('#') && ![TEXT, VALUE, TAG].contains(&self.name.as_str())
        })
    }

    /// Whether this is an XML attribute.
    #[inline]
    pub fn is_attribute(&self) -> bool {
        self.name.as_bytes().first() == Some(&b'@')
    }

    /// As `self.name == name`, in a form that is compiled to a few instructions for a constant.
    #[inline]
    pub fn is_called(&self, name: &str) -> bool {
        self.name.len() == name.len() && self.name.as_str() == name
    }

    /// The first child with this name.
    #[inline]
    pub fn child(&self, name: &str) -> Option<&Node> {
        self.children().iter().find(|child| child.is_called(name))
    }

    /// The first child with this name, for editing.
    pub fn child_mut(&mut self, name: &str) -> Option<&mut Node> {
        let index = self.children().iter().position(|child| child.name == name)?;
        self.children_mut().get_mut(index)
    }

    /// Every child with this name.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children().iter().filter(move |child| child.is_called(name))
    }

    /// The node reached by taking the first child of each name in turn.
    pub fn find(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    /// Takes out the first child with this name.
    pub fn remove(&mut self, name: &str) -> Option<Node> {
        let index = self.children().iter().position(|child| child.name == name)?;
        Some(self.children_mut().remove(index))
    }

    /// The value, if it is text and nothing else.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value, if it is a whole number.
    pub fn as_integer(&self) -> Option<i64> {
        match &self.value {
            Value::Number(number) => number.as_str().parse().ok(),
            _ => None,
        }
    }

    /// What this node reads as: its scalar, or else its first `#text`, or else nothing.
    #[inline]
    pub fn text(&self) -> &str {
        self.value.scalar().or_else(|| self.child(TEXT)?.as_text()).unwrap_or_default()
    }

    /// Replaces what [`text`](Self::text) gives. Attributes stay.
    pub fn set_text(&mut self, text: &str) {
        match self.child_mut(TEXT) {
            Some(run) => run.value = text.into(),
            None => self.value = text.into(),
        }
    }

    /// The [`text`](Self::text) of the first child with this name.
    #[inline]
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.child(name).map(Self::text)
    }

    /// Calls `visit` on this node and then on everything under it, in document order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// The number of levels, counting this one.
    pub fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }
}

/// The kind of the record that holds what lies outside a file's other records.
pub const DOCUMENT: &str = "document";
